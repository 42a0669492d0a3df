"""The nodes and edges of the picture, with the step at which each of their numbers appears."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import isfinite
from typing import Literal

import numpy as np

from backprop_explorer.engine.arrays import Array
from backprop_explorer.experiments.serialising import finite_or_null
from backprop_explorer.graphs.editing import is_editable
from backprop_explorer.graphs.notation.pen import Cell
from backprop_explorer.graphs.program import Group, Node
from backprop_explorer.graphs.steps import GraphStep, title_of
from backprop_explorer.graphs.trace import GraphTrace
from backprop_explorer.graphs.view import Edge, Item, View
from backprop_explorer.messages.catalogues import Translator

MOST_ACROSS = 32


@dataclass(frozen=True)
class Grid:
    """An array as a matrix: its last axis across, and the others down. Of a large one, only some
    `rows` and `columns` are here."""

    rows: list[int]
    columns: list[int]
    cells: list[list[float | None]]


@dataclass(frozen=True)
class DrawnNumbers:
    """`value_at` and `gradient_at` are the steps that work them out, or null for none."""

    node: int
    label: str
    shape: list[int]
    values: Grid
    gradients: Grid | None
    value_at: int | None
    gradient_at: int | None
    is_editable: bool


@dataclass(frozen=True)
class DrawnNode:
    """A `group` can be opened with `inside`. It `holds` leaves that nothing else uses."""

    id: str
    kind: Literal["leaf", "data", "constant", "operation", "input", "group"]
    glyph: str
    title: str
    lines: list[int]
    numbers: list[DrawnNumbers]
    group: int | None
    operations: int
    holds: list[str]
    kink: str | None


@dataclass(frozen=True)
class DrawnEdge:
    """`part` is the gradient that comes back along it or, for an array, that gradient's length.
    Between single numbers, it is `upstream` × `local`."""

    source: str
    target: str
    node: int
    part: float | None
    upstream: float | None
    local: float | None
    forward_at: int | None
    backward_at: int | None


def grid_of(
    values: Array, rows: Sequence[int] | None = None, columns: Sequence[int] | None = None
) -> Grid:
    matrix = values.reshape(-1, values.shape[-1] if values.ndim else 1)
    down, across = (
        list(chosen or np.linspace(0, n - 1, min(n, MOST_ACROSS)).round().astype(int).tolist())
        for chosen, n in zip((rows, columns), matrix.shape, strict=True)
    )
    return Grid(down, across, finite_or_null(matrix[np.ix_(down, across)]))


def length_of(values: Array) -> float | None:
    """Scaled first, so that neither a vanishing nor an exploding gradient is lost in squaring."""
    largest = float(np.abs(values).max())
    return _finite(largest and largest * float(np.linalg.norm((values / largest).ravel())))


def _finite(number: float) -> float | None:
    return number + 0.0 if isfinite(number) else None


class Picture:
    def __init__(
        self, trace: GraphTrace, view: View, steps: Sequence[GraphStep], say: Translator
    ) -> None:
        self.trace, self.view, self.say = trace, view, say
        self.index = {step.id: index for index, step in enumerate(steps)}

    def node(self, item: Item) -> DrawnNode:
        trace, part = self.trace, item.part
        numbers = [self._numbers(item, node) for node in item.shown]
        kinks = (op.name for op in map(trace.operation, item.operations) if op.is_at_kink())
        kink = next((self.say(f"kink.{name}") for name in kinks), None)
        if isinstance(part, Group):
            holds = [trace.names.label(x) for x in item.held if x.role != "constant"][:12]
            title, count = title_of(trace, part), len(item.operations)
            return DrawnNode(
                item.id, "group", "", title, _lines(part), numbers, part.number, count, holds, kink
            )
        if item.operations:
            words = trace.names.glyph(part), f"{trace.names.label(part)} = {trace.names.code(part)}"
            return DrawnNode(
                item.id, "operation", *words, [part.line] * 2, numbers, None, 1, [], kink
            )
        lines = [part.line, part.tree.end_lineno or part.line]
        return DrawnNode(
            item.id,
            "input" if part.function else part.role,
            "",
            "",
            lines,
            numbers,
            None,
            0,
            [],
            None,
        )

    def _numbers(self, item: Item, node: Node) -> DrawnNumbers:
        trace, is_idle = self.trace, not self.trace.program.reaches_output(node)
        has_gradient = node.role != "constant" and not (node.role == "data" and is_idle)
        return DrawnNumbers(
            node=node.number,
            label=trace.names.label(node),
            shape=list(node.shape),
            values=grid_of(trace.value(node)),
            gradients=grid_of(trace.gradient(node)) if has_gradient else None,
            value_at=self.index.get(f"forward:{item.id}") if item.operations else 0,
            gradient_at=self._gradient_step(node)
            if has_gradient and trace.has_gradient(node)
            else None,
            is_editable=is_editable(trace, Cell("value", node)),
        )

    def _gradient_step(self, node: Node) -> int | None:
        if self.view.sources_of(node) > 1:
            return self.index.get(f"gather:{node.number}")
        ribbon = next((edge for edge in self.view.edges if edge.node is node and edge.uses), None)
        return self.index.get(f"backward:{ribbon.target.id}" if ribbon else "seed:0")

    def edge(self, edge: Edge) -> DrawnEdge:
        trace, target = self.trace, edge.target
        backward_at = self.index.get(f"backward:{target.id}") if edge.uses else None
        part = upstream = local = None
        if backward_at is not None:
            total = np.asarray(sum(map(trace.part, edge.uses)))
            part = length_of(total) if edge.node.shape else _finite(float(total))
            if isinstance(target.part, Node) and not target.part.shape and not edge.node.shape:
                op = trace.operation(target.part)
                upstream = _finite(float(op.dY))
                local = _finite(float(op.at(op.inputs).part(edge.uses[0].place)))
        forward_at = self.index.get(f"forward:{target.id}")
        return DrawnEdge(
            edge.source.id,
            target.id,
            edge.node.number,
            part,
            upstream,
            local,
            forward_at,
            backward_at,
        )


def _lines(group: Group) -> list[int]:
    """The first and the last."""
    if group.tree and group.kind != "run":
        return [group.tree.lineno, group.tree.end_lineno or group.tree.lineno]
    lines = [node.line for node in group.operations]
    return [min(lines), max(lines)]
