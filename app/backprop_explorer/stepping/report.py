"""A trace as JSON: everything that the page draws."""

from dataclasses import dataclass, replace
from typing import Annotated, Literal

import numpy as np
from pydantic import Field

from backprop_explorer.data.encoding import Encoding
from backprop_explorer.engine.arrays import ignore_overflow
from backprop_explorer.engine.trace import Trace
from backprop_explorer.experiments.experiment import Experiment
from backprop_explorer.experiments.limits import MAX_LAYERS, check_answer, count_parameters
from backprop_explorer.experiments.networks import Layers
from backprop_explorer.experiments.serialising import JsonMatrix, to_json
from backprop_explorer.experiments.state import State
from backprop_explorer.experiments.validation import Index
from backprop_explorer.messages.catalogues import Translator
from backprop_explorer.notation.names import unit_name_patterns
from backprop_explorer.notation.pens import Pen
from backprop_explorer.stepping.findings import Finding, findings_of
from backprop_explorer.stepping.options import FormulaOptions
from backprop_explorer.stepping.timeline import Step, timeline, viewing_of

Part = Literal["timeline", "network", "layers"]
EDGE_FIELDS, UNIT_FIELDS = 7, 6


class TraceOptions(FormulaOptions):
    by: Literal["unit", "layer"] = "unit"
    include: Annotated[list[Part], Field(max_length=3)] = ["timeline", "network", "layers"]
    window: Annotated[int, Field(ge=1, le=10**9)] | None = None
    """Cut each matrix of edges to this many units a layer."""
    first_units: Annotated[list[Index], Field(max_length=MAX_LAYERS + 1)] = []
    """Where each layer's window starts. At its most active units when left out."""


@dataclass(frozen=True)
class InputLayer:
    """Edge matrices cover `shown` units of a layer, from unit `first`."""

    first: int
    shown: int
    a: JsonMatrix
    error: JsonMatrix


@dataclass(frozen=True)
class LayerReport(InputLayer):
    """`flows` and `products` are for the chosen sample. Where `is_gradient` is false, `dz`, `dw`
    and `db` are update directions, not derivatives."""

    activation: str
    is_gradient: bool
    weights: JsonMatrix
    biases: list[float]
    products: JsonMatrix
    z: JsonMatrix
    slope: JsonMatrix
    dz: JsonMatrix
    shares: JsonMatrix
    flows: JsonMatrix
    dw: JsonMatrix
    db: list[float]
    weight_changes: JsonMatrix
    bias_changes: list[float]
    new_weights: JsonMatrix
    new_biases: list[float]
    new_a: JsonMatrix
    findings: list[Finding]


@dataclass(frozen=True)
class TraceReport:
    """`network` and `state` are those after the update: send them back for the next one."""

    sizes: list[int]
    rule: str
    samples: int
    sample: int
    loss: float
    loss_after: float
    losses: list[float]
    targets: JsonMatrix
    feature_names: list[str]
    target_names: list[str]
    encoding: Encoding | None
    unit_names: list[str]
    update_digits: int
    layers: list[LayerReport | InputLayer]
    findings: list[Finding]
    timeline: list[Step]
    network: Layers | None
    state: State | None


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
    trace = experiment.traced()
    windows = _windows(trace, sample, shown, options.first_units)
    rule, depth = trace.settings.rule, trace.network.depth
    findings = {l: findings_of(W, rule, l, depth, say) for l, W in trace.network.W.items()}
    firsts = [window.start for window in windows]
    viewing = viewing_of(Pen(trace, options.digits, links=options.links), sample, say, firsts)
    whole = TraceReport(
        sizes=sizes,
        rule=experiment.rule,
        samples=trace.samples,
        sample=sample,
        loss=trace.before.loss,
        loss_after=trace.after.loss,
        losses=to_json(trace.before.losses),
        targets=to_json(trace.targets),
        feature_names=list(experiment.data.loaded.feature_names),
        target_names=list(experiment.data.loaded.target_names),
        encoding=experiment.data.loaded.encoding,
        unit_names=unit_name_patterns(say, depth),
        update_digits=viewing.update_pen.digits,
        layers=[],
        findings=[finding for layer in findings.values() for finding in layer],
        timeline=[],
        network=None,
        state=None,
    )
    if "layers" in include:
        first = InputLayer(
            windows[0].start, shown[0], to_json(trace.before.a[0]), to_json(trace.error[0])
        )
        others = (_layer(trace, l, sample, windows, findings[l]) for l in trace.network.layers)
        whole = replace(whole, layers=[first, *others])
    if "timeline" in include:
        steps = timeline(viewing, by_unit=options.by == "unit")
        whole = replace(whole, timeline=steps)
    if "network" in include:
        whole = replace(
            whole, network=Layers.of(trace.onward[0]), state=experiment.state_after(trace)
        )
    return whole


def _windows(trace: Trace, sample: int, shown: list[int], starts: list[int]) -> list[slice]:
    windows = []
    for l, size in enumerate(shown):
        activity = np.convolve(np.abs(trace.before.a[l][:, sample]), np.ones(size), "valid")
        start = min(starts[l], len(activity) - 1) if l < len(starts) else int(activity.argmax())
        windows.append(slice(start, start + size))
    return windows


def _layer(
    trace: Trace, l: int, s: int, windows: list[slice], findings: list[Finding]
) -> LayerReport:
    edges = windows[l], windows[l - 1]
    return LayerReport(
        first=windows[l].start,
        shown=windows[l].stop - windows[l].start,
        a=to_json(trace.before.a[l]),
        error=to_json(trace.error[l]),
        activation=trace.network.g[l].name,
        is_gradient=trace.is_gradient(l),
        weights=to_json(trace.network.W[l][edges]),
        biases=to_json(trace.network.b[l]),
        products=to_json(trace.products(l, s)[edges]),
        z=to_json(trace.before.z[l]),
        slope=to_json(trace.slope[l]),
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
