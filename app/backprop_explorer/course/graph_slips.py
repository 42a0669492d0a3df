"""The usual mistakes on the way back through a program, and the gradients that come of them."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import partial

import numpy as np

from backprop_explorer.course import wrong_parts
from backprop_explorer.effort import spend
from backprop_explorer.engine.arrays import Array
from backprop_explorer.engine.operations.elementwise import Activate, Add, Elementwise, Multiply
from backprop_explorer.engine.operations.function import Function
from backprop_explorer.engine.operations.products import MatMul
from backprop_explorer.graphs.notation.rules import summed_axes
from backprop_explorer.graphs.program import Node, Program, Use
from backprop_explorer.graphs.trace import GraphTrace

Part = Callable[[Array], Array]  # what a use sends back, from its upstream gradient


@dataclass(frozen=True)
class Slip:
    mistake: str
    node: Node  # the operation that is gone back through, or the value that forks
    parts: Mapping[Use, Part]


def backward_cost(program: Program) -> float:
    return 100 + 10 * program.cost


def gradients_with(
    trace: GraphTrace, parts: Mapping[Use, Part], adopted: Mapping[Node, Array]
) -> dict[Node, Array]:
    """With those uses written otherwise, and going on from the arrays that were `adopted`."""
    program, gradients = trace.program, {}
    spend(backward_cost(program))
    for node in reversed(program.nodes):
        if node is program.output or node.role == "constant":
            gradients[node] = trace.gradient(node)
            continue
        total = np.zeros(node.shape)
        for use in program.uses[node.number]:
            upstream = adopted.get(use.node, gradients[use.node])
            total = total + (parts.get(use) or _part(trace, use))(upstream)
        gradients[node] = np.asarray(total)
    return gradients


def slips_into(trace: GraphTrace, node: Node) -> Iterator[Slip]:
    """Those by which its gradient goes wrong, while the gradients after it are right."""
    uses = trace.program.uses
    if len(own := uses[node.number]) > 1:
        for dropped in (slice(1, None), slice(-1)):
            everywhere = [use for fork in uses if len(fork) > 1 for use in fork[dropped]]
            yield Slip("fork_overwritten", node, dict.fromkeys(own[dropped], _nothing))
            yield Slip("fork_overwritten", node, dict.fromkeys(everywhere, _nothing))
    for use in own:
        yield from _slips_at(trace, use)


def _slips_at(trace: GraphTrace, use: Use) -> Iterator[Slip]:
    op, right = trace.operation(use.node), _part(trace, use)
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
                mistake, partial(_part, trace, op=Activate(wrong(op.activation), op.leak))
            )
    elif isinstance(op, Elementwise) and len(op.inputs) < 3:
        if isinstance(op, Multiply) and op.A.shape == op.B.shape:
            yield from slips("not_swapped", partial(_part, trace, inputs=[op.B, op.A]))
        yield from slips("no_local", partial(_part, trace, op=Add(), inputs=[op.A, op.B]))
    if isinstance(op, MatMul) and (other := op.inputs[1 - use.place]).ndim == 2:
        inputs = [op.inputs[use.place], wrong_parts.flipped(other).copy()][
            :: -1 if use.place else 1
        ]
        yield Slip("no_transpose", use.node, {use: _part(trace, use, inputs=inputs)})
    if axes := summed_axes(use):
        repeats = int(np.prod([use.node.shape[axis] for axis in axes]))
        yield Slip("broadcast_mean", use.node, {use: lambda upstream: right(upstream) / repeats})
    yield Slip("local_sign", use.node, {use: lambda upstream: -right(upstream)})
    yield from slips("no_upstream", lambda one: lambda up: _part(trace, one)(np.ones_like(up)))


def _part(
    trace: GraphTrace, use: Use, op: Function | None = None, inputs: list[Array] | None = None
) -> Part:
    own = trace.operation(use.node)
    return lambda upstream: (op or own).at(inputs or own.inputs, upstream).part(use.place)


def _nothing(upstream: Array) -> Array:
    return np.zeros(())
