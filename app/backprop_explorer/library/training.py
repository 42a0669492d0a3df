"""Training and races. Both go a slice at a time, so that they can show progress and be stopped."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any, NoReturn

from tqdm import tqdm

from backprop_explorer.exchange.exports import history_csv
from backprop_explorer.experiments.experiment import Experiment
from backprop_explorer.experiments.networks import Recipe
from backprop_explorer.library.charts import chart
from backprop_explorer.library.names import (
    Language,
)
from backprop_explorer.library.values import plain
from backprop_explorer.messages.errors import InputError, translator_for
from backprop_explorer.training import race as racing
from backprop_explorer.training import slices
from backprop_explorer.training.results import Results
from backprop_explorer.training.scores import Score

PATIENCE = 2  # seconds before progress shows


@dataclass(frozen=True, repr=False)
class Training:
    """`experiment` stands where training stopped: trace it, save it, or train it further. In a
    notebook it shows as its loss curve."""

    experiment: Experiment
    score: Score
    history: list[Score]
    divergence: str | None
    results: Results | None
    interrupted: bool = False

    def __repr__(self) -> str:
        score = self.score
        figures = {
            "loss": score.loss,
            "test loss": score.test_loss,
            "accuracy": score.accuracy,
            "test accuracy": score.test_accuracy,
        }
        parts = [
            f"epoch {score.epoch:g}",
            *(f"{name} {x:.4g}" for name, x in figures.items() if x is not None),
        ]
        parts += ["interrupted"] * self.interrupted + [self.divergence or ""]
        return f"<Training: {', '.join(filter(None, parts))}>"

    def _repr_svg_(self) -> str:
        lines = {
            name: [(score.epoch, getattr(score, field)) for score in self.history]
            for name, field in (("training loss", "loss"), ("test loss", "test_loss"))
        }
        return chart(repr(self)[1:-1], lines)

    def history_csv(self) -> str:
        return history_csv(self.history)


@dataclass(frozen=True, repr=False)
class Race:
    """`runners` has each value's history, as the median and quartiles over the seeds."""

    vary: str
    runners: dict[Any, list[racing.RacePoint]]
    winners: list[Any]
    interrupted: bool = False

    def __repr__(self) -> str:
        outcome = (
            "interrupted"
            if self.interrupted
            else f"won by {', '.join(map(str, self.winners)) or 'none'}"
        )
        return f"<Race of {len(self.runners)} values of {self.vary}: {outcome}>"

    def _repr_svg_(self) -> str:
        lines = {
            str(value): [(p.epoch, p.loss.median) for p in history]
            for value, history in self.runners.items()
        }
        return chart(f"{repr(self)[1:-1]}. Median training loss", lines)


def _progress(total: int, unit: str, *, is_shown: bool) -> "tqdm[NoReturn]":
    return tqdm(total=total, unit=f" {unit}", delay=PATIENCE, disable=not is_shown, leave=False)


def train(
    experiment: Experiment,
    *,
    epochs: int | None = None,
    steps: int | None = None,
    until_loss: float | None = None,
    progress: bool = True,
    lang: Language = "en",
) -> Training:
    """For that many more epochs or steps, whichever ends first, or until the loss is that low.
    Ctrl+C, or a notebook's stop button, gives what has been reached."""
    if epochs is None and steps is None:
        raise InputError("how_long")
    now, say = experiment.reread(), translator_for(lang)
    until_epoch = None if epochs is None else now.progress.epoch + epochs
    wanted = {
        "steps": 10**12 if steps is None else steps,
        "until_epoch": until_epoch,
        "until_loss": until_loss,
    }
    goal = slices.TrainOptions.read(plain(wanted))
    last, scores = goal.last_step(now), list[Score]()
    reached: Training | None = None
    try:
        with _progress(last - now.progress.step, "steps", is_shown=progress) as bar:
            while True:
                done = slices.train(now, goal.changed(steps=max(0, last - now.progress.step)), say)
                now = now.model_copy(update={"network": done.network, "state": done.state})
                scores += done.history
                history = [*(score for score in scores if score.step < done.now.step), done.now]
                reached = Training(
                    now,
                    done.now,
                    history,
                    done.divergence.message if done.divergence else None,
                    done.results,
                )
                bar.set_postfix(loss=done.loss, refresh=False)
                bar.update(done.steps_done)
                if done.reached or done.divergence or now.progress.step >= last:
                    break
    except KeyboardInterrupt:
        if not reached:
            raise
        reached = replace(reached, interrupted=True)
    return replace(reached, experiment=reached.experiment.changed())


def race(
    experiment: Experiment,
    vary: racing.Setting = "rule",
    values: Sequence[float | str] | None = None,
    *,
    seeds: int = 10,
    epochs: int = 100,
    progress: bool = True,
) -> Race:
    """Trains each value of one setting from the same drawn weights, for several seeds. A network
    with weights of its own lends only its shape."""
    given = {"vary": vary, "seeds": seeds, "epochs": epochs} | (
        {} if values is None else {"values": values}
    )
    plan, network = racing.RacePlan.read(plain(given)), experiment.network
    if not isinstance(network, Recipe):
        network = Recipe.read({"sizes": network.sizes, "activations": network.activations})
    start, state = experiment.reread().changed(network=network, state=None), None
    result = Race(vary, {value: [] for value in plan.values}, [], interrupted=True)
    with suppress(KeyboardInterrupt), _progress(plan.epochs, "epochs", is_shown=progress) as bar:
        while result.interrupted:
            heat = racing.race(start, plan, state)
            bar.update(heat.state.epoch - (state.epoch if state else 0))
            runners = {one.value: result.runners[one.value] + one.history for one in heat.runners}
            result = Race(vary, runners, [plan.values[i] for i in heat.winners], not heat.finished)
            state = heat.state
    return result
