"""A program once it has been read: nodes in the order that they are worked out, in groups."""

import ast
from dataclasses import dataclass, field
from functools import cached_property
from math import prod
from typing import Literal, NamedTuple

from backprop_explorer.engine.arrays import Array
from backprop_explorer.engine.operations.function import Function, Shape
from backprop_explorer.graphs.source import Source

Role = Literal["leaf", "data", "constant", "operation"]
GroupKind = Literal["program", "line", "call", "loop", "turn", "run"]


@dataclass(eq=False, slots=True)
class Node:
    """Descent moves a `leaf`, and leaves `data` alone. A `constant` has no name and no gradient."""

    number: int
    role: Role
    shape: Shape
    tree: ast.expr | ast.stmt
    given: Array | None = None
    function: Function | None = None
    inputs: tuple["Node", ...] = ()
    name: str = ""
    written: ast.expr | None = None  # what an edit of a leaf rewrites
    is_local: bool = False  # a leaf that is made inside a loop or a call
    is_boolean: bool = False
    is_start: bool = False  # a zero from which a total or a state begins
    is_pinned: bool = False  # it sets a size, an index, a label or a mask

    @property
    def size(self) -> int:
        return prod(self.shape)

    @property
    def line(self) -> int:
        return self.tree.lineno

    @property
    def is_inline(self) -> bool:
        """A plain number, which is written into its operation."""
        return self.role == "constant" and not self.shape

    @property
    def has_arrays(self) -> bool:
        return any(x.shape for x in (self, *self.inputs))

    def senders(self) -> list[tuple[int, "Node"]]:
        """The inputs that get a gradient from it, with their places."""
        fixed = self.function.fixed if self.function else ()
        return [
            (i, x) for i, x in enumerate(self.inputs) if i not in fixed and x.role != "constant"
        ]


@dataclass(eq=False)
class Group:
    """A run of operations that can fold into one node. `title` is a function's or a turn's."""

    kind: GroupKind
    tree: ast.expr | ast.stmt | None = None
    title: str = ""
    children: list["Node | Group"] = field(default_factory=list)
    number: int = 0
    parent: "Group | None" = None

    @cached_property
    def operations(self) -> list[Node]:
        parts = (c.operations if isinstance(c, Group) else [c] for c in self.children)
        return [node for part in parts for node in part]


class Use(NamedTuple):
    node: Node
    place: int

    @property
    def input(self) -> Node:
        return self.node.inputs[self.place]


@dataclass(eq=False)
class Program:
    source: Source
    nodes: list[Node]
    names: dict[str, Node]  # the last binding of each top-level name
    bindings: dict[str, list[Node]]  # and all of them
    output: Node
    groups: list[Group]  # by number; the first is the whole program
    upstream: Array | None  # as given to .backward(…)
    upstream_tree: ast.stmt | None
    reading_cost: float
    cost: float  # of a forward and a backward pass

    @cached_property
    def leaves(self) -> list[Node]:
        return [node for node in self.nodes if node.role == "leaf"]

    @cached_property
    def largest(self) -> int:
        return max(node.size for node in self.nodes)

    @cached_property
    def users(self) -> list[list[Node]]:
        users: list[list[Node]] = [[] for _ in self.nodes]
        for node in self.nodes:
            for x in node.inputs:
                users[x.number].append(node)
        return users

    @cached_property
    def uses(self) -> list[list[Use]]:
        """By node: the uses from which a gradient comes back to it."""
        uses: list[list[Use]] = [[] for _ in self.nodes]
        for node in reversed(self.nodes):
            if node is self.output or uses[node.number]:
                for i, x in reversed(node.senders()):
                    uses[x.number].append(Use(node, i))
        return [latest_first[::-1] for latest_first in uses]

    def is_hidden(self, node: Node) -> bool:
        """It only sets sizes or indices, and so is no part of the picture."""
        return node.is_pinned and node not in self._used_by_value

    @cached_property
    def _used_by_value(self) -> set[Node]:
        used = {self.output}
        for node in reversed(self.nodes):
            if node in used or not node.is_pinned:
                used.update(node.inputs)
        return used

    def reaches_output(self, node: Node) -> bool:
        return node is self.output or bool(self.uses[node.number])

    @cached_property
    def needs_gradient(self) -> list[bool]:
        """By node: whether some leaf's gradient goes through it."""
        needs: list[bool] = []
        for node in self.nodes:
            needs.append(node.role == "leaf" or any(needs[x.number] for _, x in node.senders()))
        return needs


def shape_text(shape: Shape) -> str:
    return "×".join(map(str, shape)) or "()"
