"""Endpoints for lessons, practice and homework."""

from dataclasses import dataclass
from typing import Annotated, Literal

from fastapi import Query, Response

from backprop_explorer.api import costs
from backprop_explorer.api.examples import EXPERIMENT, example, file_body, named, text_answer
from backprop_explorer.api.exchange import download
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
from backprop_explorer.course.practice.class_marks import ClassMarks, mark_class
from backprop_explorer.course.practice.homework import Homework
from backprop_explorer.course.practice.marking import Marked, MarkRequest, mark
from backprop_explorer.course.practice.problems import NAMES, Problem, ProblemRequest, problem
from backprop_explorer.effort import spend
from backprop_explorer.exchange.worksheets import Paper, PrintRequest, marks_csv, printed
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
    """The same kind and seed give the same problem in every release."""
    return problem(body.kind, body.seed, body, say)


@router.post("/practice/mark")
async def mark_a_problem(body: Annotated[MarkRequest, example(ANSWERS)], say: Say) -> Marked:
    return mark(body, say)


@router.post(
    "/homework/mark",
    response_model=ClassMarks,
    responses=text_answer("text/csv")["responses"],
    openapi_extra=file_body("name,sheet,1a,1b\nAda,1,0.5,−1/4\n"),
)
async def mark_homework(
    content: Bytes,
    say: Say,
    kinds: Annotated[
        list[str], Query(default_factory=list, description="Unless the table names them.")
    ],
    seed: int = 0,
    form: Literal["json", "csv"] = "json",
) -> ClassMarks | Response:
    """The body is a table of answers: columns for the name and `sheet`, then 1a, 1b, 2a …"""
    homework = Homework.read({"seed": seed} | ({"kinds": kinds} if kinds else {}))
    spend(costs.of_marking(content, len(NAMES)))  # the table may name more kinds
    marks = mark_class(homework, content, say)
    return download(marks_csv(marks, say), "marks.csv", "text/csv") if form == "csv" else marks


@router.post("/homework/{paper}", **text_answer("text/html", "text/csv"))
async def print_homework(
    paper: Annotated[Paper, named("worksheets")],
    body: Annotated[PrintRequest, example({"seed": 0, "sheets": 2})],
    say: Say,
) -> Response:
    """Worksheets or their key, to print; or an empty table for the answers."""
    spend(costs.of_problems(len(body.kinds) * body.sheets))
    suffix, media_type = ("csv", "text/csv") if paper == "table" else ("html", "text/html")
    return download(printed(body, paper, say), f"homework-{body.seed}-{paper}.{suffix}", media_type)
