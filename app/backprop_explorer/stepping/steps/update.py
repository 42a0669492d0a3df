"""W := W − α dW, with any penalty and optimiser."""

from backprop_explorer.notation.equations import Equation, equation_of, in_letters
from backprop_explorer.notation.formulas import OPTIMIZER_FORMULAS
from backprop_explorer.notation.numbers import format_number
from backprop_explorer.stepping.steps.kind import Sentence, StepKind, Worked


class UpdateStep(StepKind):
    name, phase, carries = "update", "update", "weight_changes"
    made = ("new_weights", "new_biases", "weight_changes", "bias_changes")

    def results(self) -> Worked:
        return self.parameters("new_weights", "new_biases")

    def rule(self) -> list[str]:
        settings, w, g, lines = (
            self.trace.settings,
            self.symbols.edge("w"),
            self.symbols.edge("dw"),
            [],
        )
        if settings.l1 or settings.l2:
            l1, l2 = r" + \lambda_1 \operatorname{sign}(w)", r" + \lambda_2 \, w"
            lines, g = [f"g = {g}{l1 * bool(settings.l1)}{l2 * bool(settings.l2)}"], "g"
        optimizer = OPTIMIZER_FORMULAS[settings.optimizer.name]
        lines += [f"{m} := {in_letters(rule, old=m, g=g)}" for m, rule in optimizer.moments.items()]
        direction = in_letters(optimizer.direction, g=g, t="t", **{m: m for m in optimizer.moments})
        return [*lines, rf"{w} := {w} - \alpha \, {direction}"]

    def matrices(self) -> list[Equation]:
        n, settings = self.symbols, self.trace.settings
        is_plain = not (settings.l1 or settings.l2 or settings.optimizer.moments)
        parts = [("weights", "dw", "weight_changes"), ("biases", "db", "bias_changes")]
        return [
            equation_of(
                n.result(f"new_{old}"),
                n.matrix("=", old),
                n.matrix(r"- \alpha", gradient) if is_plain else n.matrix("+", change),
            )
            for old, gradient, change in parts[: 1 + settings.train_biases]
        ]

    def sentence(self) -> Sentence:
        settings = self.trace.settings
        notes = {"penalty": settings.l1 or settings.l2, "frozen": not settings.train_biases}
        note = "".join(" " + self.say(f"step.update.{name}") for name, on in notes.items() if on)
        return settings.optimizer.name, {
            "rate": format_number(settings.learning_rate, 6),
            "note": note,
        }
