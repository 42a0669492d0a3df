"""The ways in which each line of a backward pass gets written: first the right one, and then the
usual wrong ones."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import product

import numpy as np

from backprop_explorer.course import wrong_parts
from backprop_explorer.course.checking.case import Case, Convention
from backprop_explorer.course.checking.names import Place
from backprop_explorer.engine.arrays import Array
from backprop_explorer.engine.graph import Tensor
from backprop_explorer.engine.operations.activations import (
    ACTIVATIONS,
    SLOPES_FROM_OUTPUT,
    Activation,
    Softmax,
)

MOST_EDGES = 12
LOOK_ALIKES = ("sigmoid", "tanh", "relu", "leaky_relu")


@dataclass(frozen=True)
class Way:
    """It gives `of(x)`, or `of(x) + θ · unknown(x)` for some θ that has to be fitted."""

    mistake: str | None
    of: Callable[[Array], Array]
    unknown: Callable[[Array], Array] | None = None
    other: str = ""  # what was taken in place of the right thing


def to(case: Case, place: Place, convention: Convention) -> Iterable[Way]:
    l, is_output = place.layer, place.layer == case.network.depth
    match place.what:
        case "da" if is_output:
            return [Way(None, np.asarray), _scaled(np.asarray)]
        case "da":
            return _to_da(case, l + 1)
        case "dz" if is_output:
            return _to_output_dz(case, convention)
        case "dz":
            return _to_hidden_dz(case, l, convention)
        case "dw":
            return _to_dw(case, l, convention)
        case "db":
            return _to_db(convention)


def _always(result: Array) -> Callable[[Array], Array]:
    return lambda _: result


def _scaled(of: Callable[[Array], Array]) -> Way:
    return Way("scaled", lambda x: 0 * of(x), of)


def _through(g: type[Activation], Z: Array, A: Array) -> Callable[[Array], Array]:
    """dZ from dA, by g's backward pass on that Z and A."""

    def back(dA: Array) -> Array:
        op = g(Tensor(Z, np.empty_like(Z)), Tensor(np.empty_like(Z), dA))
        op.forward()
        op.A = A
        op.backward()
        return op.dZ

    return back


def _wrong_slopes(case: Case, l: int) -> Iterator[Way]:
    g, Z, A = case.network.g[l], case.run.Z[l], case.run.A[l]
    yield Way("no_slope", _through(wrong_parts.without_slope(g), Z, A))
    yield Way("slope_of_a", _through(wrong_parts.with_slope_at_a(g), Z, A))
    if g.name in SLOPES_FROM_OUTPUT:  # the formula in a, given z
        yield Way("slope_of_z", partial(np.multiply, SLOPES_FROM_OUTPUT[g.name](Z)))
    for name in (name for name in LOOK_ALIKES if name != g.name):
        yield Way("other_slope", partial(np.multiply, ACTIVATIONS[name].slope(Z)), other=name)
    for name, slope in SLOPES_FROM_OUTPUT.items():
        if name != g.name:
            yield Way("other_slope", partial(np.multiply, slope(A)), other=name)


def _to_hidden_dz(case: Case, l: int, convention: Convention) -> Iterator[Way]:
    yield Way(None, right := _through(case.activation(l, convention), case.run.Z[l], case.run.A[l]))
    yield from _wrong_slopes(case, l)
    yield _scaled(right)


def _to_output_dz(case: Case, convention: Convention) -> Iterator[Way]:
    """From the output's dA."""
    L, Y = case.network.depth, case.Y
    g, Z, A, miss = case.network.g[L], case.run.Z[L], case.run.A[L], case.run.dZ[L]
    if not case.loss.output:
        yield from _to_hidden_dz(case, L, convention)
    else:
        # A cross-entropy's dZ needs no dA, which may have overflowed.
        yield Way(None, _always(miss))
        yield Way("slope_twice", _always(miss * g.slope(Z)))
        yield Way("slope_twice", _always(_through(g, Z, A)(miss)))
        yield from _wrong_slopes(case, L)
        yield _scaled(_always(miss))
    if g is Softmax and case.loss.output:
        for mixed in (Softmax.at(Z.reshape(-1, 1)).A.reshape(Z.shape), Softmax.at(Z.T.copy()).A.T):
            yield Way("softmax_over_batch", _always(mixed - Y))


def _to_da(case: Case, l: int) -> Iterator[Way]:
    """From dZ of layer l to dA of the layer before."""
    W = case.network.W[l]

    def through(weights: Array) -> Callable[[Array], Array]:
        return lambda dZ: weights.T @ dZ

    yield Way(None, through(W))
    if W.shape[0] == W.shape[1] > 1:
        yield Way("no_transpose", through(wrong_parts.flipped(W)))
    if len(W) > 1:
        for unit in range(len(W)) if len(W) <= MOST_EDGES else (0, len(W) - 1):
            yield Way("one_edge", through(wrong_parts.edge_to_one_unit(W, unit)))
        yield Way("one_edge", through(wrong_parts.edge_straight_across(W)))
    # The update went by their own dW, at a rate that is not known.
    dW = case.observed.get(Place("dw", l), W[:0])
    yield Way(
        "updated_weights",
        through(W),
        through(-(dW if dW.shape == W.shape else case.run.gradient.W[l])),
    )
    if Place("da", l - 1) in case.observed:
        yield _scaled(through(W))


def _to_dw(case: Case, l: int, convention: Convention) -> Iterator[Way]:
    run, W, k = case.run, case.network.W[l], convention.factor
    penalty = case.l2 * W

    def with_inputs(A: Array, plus: Array | float = 0) -> Callable[[Array], Array]:
        return lambda dZ: k * dZ @ A.T + plus

    data, right = with_inputs(run.A[l - 1]), with_inputs(run.A[l - 1], penalty)
    yield Way(None, right)
    if case.l2:
        if convention.names:  # the whole loss is scaled, and its penalty with it
            yield Way(None, lambda dZ: data(dZ) + penalty * k / case.weight)
        yield Way("no_penalty", data)
        yield Way("penalty_averaged", lambda dZ: data(dZ) + penalty / case.m)
        yield Way("scaled", _always(penalty), data)
    yield Way("transposed", lambda dZ: right(dZ).T)
    others = {f"A{j}" if j else "X": A for j, A in enumerate(run.A) if j != l - 1}
    for name, A in (others | ({f"Z{l - 1}": run.Z[l - 1]} if l > 1 else {})).items():
        if len(A) == case.observed[Place("dw", l)].shape[1]:
            yield Way(
                "wrong_layer", with_inputs(A, penalty if len(A) == W.shape[1] else 0), other=name
            )
    yield _scaled(right)
    yield Way("other_penalty", data, _always(W))


def _to_db(convention: Convention) -> Iterator[Way]:
    def summed(factor: float, axis: tuple[int, ...]) -> Callable[[Array], Array]:
        return lambda dZ: factor * (dZ if axis == () else dZ.sum(axis).reshape(-1, 1))

    yield Way(None, right := summed(convention.factor, (1,)))
    yield _scaled(right)
    for factor, axis in product({convention.factor, 1.0}, [(0,), (0, 1), ()]):
        yield Way("db_axis", summed(factor, axis))
    yield Way("db_axis", lambda dZ: dZ.mean(0)[:, None])
    yield Way("db_axis", lambda dZ: dZ.mean(keepdims=True))
