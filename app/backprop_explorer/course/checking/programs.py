"""Checks the gradients that a learner worked out for a typed program."""

import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice
from typing import Any

import numpy as np

from backprop_explorer.course import wrong_parts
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
from backprop_explorer.effort import spend
from backprop_explorer.engine.arrays import Array, ignore_overflow
from backprop_explorer.engine.operations.elementwise import Activate, Add, Elementwise, Multiply
from backprop_explorer.engine.operations.function import Function
from backprop_explorer.engine.operations.products import MatMul
from backprop_explorer.experiments.viewpoint import Viewpoint
from backprop_explorer.graphs.computation import Computation
from backprop_explorer.graphs.notation.rules import summed_axes
from backprop_explorer.graphs.program import Node, Use
from backprop_explorer.graphs.trace import GraphTrace
from backprop_explorer.messages.catalogues import Translator
from backprop_explorer.messages.errors import InputError

BUDGET = 3_000_000  # microseconds, of passes that try a mistake

Part = Callable[[Array], Array]  # what a use sends back, from its upstream gradient


@dataclass(frozen=True)
class Slip:
    mistake: str
    node: Node  # the operation that is gone back through, or the value that forks
    parts: Mapping[Use, Part]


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
        self.passes_left = int(BUDGET / (100 + 10 * self.program.cost))

    def gives(self, node: Node, gradient: Array) -> bool:
        return agree(self.theirs[node], gradient, self.tolerances[node])

    def _backward(self, swapped: Mapping[Use, Part]) -> dict[Node, Array]:
        """With those uses written otherwise, and going on from the arrays that were adopted."""
        spend(100 + 10 * self.program.cost)
        gradients, parts = {}, {**self.parts, **swapped}
        for node in reversed(self.program.nodes):
            if node is self.program.output or node.role == "constant":
                gradients[node] = self.trace.gradient(node)
                continue
            total = np.zeros(node.shape)
            for use in self.program.uses[node.number]:
                upstream = self.adopted.get(use.node, gradients[use.node])
                total = total + (parts.get(use) or self._part(use))(upstream)
            gradients[node] = np.asarray(total)
        return gradients

    def _part(
        self, use: Use, op: Function | None = None, inputs: list[Array] | None = None
    ) -> Part:
        own = self.trace.operation(use.node)
        return lambda upstream: (op or own).at(inputs or own.inputs, upstream).part(use.place)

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
        forks = [x for x in self.program.nodes if len(uses[x.number]) > 1]
        for x in above:
            if len(own := uses[x.number]) > 1:
                for dropped in (slice(1, None), slice(-1)):
                    everywhere = [use for fork in forks for use in uses[fork.number][dropped]]
                    yield Slip("fork_overwritten", x, dict.fromkeys(own[dropped], _nothing))
                    yield Slip("fork_overwritten", x, dict.fromkeys(everywhere, _nothing))
            for use in own:
                yield from self._slips_at(use)
            above += {use.node for use in own if use.node not in self.theirs} - set(above)

    def _slips_at(self, use: Use) -> Iterator[Slip]:
        op, right = self.trace.operation(use.node), self._part(use)
        both = [Use(use.node, place) for place, _ in use.node.senders()]

        def slips(mistake: str, part: Callable[[Use], Part]) -> Iterator[Slip]:
            yield Slip(mistake, use.node, {use: part(use)})
            if len(both) > 1:
                yield Slip(mistake, use.node, {one: part(one) for one in both})

        if isinstance(op, Activate):
            for mistake, wrong in (
                ("no_slope", wrong_parts.without_slope),
                ("slope_of_a", wrong_parts.with_slope_at_a),
            ):
                yield from slips(
                    mistake, partial(self._part, op=Activate(wrong(op.activation), op.leak))
                )
        elif isinstance(op, Elementwise) and len(op.inputs) < 3:
            if isinstance(op, Multiply) and op.A.shape == op.B.shape:
                yield from slips("not_swapped", partial(self._part, inputs=[op.B, op.A]))
            yield from slips("no_local", partial(self._part, op=Add(), inputs=[op.A, op.B]))
        if isinstance(op, MatMul) and (other := op.inputs[1 - use.place]).ndim == 2:
            inputs = [op.inputs[use.place], wrong_parts.flipped(other).copy()][
                :: -1 if use.place else 1
            ]
            yield Slip("no_transpose", use.node, {use: self._part(use, inputs=inputs)})
        if axes := summed_axes(use):
            repeats = int(np.prod([use.node.shape[axis] for axis in axes]))
            yield Slip(
                "broadcast_mean", use.node, {use: lambda upstream: right(upstream) / repeats}
            )
        yield Slip("local_sign", use.node, {use: lambda upstream: -right(upstream)})
        yield from slips("no_upstream", lambda one: lambda up: self._part(one)(np.ones_like(up)))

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


def _nothing(upstream: Array) -> Array:
    return np.zeros(())


def _shaped(values: Array, node: Node) -> Array:
    """A vector may be written as a row or a column."""
    is_flat = values.size == node.size == max(values.shape, default=1) == max(node.shape, default=1)
    return values.reshape(node.shape) if is_flat else values
