"""Endpoints for setting homework, working it on screen, and marking it."""

from dataclasses import dataclass, replace
from typing import Annotated, Literal, Self

from fastapi import Query, Response
from pydantic import Base64Bytes, Field, model_validator

from backprop_explorer.api.examples import example, file_body, named, text_answer
from backprop_explorer.api.exchange import download
from backprop_explorer.api.routing import Bytes, Say, api_router
from backprop_explorer.course.homework.class_marks import ClassMarks, mark_class
from backprop_explorer.course.homework.collecting import Collected, File, collect
from backprop_explorer.course.homework.hand_ins import HandIn, HandInRequest, Receipt, hand_in
from backprop_explorer.course.homework.homework import (
    Homework,
    Sheet,
    plain_student_number,
    read_homework,
    sheet_of_student,
)
from backprop_explorer.course.practice.problems import Problem
from backprop_explorer.course.practice.requests import DRAW_COST
from backprop_explorer.effort import spend
from backprop_explorer.exchange.worksheets import Paper, PrintRequest, marks_csv, printed
from backprop_explorer.experiments.limits import MAX_ANSWER_ROWS, MAX_KNOWN_HOMEWORKS
from backprop_explorer.experiments.validation import Model
from backprop_explorer.messages.errors import InputError

router = api_router("Homework")

HOMEWORK = {"seed": 1, "kinds": ["ratio"]}
HAND_IN = {"name": "Ada", "sheet": 1, "answers": {"1a": "1/2"}}
TABLE = "name,sheet,1a,1b\nAda,1,0.5,−1/4\n"


class SheetRequest(Model):
    homework: Homework
    sheet: Sheet | None = None
    number: Annotated[str, Field(max_length=50)] = ""
    """The student's, where no `sheet` is given. Each has a sheet of its own."""

    @model_validator(mode="after")
    def _names_a_sheet(self) -> Self:
        if not self.sheet and not plain_student_number(self.number):
            raise InputError("no_student_number", ("number",))
        return self


@dataclass(frozen=True)
class OwnSheet:
    sheet: int
    problems: list[Problem]


class HandedInFile(Model):
    name: Annotated[str, Field(max_length=300)]
    content: Annotated[Base64Bytes, Field(strict=False)]


class CollectRequest(Model):
    homeworks: Annotated[list[Homework], Field(max_length=MAX_KNOWN_HOMEWORKS, fail_fast=True)] = []
    """Those that it may be for. A table that names none is for the first."""
    files: Annotated[
        list[HandedInFile], Field(min_length=1, max_length=2 * MAX_ANSWER_ROWS, fail_fast=True)
    ]


class MarksRequest(Model):
    homework: Homework
    hand_ins: Annotated[list[HandIn], Field(max_length=MAX_ANSWER_ROWS, fail_fast=True)]


@dataclass(frozen=True)
class MarksWithSpreadsheet(ClassMarks):
    spreadsheet: str


@router.post(
    "/homework/open",
    openapi_extra=file_body('{"format": "backprop-explorer-homework", "seed": 1}'),
)
async def open_homework(content: Bytes) -> Homework:
    """Checks a homework file, and gives it as it is to be handed out."""
    return read_homework(content)


@router.post("/homework/sheet")
async def get_sheet(
    body: Annotated[SheetRequest, example({"homework": HOMEWORK, "number": "2027001"})], say: Say
) -> OwnSheet:
    """One student's problems."""
    sheet = body.sheet or sheet_of_student(body.number)
    return OwnSheet(sheet, body.homework.shown(sheet, say))


@router.post("/homework/hand-in")
async def hand_answers_in(
    body: Annotated[HandInRequest, example({"homework": HOMEWORK, "number": "7", **HAND_IN})],
    say: Say,
) -> Receipt:
    """Packs a student's answers into a line of text. Nothing is kept."""
    return hand_in(body, say)


@router.post("/homework/collect")
async def collect_hand_ins(
    body: Annotated[
        CollectRequest,
        example(
            {"homeworks": [HOMEWORK], "files": [{"name": "a.csv", "content": "c2hlZXQsMWEKMSwy"}]}
        ),
    ],
    say: Say,
) -> Collected:
    """Reads files of any sort that hold answers. Their `content` is base64."""
    files = [File(file.name, file.content) for file in body.files]
    return collect(files, [one if one.id else one.issued() for one in body.homeworks], say)


@router.post("/homework/marks")
async def mark_hand_ins(
    body: Annotated[MarksRequest, example({"homework": HOMEWORK, "hand_ins": [HAND_IN]})], say: Say
) -> MarksWithSpreadsheet:
    """For all that were collected, or for some at a time."""
    _announce(body.homework, len(body.hand_ins))
    marks = mark_class(body.homework, body.hand_ins, say)
    return MarksWithSpreadsheet(**vars(marks), spreadsheet=marks_csv(marks, say))


@router.post(
    "/homework/mark",
    response_model=ClassMarks,
    responses=text_answer("text/csv")["responses"],
    openapi_extra=file_body(TABLE),
)
async def mark_a_table(
    content: Bytes,
    say: Say,
    kinds: Annotated[
        list[str], Query(default_factory=list, description="Unless the table names them.")
    ],
    seed: int = 0,
    form: Literal["json", "csv"] = "json",
) -> ClassMarks | Response:
    """Collects and marks in one call. The body is a table of answers to built-in kinds: columns for
    the name and `sheet`, then 1a, 1b, 2a …"""
    chosen = Homework.read({"seed": seed} | ({"kinds": kinds} if kinds else {}))
    collected = collect([File("", content)], [chosen], say)
    _announce(collected.homework, len(collected.hand_ins))
    marks = mark_class(collected.homework, collected.hand_ins, say)
    marks = replace(marks, warnings=collected.warnings + marks.warnings)
    return download(marks_csv(marks, say), "marks.csv", "text/csv") if form == "csv" else marks


@router.post("/homework/{paper}", **text_answer("text/html", "text/csv"))
async def print_homework(
    paper: Annotated[Paper, named("worksheets")],
    body: Annotated[PrintRequest, example({"seed": 0, "sheets": 2})],
    say: Say,
) -> Response:
    """Worksheets or their key, to print; or an empty table for the answers."""
    _announce(body, body.sheets * (paper != "table"))
    suffix, media_type = ("csv", "text/csv") if paper == "table" else ("html", "text/html")
    return download(printed(body, paper, say), f"homework-{body.seed}-{paper}.{suffix}", media_type)


def _announce(homework: Homework, sheets: int) -> None:
    spend(DRAW_COST * sheets * (len(homework.kinds) + len(homework.problems)))
