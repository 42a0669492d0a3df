"""Marks that allow for rounding carried from earlier steps, and name the mistake behind a miss."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from string import ascii_lowercase
from typing import Annotated, Literal

import numpy as np
from pydantic import Field

from backprop_explorer.course.practice.problems import ProblemRequest, Solved, solved
from backprop_explorer.data.numbers import bare, looks_numeric
from backprop_explorer.data.typed import read_number
from backprop_explorer.experiments.validation import Number
from backprop_explorer.messages.catalogues import Translator
from backprop_explorer.messages.errors import InputError, excerpt

Verdict = Literal["right", "wrong", "rough", "unreadable", "empty"]
Answer = Number | Annotated[str, Field(max_length=100)]
# 2027-01-04, 1/4/2027, 4-Jan, Jan-04 or 1월 4일
_DATE = re.compile(
    r"\d+([-/.]) ?\d+\1 ?\d+\.?(?:[ T][\d:]+)?|\d+[-. ]+[A-Za-z]{3}|[A-Za-z]{3}[- ]\d+|\d+월 ?\d+일"
)


class MarkRequest(ProblemRequest):
    answers: Annotated[dict[str, Answer], Field(max_length=26)]
    """By each blank's label. Text may be a fraction, have a decimal comma, or be a shape: 3×4."""


@dataclass(frozen=True)
class Mark:
    """`mistakes` is empty where no usual one gives the answer, and has several where the answers
    so far cannot tell them apart. `rough` is right, but to too few decimals."""

    label: str
    verdict: Verdict
    mistakes: list[str]
    message: str
    hint: str | None
    answer: str


@dataclass(frozen=True)
class Marked:
    score: int
    total: int
    marks: list[Mark]


def mark(request: MarkRequest, say: Translator) -> Marked:
    problem = solved(request.kind, request.seed).posed(request)
    labels = ascii_lowercase[: len(problem.blanks)]
    if stray := next((label for label in request.answers if label not in list(labels)), None):
        raise InputError("no_such_blank", ("answers",), name=excerpt(stray), last=labels[-1])
    return marked(problem, request.answers, say)


def marked(problem: Solved, answers: Mapping[str, float | str], say: Translator) -> Marked:
    labels, say = ascii_lowercase[: len(problem.blanks)], problem.notation.translator(say)
    values, unreadable = np.full_like(problem.right, np.nan), {}
    for blank, label in enumerate(labels):
        try:
            if str(answers.get(label, "")).strip():
                values[blank] = _read(answers[label], is_shape=problem.is_of_shapes)
        except InputError as error:
            unreadable[label] = error.message(say)

    def matches(expected: object) -> list[bool]:
        return list((np.abs(values - np.asarray(expected)) <= problem.tolerance + 1e-12).all(1))

    is_right = matches(problem.right)
    explained = [(name, matches(way)) for name, ways in problem.mistaken.items() for way in ways]

    def mark_of(blank: int, label: str) -> Mark:
        # Of the mistakes that give this answer, the ones that give most of the others too.
        fitting = [(sum(fits), name) for name, fits in explained if fits[blank]]
        names = list(dict.fromkeys(name for count, name in fitting if count == max(fitting)[0]))
        verdict: Verdict = "wrong"
        if is_right[blank]:
            verdict = "right"
        elif np.isnan(values[blank, 0]):
            verdict = "unreadable" if label in unreadable else "empty"
        elif not names and any(
            values[blank, 0] == round(problem.right[blank, 0], n) != 0
            for n in range(1, problem.decimals)
        ):
            verdict = "rough"
        names = names if verdict == "wrong" else []
        named = f" {say('mark.or')} ".join(say(f"mistake.{name}") for name in names)
        message = unreadable.get(label) or named or say(f"mark.{verdict}")
        hints = [say(f"mistake.{name}.hint") for name in names] or [
            say(f"hint.{_topic(problem, blank)}")
        ]
        hint = " ".join(hints) if verdict == "wrong" else None
        return Mark(label, verdict, names, message, hint, problem.answer_text(blank))

    marks = [mark_of(blank, label) for blank, label in enumerate(labels)]
    return Marked(sum(mark.verdict == "right" for mark in marks), len(marks), marks)


def _read(answer: float | str, *, is_shape: bool) -> list[float]:
    if _DATE.fullmatch(str(answer).strip()):
        raise InputError("answer_is_a_date", text=excerpt(answer))
    if not is_shape:
        return [
            read_number(_as_typed(answer), comma_is_decimal=True)
            if isinstance(answer, str)
            else answer
        ]
    if shape := re.fullmatch(
        r"\s*\(?\s*(\d{1,6})\s*(?:[×xX*,]|by|\s)\s*(\d{1,6})\s*\)?\s*", str(answer)
    ):
        return [float(shape[1]), float(shape[2])]
    raise InputError("not_a_shape", text=excerpt(answer))


def _as_typed(cell: str) -> str:
    """A spreadsheet may have saved −0.5 as (0.5)."""
    return bare(cell) if looks_numeric(cell) else cell


def _topic(problem: Solved, blank: int) -> str:
    what, (l, *_) = problem.blanks[blank]
    if what == "error" and l < len(problem.experiment.network.activations):
        return f"error.{problem.experiment.rule}"
    if what == "da" and l < len(problem.experiment.network.activations):
        return "da.hidden"
    return "shape" if problem.is_of_shapes else "update" if what.startswith("new_") else what
