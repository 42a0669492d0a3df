"""A trace as JSON: everything that the page draws."""

from dataclasses import dataclass, replace
from typing import Annotated, Literal

import numpy as np
from pydantic import Field

from backprop_explorer.data.encoding import Encoding
from backprop_explorer.engine.arrays import quietly
from backprop_explorer.engine.trace import Trace
from backprop_explorer.limits import MAX_LAYERS, check_answer, count_parameters, spend_on_answer
from backprop_explorer.messages import InputError, Voice
from backprop_explorer.teaching.experiment import Experiment
from backprop_explorer.teaching.experiment.networks import Layers
from backprop_explorer.teaching.experiment.state import State
from backprop_explorer.teaching.findings import Finding, findings_of
from backprop_explorer.teaching.formulas.pens import Pen
from backprop_explorer.teaching.listing import Rows, listed
from backprop_explorer.teaching.narration import Narrator
from backprop_explorer.teaching.timeline import Step, timeline
from backprop_explorer.teaching.validation import Index

Part = Literal["timeline", "network", "layers"]
EDGE_FIELDS, UNIT_FIELDS = 7, 6


class SampleRequest(Experiment):
    sample: Index = 0
    """The column of the batch that per-sample details are for."""

    def chosen_sample(self) -> int:
        if self.sample >= (count := len(self.batch)):
            raise InputError("no_such_index", ("sample",), found=self.sample, count=count)
        return self.sample


class FormulaRequest(SampleRequest):
    digits: Annotated[int, Field(ge=1, le=15)] = 3
    """Decimals in sentences and formulas. JSON numbers are never rounded."""
    links: bool = False
    """Tag each term of a formula with KaTeX's \\htmlData."""


class TraceRequest(FormulaRequest):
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
    a: Rows
    error: Rows


@dataclass(frozen=True)
class LayerReport(InputLayer):
    """`flows` and `products` are for the chosen sample. Where `is_gradient` is false, `dz`, `dw`
    and `db` are update directions, not derivatives."""

    activation: str
    is_gradient: bool
    weights: Rows
    biases: list[float]
    products: Rows
    z: Rows
    slope: Rows
    dz: Rows
    shares: Rows
    flows: Rows
    dw: Rows
    db: list[float]
    weight_changes: Rows
    bias_changes: list[float]
    new_weights: Rows
    new_biases: list[float]
    new_a: Rows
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
    targets: Rows
    feature_names: list[str]
    target_names: list[str]
    encoding: Encoding | None
    update_digits: int
    layers: list[LayerReport | InputLayer]
    findings: list[Finding]
    timeline: list[Step]
    network: Layers | None
    state: State | None


@quietly
def report(request: TraceRequest, say: Voice) -> TraceReport:
    sizes, sample, include = request.network.sizes, request.chosen_sample(), request.include
    shown = [min(units, request.window or units) for units in sizes]
    per_layer = EDGE_FIELDS * count_parameters(shown) + UNIT_FIELDS * sum(sizes) * len(
        request.batch
    )
    check_answer(
        per_layer * ("layers" in include) + count_parameters(sizes) * ("network" in include)
    )

    spend_on_answer(request.carried_numbers * ("network" in include))
    trace = request.traced()
    windows = _windows(trace, sample, shown, request.first_units)
    rule, depth = trace.method.rule, trace.network.depth
    findings = {l: findings_of(W, rule, l, depth, say) for l, W in trace.network.W.items()}
    pen = Pen(trace, request.digits, links=request.links)
    whole = TraceReport(
        sizes=sizes,
        rule=request.rule,
        samples=trace.samples,
        sample=sample,
        loss=trace.before.loss,
        loss_after=trace.after.loss,
        losses=listed(trace.before.losses),
        targets=listed(trace.targets),
        feature_names=list(request.data.loaded.feature_names),
        target_names=list(request.data.loaded.target_names),
        encoding=request.data.loaded.encoding,
        update_digits=Narrator(trace, sample, request.digits, say).update_digits,
        layers=[],
        findings=[finding for layer in findings.values() for finding in layer],
        timeline=[],
        network=None,
        state=None,
    )
    if "layers" in include:
        first = InputLayer(
            windows[0].start, shown[0], listed(trace.before.a[0]), listed(trace.error[0])
        )
        others = (_layer(trace, l, sample, windows, findings[l]) for l in trace.network.layers)
        whole = replace(whole, layers=[first, *others])
    if "timeline" in include:
        firsts = [window.start for window in windows]
        steps = timeline(pen, sample, say, firsts, by_unit=request.by == "unit")
        whole = replace(whole, timeline=steps)
    if "network" in include:
        whole = replace(whole, network=Layers.of(trace.onward[0]), state=request.state_after(trace))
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
        a=listed(trace.before.a[l]),
        error=listed(trace.error[l]),
        activation=trace.network.g[l].name,
        is_gradient=trace.is_gradient(l),
        weights=listed(trace.network.W[l][edges]),
        biases=listed(trace.network.b[l]),
        products=listed(trace.products(l, s)[edges]),
        z=listed(trace.before.z[l]),
        slope=listed(trace.slope[l]),
        dz=listed(trace.dz[l]),
        shares=listed(trace.shares[l][edges]),
        flows=listed(trace.flows(l, s)[edges]),
        dw=listed(trace.gradient.W[l][edges]),
        db=listed(trace.gradient.b[l]),
        weight_changes=listed(trace.change.W[l][edges]),
        bias_changes=listed(trace.change.b[l]),
        new_weights=listed(trace.after.network.W[l][edges]),
        new_biases=listed(trace.after.network.b[l]),
        new_a=listed(trace.after.a[l]),
        findings=findings,
    )
