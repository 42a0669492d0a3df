"""Homework on paper, its answer key, and the tables that go with it."""

import csv
import io
from collections.abc import Iterable
from string import ascii_lowercase
from typing import Annotated, Literal

from pydantic import Field

from backprop_explorer.course.homework.class_marks import ClassMarks
from backprop_explorer.course.homework.homework import Homework, sheet_letters
from backprop_explorer.course.practice.solved import Solved
from backprop_explorer.exchange.assets import TEMPLATES
from backprop_explorer.experiments.limits import MAX_SHEETS
from backprop_explorer.messages.catalogues import Translator

Paper = Literal["worksheets", "key", "table"]


class PrintRequest(Homework):
    sheets: Annotated[int, Field(ge=1, le=MAX_SHEETS)] = 30


def printed(request: PrintRequest, paper: Paper, say: Translator) -> str:
    homework = request.issued()
    names = {n: f"{n}{sheet_letters(homework)}" for n in range(1, request.sheets + 1)}
    if paper == "table":
        blanks = homework.headings()
        headings = [say("homework.name"), say("homework.sheet"), *blanks, say("homework.settings")]
        rows = (["", sheet, *[""] * len(blanks), homework.code] for sheet in names.values())
        return _csv([headings, *rows])
    sheets = {
        name: [_key(one.solved(homework), say) for one in homework.drawn(n)]
        if paper == "key"
        else homework.shown(n, say)
        for n, name in names.items()
    }
    legend = "homework.notation.rows" if homework.samples_as == "rows" else "homework.notation"
    return TEMPLATES.get_template(f"{paper}.html").render(
        sheets=sheets,
        homework=homework,
        say=say,
        legend=f"{say(legend)} {say(f'homework.letters.{homework.notation}')}",
    )


def _key(problem: Solved, say: Translator) -> list[tuple[str, str, str]]:
    """Each blank's label, answer and tolerance. One that all share stands only at the last."""
    shown = [f"±{one:.{problem.decimals}f}" * bool(problem.decimals) for one in problem.tolerances]
    if len(set(shown)) == 1 < len(shown) and problem.decimals:
        shown = [""] * (len(shown) - 1) + [say("homework.key.each", tolerance=shown[0])]
    return [
        (label, problem.answer_text(blank), tolerance)
        for blank, (label, tolerance) in enumerate(zip(ascii_lowercase, shown, strict=False))
    ]


def marks_csv(marks: ClassMarks, say: Translator) -> str:
    """Each column that says who a student is stays a column, for a gradebook."""
    own = [heading for heading in marks.students[0].columns if heading] if marks.students else []
    own = own if len(own) > 1 else []
    headings = [*map(_inert, own)] or [say("homework.name")]
    headings += [
        say(f"homework.{name}") for name in ("sheet", "score", "total", "mistakes", "note")
    ]
    rows = (
        [
            *map(_inert, [s.columns.get(heading, "") for heading in own] or [s.name]),
            s.sheet,
            s.score,
            s.total,
            "; ".join(say(f"mistake.{m}.title") for m in s.mistakes),
            _inert(s.note),
        ]
        for s in marks.students
    )
    return _csv([headings, *rows])


def _inert(text: str) -> str:
    """A spreadsheet would run a name such as =1+1."""
    return f"'{text}" if text.startswith(("=", "+", "-", "@", "\t", "\r")) else text


def _csv(rows: Iterable[Iterable[object]]) -> str:
    text = io.StringIO()
    csv.writer(text).writerows(rows)
    return "\ufeff" + text.getvalue()  # without the mark, Excel misreads Korean
