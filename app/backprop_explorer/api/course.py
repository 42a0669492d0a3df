"""Endpoints for lessons and practice."""

from dataclasses import dataclass
from typing import Annotated

from backprop_explorer.api import costs
from backprop_explorer.api.examples import EXPERIMENT, example, file_body, named
from backprop_explorer.api.routing import Bytes, Say, api_router
from backprop_explorer.course.lessons import tools
from backprop_explorer.course.lessons.lesson import (
    Lesson,
    LessonEntry,
    course,
    course_lesson,
    read_lesson,
    shown_lesson,
)
from backprop_explorer.course.practice.built_in import NAMES
from backprop_explorer.course.practice.marking import Marked, MarkRequest, mark
from backprop_explorer.course.practice.problems import Problem, problem
from backprop_explorer.course.practice.requests import ProblemRequest
from backprop_explorer.effort import spend
from backprop_explorer.experiments.experiment import Experiment

router = api_router("Course")

LESSON = """{"format": "backprop-explorer-lesson", "version": 1, "title": "One scene",
 "scenes": [{"preset": "mazur", "text": "The loss is {{loss}}."}]}"""
ANSWERS = {"kind": "ratio", "seed": 1, "answers": {"a": "1/2", "b": "−0,3"}}


@router.get("/lessons")
async def list_lessons(say: Say) -> list[LessonEntry]:
    return course(say)


@router.get("/lessons/{name}")
async def get_lesson(name: Annotated[str, named("forward")], say: Say) -> Lesson:
    return course_lesson(name, say)


@router.post("/lessons/open", openapi_extra=file_body(LESSON))
async def open_a_lesson(content: Bytes, say: Say) -> Lesson:
    """Checks a lesson file, and puts the engine's numbers into its text."""
    return shown_lesson(read_lesson(content), say)


@router.post("/tools/shapes")
async def shapes(
    body: Annotated[tools.ShapesRequest, example({"sizes": [5, 6, 6, 8, 4]})],
) -> tools.Shapes:
    return tools.shapes(body)


@router.post("/tools/collapse")
async def linear_collapse(
    body: Annotated[Experiment, example(EXPERIMENT)], say: Say
) -> tools.Collapse:
    spend(costs.of_a_collapse(body))
    return tools.collapse(body, say)


@router.post("/tools/depth")
async def worth_of_depth(body: Annotated[tools.DepthRequest, example({"depth": 3})]) -> tools.Depth:
    return tools.depth(body)


@dataclass(frozen=True)
class ProblemKind:
    kind: str
    title: str


@router.get("/practice")
async def list_problem_kinds(say: Say) -> list[ProblemKind]:
    return [ProblemKind(name, say(f"practice.{name}")) for name in NAMES]


@router.post("/practice/problem")
async def get_problem(
    body: Annotated[ProblemRequest, example({"kind": "ratio", "seed": 1})], say: Say
) -> Problem:
    """Of a built-in `kind`, or from an `experiment` or a `graph` with `blanks`. The same kind and
    seed give the same problem in every release."""
    return problem(body.solved(), body.kind or body, body.seed, say)


@router.post("/practice/mark")
async def mark_a_problem(body: Annotated[MarkRequest, example(ANSWERS)], say: Say) -> Marked:
    return mark(body, say)
