"""A finite difference beside the rule's value, for one parameter or all."""

from collections import Counter
from dataclasses import dataclass
from typing import Annotated

import numpy as np
from pydantic import Field

from backprop_explorer.engine.arrays import quietly
from backprop_explorer.engine.gradient_check import (
    Difference,
    Parameter,
    Probe,
    affordable_probes,
)
from backprop_explorer.engine.trace import Trace
from backprop_explorer.messages import InputError, Voice
from backprop_explorer.teaching.experiment import Experiment
from backprop_explorer.teaching.formulas.quantities import (
    of_parameter,
    parameter_of,
    parse,
    symbol_of,
)

MOST_CHECKED = 2_000


class CheckRequest(Experiment):
    quantity: Annotated[str, Field(max_length=100)] | None = None
    """One parameter, as `weights:1:0:1` or `biases:1:0`. All of them when left out."""


@dataclass(frozen=True)
class Checked(Difference):
    quantity: str
    symbol: str
    message: str


@dataclass(frozen=True)
class CheckReport:
    """A large network has `checks` for an even spread of its `parameters`."""

    parameters: int
    verdicts: dict[str, int]
    message: str
    checks: list[Checked]


@quietly
def gradient_check(request: CheckRequest, say: Voice) -> CheckReport:
    trace = request.traced()
    sizes, count = trace.network.sizes, len(trace.network.parameters)
    if request.quantity is None:
        checks = checked(trace, _spread(trace), say)
    elif parameter := parameter_of(parse(request.quantity, sizes, trace.samples), sizes):
        checks = checked(trace, [parameter], say)
    else:
        raise InputError("not_a_parameter", ("quantity",))
    verdicts = Counter(check.verdict for check in checks)
    tally = ", ".join(say(f"tally.{verdict}", count=n) for verdict, n in verdicts.most_common())
    message = say("tally", checked=len(checks), parameters=count, tally=tally)
    return CheckReport(count, {str(v): n for v, n in verdicts.items()}, message, checks)


def checked(trace: Trace, parameters: list[Parameter], say: Voice) -> list[Checked]:
    probe, checks = Probe(trace), []
    for parameter in parameters:
        difference = probe.check(parameter)
        q = of_parameter(parameter, trace.network.sizes, "dw", "db")
        is_expected = difference.verdict == "differs" and not trace.is_gradient(parameter[0])
        message = say(f"verdict.{'direction' if is_expected else difference.verdict}.why")
        checks.append(
            Checked(
                **vars(difference), quantity=str(q), symbol=symbol_of(trace, q), message=message
            )
        )
    return checks


def _spread(trace: Trace) -> list[Parameter]:
    """Every parameter or, where that is too much work, an even share from each layer."""
    budget = min(MOST_CHECKED, affordable_probes(trace) // 4)
    is_all = len(trace.network.parameters) <= budget
    chosen: list[Parameter] = []
    for l, Wb in trace.network.Wb.items():
        count = Wb.size if is_all else min(Wb.size, max(1, budget // trace.network.depth))
        places = np.linspace(0, Wb.size - 1, count).round().astype(int).tolist()
        chosen += [(l, place // Wb.shape[1], place % Wb.shape[1]) for place in places]
    return chosen
