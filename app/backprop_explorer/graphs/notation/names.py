"""What each node is called. A name that is bound again gets a number, and a step of a line that
has no name gets one such as v₁."""

import re
import unicodedata
from collections import Counter
from fractions import Fraction
from functools import lru_cache

import numpy as np

from backprop_explorer.engine.operations.rearranging import Transpose
from backprop_explorer.graphs.notation.spellings import (
    filled,
    function_of,
    options_of,
    spelling_of,
    unwritten_options,
)
from backprop_explorer.graphs.program import Node, Program
from backprop_explorer.notation.numbers import format_number

LONGEST = 24
_LOWERED = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
_GREEK = "αβγδεζηθικλμνξπρστυφχψωΓΔΘΛΞΠΣΦΨΩ"


class Names:
    def __init__(self, program: Program) -> None:
        self.program = program
        counts = Counter(node.name for node in program.nodes)
        spare = next(name for name in ("v", "u", "r", "node", "node_" * 9) if name not in counts)
        latest: dict[str, int] = {}
        self._names: dict[Node, tuple[str, int | None]] = {}
        for node in program.nodes:
            if node.name and counts[node.name] == 1:
                self._names[node] = node.name, None
            elif node.name or not (node.is_inline or program.is_hidden(node)):
                name = node.name or spare
                first = int(bool(node.function or not node.name))  # a start is number 0
                latest[name] = latest[name] + 1 if name in latest else first
                self._names[node] = name, latest[name]

    def parts(self, node: Node) -> tuple[str, int | None]:
        return self._names.get(node, ("c", node.number))

    def label(self, node: Node) -> str:
        if node.is_inline and node is not self.program.output:
            return format_number(float(np.asarray(node.given)))
        name, count = self.parts(node)
        return _short(name) + ("" if count is None else str(count).translate(_LOWERED))

    def symbol(self, node: Node) -> str:
        name, count = self.parts(node)
        return _latex(_short(name)) + ("" if count is None else f"_{{{count}}}")

    def code(self, node: Node) -> str:
        """An operation, in its inputs' labels."""
        labels = [self.label(x) for x in node.inputs[:4]]
        if isinstance(node.function, Transpose) and len(node.shape) == 2:
            return f"{labels[0]}.T"
        fields = {"a": labels[0], "b": labels[-1], "m": labels[len(labels) // 2]}
        fields["all"] = ", ".join(labels) + ", …" * (len(node.inputs) > len(labels))
        return filled(spelling_of(node).code, options_of(node, most=6) | fields)

    def full_code(self, node: Node) -> str:
        """With every digit, input and option, so that it can be worked out from this alone."""
        labels = [
            _in_full(float(np.asarray(x.given))) if x.is_inline else self.label(x)
            for x in node.inputs
        ]
        fields = {"a": labels[0], "b": labels[-1], "m": labels[len(labels) // 2]}
        if isinstance(node.function, Transpose) and len(node.shape) == 2:
            return self.code(node)
        code = filled(
            spelling_of(node).code, options_of(node) | fields | {"all": ", ".join(labels)}
        )
        more = "".join(f", {name}={value}" for name, value in unwritten_options(node).items())
        return f"{code[:-1]}{more})" if more else code

    def glyph(self, node: Node) -> str:
        """With any plain number written into it, as in +1."""
        glyph, (a, b) = spelling_of(node).glyph, (node.inputs[0], node.inputs[-1])
        if len(node.inputs) != 2 or function_of(node).fixed or not (a.is_inline or b.is_inline):
            return glyph
        number = self.label(a if a.is_inline else b)
        if glyph.isalpha():
            return f"{glyph} {number}"
        return number + glyph if a.is_inline and glyph not in "+×" else glyph + number


def _in_full(number: float) -> str:
    decimal, fraction = format_number(number, 13, 13), Fraction(number).limit_denominator(10_000)
    if len(decimal) > 10 and float(fraction) == number:
        return f"({fraction})".replace("-", "−")
    return f"({decimal})" if number < 0 else decimal


def _short(name: str) -> str:
    return name if len(name) <= LONGEST else f"{name[: LONGEST - 8]}…{name[-7:]}"


@lru_cache(maxsize=1024)
def _latex(name: str) -> str:
    """A name holds only letters, digits and _, so nothing in it can be a command."""

    def piece(match: re.Match[str]) -> str:
        text = match[0].replace("_", r"\_")
        if text in _GREEK and len(text) == 1:
            word = unicodedata.name(text).split()[-1].lower().replace("lamda", "lambda")
            return rf"{{\{word if text.islower() else word.capitalize()}}}"
        if not text.isascii():
            return rf"\text{{{text}}}"
        return text if len(text) == 1 else rf"\mathit{{{text}}}"

    return re.sub(rf"[ -~]+|[{_GREEK}]|[^ -~{_GREEK}]+", piece, name)
