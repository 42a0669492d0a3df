"""Makes the nodes, within the limits. An operation on plain numbers is worked out at once."""

import ast
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from math import prod
from typing import Any
from zlib import crc32

import numpy as np
from numpy.random import RandomState

from backprop_explorer.effort import spend
from backprop_explorer.engine.arrays import Array
from backprop_explorer.engine.operations.function import Function, MisfitError, Shape
from backprop_explorer.engine.operations.rearranging import Rearrangement
from backprop_explorer.engine.randomness import seeded
from backprop_explorer.graphs import limits
from backprop_explorer.graphs.program import Group, GroupKind, Node, Role, shape_text
from backprop_explorer.graphs.source import Source, Tree

ANNOUNCED_EVERY = 5_000  # microseconds


@dataclass(frozen=True, slots=True)
class Constant:
    """Numbers that have no name yet. `written` is the text that an edit may replace."""

    array: Array
    written: ast.expr | None = None
    is_data: bool = False
    is_drawn: bool = False
    is_boolean: bool = False  # as an index, it would select and not count

    @property
    def shape(self) -> Shape:
        return tuple(self.array.shape)


Operand = Node | Constant


class Builder:
    def __init__(self, source: Source) -> None:
        self.source = source
        self.nodes: list[Node] = []
        self.root = self.group = Group("program")
        self.operations = self.numbers = 0
        self.reading_cost = self.announced = self.pass_cost = 0.0
        self.seed, self.drawing_for = 0, ""
        self.draws: Counter[str] = Counter()
        self.known: dict[Node, Array] = {}

    def charge(self, tree: Tree, cost: float) -> None:
        self.reading_cost += cost
        if self.reading_cost - self.announced > ANNOUNCED_EVERY:
            if self.reading_cost > limits.MAX_READING_COST:
                self.source.refuse(tree, "program_too_many_turns", limit=limits.MAX_OPERATIONS)
            spend(self.reading_cost - self.announced)
            self.announced = self.reading_cost

    def make_room(self, tree: Tree, shape: Shape, count: int = 0) -> None:
        if len(shape) > limits.MAX_AXES:
            self.source.refuse(tree, "program_too_many_axes", limit=limits.MAX_AXES)
        if min(shape, default=1) < 1:
            self.source.refuse(tree, "program_empty_array")
        self.numbers += count or prod(shape)
        if self.numbers > limits.MAX_NUMBERS:
            self.source.refuse(tree, "program_too_many_numbers", limit=limits.MAX_NUMBERS)

    @contextmanager
    def grouped(self, kind: GroupKind, tree: Tree, title: str = "") -> Iterator[None]:
        outer = self.group
        self.group = inner = Group(kind, tree, title)
        try:
            yield
        finally:  # a `return` leaves by an exception
            self.group = outer
            if inner.children:
                outer.children.append(inner)

    def constant(self, tree: Tree, values: Any, *, is_data: bool = False) -> Constant:
        array = np.asarray(values, float)
        if not np.isfinite(array).all():
            self.source.refuse(tree, "program_not_finite")
        written = tree if isinstance(tree, ast.expr) and not is_data else None
        return Constant(array, written, is_data)

    def random(self, tree: Tree, shape: Shape) -> RandomState:
        """Each name has its own stream, so an edit elsewhere leaves its numbers alone."""
        self.make_room(tree, shape)
        self.charge(tree, 60 + 0.03 * prod(shape))
        self.draws[self.drawing_for] += 1
        return seeded(self.seed, crc32(self.drawing_for.encode()), self.draws[self.drawing_for])

    def given(self, tree: Tree, constant: Constant, role: Role) -> Node:
        if role != "constant":
            self._count(tree)
        if role != "constant" or constant.shape:
            self.make_room(tree, constant.shape)
        node = Node(len(self.nodes), role, constant.shape, tree, constant.array)
        node.is_boolean = constant.is_boolean
        self.nodes.append(node)
        return node

    def node(self, tree: Tree, operand: Operand) -> Node:
        return operand if isinstance(operand, Node) else self.given(tree, operand, "constant")

    def apply(self, tree: Tree, function: Function, operands: Sequence[Operand]) -> Operand:
        shapes = [x.shape for x in operands]
        try:
            shape = function.shape(shapes)
        except MisfitError as misfit:
            first = shapes[0]
            other = next((s for s in shapes if s != first), first)
            self.source.refuse(tree, f"misfit_{misfit}", a=shape_text(first), b=shape_text(other))
        self.make_room(tree, shape, function.room(shapes))
        self.charge(tree, 6 + len(operands))
        if any(isinstance(x, Constant) and x.is_drawn for x in operands):
            # randn(n, n) / sqrt(n) is still a leaf's first numbers.
            operands = [self.fixed(tree, x) if _is_a_size(x) else x for x in operands]
        constants = [x for x in operands if isinstance(x, Constant)]
        if len(constants) == len(operands):
            return self._folded(tree, function, constants)
        self._count(tree)
        self.pass_cost += cost_of(function, shapes)
        if self.pass_cost > limits.MAX_PASS_COST:
            self.source.refuse(tree, "program_too_costly")
        inputs = tuple(self.node(tree, x) for x in operands)
        node = Node(len(self.nodes), "operation", shape, tree, None, function, inputs)
        node.is_boolean = isinstance(function, Rearrangement) and inputs[0].is_boolean
        self.nodes.append(node)
        self.group.children.append(node)
        return node

    def _count(self, tree: Tree) -> None:
        self.operations += 1
        if self.operations > limits.MAX_OPERATIONS:
            self.source.refuse(tree, "program_too_many_turns", limit=limits.MAX_OPERATIONS)

    def _run(self, tree: Tree, function: Function, inputs: Sequence[Array]) -> Array:
        self.charge(tree, 12 + cost_of(function, [x.shape for x in inputs]) / 2)
        return function.at(inputs).Y

    def _folded(self, tree: Tree, function: Function, constants: Sequence[Constant]) -> Constant:
        result = self._run(tree, function, [x.array for x in constants])
        is_drawn = any(x.is_drawn for x in constants)
        is_data = any(x.is_data and (bool(x.shape) or not is_drawn) for x in constants)
        folded = self.constant(tree, result, is_data=is_data)
        is_boolean = isinstance(function, Rearrangement) and all(x.is_boolean for x in constants)
        return replace(folded, is_drawn=is_drawn, is_boolean=is_boolean)

    def fixed(self, tree: Tree, operand: Operand) -> Constant:
        """Its numbers now, for a size or an index. What they come from becomes data."""
        if isinstance(operand, Constant):
            return operand
        needed, waiting = set(), [operand]
        while waiting:
            if (node := waiting.pop()) not in self.known and node not in needed:
                needed.add(node)
                waiting += node.inputs
        for node in sorted(needed, key=lambda node: node.number):
            node.is_pinned, node.role = True, "data" if node.role == "leaf" else node.role
            if node.function:
                self.known[node] = self._run(
                    tree, node.function, [self.known[x] for x in node.inputs]
                )
            elif node.given is not None:
                self.known[node] = node.given
        return replace(
            self.constant(tree, self.known[operand], is_data=True), is_boolean=operand.is_boolean
        )


def _is_a_size(x: Operand, depth: int = 4) -> bool:
    """Whether it is one number, made in a few steps from data alone."""
    if isinstance(x, Constant) or x.shape or x.role == "leaf" or not depth:
        return False
    return all(_is_a_size(part, depth - 1) for part in x.inputs)


def cost_of(function: Function, shapes: Sequence[Shape]) -> float:
    """Roughly the microseconds of its forward and backward pass."""
    numbers = function.room(shapes) + sum(map(prod, shapes))
    each = 0.1 if function.name == "gelu" else 0.005
    return 3 + len(shapes) + each * numbers + 0.0002 * function.products(shapes)
