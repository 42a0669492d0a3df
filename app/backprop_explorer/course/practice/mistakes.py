"""Learners' usual mistakes. Each is the engine's own pass with one part swapped for a wrong one."""

from collections.abc import Callable, Iterator
from dataclasses import replace

from backprop_explorer.course import wrong_parts
from backprop_explorer.engine.arrays import Array
from backprop_explorer.engine.network import Network
from backprop_explorer.engine.operations.activations import Activation
from backprop_explorer.engine.rules import Rule
from backprop_explorer.engine.trace import Trace, trace

Mistake = Callable[[Trace], Iterator[Trace]]  # the ways in which it can be made


def _on(right: Trace, network: Network) -> Trace:
    return trace(
        network, right.before.a[0], right.targets, right.settings, right.old_optimizer_state
    )


def _with_slopes(
    right: Trace, wrong: Callable[[type[Activation]], type[Activation]]
) -> Iterator[Trace]:
    """In every layer, or only in the hidden ones."""
    *hidden, output = right.network.activations
    for last in (wrong(output), output)[: 1 + bool(hidden)]:
        yield _on(right, replace(right.network, activations=(*map(wrong, hidden), last)))


def _with_shares(right: Trace, shares: Callable[[Array], Array]) -> Trace:
    return right.under(replace(right.settings, rule=replace(right.settings.rule, shares=shares)))


def _key(W: Array) -> object:
    """A rule is given a layer's weights, and not which layer it is."""
    return W.shape, W.tobytes()


def _at_rate(right: Trace, rate: float) -> Trace:
    return right.under(replace(right.settings, learning_rate=rate))


def _scaled(right: Trace, factor: float) -> Trace:
    """With dW and db that many times what they should be."""
    gradient = right.gradient.with_parameters(factor * right.gradient.parameters)
    return replace(_at_rate(right, factor * right.settings.learning_rate), gradient=gradient)


def no_bias(right: Trace) -> Iterator[Trace]:
    yield _on(
        right, right.network.with_parameters(right.network.parameters * right.network.is_weight)
    )


def columns_for_rows(right: Trace) -> Iterator[Trace]:
    network = right.network.copy()
    for l, W in network.W.items():
        W[...] = wrong_parts.flipped(right.network.W[l])
    yield _on(right, network)


def no_slope(right: Trace) -> Iterator[Trace]:
    return _with_slopes(right, wrong_parts.without_slope)


def slope_of_a(right: Trace) -> Iterator[Trace]:
    return _with_slopes(right, wrong_parts.with_slope_at_a)


def no_transpose(right: Trace) -> Iterator[Trace]:
    yield _with_shares(right, lambda W: wrong_parts.flipped(right.settings.rule.shares(W)))


def error_sign(right: Trace) -> Iterator[Trace]:
    """Output minus target for the error; or the right error, and no minus on the way to dz."""
    wrong = replace(_scaled(right, -1), dz={l: -dz for l, dz in right.dz.items()})
    turned = replace(wrong, error={l: -error for l, error in right.error.items()})
    vars(turned)["da"] = {l: -da for l, da in right.da.items()}  # in place of working it out
    yield turned
    yield wrong


def update_sign(right: Trace) -> Iterator[Trace]:
    yield _at_rate(right, -right.settings.learning_rate)


def no_rate(right: Trace) -> Iterator[Trace]:
    yield _at_rate(right, 1)


def no_mean(right: Trace) -> Iterator[Trace]:
    yield _scaled(right, right.samples)


def mean_twice(right: Trace) -> Iterator[Trace]:
    """The extra 1/m comes in with dW, or with dz already."""
    yield (wrong := _scaled(right, 1 / right.samples))
    yield replace(wrong, dz={l: dz / right.samples for l, dz in right.dz.items()})


def updated_weights(right: Trace) -> Iterator[Trace]:
    wrong = right
    for _ in right.network.layers[1:]:  # each round settles one more layer, from the output back
        new = {_key(W): wrong.after.network.W[l] for l, W in right.network.W.items()}
        wrong = _with_shares(right, lambda W, new=new: new[_key(W)])  # type: ignore[misc]
    yield wrong


def one_edge(right: Trace) -> Iterator[Trace]:
    """Only the edge to the first unit, or only the one that runs straight across."""
    shares = right.settings.rule.shares
    yield _with_shares(right, lambda W: wrong_parts.edge_to_one_unit(shares(W)))
    yield _with_shares(right, lambda W: wrong_parts.edge_straight_across(shares(W)))


def column_sum(right: Trace) -> Iterator[Trace]:
    yield _with_shares(right, lambda W: W / W.sum(0))


def no_denominator(right: Trace) -> Iterator[Trace]:
    yield _with_shares(right, lambda W: W)


def slope_twice(right: Trace) -> Iterator[Trace]:
    """Under a cross-entropy dz is a − y, so other targets give that times a (1 − a)."""
    L = right.network.depth
    targets = right.before.a[L] - right.dz[L] * right.slope[L]
    wrong = trace(
        right.network, right.before.a[0], targets, right.settings, right.old_optimizer_state
    )
    errors = wrong.error | {L: right.error[L]}
    yield replace(wrong, before=right.before, targets=right.targets, error=errors)


def _from_layer(first: int, mistake: Mistake, right: Trace) -> Iterator[Trace]:
    """With the layers before `first` as they should be."""
    for wrong in mistake(right):
        network = right.network.copy()
        for l in network.layers[first - 1 :]:
            network.Wb[l][...] = wrong.network.Wb[l]
        yield _on(right, network)


def _back_from_layer(first: int, mistake: Mistake, right: Trace) -> Iterator[Trace]:
    """With the slopes and the shares of the layers after `first` as they should be."""
    network, rule = right.network, right.settings.rule
    later = {_key(network.W[l]) for l in network.layers[first:]}
    for wrong in mistake(right):
        yield wrong
        if later:

            def shares(W: Array, theirs: Rule = wrong.settings.rule) -> Array:
                return (rule if _key(W) in later else theirs).shares(W)

            activations = wrong.network.activations[:first] + network.activations[first:]
            yield _with_shares(_on(right, replace(network, activations=activations)), shares)


def likely_in(right: Trace, l: int, *, is_forward: bool) -> Iterator[tuple[str, Iterator[Trace]]]:
    """By somebody whose work starts at layer l, going forward or going back."""
    for mistake in (no_bias, columns_for_rows) if is_forward else ():
        yield mistake.__name__, _from_layer(l, mistake, right)
    if not right.has_targets:
        return
    settings, depth = right.settings, right.network.depth
    of_shares = [
        no_transpose,
        one_edge,
        *[column_sum, no_denominator] * bool(settings.rule.denominator),
    ]
    for first, some in ((l, [no_slope, slope_of_a]), (l + 1, of_shares)):
        for mistake in some:
            yield mistake.__name__, _back_from_layer(depth if is_forward else first, mistake, right)
    others: list[Mistake] = [error_sign, update_sign, no_rate]
    if settings.loss.output:
        others += [slope_twice]
    if settings.rule.carries_dz and depth <= 8:
        others += [updated_weights]
    if right.samples > 1 and settings.reduction == "mean":
        others += [no_mean, mean_twice]
    yield from ((mistake.__name__, mistake(right)) for mistake in others)
