"""Each step's title and its one plain sentence."""

from dataclasses import dataclass
from functools import cached_property
from math import floor, log10

import numpy as np

from backprop_explorer.engine.comparison import total
from backprop_explorer.engine.rules import cancels
from backprop_explorer.engine.trace import Trace
from backprop_explorer.messages import Voice
from backprop_explorer.teaching.formulas.numbers import percent, signed, written
from backprop_explorer.teaching.names import capitalised, layer_name, unit_name

MOST_LISTED = 4


@dataclass(frozen=True)
class Check:
    """Whether the layer before holds as much error as this one did."""

    conserved: bool
    total_before: float
    total_after: float
    message: str


@dataclass(frozen=True)
class Narrator:
    trace: Trace
    sample: int
    digits: int
    say: Voice

    @cached_property
    def update_digits(self) -> int:
        """Enough for a typical change to show in the weight that it changes."""
        changes = np.abs(self.trace.change.parameters[:1000])
        typical = float(np.median(changes[changes > 0])) if changes.any() else 1
        return max(self.digits, min(self.digits + 3, 1 - floor(log10(typical))))

    def title(self, kind: str, l: int, k: int | None) -> str:
        depth = self.trace.network.depth
        l, variant = l - (kind == "gather"), ""
        if kind == "gradient" and not self.trace.is_gradient(l):
            variant = ".direction"
        who = layer_name(self.say, l, depth) if k is None else unit_name(self.say, l, k, depth)
        return capitalised(self.say(f"step.{kind}.title{variant}", who=who, g=self._activation(l)))

    def sentence(self, kind: str, l: int, k: int | None) -> str:
        variant, facts = getattr(self, f"_{kind}")(l, k)
        return self.say(f"step.{kind}.{variant}", **facts)

    def notation(self, kind: str, l: int) -> str:
        """What the letters of the step's rule stand for."""
        trace, parts = self.trace, [kind]
        if kind == "delta":
            has_slope = l < trace.network.depth or not trace.method.loss.output
            parts = ["slope"] * has_slope + ["dz_stays"] * (not trace.method.rule.carries_dz)
        if kind == "split" and trace.method.rule.denominator:
            parts.append("shares")
        if kind in ("inputs", "loss", "gradient") and trace.samples > 1:
            parts.append("batch")
        return " ".join(self.say(f"notation.{part}") for part in parts)

    def conservation(self, l: int) -> Check:
        before, after = (self.trace.error[i][:, self.sample] for i in (l, l - 1))
        moved = np.abs(self.trace.flows(l, self.sample)).sum()
        conserved = bool(
            abs(before.sum() - after.sum()) <= 1e-13 * max(moved, np.abs(before).sum())
        )
        sums = total(before), total(after)
        shown = {"before": self._number(sums[0]), "after": self._number(sums[1])}
        return Check(
            conserved, *sums, self.say(f"check.{'kept' if conserved else 'changed'}", **shown)
        )

    # One method for each kind of step: which sentence fits, and the facts that it quotes.

    def _inputs(self, l: int, k: int | None) -> tuple[str, dict[str, object]]:
        x, y = self.trace.before.a[0][:, self.sample], self.trace.targets[:, self.sample]
        if self.trace.samples > 1:
            return "batch", {"samples": self.trace.samples, "sample": self.sample + 1}
        if max(len(x), len(y)) > MOST_LISTED:
            return "many", {"inputs": len(x), "targets": len(y)}
        return "few", {"inputs": self._list(x.tolist()), "targets": self._list(y.tolist())}

    def _sum(self, l: int, k: int | None) -> tuple[str, dict[str, object]]:
        if k is None:
            return "layer", {}
        return "unit", {"z": self._number(self.trace.before.z[l][k, self.sample])}

    def _activate(self, l: int, k: int | None) -> tuple[str, dict[str, object]]:
        g, forward = self.trace.network.g[l], self.trace.before
        if k is None:
            return "layer" if g.elementwise else "softmax", {"g": self._activation(l)}
        z, a = forward.z[l][k, self.sample], forward.a[l][k, self.sample]
        is_off = g.has_kink and a == 0
        return "off" if is_off else "unit", {"z": self._number(z), "a": self._number(a)}

    def _loss(self, l: int, k: int | None) -> tuple[str, dict[str, object]]:
        name, loss = self.say(f"loss.{self.trace.method.loss.name}"), self.trace.before.loss
        facts = {"name": name, "loss": self._number(loss), "samples": self.trace.samples}
        return "batch" if self.trace.samples > 1 else "sample", facts

    def _error(self, l: int, k: int | None) -> tuple[str, dict[str, object]]:
        return "layer", {}

    def _delta(self, l: int, k: int | None) -> tuple[str, dict[str, object]]:
        if l < self.trace.network.depth:
            return "hidden" if self.trace.is_gradient(l) else "direction", {}
        if self.trace.method.loss.output:
            return "cancelled", {}
        return "output" if self.trace.network.g[l].elementwise else "softmax", {}

    def _split(self, l: int, k: int | None) -> tuple[str, dict[str, object]]:
        rule = self.trace.method.rule
        if k is None:
            return f"{rule.name}.layer", {}
        row, shares = self.trace.network.W[l][k], self.trace.shares[l][k]
        facts: dict[str, object] = {
            "carried": signed(self.trace.carried[l][k, self.sample], self.digits)
        }
        if rule.denominator == "sum" and cancels(row)[0]:
            return "cancelling", facts
        if rule.denominator and len(row) <= MOST_LISTED and row.any():
            parts = ", ".join(map(percent, shares))
            return f"{rule.name}.few", facts | {
                "weights": self._list(row.tolist()),
                "shares": parts,
            }
        return f"{rule.name}.unit", facts

    def _gather(self, l: int, k: int | None) -> tuple[str, dict[str, object]]:
        return "hidden" if l > 1 else "inputs", {}

    def _gradient(self, l: int, k: int | None) -> tuple[str, dict[str, object]]:
        variant = "true" if self.trace.is_gradient(l) else "direction"
        return variant + ".batch" * (self.trace.samples > 1), {"samples": self.trace.samples}

    def _update(self, l: int, k: int | None) -> tuple[str, dict[str, object]]:
        method = self.trace.method
        notes = {"penalty": method.l1 or method.l2, "frozen": not method.train_biases}
        note = "".join(" " + self.say(f"step.update.{name}") for name, on in notes.items() if on)
        return method.optimizer.name, {"rate": written(method.learning_rate, 6), "note": note}

    def _result(self, l: int, k: int | None) -> tuple[str, dict[str, object]]:
        old, new = self.trace.before.loss, self.trace.after.loss
        digits = next(
            (d for d in range(self.update_digits, 16) if written(old, d) != written(new, d)), 0
        )
        variant = "same" if not digits else "fell" if new < old else "rose"
        digits = digits or self.digits
        return variant, {"before": written(old, digits), "after": written(new, digits)}

    def _activation(self, l: int) -> str:
        return self.say(f"activation.{self.trace.network.g[max(l, 1)].name}")

    def _number(self, value: float) -> str:
        return written(float(value), self.digits)

    def _list(self, values: list[float]) -> str:
        return ", ".join(map(self._number, values))
