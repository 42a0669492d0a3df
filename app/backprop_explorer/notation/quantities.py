"""A name for every number in a trace. `dw:2:0:1` is layers[2].dw[0][1] of a trace's JSON."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from backprop_explorer.engine.arrays import Array
from backprop_explorer.engine.gradient_check import Parameter
from backprop_explorer.engine.rules import row_sums
from backprop_explorer.engine.trace import Trace
from backprop_explorer.messages.errors import InputError, excerpt


class Quantity(NamedTuple):
    what: str
    at: tuple[int, ...] = ()  # the layer, then the indices, each from 0

    def __str__(self) -> str:
        return ":".join((self.what, *map(str, self.at)))


@dataclass(frozen=True)
class Asked:
    """The number that a step asks for, where it is to be predicted."""

    quantity: str
    symbol: str


def Q(what: str, *at: int) -> Quantity:
    return Quantity(what, at)


@dataclass(frozen=True)
class QuantityKind:
    """`axes` has a letter for each index: the layer l, its unit k, the earlier layer's unit j,
    the sample s, a column p of [W b], and an optimiser's moment i."""

    axes: str
    letter: str
    read: Callable[..., Any]  # from the trace and the indices
    mark: str = ""
    first_layer: int = 1


def _row_sum(t: Trace, l: int, k: int) -> Any:
    row = t.network.W[l][k]
    return row_sums(np.abs(row) if t.settings.rule.denominator == "abs_sum" else row)[0]


def _moment(t: Trace, l: int, k: int, p: int, i: int, *, old: bool = False) -> Any:
    return t.network.with_parameters(
        (t.old_optimizer_state if old else t.optimizer_state).moments[i]
    ).Wb[l][k, p]


def softmax_shift(z: Array) -> int | None:
    """Where exp z would overflow, the unit whose z is taken off all of them."""
    return int(z.argmax()) if abs(z.max()) > 100 else None


def exponentials(z: Array) -> Array:
    top = softmax_shift(z)
    return np.asarray(np.exp(z if top is None else z - z[top]))


NEW = r"\,\mathrm{new}"

QUANTITY_KINDS = {
    "weights": QuantityKind("lkj", "w", lambda t, l, *i: t.network.W[l][i]),
    "biases": QuantityKind("lk", "b", lambda t, l, k: t.network.b[l][k]),
    "targets": QuantityKind("lks", "y", lambda t, l, *i: t.targets[i]),
    "products": QuantityKind(
        "lkjs", "p", lambda t, l, k, j, s: t.network.W[l][k, j] * t.before.a[l - 1][j, s]
    ),
    "z": QuantityKind("lks", "z", lambda t, l, *i: t.before.z[l][i]),
    "exp_sum": QuantityKind("ls", "T", lambda t, l, s: exponentials(t.before.z[l][:, s]).sum()),
    "a": QuantityKind("lks", "a", lambda t, l, *i: t.before.a[l][i], first_layer=0),
    "losses": QuantityKind("s", r"\mathcal{L}", lambda t, s: t.before.losses[s]),
    "loss": QuantityKind("", r"\mathcal{L}", lambda t: t.before.loss),
    "penalty": QuantityKind("", "R", lambda t: t.before.penalty),
    "objective": QuantityKind("", r"\mathcal{L}", lambda t: t.before.objective),
    "da": QuantityKind("lks", "da", lambda t, l, *i: t.da[l][i], first_layer=0),
    "da_parts": QuantityKind(
        "lkjs", "f", lambda t, l, k, j, s: t.network.W[l][k, j] * t.dz[l][k, s]
    ),
    "error": QuantityKind("lks", "e", lambda t, l, *i: t.error[l][i], first_layer=0),
    "slope": QuantityKind("lks", "z", lambda t, l, *i: t.slope[l][i]),
    "dz": QuantityKind("lks", "dz", lambda t, l, *i: t.dz[l][i]),
    "row_sum": QuantityKind("lk", r"\Sigma", _row_sum),
    "shares": QuantityKind("lkj", "s", lambda t, l, *i: t.shares[l][i]),
    "flows": QuantityKind(
        "lkjs", "f", lambda t, l, k, j, s: t.shares[l][k, j] * t.carried[l][k, s]
    ),
    "dw": QuantityKind("lkj", "dw", lambda t, l, *i: t.gradient.W[l][i]),
    "db": QuantityKind("lk", "db", lambda t, l, k: t.gradient.b[l][k]),
    "learning_rate": QuantityKind("", r"\alpha", lambda t: t.settings.learning_rate),
    "momentum": QuantityKind("", r"\beta", lambda t: t.settings.momentum),
    "l1": QuantityKind("", r"\lambda_1", lambda t: t.settings.l1),
    "l2": QuantityKind("", r"\lambda_2", lambda t: t.settings.l2),
    "penalised": QuantityKind("lkj", "g", lambda t, l, *i: t.penalised.W[l][i]),
    "old_moment": QuantityKind("lkpi", "", lambda t, *at: _moment(t, *at, old=True), "old"),
    "moment": QuantityKind("lkpi", "", _moment),
    "weight_changes": QuantityKind("lkj", r"\Delta w", lambda t, l, *i: t.change.W[l][i]),
    "bias_changes": QuantityKind("lk", r"\Delta b", lambda t, l, k: t.change.b[l][k]),
    "new_weights": QuantityKind("lkj", "w", lambda t, l, *i: t.after.network.W[l][i], "new"),
    "new_biases": QuantityKind("lk", "b", lambda t, l, k: t.after.network.b[l][k], "new"),
    "new_z": QuantityKind("lks", "z", lambda t, l, *i: t.after.z[l][i], "new"),
    "new_exp_sum": QuantityKind(
        "ls", "T", lambda t, l, s: exponentials(t.after.z[l][:, s]).sum(), "new"
    ),
    "new_a": QuantityKind("lks", "a", lambda t, l, *i: t.after.a[l][i], "new"),
    "new_losses": QuantityKind("s", r"\mathcal{L}", lambda t, s: t.after.losses[s], "new"),
    "loss_after": QuantityKind("", r"\mathcal{L}", lambda t: t.after.loss, "new"),
    "penalty_after": QuantityKind("", "R", lambda t: t.after.penalty, "new"),
    "objective_after": QuantityKind("", r"\mathcal{L}", lambda t: t.after.objective, "new"),
}
OF_FORWARD_PASS = ("weights", "biases", "products", "z", "exp_sum", "a", "slope")
MAY_BE_DIRECTIONS = ("dz", "dw", "db")


def value_of(trace: Trace, q: Quantity) -> float:
    return float(QUANTITY_KINDS[q.what].read(trace, *q.at)) + 0.0


def is_direction(trace: Trace, q: Quantity) -> bool:
    """Whether it stands where a derivative would, but under a rule that gives none."""
    return q.what in MAY_BE_DIRECTIONS and not trace.is_gradient(q.at[0])


def parse(text: str, sizes: tuple[int, ...], samples: int, moments: int = 0) -> Quantity:
    """The quantity that a user names. A sample left out is the first."""
    what, *parts = text.split(":")
    if what not in QUANTITY_KINDS:
        raise InputError(
            "unknown_quantity", ("quantity",), name=excerpt(what), known=", ".join(QUANTITY_KINDS)
        )
    kind, depth = QUANTITY_KINDS[what], len(sizes) - 1
    parts += ["0"] * (kind.axes[len(parts) :] == "s")
    if len(parts) != len(kind.axes) or not all(p.isdecimal() and len(p) < 9 for p in parts):
        raise InputError("quantity_form", ("quantity",), example=what + ":1" * len(kind.axes))
    at = dict(zip(kind.axes, map(int, parts), strict=True))
    l, first = at.get("l", depth), depth if what == "targets" else kind.first_layer
    if not first <= l <= depth:
        raise InputError("no_such_layer", ("quantity",), found=l, first=first, last=depth)
    counts = {"k": sizes[l], "j": sizes[l - 1], "p": sizes[l - 1] + 1, "s": samples, "i": moments}
    for axis, count in counts.items():
        if at.get(axis, -1) >= count:
            raise InputError("no_such_index", ("quantity",), found=at[axis], count=count)
    return Quantity(what, tuple(at.values()))


def parameter_of(q: Quantity, sizes: tuple[int, ...]) -> Parameter | None:
    """The weight or bias that a quantity belongs to."""
    if q.what in ("weights", "dw", "new_weights", "weight_changes"):
        return q.at[0], q.at[1], q.at[2]
    if q.what in ("biases", "db", "new_biases", "bias_changes"):
        return q.at[0], q.at[1], sizes[q.at[0] - 1]
    return None


def of_parameter(parameter: Parameter, sizes: tuple[int, ...], weight: str, bias: str) -> Quantity:
    l, k, p = parameter
    return Q(bias, l, k) if p == sizes[l - 1] else Q(weight, l, k, p)
