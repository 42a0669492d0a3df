"""The way out of a run that too high a rate has spoiled. A lower rate alone is none: saturated
and dead units stay so. The run must go back to before the harm."""

from dataclasses import dataclass

from backprop_explorer.experiments.experiment import Experiment, Strength
from backprop_explorer.experiments.state import OptimizerName
from backprop_explorer.experiments.validation import Index, Model
from backprop_explorer.messages.catalogues import Translator
from backprop_explorer.notation.numbers import format_number
from backprop_explorer.training.scores import Score
from backprop_explorer.training.setup import suggestion_for

MOST_STRETCHES = 100
SETTLING_STEPS = 20
CLEARLY_WORSE = 1.5  # times the loss at the start
OVERSHOOT = 1.1  # times the loss when the rate was set
HIGH = 4  # times the usual rate
LEARNED = 0.95  # the accuracy at which a high rate has done no harm
# Rates that learn about as fast as one another.
COMPARABLE_RATES = {"sgd": 0.1, "momentum": 0.01, "adam": 0.01}


class Stretch(Model):
    """A part of a run under one set of settings: its first step and loss, and its highest loss."""

    step: Index
    optimizer: OptimizerName
    learning_rate: Strength
    loss: Strength
    highest_loss: Strength


@dataclass(frozen=True)
class Mend:
    """Go back to `step`, and on from there at `learning_rate`."""

    step: int
    learning_rate: float
    message: str


def mend_for(
    experiment: Experiment,
    past: list[Stretch],
    scores: list[Score],
    has_diverged: bool,
    say: Translator,
) -> Mend | None:
    """`scores` are the ones since `past`, and end with the present one."""
    now, stretches = scores[-1], _up_to_now(experiment, past, scores)
    is_worse = has_diverged or now.loss > CLEARLY_WORSE * stretches[0].loss
    harmful = (i for i, part in enumerate(stretches) if _overshot(experiment, part, now))
    first = next(harmful, None)
    if first is None and is_worse:
        first = min(range(len(stretches)), key=lambda i: stretches[i].loss)
    if first is None or not experiment.learning_rate:
        return None
    harm = stretches[first]
    is_learning = now.loss < harm.loss / 2 if now.accuracy is None else now.accuracy >= LEARNED
    is_settling = now.step < harm.step + SETTLING_STEPS
    if not has_diverged and (is_settling or (is_learning and not is_worse)):
        return None

    rate = min(_usual_rate(experiment, experiment.optimizer), harm.learning_rate / 10)
    earlier = stretches[max(0, first - 1)]
    has_worked = harm.loss < earlier.loss and earlier.learning_rate < harm.learning_rate
    if has_worked and earlier.optimizer == experiment.optimizer:
        rate = earlier.learning_rate
    cause = "worse" if is_worse else "overshot"
    message = say(f"mend.{cause}", rate=format_number(harm.learning_rate, 6))
    return Mend(harm.step, float(f"{rate:.3g}"), message) if rate else None


def _up_to_now(experiment: Experiment, past: list[Stretch], scores: list[Score]) -> list[Stretch]:
    first, settings = scores[0], {"optimizer", "learning_rate"}
    start = {"step": first.step, "loss": first.loss, "highest_loss": 0}
    *earlier, last = past or [Stretch.read(start | experiment.model_dump(include=settings))]
    highest = max(last.highest_loss, *(score.loss for score in scores))
    return [*earlier, last.changed(highest_loss=highest)]


def _overshot(experiment: Experiment, stretch: Stretch, now: Score) -> bool:
    """Whether a high rate raised the loss, and it has not since come well below where it was."""
    is_high = stretch.learning_rate >= HIGH * _usual_rate(experiment, stretch.optimizer)
    has_risen = stretch.highest_loss > OVERSHOOT * stretch.loss
    return is_high and has_risen and now.loss > stretch.loss / 4


def _usual_rate(experiment: Experiment, optimizer: str) -> float:
    usual = suggestion_for(experiment.data)
    return usual.learning_rate * COMPARABLE_RATES[optimizer] / COMPARABLE_RATES[usual.optimizer]
