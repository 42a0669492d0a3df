"""The four rules on one network, each measured against the true gradient."""

from dataclasses import dataclass

import numpy as np

from backprop_explorer.engine.arrays import Array, ignore_overflow
from backprop_explorer.engine.comparison import angle, length, total, wrong_signs
from backprop_explorer.engine.network import Network
from backprop_explorer.engine.rules import RULES
from backprop_explorer.engine.trace import Trace
from backprop_explorer.experiments.experiment import Experiment
from backprop_explorer.experiments.limits import check_answer
from backprop_explorer.experiments.serialising import to_json
from backprop_explorer.experiments.validation import Index
from backprop_explorer.messages.catalogues import Translator
from backprop_explorer.messages.errors import InputError
from backprop_explorer.notation.derivations import worked
from backprop_explorer.notation.names import unit_name, unit_name_patterns
from backprop_explorer.notation.pens import Pen
from backprop_explorer.notation.quantities import Q
from backprop_explorer.notation.symbols import Notation
from backprop_explorer.stepping.findings import Finding, findings_of
from backprop_explorer.stepping.options import FormulaOptions
from backprop_explorer.stepping.steps.gather import GatherStep
from backprop_explorer.stepping.timeline import viewing_of

PATH = ("ratio", "transpose", "gradient")  # each differs from the one before by one change


class CompareOptions(FormulaOptions):
    layer: Index | None = None
    """The layer of the unit that `path` follows. The last before the output when left out."""
    unit: Index = 0


@dataclass(frozen=True)
class ComparedLayer:
    """Errors are the chosen sample's. `angle` is in degrees, and null where an update is zero."""

    error: list[float]
    total: float
    wrong_signs: list[int]
    angle: float | None
    size_ratio: float | None


@dataclass(frozen=True, repr=False)
class ComparedRule:
    """A rule whose numbers overflow has a `refusal` and no layers."""

    rule: str
    layers: list[ComparedLayer]
    angle: float | None
    loss_after: float | None
    findings: list[Finding]
    refusal: str | None

    def __repr__(self) -> str:
        angle = "no angle" if self.angle is None else f"{self.angle:.1f}°"
        return f"<{self.rule}: {angle} from the gradient>"


@dataclass(frozen=True)
class PathStep:
    rule: str
    change: str
    formula: str
    matrices: str
    numbers: str
    error: float


@dataclass(frozen=True)
class Comparison:
    sizes: list[int]
    samples: int
    loss: float
    rules: list[ComparedRule]
    layer: int
    unit: int
    unit_name: str
    unit_names: list[str]
    path: list[PathStep]


@ignore_overflow
def compare(experiment: Experiment, options: CompareOptions, say: Translator) -> Comparison:
    sizes, s = experiment.network.sizes, options.sample_in(experiment)
    l = len(sizes) - 2 if options.layer is None else options.layer
    if l > len(sizes) - 2:
        raise InputError("no_such_layer", ("layer",), found=l, first=0, last=len(sizes) - 2)
    if options.unit >= sizes[l]:
        raise InputError("no_such_index", ("unit",), found=options.unit, count=sizes[l])
    check_answer(len(RULES) * sum(sizes))

    true = experiment.traced(rule="gradient")
    rules, path = [], []
    for name, rule in RULES.items():
        try:
            trace = true if rule.carries_dz else experiment.traced(rule=name)
        except InputError as overflow:
            rules.append(ComparedRule(name, [], None, None, [], overflow.message(say)))
            continue
        rules.append(_compared(trace, true, s, say))
        if name in PATH:
            pen = Pen(Notation(trace, "error", options.samples_as), options.digits)
            path.append(_path_step(pen, l, options.unit, s, say))
    followed = unit_name(say, l, options.unit, true.network.depth)
    names, loss = unit_name_patterns(say, len(sizes) - 1), true.before.loss
    return Comparison(sizes, true.samples, loss, rules, l, options.unit, followed, names, path)


def _compared(trace: Trace, true: Trace, s: int, say: Translator) -> ComparedRule:
    def trained(gradient: Network) -> Network:
        keep = 1 if trace.settings.train_biases else gradient.is_weight
        return gradient.with_parameters(gradient.parameters * keep)

    own, best = trained(trace.gradient), trained(true.gradient)

    def layer(l: int) -> ComparedLayer:
        error, wrong = trace.error[l][:, s], wrong_signs(trace.error[l][:, s], true.error[l][:, s])
        against = _against(own.Wb[l].ravel(), best.Wb[l].ravel()) if l else (None, None)
        return ComparedLayer(to_json(error), total(error), wrong, *against)

    rule, depth = trace.settings.rule, trace.network.depth
    return ComparedRule(
        rule=rule.name,
        layers=[layer(l) for l in range(depth + 1)],
        angle=angle(own.parameters, best.parameters),
        loss_after=trace.after.loss,
        findings=[
            f for l, W in trace.network.W.items() for f in findings_of(W, rule, l, depth, say)
        ],
        refusal=None,
    )


def _against(own: Array, best: Array) -> tuple[float | None, float | None]:
    ratio = np.divide(length(own), length(best))
    return angle(own, best), float(ratio) if np.isfinite(ratio) else None


def _path_step(pen: Pen, l: int, j: int, s: int, say: Translator) -> PathStep:
    trace, rule = pen.trace, pen.trace.settings.rule.name
    gather = GatherStep(viewing_of(pen, s, say), l + 1)
    left, _, right = gather.sides()
    return PathStep(
        rule=rule,
        change=say(f"path.{rule}"),
        formula=f"{left} = {right}",
        matrices=gather.matrices()[0].formula,
        numbers=worked(pen, Q("error", l, j, s)),
        error=float(trace.error[l][j, s]),
    )
