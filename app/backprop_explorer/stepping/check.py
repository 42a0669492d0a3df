"""A finite difference beside the rule's value, for one parameter or all."""

from typing import Annotated

import numpy as np
from pydantic import Field

from backprop_explorer.engine.arrays import ignore_overflow
from backprop_explorer.engine.gradient_check import Parameter, Probe
from backprop_explorer.engine.trace import Trace
from backprop_explorer.experiments.experiment import Experiment
from backprop_explorer.messages.catalogues import Translator
from backprop_explorer.messages.errors import InputError
from backprop_explorer.notation.quantities import of_parameter, parameter_of, parse
from backprop_explorer.notation.symbols import Notation
from backprop_explorer.notation.verdicts import MOST_CHECKED, Checked, CheckReport, tallied
from backprop_explorer.stepping.curves import affordable_probes
from backprop_explorer.stepping.options import NotationOptions, ProbeOptions


class CheckOptions(NotationOptions, ProbeOptions):
    quantity: Annotated[str, Field(max_length=100)] | None = None
    """One parameter, as `weights:1:0:1` or `biases:1:0`. All of them when left out."""

    @property
    def probes_each(self) -> int:
        return 8 if self.h else 4


@ignore_overflow
def gradient_check(experiment: Experiment, options: CheckOptions, say: Translator) -> CheckReport:
    trace = experiment.traced()
    sizes, count = trace.network.sizes, len(trace.network.parameters)
    if options.quantity is None:
        parameters = _spread(trace, options.probes_each)
    elif parameter := parameter_of(parse(options.quantity, sizes, trace.samples), sizes):
        parameters = [parameter]
    else:
        raise InputError("not_a_parameter", ("quantity",))
    checks = checked(options.notation_of(trace), parameters, options.h, say)
    return tallied(checks, count, say)


def checked(
    notation: Notation, parameters: list[Parameter], h: float | None, say: Translator
) -> list[Checked]:
    trace = notation.trace
    probe, checks = Probe(trace), []
    for parameter in parameters:
        difference = probe.check(parameter, h)
        q = of_parameter(parameter, trace.network.sizes, "dw", "db")
        is_expected = difference.verdict == "differs" and not trace.is_gradient(parameter[0])
        message = say(f"verdict.{'direction' if is_expected else difference.verdict}.why")
        checks.append(
            Checked(**vars(difference), quantity=str(q), symbol=notation.symbol(q), message=message)
        )
    return checks


def _spread(trace: Trace, probes_each: int) -> list[Parameter]:
    """Every parameter or, where that is too much work, an even share from each layer."""
    budget = min(MOST_CHECKED, affordable_probes(trace) // probes_each)
    is_all = len(trace.network.parameters) <= budget
    chosen: list[Parameter] = []
    for l, Wb in trace.network.Wb.items():
        count = Wb.size if is_all else min(Wb.size, max(1, budget // trace.network.depth))
        places = np.linspace(0, Wb.size - 1, count).round().astype(int).tolist()
        chosen += [(l, place // Wb.shape[1], place % Wb.shape[1]) for place in places]
    return chosen
