"""The table of how each operation is written, and its options as code."""

import tomllib
from dataclasses import dataclass, field
from pathlib import Path
from string import Template
from typing import Any

import numpy as np

from backprop_explorer.engine.operations.function import Function
from backprop_explorer.engine.operations.probabilities import LabelledCrossEntropy
from backprop_explorer.engine.operations.rearranging import Concatenate, Index, Stack
from backprop_explorer.engine.operations.reductions import Reduction
from backprop_explorer.graphs.program import Node


@dataclass(frozen=True)
class Spelling:
    glyph: str
    code: str
    latex: str
    numpy: str = ""
    torch: str = ""
    tie: str = ""
    local: list[str] = field(default_factory=list)
    rule: list[str] = field(default_factory=list)
    back: list[str] = field(default_factory=list)


_TABLE = tomllib.loads(Path(__file__).with_name("operations.toml").read_text("utf-8"))
SPELLINGS = {
    name: Spelling(**{"glyph": name, "code": f"{name}($a)"} | entry)
    for name, entry in _TABLE.items()
}
UNWRITTEN_OPTIONS = {
    "var": ("ddof",),
    "softmax": ("axis",),
    "log_softmax": ("axis",),
    "conv2d": ("stride", "padding"),
    "max_pool2d": ("size", "stride"),
    "leaky_relu": ("leak",),
    "transpose": ("axes",),
}


def function_of(node: Node) -> Function:
    assert node.function
    return node.function


def spelling_of(node: Node) -> Spelling:
    return SPELLINGS[function_of(node).name]


def filled(template: str, fields: dict[str, Any]) -> str:
    return Template(template).substitute(fields)


def options_of(node: Node, place: int = 0, most: int | None = None) -> dict[str, Any]:
    """For a template's fields. A list of indices is cut to `most`."""
    function, x = function_of(node), node.inputs[0]
    options = vars(function) | {"shape": node.inputs[place].shape, "result": node.shape}
    if isinstance(function, Reduction):
        is_whole = len(function.axes) == len(x.shape) and not function.keepdims
        axes = function.axes[0] if len(function.axes) == 1 else function.axes
        kept = ", keepdims=True" * function.keepdims
        options["along"] = "" if is_whole else f", axis={axes}{kept}"
        options["n"] = x.size // node.size - function.ddof
    elif isinstance(function, LabelledCrossEntropy):
        options["n"] = node.inputs[1].size
    elif isinstance(function, Index):
        options["key"] = ", ".join(_key_text(part, most) for part in function.key) or "()"
    elif isinstance(function, Concatenate):
        own: int | slice = place
        if not isinstance(function, Stack):
            start = sum(earlier.shape[function.axis] for earlier in node.inputs[:place])
            own = slice(start, start + node.inputs[place].shape[function.axis])
        options["key"] = ":, " * function.axis + _key_text(own, most)
    return options


def unwritten_options(node: Node) -> dict[str, Any]:
    """Those that its `code` leaves out, where they matter."""
    function = function_of(node)
    usual: dict[str, Any] = {"ddof": 0, "stride": (1, 1), "padding": (0, 0)}
    names = UNWRITTEN_OPTIONS.get(function.name, ())
    if function.name == "max_pool2d" or len(node.inputs[0].shape) < 2:
        usual |= {"stride": getattr(function, "size", None), "axis": 0}
    return {name: vars(function)[name] for name in names if vars(function)[name] != usual.get(name)}


def _key_text(part: Any, most: int | None) -> str:
    if isinstance(part, slice):
        ends = (part.start, part.stop, part.step)[: 2 if part.step is None else 3]
        return ":".join("" if end is None else str(end) for end in ends)
    if isinstance(part, np.ndarray):
        return "[...]" if most and part.size > most else str(part.tolist())
    return "..." if part is ... else str(part)
