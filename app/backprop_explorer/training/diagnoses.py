"""What has gone wrong in a run, and where."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from backprop_explorer.messages.catalogues import Translator
from backprop_explorer.notation.numbers import format_number
from backprop_explorer.training.scores import Inspection

DiagnosisKind = Literal["dead", "saturated", "identical", "vanishing"]

FLAT = 0.04  # of the activation's steepest slope
MOSTLY = 0.95  # of the samples
FAINT = 0.01  # of the output layer's gradient


@dataclass(frozen=True)
class Place:
    layer: int
    units: list[int]


@dataclass(frozen=True)
class Diagnosis:
    """A vanishing gradient is a whole layer's, so its places list no units."""

    kind: DiagnosisKind
    places: list[Place]
    message: str


@dataclass(frozen=True)
class Divergence:
    message: str
    suggested_learning_rate: float


def diagnose(inspection: Inspection, say: Translator) -> list[Diagnosis]:
    places: dict[DiagnosisKind, list[Place]] = {}
    for l in inspection.network.layers[:-1]:
        for kind, is_ill in _unit_faults(inspection, l):
            if np.any(is_ill):
                places.setdefault(kind, []).append(Place(l, np.flatnonzero(is_ill).tolist()))
    hidden = sum(inspection.network.sizes[1:-1])
    found = [
        Diagnosis(
            kind, at, say(f"diagnosis.{kind}", count=sum(len(p.units) for p in at), units=hidden)
        )
        for kind, at in places.items()
    ]
    # By dZ, since on a plateau the samples' parts of dW cancel in the output layer too.
    *sizes, output = (float(np.abs(dZ).mean()) for dZ in inspection.watched.dZ.values())
    if len(sizes) > 1 and 0 < sizes[0] < FAINT * output:
        faint = [Place(l, []) for l, size in enumerate(sizes, 1) if size < FAINT * output]
        has_sigmoids = any(g.name == "sigmoid" for g in inspection.network.activations[:-1])
        cause = "flat" if {"saturated", "dead"} & set(places) else "depth"
        advice = say(f"diagnosis.vanishing.{'sigmoid' if has_sigmoids else cause}")
        message = (
            f"{say('diagnosis.vanishing', times=format_number(output / sizes[0], 0))} {advice}"
        )
        found.append(Diagnosis("vanishing", faint, message))
    return found


def divergence(last: Inspection, say: Translator) -> Divergence:
    cause = "rate"
    if np.abs(last.data.train.inputs).max() > 100 or np.abs(last.data.train.targets).max() > 100:
        cause = "scale"
    elif last.settings.rule.denominator == "sum":
        cause = "ratio"
    rate, step = last.settings.learning_rate, last.snapshot.position.step
    message = (
        say("diverged", step=step) + " " + say(f"diverged.{cause}", rate=format_number(rate, 6))
    )
    return Divergence(message, float(f"{rate / 10:.3g}"))


def _unit_faults(inspection: Inspection, l: int) -> Iterator[tuple[DiagnosisKind, ArrayLike]]:
    g, Z = inspection.network.g[l], inspection.watched.Z[l]
    if g.has_kink:
        yield "dead", ~inspection.watched.A[l].any(1)
    else:
        yield "saturated", (np.abs(g.slope(Z)) < FLAT * g.slope(np.zeros((1, 1)))).mean(1) >= MOSTLY
    # Equal rows give equal sums against any vector, and unequal rows as good as never do.
    Wb = inspection.network.Wb[l]
    marks = Wb @ np.cos(np.arange(Wb.shape[1]))
    order = marks.argsort()
    is_twin = np.diff(marks[order]) <= 1e-12 * np.abs(marks[order][1:])
    twins = np.zeros(len(marks))
    twins[order[1:][is_twin]] = twins[order[:-1][is_twin]] = 1
    yield "identical", twins
