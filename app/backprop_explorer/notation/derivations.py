"""How each number of a trace comes from earlier ones: the right-hand side of its formula."""

import re
from collections.abc import Callable
from functools import partial

import numpy as np

from backprop_explorer.engine.arrays import Array
from backprop_explorer.engine.rules import cancels
from backprop_explorer.engine.trace import Forward
from backprop_explorer.notation.delta import delta_of, sent_back
from backprop_explorer.notation.formulas import (
    ACTIVATION_FORMULAS,
    LOSS_FORMULAS,
    OPTIMIZER_FORMULAS,
)
from backprop_explorer.notation.pens import Pen, times, with_brackets
from backprop_explorer.notation.quantities import Q, Quantity, exponentials, softmax_shift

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


def gathered(pen: Pen, q: Quantity) -> str:
    """A unit's error, or its da, as the sum of the parts that reach it."""
    (l, j, s), trace = q.at, pen.trace
    flows = trace.shares[l + 1][:, j] * trace.carried[l + 1][:, s]
    part, sign = ("da_parts", -1) if q.what == "da" else ("flows", 1)
    total = pen.sum(sign * flows, lambda k: pen(Q(part, l + 1, k, j, s)))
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


def _exponential(pen: Pen, l: int, k: int, s: int, new: str) -> str:
    top = softmax_shift(_forward(pen, new).z[l][:, s])
    shift = "" if top is None else f" - {pen(Q(f'{new}z', l, top, s))}"
    return rf"\exp({pen(Q(f'{new}z', l, k, s))}{shift})"


def _exp_sum(pen: Pen, l: int, s: int, new: str = "") -> str:
    terms = exponentials(_forward(pen, new).z[l][:, s])
    return pen.sum(terms, lambda k: _exponential(pen, l, k, s, new))


def _a(pen: Pen, l: int, k: int, s: int, new: str = "") -> str:
    g = pen.trace.network.g[l]
    if g.elementwise:
        return pen.fill(ACTIVATION_FORMULAS[g.name].value, z=Q(f"{new}z", l, k, s))
    return rf"\frac{{{_exponential(pen, l, k, s, new)}}}{{{pen(Q(f'{new}exp_sum', l, s))}}}"


def _at_output(pen: Pen, template: str, far_template: str, k: int, s: int, new: str = "") -> str:
    """One of a loss's formulas, for output k."""
    L, forward = pen.trace.network.depth, _forward(pen, new)
    z, a = forward.z[L][:, s], forward.a[L][k, s]
    is_far = abs(z[k]) > FAR if pen.trace.network.g[L].elementwise else a < 1e-300

    def log_total() -> str:
        top = softmax_shift(z)
        shift = "" if top is None else f" + {pen(Q(f'{new}z', L, top, s))}"
        return rf"(\ln({pen(Q(f'{new}exp_sum', L, s))}){shift})"

    at = {"y": Q("targets", L, k, s), "a": Q(f"{new}a", L, k, s), "z": Q(f"{new}z", L, k, s)}
    chosen = far_template if is_far and far_template else template
    return pen.fill(chosen, log_total=log_total, n=lambda: len(z), **at)


def _sample_loss(pen: Pen, s: int, new: str = "") -> str:
    loss, L, forward = pen.trace.settings.loss, pen.trace.network.depth, _forward(pen, new)
    z, a, y = forward.z[L][:, s], forward.a[L][:, s], pen.trace.targets[:, s]
    formulas, terms = LOSS_FORMULAS[loss.name], loss.terms(z[:, None], a[:, None], y[:, None])[:, 0]

    def term(k: int) -> str:
        filled = _at_output(pen, formulas.term, formulas.far_term, k, s, new)
        return filled if loss.output else times(filled)

    return (
        pen.fill(formulas.factor, n=lambda: len(y))
        + rf"\bigl({pen.sum(-terms if formulas.factor == '-' else terms, term)}\bigr)"
    )


def _loss(pen: Pen, new: str = "") -> str:
    if pen.trace.samples == 1:
        return _sample_loss(pen, 0, new)
    return _over_samples(pen, _forward(pen, new).losses, lambda s: pen(Q(f"{new}losses", s)))


def _over_samples(pen: Pen, parts: Array, part: Callable[[int], str]) -> str:
    if len(parts) == 1:
        return part(0)
    if pen.trace.settings.reduction == "sum":
        return pen.sum(parts, part)
    return rf"\frac{{1}}{{{len(parts)}}}\bigl({pen.sum(parts, part)}\bigr)"


def _penalty(pen: Pen, new: str = "") -> str:
    W, settings = _forward(pen, new).network.W, pen.trace.settings
    weights = np.concatenate([matrix.ravel() for matrix in W.values()])

    def weight(place: int) -> str:
        l = 1
        while place >= W[l].size:
            l, place = l + 1, place - W[l].size
        return pen(Q(f"{new}weights", l, *divmod(place, W[l].shape[1])))

    terms = []
    if settings.l1:
        sizes = pen.sum(np.abs(weights), lambda i: rf"\lvert {weight(i)} \rvert")
        terms.append(rf"{pen(Q('l1'))} \times \bigl({sizes}\bigr)")
    if settings.l2:
        squares = pen.sum(np.square(weights), lambda i: f"{{{weight(i)}}}^2")
        terms.append(rf"\frac{{{pen(Q('l2'))}}}{{2}} \times \bigl({squares}\bigr)")
    return " + ".join(terms) or "0"


# The backward pass.


def _da(pen: Pen, l: int, k: int, s: int) -> str:
    if l < pen.trace.network.depth:
        return sent_back(pen, l, k, s)
    formulas = LOSS_FORMULAS[pen.trace.settings.loss.name]
    return _at_output(pen, formulas.da, formulas.far_da, k, s)


def _da_part(pen: Pen, l: int, k: int, j: int, s: int) -> str:
    return times(pen(Q("weights", l, k, j)), pen(Q("dz", l, k, s)))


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
    return _over_samples(
        pen, parts, lambda s: times(pen(Q("dz", l, k, s)), pen(Q("a", l - 1, j, s)))
    )


def _db(pen: Pen, l: int, k: int) -> str:
    return _over_samples(pen, pen.trace.dz[l][k], lambda s: pen(Q("dz", l, k, s)))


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
    return Q("penalised" if pen.trace.settings.has_penalty else "dw", l, k, p)


def _moment(pen: Pen, l: int, k: int, p: int, i: int) -> str:
    template = list(OPTIMIZER_FORMULAS[pen.trace.settings.optimizer.name].moments.values())[i]
    g = _gradient(pen, l, k, p)
    is_frozen = g.what == "db" and not pen.trace.settings.train_biases
    old = Q("old_moment", l, k, p, i)
    return pen.fill(template, g=(lambda: 0) if is_frozen else g, old=old, beta=Q("momentum"))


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
    "exp_sum": _exp_sum,
    "a": _a,
    "losses": _sample_loss,
    "loss": _loss,
    "penalty": _penalty,
    "objective": lambda pen: f"{pen(Q('loss'))} + {pen(Q('penalty'))}",
    "da": _da,
    "da_parts": _da_part,
    "error": _error,
    "slope": _slope,
    "dz": lambda pen, l, k, s: delta_of(pen.notation, l).derivation(pen, k, s),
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
    "new_exp_sum": partial(_exp_sum, new="new_"),
    "new_a": partial(_a, new="new_"),
    "new_losses": partial(_sample_loss, new="new_"),
    "loss_after": partial(_loss, new="new_"),
    "penalty_after": partial(_penalty, new="new_"),
    "objective_after": lambda pen: f"{pen(Q('loss_after'))} + {pen(Q('penalty_after'))}",
}
