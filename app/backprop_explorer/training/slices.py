"""Training, pulled in slices. Slices of any length give the same bits as one long call."""

from dataclasses import dataclass
from math import ceil, log2
from typing import Annotated, Any, Literal

from pydantic import Field

from backprop_explorer.engine.arrays import ignore_overflow
from backprop_explorer.engine.training import Snapshot
from backprop_explorer.experiments.experiment import Experiment, Strength
from backprop_explorer.experiments.limits import check_evaluation, count_parameters, slice_budget
from backprop_explorer.experiments.networks import Layers
from backprop_explorer.experiments.state import State
from backprop_explorer.experiments.validation import Model
from backprop_explorer.messages.catalogues import Translator
from backprop_explorer.messages.errors import InputError
from backprop_explorer.notation.names import unit_name_patterns
from backprop_explorer.training.diagnoses import Diagnosis, Divergence, diagnose, divergence
from backprop_explorer.training.mending import MOST_STRETCHES, Mend, Stretch, mend_for
from backprop_explorer.training.pictures import Pictures, pictures_of
from backprop_explorer.training.results import Results, results_of
from backprop_explorer.training.scores import MOST_WATCHED, Inspection, Score

EARLY_SCORES_PER_DOUBLING, SCORES_PER_DOUBLING = 8, 32
EARLY_COST_PER_DOUBLING = 8_000
SCORING_SHARE = 0.05  # of the time, once the first steps are over


class TrainOptions(Model):
    steps: Annotated[int, Field(ge=0, le=10**12)] = 100
    """The server may do fewer: see `steps_done`."""
    until_epoch: Annotated[int, Field(ge=0, le=10**12)] | None = None
    until_loss: Strength | None = None
    """Stop at the first entry of the history whose training loss is this low."""
    pictures: Annotated[int, Field(ge=0, le=200)] = 0
    """The side of the decision surface in pixels. 0 leaves pictures and diagnoses out."""
    stretches: Annotated[list[Stretch], Field(max_length=MOST_STRETCHES)] = []
    """The run so far, from its start and from each change of settings. They allow a `mend`."""

    def last_step(self, experiment: Experiment) -> int:
        position, steps = experiment.progress.position, self.steps
        if self.until_epoch is not None:
            steps = min(steps, experiment.batches.steps_to(position, self.until_epoch))
        return position.step + steps


@dataclass(frozen=True)
class Trained:
    """Send `network` and `state` back to go on. After a divergence they are the last finite ones.
    `history` has the scores that fell due in these steps; `now` is the score after them.
    `short_slice` is the fewest steps that are worth a request of their own. A table has `results`
    in its own units."""

    status: Literal["ok", "diverged"]
    steps_done: int
    reached: bool
    network: Layers
    state: State
    loss: float
    now: Score
    history: list[Score]
    unit_names: list[str]
    steps_per_epoch: int
    short_slice: int
    divergence: Divergence | None
    results: Results | None
    mend: Mend | None
    diagnoses: list[Diagnosis]
    pictures: Pictures | None


class Schedule:
    """When a score is due: ever more rarely, so that scoring costs little time and a long run's
    history stays short."""

    def __init__(self, experiment: Experiment) -> None:
        experiment.require_targets()
        sizes, data = experiment.network.sizes, experiment.data.loaded
        samples = len(data.train) + len(data.test)
        check_evaluation(sizes, samples)
        self.step_cost = experiment.step_cost()
        self.score_cost = 100 + experiment.pass_cost(
            samples // 2 + min(len(data.train), MOST_WATCHED)
        )
        overhead = 2_500 + self.score_cost + 2 * count_parameters(sizes)
        self.short_slice = ceil(overhead / self.step_cost)
        self.easy_gap = _power_of_two(2 * self.score_cost / self.step_cost / SCORING_SHARE)
        # The loss falls fastest at first, so even a costly score is due at steps 1, 2, 4, 8 …
        affordable = _power_of_two(EARLY_COST_PER_DOUBLING / self.score_cost)
        self.early_per_doubling = min(EARLY_SCORES_PER_DOUBLING, affordable)

    def gap_at(self, step: int) -> int:
        early = min(self.easy_gap, _power_of_two(step / self.early_per_doubling))
        return max(early, _power_of_two(step / SCORES_PER_DOUBLING))

    def cost(self, first: int, last: int) -> float:
        doublings = log2((last + 1) / (first + 1))
        scores = 1 + self.early_per_doubling * doublings + (last - first) / self.gap_at(last)
        return (last - first) * self.step_cost + scores * self.score_cost


def _power_of_two(number: float) -> int:
    """The largest that is not above it, or 1."""
    return 1 << max(0, int(number).bit_length() - 1)


@ignore_overflow
def train(
    experiment: Experiment, options: TrainOptions, say: Translator, budget: float | None = None
) -> Trained:
    """`budget` is in the units of `pass_cost`. Left out, it is that of one request."""
    budget = budget or slice_budget(experiment.network.sizes)
    schedule, batches, data, settings = (
        Schedule(experiment),
        experiment.batches,
        experiment.data.loaded.named_in(say),
        experiment.settings,
    )
    start = Snapshot(
        experiment.network.built, experiment.optimizer_state, experiment.progress.position
    )
    last_step = options.last_step(experiment)
    now, trainer = Inspection(start, data, settings), experiment.trainer(start)
    history = [now.score] if start.position.step == 0 else []
    has_diverged = is_low = False
    while (
        (step := now.snapshot.position.step) < last_step
        and budget > 0
        and not (has_diverged or is_low)
    ):
        gap = schedule.gap_at(step)
        steps = min(gap - step % gap, last_step - step, ceil(min(budget / schedule.step_cost, gap)))
        budget -= steps * schedule.step_cost + schedule.score_cost
        later = Inspection(trainer.advance(steps), data, settings)
        if has_diverged := not later.is_sound:
            later = _last_sound(experiment, now, steps)
        elif (step + steps) % gap == 0:
            history.append(later.score)
            is_low = options.until_loss is not None and later.score.loss <= options.until_loss
        now = later
    if not now.is_sound:
        raise InputError("overflow", ("network",))

    position = now.snapshot.position
    return Trained(
        status="diverged" if has_diverged else "ok",
        steps_done=position.step - start.position.step,
        reached=is_low
        or (options.until_epoch is not None and position.epoch >= options.until_epoch),
        network=Layers.of(now.network),
        state=State.of(position, settings.optimizer, now.snapshot.optimizer_state),
        loss=now.score.loss,
        now=now.score,
        history=history,
        unit_names=unit_name_patterns(say, now.network.depth),
        steps_per_epoch=batches.per_epoch,
        short_slice=schedule.short_slice,
        divergence=divergence(now, say) if has_diverged else None,
        results=results_of(now, data.encoding) if data.encoding else None,
        mend=mend_for(experiment, options.stretches, [*history, now.score], has_diverged, say),
        diagnoses=diagnose(now, say) if options.pictures else [],
        pictures=pictures_of(now, options.pictures) if options.pictures else None,
    )


def frames(
    experiment: Experiment, options: TrainOptions, count: int, say: Translator
) -> list[Trained]:
    slices, left = list[Trained](), options.steps
    budget = slice_budget(experiment.network.sizes) / count
    for frames_left in range(count, 0, -1):
        part = options.model_copy(update={"steps": ceil(left / frames_left)})
        slices.append(last := train(experiment, part, say, budget))
        left -= last.steps_done
        if last.reached or last.status != "ok" or not left:
            break
        fields: dict[str, Any] = {
            name: getattr(experiment, name) for name in Experiment.model_fields
        }
        fields |= {"network": last.network, "state": last.state}
        experiment = Experiment.model_construct(**fields)
    return slices


def _last_sound(experiment: Experiment, sound: Inspection, steps: int) -> Inspection:
    """The run goes wrong within `steps` of `sound`. Halving finds the step before it does."""
    while steps > 1:
        half = steps // 2
        later = Inspection(
            experiment.trainer(sound.snapshot).advance(half), sound.data, sound.settings
        )
        sound, steps = (later, steps - half) if later.is_sound else (sound, half)
    return sound
