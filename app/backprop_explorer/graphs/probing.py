"""Nudging one leaf at a time: finite differences beside the backward pass's gradients."""

from dataclasses import replace
from functools import cached_property

import numpy as np

from backprop_explorer.effort import spend
from backprop_explorer.engine.arrays import ignore_overflow
from backprop_explorer.engine.gradient_check import PROBE, Difference, difference
from backprop_explorer.engine.operations.rearranging import Detach
from backprop_explorer.experiments.limits import MAX_PROBING_COST
from backprop_explorer.graphs.circuit import Circuit
from backprop_explorer.graphs.notation.pen import Cell, Pen
from backprop_explorer.graphs.trace import GraphTrace
from backprop_explorer.messages.catalogues import Translator
from backprop_explorer.notation.verdicts import MOST_CHECKED, Checked, CheckReport, tallied


class GraphProbe:
    def __init__(self, trace: GraphTrace) -> None:
        self.trace = trace

    @cached_property
    def circuit(self) -> Circuit:
        return self.trace.computation.circuit()

    @cached_property
    def _branches(self) -> dict[int, np.ndarray]:
        program, operations = self.trace.program, self.trace.circuit.operations
        sides = (
            (n, op.branches())
            for n, op in operations.items()
            if program.uses[n] or n == program.output.number
        )
        return {number: side for number, side in sides if side is not None}

    def output_at(self, cell: Cell, nudge: float) -> float:
        values, before = (
            self.circuit.values[cell.node.number],
            self.trace.value(cell.node).flat[cell.at],
        )
        values.flat[cell.at] = before + nudge
        output = self.circuit.forward()
        self.has_crossed_kink = any(
            np.any(self.circuit.operations[number].branches() != side)
            for number, side in self._branches.items()
        )
        values.flat[cell.at] = before
        return output

    def check(self, cell: Cell, h: float | None, say: Translator) -> Checked:
        """`cell` is a leaf's gradient."""
        size = abs(float(self.trace.value(cell.node).flat[cell.at]))
        suited = PROBE * (size if 1e-200 < size < 1e-3 or size > 1e3 else 1)

        def with_step(step: float) -> Difference:
            gradient = cell.number_in(self.trace)
            return difference(
                gradient, step, lambda n: self.output_at(cell, n), lambda: self.has_crossed_kink
            )

        found = with_step(h or PROBE)
        if found.verdict != "agrees" and suited != found.h:
            if (better := with_step(suited)).verdict == "agrees" and not h:
                found = better
            elif better.verdict == "agrees" and found.verdict != "kink":
                found = replace(found, verdict="coarse" if found.h > suited else "unmeasurable")
        is_cut = any(isinstance(node.function, Detach) for node in self.trace.program.nodes)
        reason = "detached" if found.verdict == "differs" and is_cut else found.verdict
        return Checked(
            **vars(found),
            quantity=str(cell),
            symbol=Pen(self.trace).symbol(cell),
            message=say(f"graph.verdict.{reason}"),
        )


@ignore_overflow
def check_gradients(trace: GraphTrace, h: float | None, say: Translator) -> CheckReport:
    leaves, each = trace.require_finite().program.leaves, 2 * (10 + trace.program.cost)
    count, budget = (
        sum(leaf.size for leaf in leaves),
        int(min(MOST_CHECKED, 1 + MAX_PROBING_COST / each)),
    )
    share = count if count <= budget else max(1, budget // len(leaves))
    cells = [
        Cell("gradient", leaf, int(at))
        for leaf in leaves[:: 1 + (len(leaves) - 1) // budget or 1]
        for at in np.linspace(0, leaf.size - 1, min(leaf.size, share)).round()
    ]
    spend(len(cells) * (each + 100))
    probe = GraphProbe(trace)
    checks = [probe.check(cell, h, say) for cell in cells]
    return tallied(checks, count, say)
