"""What a check says."""

from dataclasses import dataclass
from math import isclose

import numpy as np

from backprop_explorer.course.checking.names import Key
from backprop_explorer.engine.arrays import Array
from backprop_explorer.experiments.experiment import Experiment
from backprop_explorer.experiments.serialising import finite_or_null
from backprop_explorer.experiments.viewpoint import Viewpoint
from backprop_explorer.graphs.computation import Computation
from backprop_explorer.messages.catalogues import Translator
from backprop_explorer.notation.numbers import format_number

SHOWN = (5, 5)  # rows and columns
LETTERS = (("da", "dA"), ("dz", "dZ"), ("dw", "dW"), ("db", "db"))


@dataclass(frozen=True)
class SideBySide:
    """The cells round the one that differs most, as the learner has them. `first` is the row and
    column at which they start."""

    theirs: list[list[float | None]]
    ours: list[list[float | None]]
    differs: list[list[bool]]
    first: list[int]


@dataclass(frozen=True)
class Bug:
    """`key` is the first array that it spoils, and `mistake` null where no known one fits.
    `viewpoint` is its step."""

    key: Key | None
    mistake: str | None
    message: str
    hint: str | None = None
    cells: SideBySide | None = None
    viewpoint: Viewpoint | None = None


@dataclass(frozen=True, repr=False)
class GradientReport:
    """`right` and `wrong` are the learner's own keys, going backward, and `mistake` is the first
    bug's. `conventions` name what is right in another way than ours. `lines` say it all:
    the `verdict` on what is right, the bugs, their `followers`, and the `notes`."""

    ok: bool
    right: list[Key]
    wrong: list[Key]
    mistake: str | None
    bugs: list[Bug]
    layout: str | None
    conventions: list[str]
    lines: list[str]
    verdict: str | None
    followers: str | None
    notes: list[str]
    experiment: Experiment | None = None
    graph: Computation | None = None

    def __repr__(self) -> str:
        return "\n".join(self.lines)

    def __bool__(self) -> bool:
        return self.ok


def report_of(
    right: list[Key], wrong: list[Key], bugs: list[Bug], notes: list[str], say: Translator
) -> GradientReport:
    verdict = say("check.right" if bugs else "check.ok", names=listed(right)) if right else None
    later = [key for key in wrong if all(key != bug.key for bug in bugs)]
    followers = say("check.followers", names=listed(later)) if later else None
    told = (f"{bug.message} {bug.hint or ''}".strip() for bug in bugs)
    lines = list(filter(None, (verdict, *told, followers, *notes)))
    mistake = bugs[0].mistake if bugs else None
    return GradientReport(
        not bugs, right, wrong, mistake, bugs, None, [], lines, verdict, followers, notes
    )


def name_of(key: Key) -> str:
    if isinstance(key, str):
        return key[:60]
    return "grads" + "".join(f"[{index}]" for index in (key if isinstance(key, tuple) else (key,)))


def listed(keys: list[Key]) -> str:
    return ", ".join([*map(name_of, keys[:16]), *["…"] * (len(keys) > 16)])


def times(factor: float, name: str, say: Translator) -> str:
    words = {2: "twice", 0.5: "half"}
    kind = next(
        (word for known, word in words.items() if isclose(factor, known, rel_tol=1e-3)), "times"
    )
    return say(f"check.{kind}", name=name, factor=format_number(float(f"{factor:.4g}"), 4))


def side_by_side(theirs: Array, ours: Array, tolerance: float) -> SideBySide | None:
    if theirs.shape != ours.shape:
        return None
    theirs, ours = (x.reshape(-1, x.shape[-1] if x.ndim else 1) for x in (theirs, ours))
    gaps = np.nan_to_num(np.abs(theirs - ours), nan=np.inf)
    worst = np.unravel_index(gaps.argmax(), gaps.shape)
    first = [
        max(0, min(int(at) - most // 2, n - most))
        for at, most, n in zip(worst, SHOWN, gaps.shape, strict=True)
    ]
    window = tuple(slice(start, start + most) for start, most in zip(first, SHOWN, strict=True))
    shown = (finite_or_null(x[window]) for x in (theirs, ours))
    return SideBySide(next(shown), next(shown), (gaps[window] > tolerance).tolist(), first)


def difference(name: str, theirs: Array, ours: Array, tolerance: float, say: Translator) -> str:
    """For an array that no known mistake gives."""
    if theirs.shape != ours.shape:
        return say("check.unknown.shape", name=name, found=theirs.shape, wanted=ours.shape)
    if not np.isfinite(theirs).all():
        return say("check.unknown.not_finite", name=name)
    if theirs.size > 1 and not theirs.any():
        return say("check.unknown.zeros", name=name)
    gaps = np.abs(theirs - ours)
    worst = np.unravel_index(gaps.argmax(), gaps.shape)
    return say(
        "check.unknown" if theirs.size > 1 else "check.unknown.single",
        cell=name + (str([int(index) for index in worst]) if theirs.size > 1 else ""),
        differing=int((gaps > tolerance).sum()),
        cells=theirs.size,
        theirs=format_number(theirs[worst], 3, 5),
        ours=format_number(ours[worst], 3, 5),
    )
