"""Calls a learner's own backward pass on cases that expose mistakes. Only the library does this."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from copy import deepcopy
from dataclasses import replace
from itertools import pairwise, product
from typing import Any

import numpy as np

from backprop_explorer.course.checking.case import agree
from backprop_explorer.course.checking.networks import check_network
from backprop_explorer.course.checking.readings import CheckSettings
from backprop_explorer.course.checking.report import Bug, GradientReport, name_of, report_of
from backprop_explorer.course.checking.work import LAYOUTS, Work, read_work
from backprop_explorer.data.dataset import one_hot
from backprop_explorer.engine.randomness import seeded
from backprop_explorer.experiments.networks import Recipe
from backprop_explorer.messages.catalogues import Translator
from backprop_explorer.messages.errors import InputError

SAMPLES, SQUARE = 7, 4


def check_function(
    backward: Callable[..., Any], sizes: Sequence[int], settings: CheckSettings, say: Translator
) -> GradientReport:
    """No two of a case's sizes are equal, so a missing transpose raises an error. A square case
    then shows where it is."""
    hidden = [5, 6, *range(8, 80)][: (len(settings.activations) or 2) - 1]
    shapes = [Recipe.read({"sizes": sizes}).sizes] if sizes else [[4, *hidden, n] for n in (3, 1)]
    layouts = [settings.layout] if settings.layout else ["ng", "saito"]
    forms = [(layout, as_labels) for as_labels in (False, True) for layout in layouts]
    errors: dict[str, str] = {}
    for shape, (layout, as_labels) in product(shapes, forms):
        try:
            first, again = _worked(backward, shape, SAMPLES, layout, as_labels=as_labels)
        except _LearnersError as failure:
            errors.setdefault(layout, f"{type(failure.args[0]).__name__}: {failure.args[0]}"[:300])
            continue
        report = check_network(first, settings.changed(layout=layout), say)
        return _with_leftovers(report, first, again, say)

    raised = {
        layout: say(
            "check.raised", error=error, sizes=shapes[0], layout=say(f"check.layout.{layout}")
        )
        for layout, error in errors.items()
    }
    for layout, as_labels in forms:
        with suppress(_LearnersError, InputError):
            work, _ = _worked(
                backward, [SQUARE] * len(shapes[0]), SQUARE, layout, as_labels=as_labels
            )
            found = check_network(work, settings.changed(layout=layout), say)
            if found.mistake:
                return replace(
                    found,
                    lines=[*found.lines, raised[layout]],
                    notes=[*found.notes, raised[layout]],
                )
    return report_of(
        [], [], [Bug(None, None, " ".join(raised.values()), say("check.raised.hint"))], [], say
    )


class _LearnersError(Exception):
    pass


def _worked(
    backward: Callable[..., Any], sizes: list[int], m: int, layout: str, *, as_labels: bool
) -> tuple[Work, Work]:
    """Twice on the same numbers."""
    random, (is_turned, samples_as) = seeded(0), LAYOUTS[layout]
    parameters: dict[str, Any] = {}
    for l, (inputs, units) in enumerate(pairwise(sizes), 1):
        W, b = (
            random.standard_normal((units, inputs)) / inputs**0.5,
            random.uniform(-0.2, 0.5, units),
        )
        parameters |= {
            f"W{l}": W.T.copy() if is_turned else W,
            f"b{l}": b[:, None] if samples_as == "columns" else b,
        }
    X, labels = random.standard_normal((m, sizes[0])), np.arange(m) % max(2, sizes[-1])
    Y = one_hot(labels, sizes[-1])
    X, Y = (X.T.copy(), Y.T.copy()) if samples_as == "columns" else (X, Y)

    def once() -> Work:
        try:
            result = backward(deepcopy(parameters), X.copy(), (labels if as_labels else Y).copy())
        except Exception as error:
            raise _LearnersError(error) from error
        if isinstance(result, list | tuple):  # such as (loss, grads)
            result = next((part for part in result if isinstance(part, Mapping)), result)
        return read_work(parameters, X, Y, result)

    return once(), once()


def _with_leftovers(
    report: GradientReport, first: Work, again: Work, say: Translator
) -> GradientReport:
    grown = []
    for place, (key, values) in sorted(first.gradients.items(), key=lambda item: item[0].order):
        _, later = again.gradients.get(place, (key, values))
        grown += [key] * bool(
            values.any() and agree(later, 2 * values, 1e-5 * np.abs(values).max())
        )
    if not grown:
        return report
    message = f"{say('check.wrong.again', name=name_of(grown[0]))} {say('mistake.not_cleared')}"
    bugs = [*report.bugs, Bug(grown[0], "not_cleared", message, say("mistake.not_cleared.hint"))]
    right, wrong = (
        [key for key in report.right if key not in grown],
        list(dict.fromkeys([*report.wrong, *grown])),
    )
    found = report_of(right, wrong, bugs, report.notes, say)
    return replace(found, layout=report.layout, conventions=report.conventions)
