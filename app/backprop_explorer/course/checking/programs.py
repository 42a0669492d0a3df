"""Checks the gradients that a learner worked out for a typed program."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import islice
from typing import Any

import numpy as np

from backprop_explorer.course.checking.case import agree
from backprop_explorer.course.checking.names import Key, one_key_each
from backprop_explorer.course.checking.precision import (
    DOUBLE,
    distinct_sizes,
    precisions_of,
    roundings_of,
    usual_decimals,
)
from backprop_explorer.course.checking.report import (
    LETTERS,
    Bug,
    GradientReport,
    difference,
    listed,
    report_of,
    side_by_side,
    times,
)
from backprop_explorer.course.checking.search import is_round
from backprop_explorer.course.checking.work import numbers_in
from backprop_explorer.course.graph_slips import (
    Part,
    Slip,
    backward_cost,
    gradients_with,
    slips_into,
)
from backprop_explorer.engine.arrays import Array, ignore_overflow
from backprop_explorer.experiments.viewpoint import Viewpoint
from backprop_explorer.graphs.computation import Computation
from backprop_explorer.graphs.program import Node, Use
from backprop_explorer.graphs.trace import GraphTrace
from backprop_explorer.messages.catalogues import Translator
from backprop_explorer.messages.errors import InputError

BUDGET = 3_000_000  # microseconds, of passes that try a mistake


@ignore_overflow
def check_program(computation: Computation, grads: Any, say: Translator) -> GradientReport:
    trace = GraphTrace(computation).require_finite()
    if not isinstance(grads, Mapping):
        raise InputError("check_form", ("grads",))
    nodes = {key: _node_named(str(key), trace) for key in grads}
    found = {key: node for key, node in nodes.items() if node}
    # Beside a dx, an x is the value itself.
    marked = {key: node for key, node in found.items() if key not in trace.program.names}
    keys = one_key_each(marked or found)
    given = {node: (key, numbers_in(grads[key], key, "grads")) for node, key in keys.items()}
    if not given:
        raise InputError("check_no_names", ("grads",), known=listed([*trace.program.names]))
    checker = _Checker(trace, dict(sorted(given.items(), key=lambda item: -item[0].number)))
    say = replace(say, variants=("derivative",), constants=LETTERS)
    bugs = list(checker.bugs(say))
    wrong: list[Key] = [
        checker.keys[x] for x in checker.theirs if not checker.gives(x, trace.gradient(x))
    ]
    right: list[Key] = [key for key in checker.keys.values() if key not in wrong]
    unknown: list[Key] = [key for key in grads if key not in keys.values()]
    notes = [say("check.passed_over", names=listed(unknown))] * bool(unknown)
    notes += [say("check.convention.rounded")] * checker.is_rounded
    return replace(report_of(right, wrong, bugs, notes, say), graph=computation)


def _node_named(key: str, trace: GraphTrace) -> Node | None:
    """x, dx, df/dx, dfdx or x.grad."""
    names, output = trace.program.names, re.escape(trace.program.output.name)
    bare = (
        key,
        key.removesuffix(".grad"),
        re.sub(rf"^[d∂]{output}[/_]?[d∂]", "", key),
        key.removeprefix("d"),
    )
    return next((names[name] for name in bare if name in names), None)


class _Checker:
    def __init__(self, trace: GraphTrace, given: Mapping[Node, tuple[str, Any]]) -> None:
        self.trace, self.program = trace, trace.program
        self.keys = {node: key for node, (key, _) in given.items()}
        self.theirs = {
            node: _shaped(values.astype(float), node) for node, (_, values) in given.items()
        }
        precisions = precisions_of([x for _, x in given.values()])
        relative = (DOUBLE if DOUBLE in precisions else precisions[-1]).relative
        self.is_rounded = bool(usual_decimals([*self.theirs.values()]))
        largest = max(
            float(np.nan_to_num(np.abs(trace.gradient(x)), posinf=0).max()) for x in given
        )
        self.tolerances = {
            node: rounding + relative * (float(np.abs(trace.gradient(node)).max()) + 1e-3 * largest)
            for node, rounding in zip(given, roundings_of([*self.theirs.values()]), strict=True)
        }
        self.parts: dict[Use, Part] = {}
        self.adopted: dict[Node, Array] = {}
        self.passes_left = int(BUDGET / backward_cost(self.program))

    def gives(self, node: Node, gradient: Array) -> bool:
        return agree(self.theirs[node], gradient, self.tolerances[node])

    def _backward(self, swapped: Mapping[Use, Part]) -> dict[Node, Array]:
        return gradients_with(self.trace, {**self.parts, **swapped}, self.adopted)

    def bugs(self, say: Translator) -> Iterator[Bug]:
        gradients, settled = self._backward({}), list[Node]()
        for node, theirs in self.theirs.items():
            if not self.gives(node, gradients[node]):
                slip = self._likeliest(node, settled)
                yield self._bug(node, slip, gradients[node], say)
                if slip:
                    self.parts |= slip.parts
                elif theirs.shape == node.shape:
                    self.adopted[node] = theirs
                gradients = self._backward({})
            settled += [node] * self.gives(node, gradients[node])

    def _likeliest(self, node: Node, settled: list[Node]) -> Slip | None:
        """Of the slips that give their number, the one that gives most of their others too."""
        best, most = None, 0
        for slip in islice(self._slips_above(node), max(0, self.passes_left)):
            self.passes_left -= 1
            gradients = self._backward(slip.parts)
            if all(self.gives(x, gradients[x]) for x in (node, *settled)):
                count = sum(self.gives(x, gradients[x]) for x in self.theirs)
                best, most = (slip, count) if count > most else (best, most)
        return best

    def _slips_above(self, node: Node) -> Iterator[Slip]:
        """The nearest first, as far as the next gradient that they gave."""
        uses, above = self.program.uses, [node]
        for x in above:
            yield from slips_into(self.trace, x)
            above += {use.node for use in uses[x.number] if use.node not in self.theirs} - set(
                above
            )

    def _bug(self, node: Node, slip: Slip | None, expected: Array, say: Translator) -> Bug:
        key, theirs, tolerance, names = (
            self.keys[node],
            self.theirs[node],
            self.tolerances[node],
            self.trace.names,
        )
        cells, opening = (
            side_by_side(theirs, self.trace.gradient(node), tolerance),
            say("check.wrong", name=key),
        )
        if slip:
            is_fork, at = slip.mistake == "fork_overwritten", slip.node
            place = names.label(at) + ("" if is_fork else f" = {names.code(at)}")
            opening = say("check.wrong.from", name=key, source=place)
            words = (
                f"{opening} {say(f'mistake.{slip.mistake}')}",
                say(f"mistake.{slip.mistake}.hint"),
            )
            return Bug(key, slip.mistake, *words, cells, self._viewpoint(at, is_fork))
        uses = self.program.uses[node.number]
        viewpoint = self._viewpoint(node if len(uses) != 1 else uses[0].node, len(uses) != 1)
        if theirs.shape == expected.shape and expected.any():
            factor = float(np.vdot(theirs, expected) / np.vdot(expected, expected))
            if self.gives(node, factor * expected) and (
                is_round(factor) or distinct_sizes(theirs, tolerance) > 1
            ):
                return Bug(
                    key,
                    "scaled",
                    times(factor, key, say),
                    say("mistake.scaled.hint"),
                    cells,
                    viewpoint,
                )
        return Bug(
            key,
            None,
            f"{opening} {difference(key, theirs, expected, tolerance, say)}",
            None,
            cells,
            viewpoint,
        )

    def _viewpoint(self, node: Node, is_fork: bool) -> Viewpoint:
        holder = next((g.number for g in self.program.groups if node in g.children), 0)
        step = f"{'gather' if is_fork else 'backward'}:{node.number}"
        return Viewpoint(page="graph", step=step, inside=0 if is_fork else holder)


def _shaped(values: Array, node: Node) -> Array:
    """A vector may be written as a row or a column."""
    is_flat = values.size == node.size == max(values.shape, default=1) == max(node.shape, default=1)
    return values.reshape(node.shape) if is_flat else values
