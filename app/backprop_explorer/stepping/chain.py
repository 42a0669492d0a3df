"""A parameter's gradient by the chain rule: its factors, its paths and each sample's part."""

from dataclasses import dataclass, replace
from math import prod

import numpy as np

from backprop_explorer.engine.gradient_check import Parameter
from backprop_explorer.engine.trace import Trace
from backprop_explorer.experiments.serialising import to_json
from backprop_explorer.messages.catalogues import Translator
from backprop_explorer.notation.delta import delta_of
from backprop_explorer.notation.derivations import equation
from backprop_explorer.notation.pens import Pen, with_brackets
from backprop_explorer.notation.quantities import Q, Quantity, of_parameter, value_of
from backprop_explorer.notation.symbols import Notation

MOST_PATHS = 8


@dataclass(frozen=True)
class Factor:
    """`quantity` is the number of the trace to ask about next; it may have the other sign."""

    symbol: str
    value: float
    meaning: str
    quantity: str | None


@dataclass(frozen=True)
class Path:
    """A unit in each layer, from the parameter's own to an output, and what comes that way."""

    units: list[int]
    value: float


@dataclass(frozen=True)
class Chain:
    """For the chosen sample, `product` is the product of `factors` and also the sum of `paths`
    and `other_paths`. The gradient, `value`, is the mean or sum of all samples' `parts`."""

    quantity: str
    value: float
    is_gradient: bool
    formula: str
    numbers: str
    factors: list[Factor]
    product: float
    paths: list[Path]
    other_paths: float | None
    parts: list[float]


def chain_of(pen: Pen, parameter: Parameter, s: int, say: Translator) -> Chain:
    trace, (l, k, p) = pen.trace, parameter
    gradient = of_parameter(parameter, trace.network.sizes, "dw", "db")
    inputs = trace.before.a[l - 1][p] if gradient.what == "dw" else np.ones(trace.samples)
    parts = trace.dz[l][k] * inputs
    factors = _factors(pen.notation, parameter, s, say)
    paths = _paths(trace, l, k, s, float(inputs[s]))
    has_more = prod(trace.network.sizes[l + 1 :]) > len(paths)
    result = pen.notation.symbol(gradient) + rf"\big|_{{({s + 1})}}" * (trace.samples > 1)
    values = (pen.linked(f.quantity, pen.operand(f.value)) for f in factors)
    return Chain(
        quantity=str(gradient),
        value=value_of(trace, gradient),
        is_gradient=trace.is_gradient(l),
        formula=equation(
            result, r" \times ".join(pen.linked(f.quantity, f.symbol) for f in factors)
        ),
        numbers=equation(result, with_brackets(r" \times ".join(values)), pen.number(parts[s])),
        factors=factors,
        product=float(parts[s]),
        paths=paths,
        other_paths=float(parts[s] - sum(path.value for path in paths)) if has_more else None,
        parts=to_json(parts),
    )


def _factors(notation: Notation, parameter: Parameter, s: int, say: Translator) -> list[Factor]:
    trace, (l, k, p) = notation.trace, parameter
    own = of_parameter(parameter, trace.network.sizes, "weights", "biases")
    z, a, error, dz, slope = (Q(what, l, k, s) for what in ("z", "a", "error", "dz", "slope"))
    loss = Q("losses", s)

    def factor(of: Quantity, by: Quantity, meaning: str, q: Quantity | None) -> Factor:
        symbol = rf"\frac{{\partial {notation.symbol(of)}}}{{\partial {notation.symbol(by)}}}"
        return Factor(
            symbol, value_of(trace, q) if q else 1.0, say(f"factor.{meaning}"), q and str(q)
        )

    is_weight = own.what == "weights"
    last = (
        factor(z, own, "weight", Q("a", l - 1, p, s)) if is_weight else factor(z, own, "bias", None)
    )
    delta = delta_of(notation, l)
    if delta.is_one_factor:
        return [factor(loss, z, "dz", dz), last]
    if trace.is_gradient(l):
        first = factor(loss, a, "error", Q("da", l, k, s))
        first = replace(first, quantity=str(Q(delta.upstream, l, k, s)))
    else:
        symbol, value = f"(-{notation.symbol(error)})", 0 - value_of(trace, error)
        first = Factor(symbol, value, say("factor.direction"), str(error))
    return [first, factor(a, z, "slope", slope), last]


def _paths(trace: Trace, l: int, k: int, s: int, source: float) -> list[Path]:
    """Grown a layer at a time. Where they are too many, the ones that carry most are kept."""
    if l == trace.network.depth:
        return [Path([k], float(trace.dz[l][k, s] * source) + 0.0)]
    routes, gains = np.array([[k]]), np.array([source * trace.slope[l][k, s]])
    values = gains
    for layer in range(l + 1, trace.network.depth + 1):
        onward = gains[:, None] * trace.shares[layer][:, routes[:, -1]].T
        carried = onward * -trace.carried[layer][:, s]
        best = np.argsort(-np.abs(carried), axis=None, kind="stable")[:MOST_PATHS]
        route, unit = np.unravel_index(best, carried.shape)
        routes, values = np.column_stack([routes[route], unit]), carried[route, unit]
        gains = onward[route, unit]
        if trace.settings.rule.carries_dz:
            gains = gains * trace.slope[layer][unit, s]
    return [
        Path(units, value) for units, value in zip(routes.tolist(), to_json(values), strict=True)
    ]
