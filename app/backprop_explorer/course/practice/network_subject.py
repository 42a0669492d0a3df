"""A problem about a network's pass."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property, partial
from itertools import groupby

import numpy as np

from backprop_explorer.course.practice import mistakes as m
from backprop_explorer.course.practice.network_by_hand import REPEATED, ByHand
from backprop_explorer.course.practice.rounded import Rounded
from backprop_explorer.course.practice.subject import (
    FEW_NUMBERS,
    InArray,
    Numbers,
    Place,
    Printed,
    Subject,
    Way,
)
from backprop_explorer.effort import spend
from backprop_explorer.engine.trace import PassOverflowError
from backprop_explorer.experiments.experiment import Experiment
from backprop_explorer.messages.catalogues import CATALOGUES, Translator
from backprop_explorer.messages.errors import InputError
from backprop_explorer.notation.derivations import derive, equation
from backprop_explorer.notation.names import layer_name, quantity_name
from backprop_explorer.notation.pens import Pen
from backprop_explorer.notation.quantities import (
    OF_FORWARD_PASS,
    QUANTITY_KINDS,
    Q,
    Quantity,
    parse,
    value_of,
)
from backprop_explorer.notation.symbols import MATRIX_LETTERS, Notation
from backprop_explorer.stepping.explain import meaning_of
from backprop_explorer.stepping.timeline import step_that_makes

FORWARD, LOSS, BACKWARD, UPDATE, AFTER, LOSS_AFTER = range(1, 7)
PHASES = {
    FORWARD: "products z exp_sum a",
    LOSS: "losses loss penalty objective",
    BACKWARD: "da error slope dz row_sum shares flows da_parts dw db",
    UPDATE: "penalised moment weight_changes bias_changes new_weights new_biases",
    AFTER: "new_z new_exp_sum new_a",
    LOSS_AFTER: "new_losses loss_after penalty_after objective_after",
}
TURNS = {what: (phase, i) for phase, all in PHASES.items() for i, what in enumerate(all.split())}
# What is only on the way to another number, and the number whose step shows it.
WORKING = {"products": "z", "exp_sum": "a", "slope": "dz", "flows": "flows", "da_parts": "da_parts"}
WORKING |= dict.fromkeys(("row_sum", "shares"), "flows")
WORKING |= dict.fromkeys(("penalised", "moment", "weight_changes", "bias_changes"), "new_weights")
OF_DERIVATIVES, OF_ERRORS = ("da", "da_parts"), ("error", "flows", "shares", "row_sum")
PLAIN = {r"\alpha": "α", r"\beta": "β", r"\mathcal{L}": "L", r"\Sigma": "Σ", r"\Delta ": "Δ"}
PLAIN |= {r"\lambda_1": "λ₁", r"\lambda_2": "λ₂", r"\mathrm{total}": "total"}
MOST_MISTAKE_COST = 20_000  # microseconds, of a pass that tries one


class NetworkSubject(Subject):
    source: Experiment

    def __init__(self, experiment: Experiment, notation: Notation) -> None:
        self.source, self.notation, self.trace = experiment, notation, notation.trace

    def asking_for(self, blanks: Sequence[Quantity]) -> "NetworkSubject":
        """In a notation that has those numbers."""
        asked, wanted = {q.what for q in blanks}, self.notation.wanted
        if asked.intersection(OF_DERIVATIVES):
            wanted = "da" if wanted == "error" else wanted
        elif asked.intersection(OF_ERRORS):
            wanted = "error"
        return NetworkSubject(self.source, replace(self.notation, wanted=wanted))

    def parse(self, text: str) -> Quantity:
        trace = self.trace
        q = parse(text, trace.network.sizes, trace.samples, len(trace.optimizer_state.moments))
        if q.what not in OF_FORWARD_PASS:
            self.source.require_targets()
        if q.what in OF_DERIVATIVES and not trace.settings.rule.carries_dz:
            raise InputError("blank_of_other_rule")
        return q

    def value(self, q: Quantity) -> float:
        return value_of(self.trace, q)

    def worked(self, q: Quantity, numbers: Numbers, unit: float) -> Rounded | None:
        return ByHand(self.trace, numbers, self.notation.has_errors).worked(q)

    def turn(self, q: Quantity) -> tuple[int, ...]:
        if q.what not in TURNS or (q.what, q.at[:1]) == ("a", (0,)):
            return 0, q.what != "a", *q.at[:1], list(QUANTITY_KINDS).index(q.what), *q.at
        phase, place = TURNS[q.what]
        l = q.at[0] if QUANTITY_KINDS[q.what].axes.startswith("l") else 0
        return phase, -l if phase == BACKWARD else l, place, *q.at

    def mistakes(self, first: Quantity) -> Iterator[Way]:
        if (cost := 300 + 6 * self.source.pass_cost(self.trace.samples)) > MOST_MISTAKE_COST:
            return
        phase = self.turn(first)[0]
        l = first.at[0] if phase in (FORWARD, BACKWARD) else self.trace.network.depth
        l -= first.what in ("da_parts", "flows", "shares", "row_sum")  # parts of the layer before
        for name, ways in m.likely_in(self.trace, l, is_forward=phase == FORWARD):
            spend(2 * cost)
            try:
                yield from ((name, partial(value_of, way)) for way in ways)
            except PassOverflowError:
                continue

    def symbol(self, q: Quantity) -> str:
        return self.notation.symbol(q)

    def printed(self, q: Quantity) -> Printed:
        letter, above, below, mark = self.notation.parts(q)
        letter, above = self._printed_letter(q.what, _plain(letter)), f"{above} {mark}".strip()
        if q.what == "slope":
            return Printed(f"g′({letter}", above, below, ")")
        return Printed(letter, above, _plain(below))

    def _printed_letter(self, what: str, letter: str) -> str:
        written = self.notation.letters.get(what, "")
        if not written.startswith(("∂", "δ")):
            return letter
        return written if written == "δ" else written[:-1] + letter[-1]

    def printed_matrix(self, what: str, l: int) -> Printed:
        if what == "targets" or (what, l) == ("a", 0):
            return Printed("Y" if what == "targets" else "X")
        letter = self._printed_letter(what, MATRIX_LETTERS[what.removeprefix("new_")])
        return Printed(letter, f"[{l}]" + " new" * what.startswith("new_"))

    def in_array(self, q: Quantity) -> InArray | None:
        if q.what != "targets" and q.what.removeprefix("new_") not in MATRIX_LETTERS:
            return None
        (l, *cell), sizes = (*q.at, 0)[:3], self.trace.network.sizes
        across = {"lkj": sizes[l - 1], "lks": self.trace.samples, "lk": 1}
        shape = [sizes[l], across[QUANTITY_KINDS[q.what].axes]]
        way = -1 if self.notation.is_mirrored else 1
        (rows, columns), (row, column) = shape[::way], cell[::way]
        symbols = self.notation.matrix(q.what, l), self.printed_matrix(q.what, l)
        return InArray(*symbols, (rows, columns), row, column)

    def name(self, q: Quantity, say: Translator) -> str:
        return quantity_name(say, self.trace, q)

    def place(self, q: Quantity) -> Place:
        phase, L = TURNS.get(q.what, (FORWARD,))[0], self.trace.network.depth
        sample = q.at[-1] if QUANTITY_KINDS[q.what].axes.endswith("s") else 0
        if phase == LOSS or q.what in REPEATED:
            return Place(f"{'loss' if phase == LOSS else 'result'}:{L}", sample=sample)
        at = q.at[:1] if q.what == "exp_sum" else q.at
        made = Quantity(WORKING.get(q.what, q.what), at)
        return Place(step_that_makes(made, self.notation), sample=sample)

    def hint(self, q: Quantity, say: Translator) -> str:
        """The hints of their own are written for plain descent on ½ (y − a)²."""
        experiment, topic = self.source, q.what
        if q.what in ("error", "da") and q.at[0] < self.trace.network.depth:
            topic = f"error.{experiment.rule}" if q.what == "error" else "da.hidden"
        topic = "update" if q.what in ("new_weights", "new_biases") else topic
        is_plain = (
            (experiment.loss, experiment.optimizer, experiment.reduction)
            == ("half_squared_error", "sgd", "mean")
            and not self.trace.settings.has_penalty
            and all(g.elementwise for g in self.trace.network.activations)
            and (self.trace.settings.rule.carries_dz or q.what != "dz")
        )
        if is_plain and f"hint.{topic}" in CATALOGUES[say.lang]:
            return say(f"hint.{topic}")
        return say(meaning_of(self.trace, q))

    def formula(self, q: Quantity) -> str | None:
        pen = Pen(self.notation, in_symbols=True)
        return (derived := derive(pen, q)) and equation(pen.symbol(q), derived)

    def facts(self, blanks: Sequence[Quantity], say: Translator) -> list[str]:
        network, settings = self.trace.network, self.trace.settings
        facts, last = [], max(self.turn(q)[0] for q in blanks)
        for g, run in groupby(network.layers, key=network.g.__getitem__):
            layers = ", ".join(layer_name(say, l, network.depth) for l in run)
            layers = say("fact.all_layers") if len(set(network.activations)) == 1 else layers
            facts.append(say("fact.layers", layers=layers, g=say(f"fact.{g.name}")))
        facts += [say("fact.samples")] * (self.trace.samples > 1)
        if last >= LOSS:
            facts.append(say(f"fact.{settings.loss.name}"))
            if self.trace.samples > 1:
                cost = _plain(self.notation.cost)
                facts.append(say("fact.batch", count=self.trace.samples, cost=cost))
            facts += [say("fact.penalty")] * settings.has_penalty
        if last >= BACKWARD:
            facts.append(say(f"fact.{settings.rule.name}"))
        if last >= UPDATE:
            facts.append(
                say(f"fact.{settings.optimizer.name}", t=self.trace.optimizer_state.updates)
            )
            facts += [say("fact.frozen")] * (not settings.train_biases)
        return facts

    @property
    def is_small(self) -> bool:
        network = self.trace.network
        data = self.trace.samples * (network.sizes[0] + network.sizes[-1])
        return len(network.parameters) + data <= FEW_NUMBERS and network.depth <= 8

    @cached_property
    def always_shown(self) -> list[Quantity]:
        return [
            Q("weights", l, *at)
            for l, W in self.trace.network.W.items()
            for at in np.ndindex(W.shape)
        ]

    def is_working(self, q: Quantity) -> bool:
        return q.what in WORKING or q.what == "new_exp_sum"

    def is_setting(self, q: Quantity) -> bool:
        return q.what in ("learning_rate", "momentum", "l1", "l2")

    def translator(self, say: Translator) -> Translator:
        return self.notation.translator(say)


def _plain(latex: str) -> str:
    return re.sub("|".join(map(re.escape, PLAIN)), lambda found: PLAIN[found[0]], latex)
