"""The inputs go in."""

from backprop_explorer.notation.equations import Equation, equation_of
from backprop_explorer.notation.quantities import Q
from backprop_explorer.stepping.steps.kind import MOST_LISTED, Sentence, StepKind, Worked


class InputsStep(StepKind):
    name, phase = "inputs", "forward"

    def uses(self) -> list[int]:
        return list(self.trace.network.layers)

    def results(self) -> Worked:
        units = self.units()
        return (Q("a", 0, k, self.s) for k in units), len(units)

    def rule(self) -> list[str]:
        return ["a^{[0]}_j = x_j"]

    def matrices(self) -> list[Equation]:
        given = (
            self.symbols.result("a"),
            self.symbols.at(self.trace.network.depth).result("targets"),
        )
        return [equation_of(matrix) for matrix in given[: 1 + self.trace.has_targets]]

    def sentence(self) -> Sentence:
        x, y = self.trace.before.a[0][:, self.s], self.trace.targets[:, self.s]
        if self.trace.samples > 1:
            return "batch", {"samples": self.trace.samples, "sample": self.s + 1}
        if not self.trace.has_targets:
            return "alone", {}
        if max(len(x), len(y)) > MOST_LISTED:
            return "many", {"inputs": len(x), "targets": len(y)}
        return "few", {"inputs": self.numbers(x), "targets": self.numbers(y)}

    def notation(self) -> list[str]:
        return [self.name, *self.of_batch]
