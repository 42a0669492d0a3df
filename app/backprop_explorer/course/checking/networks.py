"""Checks the gradients of a layered network."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import product
from typing import Annotated

import numpy as np
from pydantic import Field

from backprop_explorer.course.checking.case import Case
from backprop_explorer.course.checking.precision import DOUBLE, SINGLE
from backprop_explorer.course.checking.report import (
    LETTERS,
    Bug,
    GradientReport,
    difference,
    listed,
    name_of,
    report_of,
    side_by_side,
    times,
)
from backprop_explorer.course.checking.search import CONVENTION, LIMITS, Search, Slip, Story
from backprop_explorer.course.checking.work import LAYOUTS, Place, Work
from backprop_explorer.effort import spend
from backprop_explorer.engine.arrays import Array, ignore_overflow
from backprop_explorer.engine.network import Network
from backprop_explorer.engine.operations.activations import ACTIVATIONS
from backprop_explorer.engine.operations.losses import LOSSES, Reduction, sample_weight
from backprop_explorer.experiments.experiment import Experiment, LossName, Strength
from backprop_explorer.experiments.limits import MAX_LAYERS, check_batch, pass_cost
from backprop_explorer.experiments.networks import ActivationName, Layers
from backprop_explorer.experiments.validation import Model, one_of
from backprop_explorer.experiments.viewpoint import Viewpoint
from backprop_explorer.messages.catalogues import Translator
from backprop_explorer.messages.errors import InputError
from backprop_explorer.notation.numbers import format_number

USUAL_HIDDEN = ("sigmoid", "tanh", "relu")
USUAL_ENDS = [
    ("sigmoid", "binary_cross_entropy"),
    ("softmax", "cross_entropy"),
    ("sigmoid", "half_squared_error"),
    ("identity", "half_squared_error"),
]
PASSES_A_SEARCH, MOST_STEPPED = 150, 100_000
STEPS = {"da": "gather", "dz": "delta", "dw": "gradient", "db": "gradient"}


class CheckSettings(Model):
    activations: Annotated[list[ActivationName], Field(max_length=MAX_LAYERS)] = []
    """One for each layer; or the hidden layers' and the output's. Left out, the usual ones are
    tried, as is the `loss`."""
    hidden: ActivationName | None = None
    output: ActivationName | None = None
    """In place of `activations`. Either may be left out."""
    loss: LossName | None = None
    reduction: Reduction = "mean"
    l2: Strength = 0.0
    """The loss holds ½ · l2 · Σ w². For a course that writes λ/2m, it is λ/m."""
    layout: Annotated[str, one_of(LAYOUTS)] | None = None
    """Left out, it is worked out from the shapes and the values."""
    strict: bool = False
    """Count a sum for a mean, or another factor in the loss, as a mistake."""


@dataclass(frozen=True)
class Reading:
    layout: str
    case: Case


@dataclass(frozen=True)
class Diagnosis:
    reading: Reading
    search: Search
    story: Story


@ignore_overflow
def check_network(work: Work, settings: CheckSettings, say: Translator) -> GradientReport:
    readings = list(_readings(work, settings))
    if not readings and any(
        map(work.fitted, (LAYOUTS[x] for x in LAYOUTS if settings.layout in (None, x)))
    ):
        raise InputError("check_targets", ("Y",))
    if not readings:
        shapes = ", ".join(str(x.shape) for x in work.weights[:8])
        raise InputError("check_shapes", (), weights=shapes, X=work.X.shape, Y=work.Y.shape)
    best, *others = _diagnoses(readings, work, settings)
    unnamed = [slip for slip in best.story.slips if not slip.mistake]
    if unnamed and not best.reading.case.observed.keys() & _right_places(best):
        # Nothing bears this reading out.
        if not (settings.activations or settings.hidden or settings.output):
            raise InputError("check_name_activations", ("activations",))
        if not work.usual and any(other.reading.layout != best.reading.layout for other in others):
            raise InputError("check_name_layout", ("layout",))
    return _report(best, work, settings, say)


def _readings(work: Work, settings: CheckSettings) -> Iterator[Reading]:
    depth = len(work.weights)
    for name in sorted(LAYOUTS, key=lambda name: name != work.usual):
        if settings.layout not in (None, name) or not (fitted := work.fitted(LAYOUTS[name])):
            continue
        Ws, X, Y = fitted
        biases = [
            np.zeros(len(W)) if b is None else b.ravel()
            for W, b in zip(Ws, work.biases, strict=True)
        ]
        sizes = [len(X), *map(len, Ws)]
        if depth > MAX_LAYERS:
            raise InputError("too_many_layers", ("parameters",), count=depth, limit=MAX_LAYERS)
        observed = {
            place: work.observed(place, LAYOUTS[name], sizes[place.layer])
            for place in work.gradients
        }
        observed = dict(sorted(observed.items(), key=lambda item: item[0].order))
        for activations, loss in _designs(settings, depth, Y):
            spend(PASSES_A_SEARCH * (100 * depth + pass_cost(sizes, activations, X.shape[1])))
            network = Network.of(Ws, biases, [ACTIVATIONS[g] for g in activations])
            weight = sample_weight(settings.reduction, X.shape[1])
            yield Reading(name, Case(network, X, Y, LOSSES[loss], settings.l2, weight, observed))


def _designs(settings: CheckSettings, depth: int, Y: Array) -> Iterator[tuple[list[str], str]]:
    named, usual = settings.activations, [settings.hidden] if settings.hidden else USUAL_HIDDEN
    if len(named) not in (0, depth) and not (len(named) == 2 < depth) and len(named) != 1:
        raise InputError("activation_count", ("activations",), found=len(named), layers=depth)
    if settings.hidden == "softmax":
        raise InputError("output_only", ("hidden",), layer=1, name="softmax")
    if "softmax" in named[:-1]:
        raise InputError(
            "output_only", ("activations",), layer=named.index("softmax") + 1, name="softmax"
        )
    hidden = (
        [named[:-1]] if len(named) == depth else [[g] * (depth - 1) for g in named[:1] or usual]
    )
    output = named[-1] if len(named) in (2, depth) else settings.output
    if loss := settings.loss:
        needed = LOSSES[loss].output
        if needed and output not in (None, "identity", needed):  # identity: the loss takes logits
            raise InputError("loss_output", ("loss",), loss=loss, needed=needed, found=output)
        ends = [
            (g, loss)
            for g in dict.fromkeys([needed or output or g for g in ("sigmoid", "identity")])
        ]
    else:
        are_chances = ((Y >= 0) & (Y <= 1)).all()
        ends = [
            (g, name)
            for g, name in USUAL_ENDS
            if output in (None, g) and (are_chances or not LOSSES[name].output)
        ]
        ends = ends or [(output or "identity", "half_squared_error")]
    is_distribution = len(Y) > 1 and np.allclose(Y.sum(0), 1, atol=1e-3)
    for first, (g, name) in product(hidden[: 1 if depth == 1 else None], ends):
        if name != "cross_entropy" or is_distribution:
            yield [*first, g], name


def _diagnoses(readings: list[Reading], work: Work, settings: CheckSettings) -> list[Diagnosis]:
    """The best first."""
    usable = [r for r in readings if all(np.isfinite(dZ).all() for dZ in r.case.run.dZ.values())]
    if not usable:
        raise InputError("overflow", ("parameters",))

    conventions = [list(r.case.conventions(is_strict=settings.strict)) for r in usable]
    # A learner's float32 may have become float64 on its way here.
    precisions = (SINGLE,) if work.is_single else (DOUBLE, SINGLE)
    for limit, precision in product((0, *LIMITS), precisions):
        found = []
        for reading, own in zip(usable, conventions, strict=True):
            search = Search(reading.case, precision, limit)
            if story := search.best(own) if limit else search.faultless(own):
                found.append(Diagnosis(reading, search, story))
        is_explained = any(all(slip.mistake for slip in d.story.slips) for d in found)
        if is_explained or (found and limit == LIMITS[-1]):
            break
    return sorted(found, key=lambda d: d.story.cost + CONVENTION * (d.reading.layout != work.usual))


def _right_places(diagnosis: Diagnosis) -> list[Place]:
    search, convention = diagnosis.search, diagnosis.story.convention
    places = diagnosis.reading.case.observed
    return [
        place for place in places if not diagnosis.story.slips or search.is_right(place, convention)
    ]


def _report(
    diagnosis: Diagnosis, work: Work, settings: CheckSettings, say: Translator
) -> GradientReport:
    case, story, layout = diagnosis.reading.case, diagnosis.story, diagnosis.reading.layout
    say = replace(
        say, variants=("derivative", *["rows"] * LAYOUTS[layout].is_turned), constants=LETTERS
    )
    right = _right_places(diagnosis)
    wrong = [place for place in case.observed if place not in right]
    firsts: dict[object, Slip] = {}
    for slip in sorted(story.slips, key=lambda slip: slip.place.order):
        factor = slip.mistake == "scaled" and f"{slip.factor:.3g}"
        firsts.setdefault((slip.mistake or slip.place.what, factor), slip)
    bugs = [bug for slip in firsts.values() if (bug := _bug(slip, wrong, diagnosis, work, say))]

    conventions = list(story.convention.names)
    if conventions and case.m > 1 and np.isclose(story.convention.factor * case.m**2, 1):
        conventions.append("or_mean_twice")
    conventions += ["float32"] * (diagnosis.search.precision is SINGLE) + [
        "rounded"
    ] * case.is_rounded
    notes = [say(f"check.convention.{name}") for name in conventions]
    for place, b in ((Place("db", l), b) for l, b in enumerate(work.biases, 1)):
        if b is not None and place in right and b.ndim == 2 and b.size > 1:
            key, db = work.gradients[place]
            notes += [say("check.db_shape", name=name_of(key), found=db.shape, wanted=b.shape)] * (
                db.shape != b.shape
            )
    notes += [say("check.passed_over", names=listed(work.unknown))] * bool(work.unknown)
    design = {
        "activations": ", ".join(g.name for g in case.network.activations),
        "loss": case.loss.name,
    }
    is_guessed = not settings.loss or len(settings.activations) < min(2, case.network.depth)
    notes.append(
        say("check.taken", layout=say(f"check.layout.{layout}"))
        + f" {say('check.design', **design)}" * is_guessed
    )
    keys = ([work.gradients[place][0] for place in places] for places in (right, wrong))
    report = report_of(next(keys), next(keys), bugs, notes, say)
    return replace(
        report, layout=layout, conventions=conventions, experiment=_experiment(case, settings)
    )


def _bug(
    slip: Slip, wrong: list[Place], diagnosis: Diagnosis, work: Work, say: Translator
) -> Bug | None:
    case, convention, layout = (
        diagnosis.reading.case,
        diagnosis.story.convention,
        LAYOUTS[diagnosis.reading.layout],
    )
    if not (place := next((place for place in wrong if place.order >= slip.place.order), None)):
        return None
    (key, theirs), ours = work.gradients[place], diagnosis.search.right(convention)[place]
    is_turned = layout.is_turned if place.what == "dw" else layout.samples_as == "rows"
    ours = ours.T if is_turned else ours
    if ours.size == theirs.size and (place.what == "db" or theirs.ndim < 2):
        ours = ours.reshape(theirs.shape)
    name, tolerance = name_of(key), case.tolerance(place, convention, diagnosis.search.precision)
    what, l = slip.place
    source = f"{dict(LETTERS)[what]}{l}"
    opening = say(
        "check.wrong" if place == slip.place else "check.wrong.from", name=name, source=source
    )
    facts = {"other": slip.other, "factor": format_number(slip.factor or 0, 3, 3)}
    if not slip.mistake:
        cause, hint = difference(name, theirs, ours, tolerance, say), None
    else:
        cause = say(f"mistake.{slip.mistake}", **facts)
        hint = say(f"mistake.{slip.mistake}.hint", **facts)
    if slip.mistake in ("no_mean", "mean_twice"):
        opening = times(slip.factor or 0, name if place == slip.place else source, say)
    elif slip.mistake == "scaled":
        opening, cause = times(slip.factor or 0, name if place == slip.place else source, say), ""
    step = (
        f"{STEPS[what]}:{l + (what == 'da')}"
        if (what, l) != ("da", case.network.depth)
        else f"error:{l}"
    )
    viewpoint = Viewpoint(
        step=step, by="layer", notation="da", samples_as="rows" if layout.is_turned else "columns"
    )
    return Bug(
        key,
        slip.mistake,
        f"{opening} {cause}".strip(),
        hint,
        side_by_side(theirs, ours, tolerance),
        viewpoint,
    )


def _experiment(case: Case, settings: CheckSettings) -> Experiment | None:
    """For the stepper, where it is small enough for that."""
    with suppress(InputError):
        check_batch(case.network.sizes, case.m)
        if case.network.parameters.size + case.X.size <= MOST_STEPPED:
            data = {"inputs": case.X.T, "targets": case.Y.T}
            given = {
                "network": Layers.of(case.network).reread(),
                "data": data,
                "loss": case.loss.name,
            }
            return Experiment.read(given | {"reduction": settings.reduction, "l2": settings.l2})
    return None
