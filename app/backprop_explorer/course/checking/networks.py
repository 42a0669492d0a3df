"""Checks the gradients of a layered network."""

from collections.abc import Callable
from itertools import product

from backprop_explorer.course.checking.case import Case
from backprop_explorer.course.checking.names import Place
from backprop_explorer.course.checking.network_report import Diagnosis, report_on
from backprop_explorer.course.checking.readings import CheckSettings, Reading, readings_of
from backprop_explorer.course.checking.report import GradientReport
from backprop_explorer.course.checking.search import CONVENTION, LIMITS, Search
from backprop_explorer.course.checking.work import Work
from backprop_explorer.effort import spend
from backprop_explorer.engine.arrays import ignore_overflow
from backprop_explorer.messages.catalogues import Translator
from backprop_explorer.messages.errors import InputError

BUDGET = 10_000_000  # microseconds, of trying mistakes


@ignore_overflow
def check_network(work: Work, settings: CheckSettings, say: Translator) -> GradientReport:
    best, *others = _diagnoses(readings_of(work, settings), work, settings)
    if not best.right and not all(slip.mistake for slip in best.story.slips):
        # Nothing bears this reading out.
        if not (settings.activations or settings.hidden or settings.output):
            raise InputError("check_name_activations", ("activations",))
        if not work.usual and any(other.reading.layout != best.reading.layout for other in others):
            raise InputError("check_name_layout", ("layout",))
    return report_on(best, work, settings, say)


def _diagnoses(readings: list[Reading], work: Work, settings: CheckSettings) -> list[Diagnosis]:
    """The best first."""
    conventions = [list(r.case.conventions(is_strict=settings.strict)) for r in readings]
    pay = _purse(readings[0].case)
    for limit, precision in product((0, *LIMITS), work.precisions):
        found = []
        for reading, own in zip(readings, conventions, strict=True):
            search = Search(reading.case, precision, limit, own, pay)
            if story := search.best() if limit else search.faultless():
                found.append(Diagnosis(reading, search, story))
        is_explained = any(all(slip.mistake for slip in d.story.slips) for d in found)
        if is_explained or (found and limit == LIMITS[-1]):
            break
    return sorted(found, key=lambda d: d.story.cost + CONVENTION * (d.reading.layout != work.usual))


def _purse(case: Case) -> Callable[[Place], None]:
    """Pays for trying one way to write one line."""
    sizes, left = case.network.sizes, float(BUDGET)

    def pay(place: Place) -> None:
        nonlocal left
        what, l = place
        beside = {"dw": sizes[l - 1], "da": sizes[min(l + 1, len(sizes) - 1)]}.get(what, 0)
        cost = 20 + sizes[l] * (0.01 * case.m + beside * (0.005 + 0.0001 * case.m))
        spend(cost)
        if (left := left - cost) < 0:
            raise InputError("check_too_long")

    return pay
