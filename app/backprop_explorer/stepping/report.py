"""A trace as JSON: everything that the page draws."""

from dataclasses import dataclass, replace
from typing import Annotated, Literal

import numpy as np
from pydantic import Field

from backprop_explorer.data.encoding import Encoding
from backprop_explorer.engine.arrays import ignore_overflow
from backprop_explorer.engine.operations.losses import Reduction
from backprop_explorer.engine.trace import Trace
from backprop_explorer.experiments.experiment import Experiment
from backprop_explorer.experiments.limits import MAX_LAYERS, check_answer, count_parameters
from backprop_explorer.experiments.networks import Layers
from backprop_explorer.experiments.serialising import JsonMatrix, finite_or_null, to_json
from backprop_explorer.experiments.state import State
from backprop_explorer.experiments.validation import Index
from backprop_explorer.messages.catalogues import Translator
from backprop_explorer.notation.names import unit_name_patterns
from backprop_explorer.notation.pens import Pen
from backprop_explorer.notation.symbols import NotationName, SampleLayout
from backprop_explorer.stepping.findings import Finding, findings_of
from backprop_explorer.stepping.options import FormulaOptions
from backprop_explorer.stepping.timeline import Step, timeline, viewing_of

Part = Literal["timeline", "network", "layers"]
EDGE_FIELDS, UNIT_FIELDS = 8, 7


class TraceOptions(FormulaOptions):
    by: Literal["unit", "layer"] = "unit"
    include: Annotated[list[Part], Field(max_length=3)] = ["timeline", "network", "layers"]
    window: Annotated[int, Field(ge=1, le=10**9)] | None = None
    """Cut each matrix of edges to this many units a layer."""
    first_units: Annotated[list[Index], Field(max_length=MAX_LAYERS + 1)] = []
    """Where each layer's window starts. At its most active units when left out."""
    around: Annotated[str, Field(max_length=40)] | None = None
    """A step's id. Only it and its neighbours then have words and formulas. That is quicker."""


@dataclass(frozen=True)
class InputLayer:
    """Edge matrices cover `shown` units of a layer, from unit `first`."""

    first: int
    shown: int
    a: JsonMatrix


@dataclass(frozen=True)
class ForwardLayer(InputLayer):
    """`products` are for the chosen sample."""

    activation: str
    weights: JsonMatrix
    biases: list[float]
    products: JsonMatrix
    z: JsonMatrix
    slope: JsonMatrix


@dataclass(frozen=True)
class ReachedLayer(InputLayer):
    """`da` is the derivative of each sample's loss under every rule, or null where it overflows."""

    error: JsonMatrix
    da: list[list[float | None]]


@dataclass(frozen=True)
class LayerReport(ReachedLayer, ForwardLayer):
    """`flows` are for the chosen sample, and so are `da_parts`: under the true gradient, the w · dz
    of each edge. Where `is_gradient` is false, `dz`, `dw` and `db` are update directions, not
    derivatives. With a penalty, `penalised` is `dw` with its part added."""

    is_gradient: bool
    dz: JsonMatrix
    shares: JsonMatrix
    flows: JsonMatrix
    da_parts: JsonMatrix | None
    dw: JsonMatrix
    db: list[float]
    penalised: JsonMatrix | None
    weight_changes: JsonMatrix
    bias_changes: list[float]
    new_weights: JsonMatrix
    new_biases: list[float]
    new_a: JsonMatrix
    findings: list[Finding]


@dataclass(frozen=True)
class TraceReport:
    """`network` and `state` are those after the update: send them back for the next one. `loss`
    leaves the `penalty` out. `letters` has each derivative as the `notation` in force writes it.
    With no targets, the layers and the timeline end with the forward pass, and the losses,
    `targets`, `network` and `state` are null."""

    sizes: list[int]
    rule: str
    reduction: Reduction
    notation: NotationName
    samples_as: SampleLayout
    letters: dict[str, str]
    samples: int
    sample: int
    feature_names: list[str]
    target_names: list[str]
    encoding: Encoding | None
    unit_names: list[str]
    update_digits: int
    layers: list[LayerReport | ReachedLayer | ForwardLayer | InputLayer]
    findings: list[Finding]
    timeline: list[Step]
    loss: float | None = None
    loss_after: float | None = None
    penalty: float | None = None
    penalty_after: float | None = None
    losses: list[float] | None = None
    targets: JsonMatrix | None = None
    network: Layers | None = None
    state: State | None = None


def numbers_in(experiment: Experiment, options: TraceOptions) -> int:
    """About how many its report holds."""
    sizes, samples = experiment.network.sizes, experiment.batches.size
    shown = [min(units, options.window or units) for units in sizes]
    layers = EDGE_FIELDS * count_parameters(shown) + UNIT_FIELDS * sum(sizes) * samples
    return layers * ("layers" in options.include) + count_parameters(sizes) * (
        "network" in options.include
    )


@ignore_overflow
def report(experiment: Experiment, options: TraceOptions, say: Translator) -> TraceReport:
    sizes, sample, include = (
        experiment.network.sizes,
        options.sample_in(experiment),
        options.include,
    )
    shown = [min(units, options.window or units) for units in sizes]
    check_answer(numbers_in(experiment, options))
    trace, data = experiment.stepped(), experiment.data.loaded.named_in(say)
    windows = _windows(trace, sample, shown, options.first_units)
    rule, depth = trace.settings.rule, trace.network.depth
    findings = {l: findings_of(W, rule, l, depth, say) for l, W in trace.network.W.items()}
    firsts = [window.start for window in windows]
    notation = options.notation_of(trace)
    viewing = viewing_of(Pen(notation, options.digits, links=options.links), sample, say, firsts)
    layers = range(depth + 1) if "layers" in include else ()
    whole = TraceReport(
        sizes=sizes,
        rule=experiment.rule,
        reduction=experiment.reduction,
        notation=notation.name,
        samples_as=notation.samples_as,
        letters=notation.letters,
        samples=trace.samples,
        sample=sample,
        feature_names=list(data.feature_names),
        target_names=list(data.target_names),
        encoding=data.encoding,
        unit_names=unit_name_patterns(say, depth),
        update_digits=viewing.update_pen.digits,
        layers=[_layer(trace, l, sample, windows, findings.get(l, [])) for l in layers],
        findings=[finding for layer in findings.values() for finding in layer],
        timeline=timeline(viewing, by_unit=options.by == "unit", around=options.around)
        if "timeline" in include
        else [],
    )
    if not trace.has_targets:
        return whole
    goes_on = "network" in include
    return replace(
        whole,
        loss=trace.before.loss,
        loss_after=trace.after.loss,
        penalty=trace.before.penalty,
        penalty_after=trace.after.penalty,
        losses=to_json(trace.before.losses),
        targets=to_json(trace.targets),
        network=Layers.of(trace.onward[0]) if goes_on else None,
        state=experiment.state_after(trace) if goes_on else None,
    )


def _windows(trace: Trace, sample: int, shown: list[int], starts: list[int]) -> list[slice]:
    windows = []
    for l, size in enumerate(shown):
        activity = np.convolve(np.abs(trace.before.a[l][:, sample]), np.ones(size), "valid")
        start = min(starts[l], len(activity) - 1) if l < len(starts) else int(activity.argmax())
        windows.append(slice(start, start + size))
    return windows


def _layer(
    trace: Trace, l: int, s: int, windows: list[slice], findings: list[Finding]
) -> InputLayer:
    window, edges = windows[l], (windows[l], windows[l - 1])
    layer = InputLayer(window.start, window.stop - window.start, to_json(trace.before.a[l]))
    if l:
        layer = ForwardLayer(
            **vars(layer),
            activation=trace.network.g[l].name,
            weights=to_json(trace.network.W[l][edges]),
            biases=to_json(trace.network.b[l]),
            products=to_json(trace.products(l, s)[edges]),
            z=to_json(trace.before.z[l]),
            slope=to_json(trace.slope[l]),
        )
    if not trace.has_targets:
        return layer
    reached = {**vars(layer), "error": to_json(trace.error[l]), "da": finite_or_null(trace.da[l])}
    if not l:
        return ReachedLayer(**reached)
    settings = trace.settings
    return LayerReport(
        **reached,
        is_gradient=trace.is_gradient(l),
        da_parts=to_json(trace.da_parts(l, s)[edges]) if settings.rule.carries_dz else None,
        penalised=to_json(trace.penalised.W[l][edges]) if settings.has_penalty else None,
        dz=to_json(trace.dz[l]),
        shares=to_json(trace.shares[l][edges]),
        flows=to_json(trace.flows(l, s)[edges]),
        dw=to_json(trace.gradient.W[l][edges]),
        db=to_json(trace.gradient.b[l]),
        weight_changes=to_json(trace.change.W[l][edges]),
        bias_changes=to_json(trace.change.b[l]),
        new_weights=to_json(trace.after.network.W[l][edges]),
        new_biases=to_json(trace.after.network.b[l]),
        new_a=to_json(trace.after.a[l]),
        findings=findings,
    )
