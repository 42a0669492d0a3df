"""Named arrays, as a program prints them or as they are typed."""

import re

import numpy as np

from backprop_explorer.data.typed import read_matrix
from backprop_explorer.engine.arrays import Array
from backprop_explorer.messages.errors import InputError, excerpt

# W1 = …, 'dW1': …, grads["dW1"] = …, or a name alone before an array, as print(name, x) gives.
_NAME = re.compile(
    r"""(?<![\w.])(?:\w{1,30}\[)?['"]?(?!dtype|requires_grad|device|grad_fn|shape|containing|Parameter\b|array\b|tensor\b)"""
    r"""([^\W\d][\w./]{0,59}+|\d{1,4}\.(?:weight|bias)|∂\w{1,30}/∂\w{1,30})['"]?\]?"""
    r"""(?: (?:torch\.Size)?\(\[?[\d, ]{1,20}\]?\)(?=\s))?"""  # print(name, x.shape, x)
    r"""(?:[ \t]{0,9}[:=]|(?=,?\s{1,9}(?:\[|array\(|tensor\(|[-−\d])))"""
)


def read_arrays(text: str, field: str) -> dict[str, Array]:
    names = list(_NAME.finditer(text))
    if not names:
        raise InputError("printout_unnamed", (field,))
    arrays = {}
    for name, end in zip(names, [*(name.start() for name in names[1:]), len(text)], strict=True):
        printed = text[name.end() : end].strip(" \t\r\n,;{}").rstrip("(").rstrip(" \t\r\n,;")
        if name[1] in arrays:
            raise InputError("printout_twice", (field,), name=excerpt(name[1]))
        if not printed:  # such as the grads of grads = {…}
            continue
        try:
            matrix = np.array(read_matrix(printed))
        except InputError as error:
            raise InputError("printout_of", (field,), name=excerpt(name[1]), cause=error) from None
        is_flat = len(matrix) == 1 and not re.search(r"\[\s*\[", printed)
        arrays[name[1]] = matrix[0] if is_flat else matrix
    return arrays
