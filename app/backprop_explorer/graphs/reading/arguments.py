"""An argument of a call, which is worked out as whatever the function needs it to be."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, NoReturn

import numpy as np
from numpy.typing import NDArray

from backprop_explorer.engine.arrays import Array
from backprop_explorer.engine.operations.function import Shape
from backprop_explorer.engine.operations.rearranging import Stack
from backprop_explorer.graphs.limits import MAX_AXES
from backprop_explorer.graphs.program import Node
from backprop_explorer.graphs.reading.builder import Builder, Constant, Operand
from backprop_explorer.graphs.source import Tree

LARGEST_WHOLE = 2**31 - 1

# An operand, a list or a tuple of values, a function of the program's, a word, or None.
Value = Any


@dataclass(frozen=True, slots=True)
class Argument:
    """`evaluate(True)` reads each name as its numbers, so that `2 * n` as a size makes no node."""

    builder: Builder
    tree: Tree
    evaluate: Callable[[bool], Value]

    @classmethod
    def of(cls, builder: Builder, tree: Tree, value: Value) -> "Argument":
        return cls(builder, tree, lambda _: value)

    def holding(self, value: Value) -> "Argument":
        return self.of(self.builder, self.tree, value)

    def refuse(self, code: str, /, **values: object) -> NoReturn:
        self.builder.source.refuse(self.tree, code, **values)

    def operand(self) -> Operand:
        return as_operand(self.builder, self.tree, self.evaluate(False))

    def operands(self) -> list[Operand]:
        value = self.evaluate(False)
        if not isinstance(value, list | tuple) or not value:
            self.refuse("program_needs_list")
        return [as_operand(self.builder, self.tree, part) for part in value]

    def fixed(self) -> Constant:
        operand = as_operand(self.builder, self.tree, self.evaluate(True))
        return self.builder.fixed(self.tree, operand)

    def number(self, least: float, most: float) -> float:
        array = self.fixed().array
        if array.shape or not least <= array <= most:
            self.refuse("program_needs_range", least=f"{least:g}", most=f"{most:g}")
        return float(array)

    def flag(self) -> bool:
        return bool(self.number(0, 1))

    def _counting(self) -> Array:
        if (constant := self.fixed()).is_boolean:
            self.refuse("program_boolean")
        return constant.array

    def indices(self) -> NDArray[np.intp]:
        array = self._counting()
        self.builder.charge(self.tree, 6 + 0.01 * array.size)
        if (array != np.trunc(array)).any():
            self.refuse("program_needs_whole")
        return array.clip(-LARGEST_WHOLE, LARGEST_WHOLE).astype(np.intp)

    def whole(self) -> int:
        array = self._counting()
        if array.shape or not (number := float(array)).is_integer():
            self.refuse("program_needs_whole")
        return int(max(-LARGEST_WHOLE, min(number, LARGEST_WHOLE)))

    def wholes(self) -> Shape:
        """One whole number, or a list of a few."""
        if (value := self.evaluate(True)) == ():
            return ()
        indices = self.holding(value).indices()
        if indices.ndim > 1 or indices.size > 32:
            self.refuse("program_needs_whole")
        return tuple(indices.ravel().tolist())

    def axes(self, ndim: int) -> Shape:
        axes = self.wholes()
        if not axes or not all(-ndim <= axis < ndim for axis in axes):
            self.refuse("program_no_such_axis", count=ndim)
        if len({axis % ndim for axis in axes}) < len(axes):
            self.refuse("program_no_such_axis", count=ndim)
        return tuple(axis % ndim for axis in axes)

    def axis(self, ndim: int) -> int:
        return self.holding(Constant(np.array(float(self.whole())))).axes(ndim)[0]

    def pair(self, least: int) -> Shape:
        """Down and across. One number stands for both."""
        sizes = self.wholes()
        if len(sizes) not in (1, 2) or min(sizes) < least:
            self.refuse("program_needs_pair", least=least)
        return (sizes[0], sizes[-1])


def as_operand(builder: Builder, tree: Tree, value: Value) -> Operand:
    if isinstance(value, Node | Constant):
        return value
    if not isinstance(value, list | tuple):
        builder.source.refuse(tree, "program_needs_number")
    if not value:
        builder.source.refuse(tree, "program_empty_array")
    builder.charge(tree, 3 + 0.5 * len(value))
    parts = [as_operand(builder, tree, part) for part in value]
    if len({part.shape for part in parts}) > 1:
        builder.source.refuse(tree, "program_ragged")
    constants = [part for part in parts if isinstance(part, Constant)]
    if len(constants) < len(parts):
        return builder.apply(tree, Stack(0), parts)
    builder.make_room(tree, (len(parts), *parts[0].shape))
    is_data = all(part.is_data for part in constants)
    joined = builder.constant(tree, [part.array for part in constants], is_data=is_data)
    return replace(joined, is_boolean=all(part.is_boolean for part in constants))


def is_plain(value: Value) -> bool:
    """Whether it is numbers alone, which a name makes a leaf."""
    for _ in range(MAX_AXES + 1):  # a list can hold itself
        if isinstance(value, list) and value and not any(isinstance(x, Node) for x in value):
            value = value[0]
    return isinstance(value, Constant)
