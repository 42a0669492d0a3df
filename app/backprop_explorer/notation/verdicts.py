"""The report of a gradient check, for a network or a program."""

from collections import Counter
from dataclasses import dataclass

from backprop_explorer.engine.gradient_check import Difference
from backprop_explorer.messages.catalogues import Translator

MOST_CHECKED = 2_000


@dataclass(frozen=True)
class Checked(Difference):
    quantity: str
    symbol: str
    message: str


@dataclass(frozen=True, repr=False)
class CheckReport:
    """Where there are many `parameters`, it has `checks` for an even spread of them."""

    parameters: int
    verdicts: dict[str, int]
    message: str
    checks: list[Checked]

    def __repr__(self) -> str:
        return f"<Gradient check: {self.message}>"


def tallied(checks: list[Checked], parameters: int, say: Translator) -> CheckReport:
    verdicts = Counter(check.verdict for check in checks)
    tally = ", ".join(say(f"tally.{verdict}", count=n) for verdict, n in verdicts.most_common())
    message = say("tally", checked=len(checks), parameters=parameters, tally=tally)
    return CheckReport(parameters, {str(v): n for v, n in verdicts.items()}, message, checks)
