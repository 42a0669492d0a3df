"""Different worksheets from one seed, and the marks for a whole class's answers."""

import re
from collections import Counter
from dataclasses import dataclass
from string import ascii_lowercase
from typing import Annotated

from pydantic import Field

from backprop_explorer.course.practice.marking import Marked, marked
from backprop_explorer.course.practice.problems import NAMES, solved
from backprop_explorer.data.encoding import label_of
from backprop_explorer.data.tables.cells import grid_of
from backprop_explorer.data.tables.choices import Reading
from backprop_explorer.engine.randomness import seeded
from backprop_explorer.experiments.limits import MAX_ANSWER_ROWS, MAX_SHEETS
from backprop_explorer.experiments.validation import Model, Seed, one_of
from backprop_explorer.messages.catalogues import CATALOGUES, Translator
from backprop_explorer.messages.errors import InputError, excerpt
from backprop_explorer.stepping.options import NotationOptions

# Fewer words than a table of data is searched for, since Max and Min are names.
SUMMARY = re.compile(r"(grand )?totals?|sum|mean|average|합계|총계|평균|계", re.IGNORECASE)
SHEET_HEADINGS = {catalogue["homework.sheet"].casefold() for catalogue in CATALOGUES.values()}


def sheet_letters(options: NotationOptions) -> str:
    """They follow a sheet's number, so that it is marked as it was posed: D for derivatives in
    place of errors, and R for samples as rows."""
    return "D" * (options.notation != "error") + "R" * (options.samples_as == "rows")


class Homework(Model):
    seed: Seed
    kinds: Annotated[list[Annotated[str, one_of(NAMES)]], Field(min_length=1, max_length=8)] = [
        "forward",
        "ratio",
        "output",
        "hidden",
    ]

    def problems(self, sheet: int) -> list[tuple[str, int]]:
        """The kind and seed of each problem on a sheet, which counts from 1."""
        seeds = seeded(self.seed, sheet).randint(10**9, size=len(self.kinds)).tolist()
        return list(zip(self.kinds, seeds, strict=True))

    def headings(self) -> list[str]:
        counts = (len(solved(*problem).blanks) for problem in self.problems(1))
        return [
            f"{n}{letter}"
            for n, count in enumerate(counts, 1)
            for letter in ascii_lowercase[:count]
        ]


@dataclass(frozen=True)
class Student:
    name: str
    sheet: int
    score: int
    total: int
    mistakes: list[str]
    problems: list[Marked]


@dataclass(frozen=True)
class CommonMistake:
    mistake: str
    title: str
    students: int


@dataclass(frozen=True)
class ClassMarks:
    students: list[Student]
    common_mistakes: list[CommonMistake]
    warnings: list[str]


def mark_class(homework: Homework, table: bytes, say: Translator) -> ClassMarks:
    """The table has a column `sheet`, one for names, and one for each blank: 1a, 1b, 2a …"""
    rows = grid_of(table, Reading()).rows
    start = next(
        (i for i, (_, cells) in enumerate(rows) if SHEET_HEADINGS & set(map(_heading, cells))), None
    )
    if start is None:
        raise InputError("no_sheet_column")
    headings, wanted = [_heading(cell) for cell in rows[start][1]], homework.headings()
    labelled = [heading for heading in headings if re.fullmatch(r"\d+[a-z]", heading)]
    if odd := [h for h in labelled if h not in wanted or labelled.count(h) > 1] or (
        [] if labelled else ["1a"]
    ):
        raise InputError("answer_columns", name=odd[0], first=wanted[0], last=wanted[-1])
    if len(rows) - start - 1 > MAX_ANSWER_ROWS:
        raise InputError("too_many_rows", limit=MAX_ANSWER_ROWS)
    sheet_at = next(i for i, heading in enumerate(headings) if heading in SHEET_HEADINGS)
    names_at = [i for i, heading in enumerate(headings) if i != sheet_at and heading not in wanted]

    students, warnings = [], []
    if absent := [heading for heading in wanted if heading not in headings]:
        warnings.append(say("homework.absent", names=", ".join(absent)))
    for line, cells in rows[start + 1 :]:
        if len(cells) > len(headings):
            raise InputError("table_ragged", line=line, found=len(cells), width=len(headings))
        cells += [""] * (len(headings) - len(cells))
        name = " ".join(filter(None, (cells[i].strip() for i in names_at)))[:200]
        answers = dict(zip(headings, cells, strict=True))
        if not name and not any(answers[heading].strip() for heading in labelled):
            continue  # a spare sheet
        if SUMMARY.fullmatch(name):
            continue
        sheet, options = _sheet(cells[sheet_at], line)
        problems = [
            marked(
                solved(*problem).posed(options),
                {x: answers.get(f"{n}{x}", "")[:100] for x in ascii_lowercase},
                say,
            )
            for n, problem in enumerate(homework.problems(sheet), 1)
        ]
        marks = [
            (f"{n}{mark.label}", mark) for n, one in enumerate(problems, 1) for mark in one.marks
        ]
        warnings += [
            f"{name or sheet}, {at}: {mark.message}"
            for at, mark in marks
            if mark.verdict == "unreadable"
        ]
        mistakes = list(
            dict.fromkeys(mark.mistakes[0] for _, mark in marks if len(mark.mistakes) == 1)
        )
        students.append(
            Student(name, sheet, sum(one.score for one in problems), len(marks), mistakes, problems)
        )

    if len(students) > 2 and 10 * sum(s.score for s in students) < sum(s.total for s in students):
        warnings.insert(0, say("homework.wrong_seed"))
    tally = Counter(mistake for student in students for mistake in student.mistakes).most_common()
    return ClassMarks(
        students,
        [CommonMistake(name, say(f"mistake.{name}.title"), n) for name, n in tally],
        warnings,
    )


def _heading(cell: str) -> str:
    return re.sub(r"[\s().]", "", cell).casefold()


def _sheet(cell: str, line: int) -> tuple[int, NotationOptions]:
    match = re.fullmatch(r"(\d{1,4})(?:[.,]0*)?[ -]?(D?)(R?)", label_of(cell).upper())
    if not match or not 1 <= int(match[1]) <= MAX_SHEETS:
        raise InputError("no_such_sheet", line=line, text=excerpt(cell), limit=MAX_SHEETS)
    return int(match[1]), NotationOptions(
        notation="da" if match[2] else "error", samples_as="rows" if match[3] else "columns"
    )
