"""Homework on paper, its answer key, and the tables that go with it."""

import csv
import io
import re
from collections.abc import Iterable
from typing import Annotated, Literal

from markupsafe import Markup, escape
from pydantic import Field

from backprop_explorer.assets import TEMPLATES
from backprop_explorer.limits import MAX_SHEETS
from backprop_explorer.messages import Voice
from backprop_explorer.teaching.practice.homework import ClassMarks, Homework
from backprop_explorer.teaching.practice.problems import problem, solved

Paper = Literal["worksheets", "key", "table"]


class PrintRequest(Homework):
    sheets: Annotated[int, Field(ge=1, le=MAX_SHEETS)] = 30


def printed(request: PrintRequest, paper: Paper, say: Voice) -> str:
    numbers = range(1, request.sheets + 1)
    if paper == "table":
        headings = [say("homework.name"), say("homework.sheet"), *request.headings()]
        return _csv([headings, *(["", sheet] + [""] * (len(headings) - 2) for sheet in numbers)])
    sheets = {
        n: [(problem(*drawn, say), solved(*drawn)) for drawn in request.problems(n)]
        for n in numbers
    }
    template = TEMPLATES.get_template("worksheets.html")
    return template.render(
        sheets=sheets, seed=request.seed, is_key=paper == "key", say=say, symbol=_html
    )


def marks_csv(marks: ClassMarks, say: Voice) -> str:
    headings = [say(f"homework.{name}") for name in ("name", "sheet", "score", "total", "mistakes")]
    rows = (
        [
            _inert(s.name),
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


def _html(symbol: str) -> Markup:
    """A quantity's symbol, which is only letters with something above and below them."""
    text = str(escape(symbol.replace(r"\alpha", "α").replace(r"\,\mathrm{new}", " new")))
    parts = re.fullmatch(r"([^^_]+)(?:\^\{(.*?)\})?(?:_\{(.*?)\})?", text)
    assert parts
    letters, above, below = parts.groups("")
    scripts = f"<span class=scripts><sup>{above}</sup><sub>{below}</sub></span>"
    return Markup(f"<var>{letters}</var>{scripts}")
