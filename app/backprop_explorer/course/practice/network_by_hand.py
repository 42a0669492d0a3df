"""How a learner gets each number of a pass from earlier ones. Right answers never come from here,
but from the engine. This tells how rounding grows, and what follows from a wrong number."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from backprop_explorer.course.practice.rounded import Rounded, through, total
from backprop_explorer.course.practice.subject import Numbers
from backprop_explorer.engine.operations.activations import SLOPES_FROM_OUTPUT
from backprop_explorer.engine.operations.losses import sample_weight
from backprop_explorer.engine.optimizers import adam_direction
from backprop_explorer.engine.rules import cancels
from backprop_explorer.engine.trace import Trace
from backprop_explorer.notation.quantities import Quantity, softmax_shift

# A number of the pass after the update, and its twin before it.
REPEATED = {f"new_{what}": what for what in ("z", "exp_sum", "a", "losses")}
REPEATED |= {f"{what}_after": what for what in ("loss", "penalty", "objective")}
RENEWED = {old: new for new, old in REPEATED.items()}
RENEWED |= {"weights": "new_weights", "biases": "new_biases"}


@dataclass(frozen=True)
class ByHand:
    """It has a method for each kind of number that is worked out."""

    trace: Trace
    numbers: Numbers
    has_errors: bool  # and not derivatives, on the way back
    is_after: bool = False

    def worked(self, q: Quantity) -> Rounded | None:
        if q.what in REPEATED:
            return replace(self, is_after=True).worked(Quantity(REPEATED[q.what], q.at))
        method: Callable[..., Rounded] | None = getattr(self, q.what, None)
        return method(*q.at) if method and (q.what, q.at[:1]) != ("a", (0,)) else None

    def _n(self, what: str, *at: int) -> Rounded:
        is_renewed = self.is_after and (what, at[:1]) != ("a", (0,))
        return self.numbers(Quantity(RENEWED.get(what, what) if is_renewed else what, at))

    def _units(self, l: int) -> range:
        return range(self.trace.network.sizes[l])

    def _over_samples(self, part: Callable[[int], Rounded]) -> Rounded:
        m, reduction = self.trace.samples, self.trace.settings.reduction
        weight = sample_weight(reduction, m)
        return total(part(s).scaled(weight) for s in range(m))

    # The forward pass.

    def products(self, l: int, k: int, j: int, s: int) -> Rounded:
        return self._n("weights", l, k, j) * self._n("a", l - 1, j, s)

    def z(self, l: int, k: int, s: int) -> Rounded:
        products = (
            self.products(l, k, j, s) if self.is_after else self._n("products", l, k, j, s)
            for j in self._units(l - 1)
        )
        return total(products) + self._n("biases", l, k)

    def _exponential(self, l: int, k: int, s: int) -> Rounded:
        forward = self.trace.after if self.is_after else self.trace.before
        z, top = self._n("z", l, k, s), softmax_shift(forward.z[l][:, s])
        return through(np.exp, z if top is None else z - self._n("z", l, top, s))

    def exp_sum(self, l: int, s: int) -> Rounded:
        return total(self._exponential(l, k, s) for k in self._units(l))

    def a(self, l: int, k: int, s: int) -> Rounded:
        if not (g := self.trace.network.g[l]).elementwise:
            return self._exponential(l, k, s) / self._n("exp_sum", l, s)
        if g.name == "identity":
            return self._n("z", l, k, s)
        return through(lambda z: g.at(np.array(z)).A, self._n("z", l, k, s), roundings=2)

    def _at_output(self, function: Callable[..., Any], k: int, s: int) -> Rounded:
        """One of the loss's own functions, from a alone."""
        L, is_binary = self.trace.network.depth, self.trace.settings.loss.output == "sigmoid"

        def of(a: float, y: float) -> Any:
            A, Y = np.full((self.trace.network.sizes[L], 1), a), np.array([[y]])
            return function(np.log(A / (1 - A)) if is_binary else A, A, Y).flat[0]

        terms = self._n("a", L, k, s), self._n("targets", L, k, s)
        return through(of, *terms, roundings=3 if self.trace.settings.loss.output else 1)

    def losses(self, s: int) -> Rounded:
        loss, units = self.trace.settings.loss, self._units(self.trace.network.depth)
        term = _surprise if loss.output == "softmax" else loss.terms
        factor = float(loss.total(np.ones((len(units), 1)))[0]) / len(units)
        return total(self._at_output(term, k, s).scaled(factor) for k in units)

    def loss(self) -> Rounded:
        return self._over_samples(lambda s: self._n("losses", s))

    def _weights(self) -> Iterator[Rounded]:
        for l, W in self.trace.network.W.items():
            yield from (self._n("weights", l, *at) for at in np.ndindex(W.shape))

    def penalty(self) -> Rounded:
        parts = [self._n("l1") * total(map(abs, self._weights()))]
        parts += [(self._n("l2") * total(w * w for w in self._weights())).scaled(1 / 2)]
        return total(parts)

    def objective(self) -> Rounded:
        return self._n("loss") + self._n("penalty")

    # The backward pass.

    def _gathered(self, part: str, l: int, j: int, s: int) -> Rounded:
        return total(self._n(part, l + 1, k, j, s) for k in self._units(l + 1))

    def da(self, l: int, k: int, s: int) -> Rounded:
        if l < self.trace.network.depth:
            return self._gathered("da_parts", l, k, s)
        return self._at_output(self.trace.settings.loss.da, k, s)

    def error(self, l: int, k: int, s: int) -> Rounded:
        if l < self.trace.network.depth:
            return self._gathered("flows", l, k, s)
        return self._n("targets", l, k, s) - self._n("a", l, k, s)

    def slope(self, l: int, k: int, s: int) -> Rounded:
        g = self.trace.network.g[l]
        if of_a := SLOPES_FROM_OUTPUT.get(g.name if g.elementwise else "sigmoid"):
            return through(of_a, self._n("a", l, k, s))
        return through(lambda z: g.slope(np.array(z)), self._n("z", l, k, s), roundings=3)

    def _upstream(self, l: int, k: int, s: int) -> Rounded:
        if not self.has_errors:
            return self._n("da", l, k, s)
        if l < self.trace.network.depth:
            return -self._n("error", l, k, s)
        ones = np.ones((self.trace.network.sizes[l], 1))
        factor = float(self.trace.settings.loss.da(ones, ones, 0 * ones)[0, 0])
        return -self._n("error", l, k, s).scaled(factor)

    def dz(self, l: int, k: int, s: int) -> Rounded:
        g = self.trace.network.g[l]
        if l == self.trace.network.depth and self.trace.settings.loss.output:
            if self.has_errors:
                return -self._n("error", l, k, s)
            return self._n("a", l, k, s) - self._n("targets", l, k, s)
        if g.name == "identity":
            return self._upstream(l, k, s)
        if g.elementwise:
            return self._upstream(l, k, s) * self._n("slope", l, k, s)
        mean = total(self._upstream(l, i, s) * self._n("a", l, i, s) for i in self._units(l))
        return self._n("a", l, k, s) * (self._upstream(l, k, s) - mean)

    def da_parts(self, l: int, k: int, j: int, s: int) -> Rounded:
        return self._n("weights", l, k, j) * self._n("dz", l, k, s)

    def row_sum(self, l: int, k: int) -> Rounded:
        row: Iterable[Rounded] = (self._n("weights", l, k, j) for j in self._units(l - 1))
        return total(map(abs, row) if self.trace.settings.rule.denominator == "abs_sum" else row)

    def shares(self, l: int, k: int, j: int) -> Rounded:
        rule, row = self.trace.settings.rule, self.trace.network.W[l][k]
        weight = self._n("weights", l, k, j)
        if rule.denominator == "sum" and cancels(row)[0]:
            return through(lambda _: 1 / len(row), self._n("row_sum", l, k))
        return weight / self._n("row_sum", l, k) if rule.denominator and row.any() else weight

    def flows(self, l: int, k: int, j: int, s: int) -> Rounded:
        if self.trace.settings.rule.carries_dz:
            return -self.da_parts(l, k, j, s)
        return self._n("shares", l, k, j) * self._n("error", l, k, s)

    def dw(self, l: int, k: int, j: int) -> Rounded:
        return self._over_samples(lambda s: self._n("dz", l, k, s) * self._n("a", l - 1, j, s))

    def db(self, l: int, k: int) -> Rounded:
        return self._over_samples(lambda s: self._n("dz", l, k, s))

    # The update. Column p of [W b] is a weight's j, or one past the last for the bias.

    def penalised(self, l: int, k: int, j: int) -> Rounded:
        gradient, settings = self._n("dw", l, k, j), self.trace.settings
        if settings.l1:
            gradient += self._n("l1") * through(np.sign, self._n("weights", l, k, j))
        if settings.l2:
            gradient += self._n("l2") * self._n("weights", l, k, j)
        return gradient

    def _gradient(self, l: int, k: int, p: int) -> Rounded:
        if p == self.trace.network.sizes[l - 1]:
            return self._n("db", l, k).scaled(self.trace.settings.train_biases)
        return self._n("penalised" if self.trace.settings.has_penalty else "dw", l, k, p)

    def moment(self, l: int, k: int, p: int, i: int) -> Rounded:
        settings = self.trace.settings

        def updated(g: float, old: float, beta: float = 0) -> Any:
            moments = [np.array(abs(old) if n != i else old) for n in range(len(names))]
            settings.optimizer.direction(np.array(g), moments, 1, beta)
            return moments[i]

        names = settings.optimizer.moments
        beta = [self._n("momentum")] if settings.optimizer.name == "momentum" else []
        terms = self._gradient(l, k, p), self._n("old_moment", l, k, p, i), *beta
        return through(updated, *terms, roundings=2)

    def _change(self, l: int, k: int, p: int) -> Rounded:
        optimizer, t = self.trace.settings.optimizer, self.trace.optimizer_state.updates
        moments = [self._n("moment", l, k, p, i) for i in range(len(optimizer.moments))]
        if optimizer.name == "adam":
            direction = through(lambda m, v: adam_direction(m, v, t), *moments, roundings=4)
        else:
            direction = moments[0] if moments else self._gradient(l, k, p)
        return -(self._n("learning_rate") * direction)

    def weight_changes(self, l: int, k: int, j: int) -> Rounded:
        return self._change(l, k, j)

    def bias_changes(self, l: int, k: int) -> Rounded:
        if not self.trace.settings.train_biases:
            return self._n("biases", l, k).scaled(0)
        return self._change(l, k, self.trace.network.sizes[l - 1])

    def new_weights(self, l: int, k: int, j: int) -> Rounded:
        return self._n("weights", l, k, j) + self._n("weight_changes", l, k, j)

    def new_biases(self, l: int, k: int) -> Rounded:
        return self._n("biases", l, k) + self._n("bias_changes", l, k)


def _surprise(Z: Any, A: Any, Y: Any) -> Any:
    return np.where(Y == 0, 0, -Y * np.log(A))
