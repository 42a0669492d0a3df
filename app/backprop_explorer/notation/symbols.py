"""The textbooks' notations: what a trace's numbers and matrices are written as."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal, NamedTuple

from backprop_explorer.engine.trace import Trace
from backprop_explorer.messages.catalogues import Translator
from backprop_explorer.notation.quantities import NEW, QUANTITY_KINDS, Quantity

NotationName = Literal["da", "delta", "partial", "error"]
SampleLayout = Literal["columns", "rows"]  # of the samples: W·A, or A·W

LOSS = r"\mathcal{L}"
DERIVATIVES = ("da", "dz", "dw", "db")
MATRIX_LETTERS = {
    "weights": "W",
    "biases": "b",
    "z": "Z",
    "a": "A",
    "error": "E",
    "da": "dA",
    "dz": "dZ",
    "shares": "S",
    "dw": "dW",
    "db": "db",
    "penalised": "G",
    "weight_changes": r"\Delta W",
    "bias_changes": r"\Delta b",
}


class Symbol(NamedTuple):
    letter: str
    above: str = ""
    below: str = ""
    mark: str = ""  # "new" or "old"


@dataclass(frozen=True)
class Notation:
    trace: Trace
    wanted: NotationName
    samples_as: SampleLayout = "columns"

    @property
    def name(self) -> NotationName:
        """A rule that shares errors out has no derivatives to write."""
        return self.wanted if self.trace.settings.rule.carries_dz else "error"

    @property
    def has_errors(self) -> bool:
        return self.name == "error"

    @property
    def is_mirrored(self) -> bool:
        return self.samples_as == "rows"

    @property
    def cost(self) -> str:
        """The batch's loss. Where derivatives are written, it must differ from one sample's."""
        return LOSS if self.has_errors or self.trace.samples == 1 else "J"

    @cached_property
    def letters(self) -> dict[str, str]:
        """Each derivative in plain text, for sentences and the diagram."""
        if self.name in ("error", "da"):
            return {what: what for what in DERIVATIVES}
        cost = "L" if self.cost == LOSS else self.cost
        dz = "δ" if self.name == "delta" else "∂L/∂z"
        return {"da": "∂L/∂a", "dz": dz, "dw": f"∂{cost}/∂w", "db": f"∂{cost}/∂b"}

    def translator(self, say: Translator) -> Translator:
        """One that speaks of things as this notation, and the trace's loss, have them."""
        variants = {
            "derivative": not self.has_errors,
            "rows": self.is_mirrored,
            "summed": self.trace.settings.reduction == "sum",
        }
        chosen = tuple(variant for variant, applies in variants.items() if applies)
        return replace(say, variants=chosen, constants=tuple(self.letters.items()))

    def written(self, letter: str, l: int, scripts: str, sample: str = "") -> str:
        """A letter of layer l, such as z or dW. A tilde marks what is only an update direction."""
        what = letter.lower()
        if what not in DERIVATIVES:
            return letter + scripts
        if self.name in ("error", "da"):
            is_true = what == "da" or self.trace.is_gradient(l)
            return (letter if is_true else rf"\widetilde{{{letter}}}") + scripts
        if (self.name, what) == ("delta", "dz"):
            return rf"\delta{scripts}"
        loss = self.cost if what in ("dw", "db") else LOSS + (sample and f"^{{{sample}}}")
        return rf"\frac{{\partial {loss}}}{{\partial {letter[1:]}{scripts}}}"

    def symbol(self, q: Quantity) -> str:
        letter, above, below, mark = self.parts(q)
        sample = above.partition("]")[2]
        above += rf"\,\mathrm{{{mark}}}" * bool(mark)
        scripts = (f"^{{{above}}}" if above else "") + (f"_{{{below}}}" if below else "")
        symbol = self.written(letter, q.at[0] if q.at else 0, scripts, sample)
        return f"g'({symbol})" if q.what == "slope" else symbol

    def parts(self, q: Quantity) -> Symbol:
        kind, trace = QUANTITY_KINDS[q.what], self.trace
        at = dict(zip(kind.axes, q.at, strict=True))
        letter, above = kind.letter, f"[{at['l']}]" if "l" in at else ""
        if not at and letter == LOSS:
            total = r"\mathrm{total}" * q.what.startswith("objective")
            return Symbol(self.cost, "", total, kind.mark)
        if q.what == "targets" or (q.what == "a" and at["l"] == 0):
            letter, above = "y" if q.what == "targets" else "x", ""
        if "i" in at:
            letter = trace.settings.optimizer.moments[at["i"]]
        if "s" in at and trace.samples > 1:
            above += f"({at['s'] + 1})"
        units = [str(at[axis] + 1) for axis in "kjp" if axis in at]
        if at.get("p") == (trace.network.sizes[at["l"] - 1] if "p" in at else -1):
            units[-1] = "b"
        units = units[::-1] if self.is_mirrored else units
        below = ("," if any(len(unit) > 1 for unit in units) else "").join(units)
        return Symbol(letter, above, below, kind.mark)

    def matrix(self, what: str, l: int, *, transposed: bool = False) -> str:
        top = r"\top" * transposed
        if what == "targets" or (what, l) == ("a", 0):
            return ("Y" if what == "targets" else "X") + (f"^{top}" if top else "")
        if what == "slope":
            return f"g'(Z^{{[{l}]}})"
        letter, mark = MATRIX_LETTERS[what.removeprefix("new_")], NEW * what.startswith("new_")
        return self.written(letter, l, f"^{{[{l}]{mark}{top}}}")
