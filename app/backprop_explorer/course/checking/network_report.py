"""Tells a network's diagnosis in the learner's own names and layout."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np

from backprop_explorer.course.checking.case import Case
from backprop_explorer.course.checking.names import Place
from backprop_explorer.course.checking.readings import CheckSettings, Reading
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
from backprop_explorer.course.checking.search import Search, Slip, Story
from backprop_explorer.course.checking.work import LAYOUTS, Work
from backprop_explorer.experiments.experiment import Experiment
from backprop_explorer.experiments.limits import check_batch
from backprop_explorer.experiments.networks import Layers
from backprop_explorer.experiments.viewpoint import Viewpoint
from backprop_explorer.messages.catalogues import Translator
from backprop_explorer.messages.errors import InputError
from backprop_explorer.notation.numbers import format_number

MOST_STEPPED = 100_000
STEPS = {"da": "gather", "dz": "delta", "dw": "gradient", "db": "gradient"}


@dataclass(frozen=True)
class Diagnosis:
    reading: Reading
    search: Search
    story: Story

    @property
    def right(self) -> list[Place]:
        places, convention = self.reading.case.observed, self.story.convention
        return [at for at in places if not self.story.slips or self.search.is_right(at, convention)]


def report_on(
    diagnosis: Diagnosis, work: Work, settings: CheckSettings, say: Translator
) -> GradientReport:
    case, layout, right = diagnosis.reading.case, diagnosis.reading.layout, diagnosis.right
    variants = ("derivative", "rows") if LAYOUTS[layout].is_turned else ("derivative",)
    say = replace(say, variants=variants, constants=LETTERS)
    wrong = [place for place in case.observed if place not in right]
    firsts: dict[object, Slip] = {}
    for slip in sorted(diagnosis.story.slips, key=lambda slip: slip.place.order):
        factor = slip.mistake == "scaled" and f"{slip.factor:.3g}"
        firsts.setdefault((slip.mistake or slip.place.what, factor), slip)
    bugs = [bug for slip in firsts.values() if (bug := _bug(slip, wrong, diagnosis, work, say))]

    conventions = _conventions(diagnosis)
    notes = [say(f"check.convention.{name}") for name in conventions]
    if work.missing:
        message = say("check.missing", names=listed(work.missing))
        if settings.strict:
            bugs.append(Bug(None, "missing", message))
        else:
            notes.insert(0, message)
    notes += _notes(diagnosis, work, settings, say)
    right_keys, wrong_keys = ([work.gradients[at][0] for at in part] for part in (right, wrong))
    report = report_of(right_keys, wrong_keys, bugs, notes, say)
    return replace(
        report, layout=layout, conventions=conventions, experiment=_experiment(case, settings)
    )


def _conventions(diagnosis: Diagnosis) -> list[str]:
    case, convention = diagnosis.reading.case, diagnosis.story.convention
    names = list(convention.names)
    if names and case.m > 1 and np.isclose(convention.factor * case.m**2, 1):
        names.append("or_mean_twice")
    return list(
        filter(None, (*names, diagnosis.search.precision.name, "rounded" * case.is_rounded))
    )


def _notes(
    diagnosis: Diagnosis, work: Work, settings: CheckSettings, say: Translator
) -> Iterator[str]:
    case, right = diagnosis.reading.case, diagnosis.right
    for l, b in enumerate(work.biases, 1):
        if b is not None and Place("db", l) in right and b.ndim == 2 and b.size > 1:
            key, db = work.gradients[Place("db", l)]
            if db.shape != b.shape:
                yield say("check.db_shape", name=name_of(key), found=db.shape, wanted=b.shape)
    if work.unknown:
        yield say("check.passed_over", names=listed(work.unknown))
    yield say("check.taken", layout=say(f"check.layout.{diagnosis.reading.layout}"), m=case.m)
    is_named = len(settings.activations) >= min(2, case.network.depth) or (
        settings.hidden and settings.output
    )
    if not (settings.loss and is_named):
        activations = ", ".join(g.name for g in case.network.activations)
        yield say("check.design", activations=activations, loss=case.loss.name)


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
    name, tolerance = name_of(key), diagnosis.search.tolerance(place, convention)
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
    if slip.mistake in ("no_mean", "mean_twice", "scaled"):
        size = times(slip.factor or 0, name if place == slip.place else source, say)
        opening = size if place == slip.place else f"{opening} {size}"
        cause = "" if slip.mistake == "scaled" else cause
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
