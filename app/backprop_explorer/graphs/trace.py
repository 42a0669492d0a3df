"""One forward and backward pass through a program, up to the first number that is not finite."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from backprop_explorer.effort import spend
from backprop_explorer.engine.arrays import Array, ignore_overflow
from backprop_explorer.engine.operations.elementwise import Elementwise, Power
from backprop_explorer.engine.operations.function import Function
from backprop_explorer.graphs.computation import Computation
from backprop_explorer.graphs.notation.names import Names
from backprop_explorer.graphs.program import Node, Use
from backprop_explorer.messages.errors import InputError
from backprop_explorer.notation.numbers import format_number

PASSES = 6  # that building the circuit, checking it and asking about it come to


@dataclass(frozen=True)
class Fault:
    node: Node
    is_backward: bool
    refusal: InputError


class GraphTrace:
    @ignore_overflow
    def __init__(self, computation: Computation) -> None:
        self.computation, self.program = computation, computation.parsed
        spend(PASSES * self.program.cost)
        self.circuit = computation.circuit(to_data=True)
        self.output = self.circuit.forward()
        self.circuit.graph.backward()
        self.fault = self._forward_fault() or self._backward_fault()

    @cached_property
    def names(self) -> Names:
        return Names(self.program)

    def require_finite(self) -> "GraphTrace":
        if self.fault:
            raise self.fault.refusal
        return self

    def value(self, node: Node) -> Array:
        return self.circuit.values[node.number]

    def gradient(self, node: Node) -> Array:
        return self.circuit.gradients[node.number]

    def operation(self, node: Node) -> Function:
        return self.circuit.operations[node.number]

    def part(self, use: Use) -> Array:
        """What comes back from one use."""
        return self.operation(use.node).part(use.place)

    def has_value(self, node: Node) -> bool:
        fault = self.fault
        return not (
            fault and node.function and not fault.is_backward and node.number >= fault.node.number
        )

    def has_gradient(self, node: Node) -> bool:
        if not (fault := self.fault):
            return True
        uses = self.program.uses[node.number]
        return fault.is_backward and all(user.number > fault.node.number for user, _ in uses)

    def _forward_fault(self) -> Fault | None:
        for node in self.program.nodes:
            if node.function and not (is_finite := np.isfinite(self.value(node))).all():
                return self._fault(node, "graph_value", int(is_finite.argmin()))
        return None

    def _backward_fault(self) -> Fault | None:
        uses = [
            use
            for node in self.program.nodes
            if self.program.needs_gradient[node.number]
            and not np.isfinite(self.gradient(node)).all()
            for use in self.program.uses[node.number]
        ]
        if not uses:
            return None
        uses.sort(key=lambda use: -use.node.number)
        # Where each part is finite, it is their sum that overflows.
        node, place = next((use for use in uses if not np.isfinite(self.part(use)).all()), uses[-1])
        operation, code, cell = self.operation(node), "graph_gradient", 0
        if isinstance(operation, Elementwise):
            part = self.part(Use(node, place))
            cell = int(np.broadcast_to(np.isfinite(part), node.shape).argmin())
        if isinstance(operation, Power) and place == 1 and (operation.A < 0).any():
            code, cell = "graph_exponent", int(np.broadcast_to(operation.A, node.shape).argmin())
        return self._fault(node, code, cell)

    def _fault(self, node: Node, code: str, cell: int) -> Fault:
        def at_fault(x: Node) -> str:
            values = self.value(x)
            if isinstance(node.function, Elementwise):
                number = np.broadcast_to(values, node.shape).flat[cell]
            else:
                number = values.flat[np.abs(values).argmax()]
            return f"{self.names.label(x)} = {format_number(number)}"

        inputs = ", ".join(at_fault(x) for x in node.inputs[:3] if not x.is_inline)
        facts = {"node": f"{self.names.label(node)} = {self.names.code(node)}", "inputs": inputs}
        return Fault(
            node, code != "graph_value", self.program.source.refusal(node.tree, code, **facts)
        )
