"""One number for how far the outputs are from the targets."""

from typing import ClassVar

from backprop_explorer.notation.equations import Equation, equation_of, in_letters
from backprop_explorer.notation.formulas import LOSS_FORMULAS
from backprop_explorer.notation.quantities import NEW, Q
from backprop_explorer.stepping.steps.kind import Phase, Sentence, StepKind, Worked


class LossStep(StepKind):
    name = "loss"
    phase: ClassVar[Phase] = "loss"
    made: ClassVar[tuple[str, ...]] = ("loss",)
    new = ""  # "new_" after the update

    def results(self) -> Worked:
        each = [Q(f"{self.new}losses", self.s)] * (self.trace.samples > 1)
        return iter([*each, Q(self.made[0])]), len(each) + 1

    def rule(self) -> list[str]:
        loss, mark, mean = (
            LOSS_FORMULAS[self.trace.settings.loss.name],
            NEW * bool(self.new),
            self.symbols.mean,
        )
        term = in_letters(loss.term, y="y_k", a=f"a^{{[{self.l}]{mark}}}_k")
        term = rf"\bigl({term}\bigr)" if " + " in term else term
        factor = f"-{mean}" if loss.factor == "-" else mean + in_letters(loss.factor, n="n")
        return [rf"\mathcal{{L}}{f'^{{{mark}}}' * bool(mark)} = {factor} \sum_k {term}"]

    def matrices(self) -> list[Equation]:
        return [equation_of(self.symbols.result(what)) for what in (f"{self.new}a", "targets")]

    def sentence(self) -> Sentence:
        name, samples = self.say(f"loss.{self.trace.settings.loss.name}"), self.trace.samples
        facts = {"name": name, "loss": self.number(self.trace.before.loss), "samples": samples}
        return "batch" if samples > 1 else "sample", facts

    def notation(self) -> list[str]:
        return [self.name, *self.of_batch]
