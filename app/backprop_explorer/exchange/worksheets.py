"""Homework on paper, its answer key, and the tables that go with it."""

import csv
import io
from collections.abc import Iterable
from typing import Annotated, Literal

from markupsafe import Markup
from pydantic import Field

from backprop_explorer.course.practice.class_marks import ClassMarks
from backprop_explorer.course.practice.homework import Homework, sheet_letters
from backprop_explorer.course.practice.problems import PosingOptions, Solved, problem, solved
from backprop_explorer.exchange.assets import TEMPLATES
from backprop_explorer.experiments.limits import MAX_SHEETS
from backprop_explorer.messages.catalogues import Translator
from backprop_explorer.notation.quantities import Quantity
from backprop_explorer.notation.symbols import MATRIX_LETTERS, Symbol

Paper = Literal["worksheets", "key", "table"]


class PrintRequest(Homework, PosingOptions):
    sheets: Annotated[int, Field(ge=1, le=MAX_SHEETS)] = 30


def printed(request: PrintRequest, paper: Paper, say: Translator) -> str:
    names = {n: f"{n}{sheet_letters(request)}" for n in range(1, request.sheets + 1)}
    if paper == "table":
        blanks = request.headings()
        headings = [say("homework.name"), say("homework.sheet"), *blanks, say("homework.settings")]
        rows = (["", sheet, *[""] * len(blanks), request.code] for sheet in names.values())
        return _csv([headings, *rows])
    sheets = {
        name: [
            (problem(*drawn, request, say), solved(*drawn).posed(request))
            for drawn in request.problems(n)
        ]
        for n, name in names.items()
    }
    legend = "homework.notation.rows" if request.samples_as == "rows" else "homework.notation"
    template = TEMPLATES.get_template("worksheets.html")
    return template.render(
        sheets=sheets,
        seed=request.seed,
        is_key=paper == "key",
        say=say,
        symbol=_html,
        legend=f"{say(legend)} {say(f'homework.letters.{request.notation}')}",
    )


def marks_csv(marks: ClassMarks, say: Translator) -> str:
    """Each column that says who a student is stays a column, for a gradebook."""
    own = [heading for heading in marks.students[0].columns if heading] if marks.students else []
    own = own if len(own) > 1 else []
    headings = [*map(_inert, own)] or [say("homework.name")]
    headings += [say(f"homework.{name}") for name in ("sheet", "score", "total", "mistakes")]
    rows = (
        [
            *map(_inert, [s.columns[heading] for heading in own] or [s.name]),
            s.sheet,
            s.score,
            s.total,
            "; ".join(say(f"mistake.{m}.title") for m in s.mistakes),
        ]
        for s in marks.students
    )
    return _csv([headings, *rows])


def _inert(text: str) -> str:
    """A spreadsheet would run a name such as =1+1."""
    return f"'{text}" if text.startswith(("=", "+", "-", "@")) else text


def _csv(rows: Iterable[Iterable[object]]) -> str:
    text = io.StringIO()
    csv.writer(text).writerows(rows)
    return "\ufeff" + text.getvalue()  # without the mark, Excel misreads Korean


def _html(problem: Solved, q: Quantity) -> Markup:
    """A quantity's symbol or, in a problem about shapes, its matrix's."""
    if problem.is_of_shapes:
        symbol = Symbol(MATRIX_LETTERS[q.what], f"[{q.at[0]}]")
    else:
        symbol = problem.notation.parts(q)
    letter, above = symbol.letter.replace(r"\alpha", "α"), f"{symbol.above} {symbol.mark}".strip()
    if (written := problem.notation.letters.get(q.what, "")).startswith(("∂", "δ")):
        letter = written if written == "δ" else written[:-1] + letter[-1]
    scripts = Markup("<span class=scripts><sup>{}</sup><sub>{}</sub></span>")
    return Markup("<var>{}</var>").format(letter) + scripts.format(above, symbol.below)
