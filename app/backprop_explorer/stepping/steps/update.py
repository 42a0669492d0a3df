"""W := W − α dW, with any penalty and optimiser."""

from backprop_explorer.notation.equations import Equation, equation_of, in_letters
from backprop_explorer.notation.formulas import OPTIMIZER_FORMULAS
from backprop_explorer.notation.numbers import format_number
from backprop_explorer.stepping.steps.kind import Sentence, StepKind, Worked

BETA = r"\beta"


class UpdateStep(StepKind):
    name, phase, carries = "update", "update", "weight_changes"
    made = ("new_weights", "new_biases", "weight_changes", "bias_changes")

    def results(self) -> Worked:
        return self.parameters(("new_weights",), "new_biases")

    def rule(self) -> list[str]:
        settings, w = self.trace.settings, self.symbols.edge("w")
        g = self.symbols.edge("g" if settings.has_penalty else "dw")
        optimizer = OPTIMIZER_FORMULAS[settings.optimizer.name]
        lines = [
            f"{m} := {in_letters(rule, old=m, g=g, beta=BETA)}"
            for m, rule in optimizer.moments.items()
        ]
        direction = in_letters(optimizer.direction, g=g, t="t", **{m: m for m in optimizer.moments})
        return [*lines, rf"{w} := {w} - \alpha \, {direction}"]

    def matrices(self) -> list[Equation]:
        n, settings = self.symbols, self.trace.settings
        dw = "penalised" if settings.has_penalty else "dw"
        parts = [("weights", dw, "weight_changes"), ("biases", "db", "bias_changes")]
        return [
            equation_of(
                n.result(f"new_{old}"),
                n.matrix("=", old),
                n.matrix("+", change)
                if settings.optimizer.moments
                else n.matrix(r"- \alpha", gradient),
            )
            for old, gradient, change in parts[: 1 + settings.train_biases]
        ]

    def sentence(self) -> Sentence:
        settings = self.trace.settings
        notes = {"penalty": settings.has_penalty, "frozen": not settings.train_biases}
        note = "".join(" " + self.say(f"step.update.{name}") for name, on in notes.items() if on)
        return settings.optimizer.name, {
            "rate": format_number(settings.learning_rate, 6),
            "momentum": format_number(settings.momentum, 6),
            "note": note,
        }
