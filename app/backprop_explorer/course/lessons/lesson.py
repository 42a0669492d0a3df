"""Lessons are data: the course's own files, and those that teachers make, have one format."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import Field

from backprop_explorer.course.lessons.figures import Figures
from backprop_explorer.course.lessons.moves import Move, Stage
from backprop_explorer.effort import spend
from backprop_explorer.experiments.experiment import Experiment
from backprop_explorer.experiments.formats import Version, notes_on, upgraded
from backprop_explorer.experiments.limits import MAX_SCENES
from backprop_explorer.experiments.presets import preset_experiment
from backprop_explorer.experiments.validation import Model, parsed_body
from backprop_explorer.experiments.viewpoint import Viewpoint
from backprop_explorer.messages.catalogues import Translator
from backprop_explorer.messages.errors import InputError, excerpt
from backprop_explorer.training.race import RacePlan
from backprop_explorer.training.saved import SavedRun

SCENE_COST = 400  # microseconds, before its data and figures
MOST_MOVES = 10
FORMAT = "backprop-explorer-lesson"
COURSE = {
    path.stem.partition("-")[2]: path
    for path in sorted((Path(__file__).parent / "files").glob("*.json"))
}

Words = Annotated[str, Field(max_length=5_000)]
Text = Words | Annotated[dict[str, Words], Field(min_length=1, max_length=20)]  # or by language
Tool = Literal["shapes", "collapse", "parity", "tent"]
Pane = Literal["rule", "rules", "curve", "network", "output", "loss", "accuracy", "gradients"]


class Scene(Model):
    title: Text = ""
    text: Text = ""
    task: Text = ""
    """Something to try or predict."""
    answer: Text = ""
    """Hidden until it is asked for."""
    preset: Annotated[str, Field(max_length=100)] | None = None
    experiment: dict[str, Any] = {}
    """An experiment or, with `preset`, the fields that differ from it."""
    viewpoint: Viewpoint = Viewpoint()
    until: Annotated[str, Field(max_length=40)] | None = None
    """The step that a clicker goes on to before the scene ends."""
    predict: bool = False
    """Hide the numbers of the first step until they are asked for."""
    epochs: Annotated[int, Field(ge=1, le=10**6)] | None = None
    """On the train page: where the run stops."""
    run: SavedRun | None = None
    """On the train page: how the experiment got where it is."""
    race: RacePlan | None = None
    tool: Tool | None = None
    moves: Annotated[list[Move], Field(max_length=MOST_MOVES, fail_fast=True)] = []
    """What the task asks for. They are made, and each run to `epochs`, before the answer shows."""
    shows: Annotated[list[Pane], Field(max_length=4)] = []
    """What its words point at, which stays in view where the room is short."""

    def opened(self) -> Experiment:
        base = preset_experiment(self.preset).as_dict() if self.preset else {}
        return Experiment.read(base | self.experiment)


class LessonFile(Model):
    format: Literal["backprop-explorer-lesson"]
    version: Version
    title: Text
    summary: Text = ""
    scenes: Annotated[list[Scene], Field(min_length=1, max_length=MAX_SCENES, fail_fast=True)]


@dataclass(frozen=True)
class ShownScene:
    """Its text has the engine's numbers put in, and LaTeX between \\( and \\)."""

    title: str
    text: str
    task: str
    answer: str
    experiment: Experiment
    viewpoint: Viewpoint
    until: str | None
    predict: bool
    epochs: int | None
    run: SavedRun | None
    race: RacePlan | None
    tool: Tool | None
    moves: list[Stage]
    shows: list[Pane]


@dataclass(frozen=True)
class Lesson:
    title: str
    scenes: list[ShownScene]
    notes: list[str]


@dataclass(frozen=True)
class LessonEntry:
    id: str
    title: str
    summary: str
    scenes: int


def read_lesson(content: bytes) -> LessonFile:
    return LessonFile.read(upgraded(parsed_body(content), FORMAT, InputError("not_a_lesson")))


def shown_lesson(file: LessonFile, say: Translator) -> Lesson:
    spend(SCENE_COST * len(file.scenes))
    figures, scenes = Figures(), []
    for index, scene in enumerate(file.scenes):
        try:
            experiment = scene.opened()
            run = scene.run and scene.run.checked(experiment)
        except InputError as error:
            raise error.inside("scenes", index, "experiment") from None
        stages = [Stage(experiment, scene.viewpoint)]
        for number, move in enumerate(scene.moves):
            try:
                stages.append(move.made(stages[-1], figures))
            except InputError as error:
                raise error.inside("scenes", index, "moves", number) from None
        ends = experiment, stages[-1].experiment
        words: dict[str, Any] = {
            name: figures.put_in(_in(getattr(scene, name), say), *ends, scene.epochs)
            for name in ("title", "text", "task", "answer")
        }
        rest = {
            name: getattr(scene, name)
            for name in ("viewpoint", "until", "predict", "epochs", "race", "tool", "shows")
        }
        scenes.append(ShownScene(**words, experiment=experiment, run=run, moves=stages[1:], **rest))
    return Lesson(
        _in(file.title, say), scenes, notes_on((scene.experiment for scene in scenes), say)
    )


@cache
def course_lesson(name: str, say: Translator) -> Lesson:
    if name not in COURSE:
        raise InputError("unknown_lesson", name=excerpt(name), known=", ".join(COURSE))
    return shown_lesson(read_lesson(COURSE[name].read_bytes()), say)


@cache
def course(say: Translator) -> list[LessonEntry]:
    files = {name: read_lesson(path.read_bytes()) for name, path in COURSE.items()}
    return [
        LessonEntry(name, _in(f.title, say), _in(f.summary, say), len(f.scenes))
        for name, f in files.items()
    ]


def _in(text: str | dict[str, str], say: Translator) -> str:
    return text if isinstance(text, str) else text.get(say.lang, next(iter(text.values())))
