"""How each number of a trace comes from earlier ones: the right-hand side of its formula."""

import re
from collections.abc import Callable
from functools import partial

import numpy as np

from backprop_explorer.engine.arrays import Array
from backprop_explorer.engine.rules import cancels
from backprop_explorer.engine.trace import Forward
from backprop_explorer.notation.delta import delta_of
from backprop_explorer.notation.formulas import (
    ACTIVATION_FORMULAS,
    LOSS_FORMULAS,
    OPTIMIZER_FORMULAS,
)
from backprop_explorer.notation.pens import Pen, times, with_brackets
from backprop_explorer.notation.quantities import Q, Quantity

_LINK = re.compile(r"\\htmlData\{[^}]*\}")

FAR = 5  # beyond this z, an activation is too near its limit for its few digits to be used again
WIDEST_WRITTEN_DENOMINATOR = 3


def derive(pen: Pen, q: Quantity) -> str | None:
    """None for what is given: inputs, targets, parameters and settings."""
    if q.what not in DERIVATIONS or (q.what == "a" and q.at[0] == 0):
        return None
    return with_brackets(DERIVATIONS[q.what](pen, *q.at))


def worked(pen: Pen, q: Quantity) -> str:
    """symbol = the sum as worked = result"""
    result = pen.value(q)
    return equation(pen.symbol(q), derive(pen, q) or result, result)


def gathered(pen: Pen, l: int, j: int, s: int) -> str:
    """A unit's error as the sum of the flows that reach it."""
    flows = pen.trace.shares[l + 1][:, j] * pen.trace.carried[l + 1][:, s]
    total, q = pen.sum(flows, lambda k: pen(Q("flows", l + 1, k, j, s))), Q("error", l, j, s)
    return equation(pen.symbol(q), with_brackets(total), pen.value(q))


def equation(*sides: str) -> str:
    """A side that reads the same as the next is left out."""
    return " = ".join({_LINK.sub("", side): side for side in sides}.values())


# The forward pass. `new` is "" before the update and "new_" after it.


def _forward(pen: Pen, new: str) -> Forward:
    return pen.trace.after if new else pen.trace.before


def _product(pen: Pen, l: int, k: int, j: int, s: int, new: str = "") -> str:
    earlier = Q(f"{new}a" if l > 1 else "a", l - 1, j, s)
    return times(pen(Q(f"{new}weights", l, k, j)), pen(earlier))


def _z(pen: Pen, l: int, k: int, s: int, new: str = "") -> str:
    forward = _forward(pen, new)
    products = forward.network.W[l][k] * forward.a[l - 1][:, s]
    total = pen.sum(products, lambda j: _product(pen, l, k, j, s, new))
    return f"{total} + {pen(Q(f'{new}biases', l, k))}"


def _exponentials(pen: Pen, l: int, s: int, new: str) -> tuple[Callable[[int], str], str]:
    """Softmax's terms and their sum. Where exp z would overflow, the largest z is taken off."""
    z = _forward(pen, new).z[l][:, s]
    top = int(z.argmax()) if abs(z.max()) > 100 else None

    def term(k: int) -> str:
        shift = "" if top is None else f" - {pen(Q(f'{new}z', l, top, s))}"
        return rf"\exp({pen(Q(f'{new}z', l, k, s))}{shift})"

    return term, pen.sum(np.exp(z if top is None else z - z[top]), term)


def _a(pen: Pen, l: int, k: int, s: int, new: str = "") -> str:
    g = pen.trace.network.g[l]
    if g.elementwise:
        return pen.fill(ACTIVATION_FORMULAS[g.name].value, z=Q(f"{new}z", l, k, s))
    term, total = _exponentials(pen, l, s, new)
    return rf"\frac{{{term(k)}}}{{{total}}}"


def _sample_loss(pen: Pen, s: int, new: str = "") -> str:
    loss, L, forward = pen.trace.settings.loss, pen.trace.network.depth, _forward(pen, new)
    z, a, y = forward.z[L][:, s], forward.a[L][:, s], pen.trace.targets[:, s]
    formulas, terms = LOSS_FORMULAS[loss.name], loss.terms(z[:, None], a[:, None], y[:, None])[:, 0]
    is_far = np.abs(z) > FAR if pen.trace.network.g[L].elementwise else a < 1e-300

    def log_total() -> str:
        top = f" + {pen(Q(f'{new}z', L, int(z.argmax()), s))}" if abs(z.max()) > 100 else ""
        return rf"(\ln({_exponentials(pen, L, s, new)[1]}){top})"

    def term(k: int) -> str:
        template = formulas.far_term if is_far[k] and formulas.far_term else formulas.term
        at = {"y": Q("targets", L, k, s), "a": Q(f"{new}a", L, k, s), "z": Q(f"{new}z", L, k, s)}
        filled = pen.fill(template, log_total=log_total, **at)
        return filled if loss.output else times(filled)

    return (
        pen.fill(formulas.factor, n=lambda: len(y))
        + rf"\bigl({pen.sum(-terms if formulas.factor == '-' else terms, term)}\bigr)"
    )


def _loss(pen: Pen, new: str = "") -> str:
    if pen.trace.samples == 1:
        return _sample_loss(pen, 0, new)
    return _mean(pen, _forward(pen, new).losses, lambda s: pen(Q(f"{new}losses", s)))


def _mean(pen: Pen, parts: Array, part: Callable[[int], str]) -> str:
    if len(parts) == 1:
        return part(0)
    return rf"\frac{{1}}{{{len(parts)}}}\bigl({pen.sum(parts, part)}\bigr)"


# The backward pass.


def _carried(pen: Pen, l: int, k: int, s: int) -> str:
    if pen.trace.settings.rule.carries_dz:
        return pen.negated(Q("dz", l, k, s))
    return pen(Q("error", l, k, s))


def _error(pen: Pen, l: int, j: int, s: int) -> str:
    trace = pen.trace
    if l == trace.network.depth:
        return f"{pen(Q('targets', l, j, s))} - {pen(Q('a', l, j, s))}"
    share = "shares" if trace.settings.rule.denominator else "weights"
    return pen.sum(
        trace.shares[l + 1][:, j] * trace.carried[l + 1][:, s],
        lambda k: times(pen(Q(share, l + 1, k, j)), _carried(pen, l + 1, k, s)),
    )


def _row_sum(pen: Pen, l: int, k: int) -> str:
    row = pen.trace.network.W[l][k]
    if pen.trace.settings.rule.denominator == "abs_sum":
        return pen.sum(np.abs(row), lambda j: rf"\lvert {pen(Q('weights', l, k, j))} \rvert")
    return pen.sum(row, lambda j: pen(Q("weights", l, k, j)))


def _share(pen: Pen, l: int, k: int, j: int) -> str:
    row, denominator = pen.trace.network.W[l][k], pen.trace.settings.rule.denominator
    if denominator == "sum" and cancels(row)[0]:
        return rf"\frac{{1}}{{{len(row)}}}"
    weight = pen(Q("weights", l, k, j))
    if not (denominator and row.any()):
        return weight
    is_short = len(row) <= WIDEST_WRITTEN_DENOMINATOR
    return rf"\frac{{{weight}}}{{{_row_sum(pen, l, k) if is_short else pen(Q('row_sum', l, k))}}}"


def _flow(pen: Pen, l: int, k: int, j: int, s: int) -> str:
    return times(_share(pen, l, k, j), _carried(pen, l, k, s))


def _slope(pen: Pen, l: int, k: int, s: int) -> str:
    g, is_far = (
        ACTIVATION_FORMULAS[pen.trace.network.g[l].name],
        abs(pen.trace.before.z[l][k, s]) > FAR,
    )
    template = g.far_slope if is_far and g.far_slope else g.slope
    return pen.fill(template, z=Q("z", l, k, s), a=Q("a", l, k, s))


def _dw(pen: Pen, l: int, k: int, j: int) -> str:
    parts = pen.trace.dz[l][k] * pen.trace.before.a[l - 1][j]
    return _mean(pen, parts, lambda s: times(pen(Q("dz", l, k, s)), pen(Q("a", l - 1, j, s))))


def _db(pen: Pen, l: int, k: int) -> str:
    return _mean(pen, pen.trace.dz[l][k], lambda s: pen(Q("dz", l, k, s)))


# The update. Column p of [W b] is a weight's j, or one past the last for the bias.


def _penalised(pen: Pen, l: int, k: int, j: int) -> str:
    settings, w, terms = pen.trace.settings, Q("weights", l, k, j), [pen(Q("dw", l, k, j))]
    if settings.l1:
        terms.append(times(pen(Q("l1")), rf"\operatorname{{sign}}({pen(w)})"))
    if settings.l2:
        terms.append(times(pen(Q("l2")), pen(w)))
    return " + ".join(terms)


def _gradient(pen: Pen, l: int, k: int, p: int) -> Quantity:
    if p == pen.trace.network.sizes[l - 1]:
        return Q("db", l, k)
    return Q("penalised" if pen.trace.settings.l1 or pen.trace.settings.l2 else "dw", l, k, p)


def _moment(pen: Pen, l: int, k: int, p: int, i: int) -> str:
    template = list(OPTIMIZER_FORMULAS[pen.trace.settings.optimizer.name].moments.values())[i]
    g = _gradient(pen, l, k, p)
    is_frozen = g.what == "db" and not pen.trace.settings.train_biases
    return pen.fill(template, g=(lambda: 0) if is_frozen else g, old=Q("old_moment", l, k, p, i))


def _move(pen: Pen, l: int, k: int, p: int) -> str:
    optimizer, rate = pen.trace.settings.optimizer, pen(Q("learning_rate"))
    moments = {name: Q("moment", l, k, p, i) for i, name in enumerate(optimizer.moments)}
    g, t = _gradient(pen, l, k, p), lambda: pen.trace.optimizer_state.updates
    return times(rate, pen.fill(OPTIMIZER_FORMULAS[optimizer.name].direction, g=g, t=t, **moments))


def _bias_change(pen: Pen, l: int, k: int) -> str:
    is_trained = pen.trace.settings.train_biases
    return f"-{_move(pen, l, k, pen.trace.network.sizes[l - 1])}" if is_trained else "0"


def _new_bias(pen: Pen, l: int, k: int) -> str:
    bias = pen(Q("biases", l, k))
    return f"{bias} {_bias_change(pen, l, k)}" if pen.trace.settings.train_biases else bias


DERIVATIONS: dict[str, Callable[..., str]] = {
    "products": _product,
    "z": _z,
    "a": _a,
    "losses": _sample_loss,
    "loss": _loss,
    "error": _error,
    "slope": _slope,
    "dz": lambda pen, l, k, s: delta_of(pen.trace, l).derivation(pen, k, s),
    "row_sum": _row_sum,
    "shares": _share,
    "flows": _flow,
    "dw": _dw,
    "db": _db,
    "penalised": _penalised,
    "moment": _moment,
    "weight_changes": lambda pen, *at: f"-{_move(pen, *at)}",
    "bias_changes": _bias_change,
    "new_weights": lambda pen, *at: f"{pen(Q('weights', *at))} - {_move(pen, *at)}",
    "new_biases": _new_bias,
    "new_z": partial(_z, new="new_"),
    "new_a": partial(_a, new="new_"),
    "new_losses": partial(_sample_loss, new="new_"),
    "loss_after": partial(_loss, new="new_"),
}
