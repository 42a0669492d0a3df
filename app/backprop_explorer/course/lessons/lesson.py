"""Lessons are data: the course's own files, and those that teachers make, have one format."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Annotated, Any, Literal, TypeVar

from pydantic import Field

from backprop_explorer.course.lessons.figures import Figures, Subject
from backprop_explorer.course.lessons.graph_scenes import GraphStage
from backprop_explorer.course.lessons.moves import Move, Stage
from backprop_explorer.course.practice.requests import ProblemRequest
from backprop_explorer.effort import spend
from backprop_explorer.experiments.experiment import Experiment
from backprop_explorer.experiments.formats import Version, notes_on, upgraded
from backprop_explorer.experiments.limits import MAX_SCENES
from backprop_explorer.experiments.presets import preset_experiment
from backprop_explorer.experiments.validation import Model, parsed_body
from backprop_explorer.experiments.viewpoint import Viewpoint
from backprop_explorer.graphs.computation import Computation
from backprop_explorer.graphs.examples import example_named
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
# The lesson with which each part of the course begins.
PARTS = {"forward": "forward", "ratio": "backward", "nonlinear": "learning", "gates": "graphs"}

Words = Annotated[str, Field(max_length=5_000)]
Text = Words | Annotated[dict[str, Words], Field(min_length=1, max_length=20)]  # or by language
AnyStage = TypeVar("AnyStage", Stage, GraphStage)
Tool = Literal["shapes", "collapse", "parity", "tent"]
Pane = Literal[
    "rule", "rules", "curve", "network", "output", "loss", "accuracy", "gradients", "code"
]


class Scene(Model):
    title: Text = ""
    text: Text = ""
    task: Text = ""
    """Something to try or predict."""
    answer: Text = ""
    """Hidden until it is asked for."""
    preset: Annotated[str, Field(max_length=100)] | None = None
    experiment: dict[str, Any] | None = None
    """An experiment or, with `preset`, the fields that differ from it."""
    graph: dict[str, Any] | None = None
    """In its place: a program and its settings or, with `preset`, what differs from those."""
    problem: dict[str, Any] | None = None
    """Blanks to fill in, in the scene's experiment or graph; or a built-in `kind` and `seed`."""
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
        return Experiment.read(base | (self.experiment or {}))

    def opened_graph(self) -> Computation:
        base = example_named(self.preset).as_dict() if self.preset else {}
        return Computation.read(base | (self.graph or {}))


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
    experiment: Experiment | None
    graph: Computation | None
    problem: ProblemRequest | None
    viewpoint: Viewpoint
    until: str | None
    predict: bool
    epochs: int | None
    run: SavedRun | None
    race: RacePlan | None
    tool: Tool | None
    moves: list[Stage] | list[GraphStage]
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
    part: str
    scenes: int


def read_lesson(content: bytes) -> LessonFile:
    return LessonFile.read(upgraded(parsed_body(content), FORMAT, InputError("not_a_lesson")))


def shown_lesson(file: LessonFile, say: Translator) -> Lesson:
    spend(SCENE_COST * len(file.scenes))
    figures, scenes = Figures(), []
    for index, scene in enumerate(file.scenes):
        with _inside("scenes", index):
            scenes.append(_shown(scene, figures, say))
    experiments = (scene.experiment for scene in scenes if scene.experiment)
    return Lesson(_in(file.title, say), scenes, notes_on(experiments, say))


def _shown(scene: Scene, figures: Figures, say: Translator) -> ShownScene:
    shown = {name: getattr(scene, name) for name in ("until", "predict", "shows")}
    with _inside("problem"):
        shown["problem"], scene = _with_problem(scene)
    if scene.graph is None:
        with _inside("experiment"):
            first = Stage(scene.opened(), scene.viewpoint.of_a_network())
            run = scene.run and scene.run.checked(first.experiment)
        stages = _stages(first, scene.moves, lambda stage, move: move.made(stage, figures))
        ends: list[Subject] = [first.experiment, stages[-1].experiment]
        shown |= {name: getattr(scene, name) for name in ("epochs", "race", "tool")}
        shown |= {"experiment": first.experiment, "graph": None, "run": run}
        shown |= {"viewpoint": first.viewpoint, "moves": stages[1:]}
    else:
        with _inside("graph"):
            start = GraphStage(scene.opened_graph(), scene.viewpoint.of_a_graph())
            figures.charge_for_reading(start.graph)
            start.graph.circuit()  # which checks it
        later = _stages(start, scene.moves, lambda stage, move: stage.after(move, figures))
        ends = [start.graph, later[-1].graph]
        shown |= dict.fromkeys(("experiment", "run", "epochs", "race", "tool"))
        shown |= {"graph": start.graph, "viewpoint": start.viewpoint, "moves": later[1:]}
    for name in ("title", "text", "task", "answer"):
        shown[name] = figures.put_in(_in(getattr(scene, name), say), ends[0], ends[1], scene.epochs)
    return ShownScene(**shown)


def _with_problem(scene: Scene) -> tuple[ProblemRequest | None, Scene]:
    """Its problem, and the scene with that problem's own numbers for its words to quote."""
    if scene.problem is None:
        return None, scene
    fields = scene.problem
    if not any(fields.get(name) for name in ("kind", "experiment", "graph")):
        is_graph = scene.graph is not None
        fields = fields | (
            {"graph": scene.opened_graph()} if is_graph else {"experiment": scene.opened()}
        )
    request = ProblemRequest.read(fields)
    source = request.solved().subject.source
    name = "graph" if isinstance(source, Computation) else "experiment"
    return request, scene.changed(**{"preset": None, "graph": None, name: source.as_dict()})


def _stages(
    first: AnyStage, moves: list[Move], after: Callable[[AnyStage, Move], AnyStage]
) -> list[AnyStage]:
    stages = [first]
    for number, move in enumerate(moves):
        with _inside("moves", number):
            stages.append(after(stages[-1], move))
    return stages


@contextmanager
def _inside(*where: str | int) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise error.inside(*where) from None


@cache
def course_lesson(name: str, say: Translator) -> Lesson:
    if name not in COURSE:
        raise InputError("unknown_lesson", name=excerpt(name), known=", ".join(COURSE))
    return shown_lesson(read_lesson(COURSE[name].read_bytes()), say)


@cache
def course(say: Translator) -> list[LessonEntry]:
    entries, part = [], ""
    for name, path in COURSE.items():
        file, part = read_lesson(path.read_bytes()), PARTS.get(name, part)
        words = _in(file.title, say), _in(file.summary, say), say(f"course.part.{part}")
        entries.append(LessonEntry(name, *words, len(file.scenes)))
    return entries


def _in(text: str | dict[str, str], say: Translator) -> str:
    return text if isinstance(text, str) else text.get(say.lang, next(iter(text.values())))
