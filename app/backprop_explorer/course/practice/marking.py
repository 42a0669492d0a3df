"""Marks that allow for rounding, give credit for right work on an earlier wrong answer, and name
the mistake behind a miss."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from string import ascii_lowercase
from typing import Annotated, Literal

import numpy as np
from pydantic import Field

from backprop_explorer.course.practice.requests import ProblemRequest
from backprop_explorer.course.practice.rounded import Rounded
from backprop_explorer.course.practice.solved import Solved
from backprop_explorer.course.practice.working import Working, tolerance_of
from backprop_explorer.data.numbers import bare, looks_numeric
from backprop_explorer.data.typed import read_number
from backprop_explorer.engine.arrays import Array
from backprop_explorer.experiments.limits import MAX_BLANKS
from backprop_explorer.experiments.validation import Number
from backprop_explorer.messages.catalogues import Translator
from backprop_explorer.messages.errors import InputError, excerpt

Verdict = Literal["right", "carried", "wrong", "rough", "unreadable", "empty"]
Answer = Number | Annotated[str, Field(max_length=100)]
EARNING = ("right", "carried")
MOST_NAMED = 3
ABOUT_ZERO = 3  # tolerances
WIDENING = 10  # how many times its own tolerance a carried answer may get
# 2027-01-04, 1/4/2027, 4-Jan, Jan-04 or 1월 4일
_DATE = re.compile(
    r"\d+([-/.]) ?\d+\1 ?\d+\.?(?:[ T][\d:]+)?|\d+[-. ]+[A-Za-z]{3}|[A-Za-z]{3}[- ]\d+|\d+월 ?\d+일"
)


class MarkRequest(ProblemRequest):
    answers: Annotated[dict[str, Answer], Field(max_length=MAX_BLANKS)]
    """By each blank's label. Text may be a fraction, have a decimal comma, or be a shape: 3×4."""


@dataclass(frozen=True)
class Mark:
    """`carried` earns its mark: it is right from an earlier wrong answer. `rough` is right, but to
    too few decimals. `mistakes` is empty where no usual one gives the answer, and has several where
    the answers so far cannot tell them apart. `answer` is the right one, and `written` theirs."""

    label: str
    verdict: Verdict
    mistakes: list[str]
    message: str
    hint: str | None
    formula: str | None
    answer: str
    written: str


@dataclass(frozen=True)
class Marked:
    score: int
    total: int
    marks: list[Mark]


def mark(request: MarkRequest, say: Translator) -> Marked:
    problem = request.solved()
    labels = ascii_lowercase[: len(problem.blanks)]
    if stray := next((label for label in request.answers if label not in list(labels)), None):
        raise InputError("no_such_blank", ("answers",), name=excerpt(stray), last=labels[-1])
    return marked(problem, request.answers, say)


def marked(problem: Solved, answers: Mapping[str, float | str], say: Translator) -> Marked:
    labels, say = ascii_lowercase[: len(problem.blanks)], problem.subject.translator(say)
    values, unreadable = np.full_like(problem.right, np.nan), {}
    for blank, label in enumerate(labels):
        try:
            if str(answers.get(label, "")).strip():
                values[blank] = read_answer(answers[label], is_shape=problem.is_of_shapes)
        except InputError as error:
            unreadable[label] = error.message(say)

    tolerances = np.array(problem.tolerances)[:, None] + 1e-12

    def matches(expected: Array) -> list[bool]:
        return list((np.abs(values - expected) <= tolerances).all(1))

    is_right = matches(problem.right)
    missed = [i for i, right in enumerate(is_right) if not (right or np.isnan(values[i, 0]))]
    carried = _carried(problem, values[:, 0], missed)
    ways = problem.mistaken.items() if missed else ()
    explained = [(name, matches(way)) for name, all_ways in ways for way in all_ways]

    def mark_of(blank: int, label: str) -> Mark:
        # Of the mistakes that give this answer, the ones that give most of the others too.
        fitting = [(sum(fits), name) for name, fits in explained if fits[blank]]
        names = list(dict.fromkeys(name for count, name in fitting if count == max(fitting)[0]))
        verdict: Verdict = "wrong"
        if is_right[blank] or blank in carried:
            verdict = "right" if is_right[blank] else "carried"
        elif blank not in missed:
            verdict = "unreadable" if label in unreadable else "empty"
        elif not names and any(
            values[blank, 0] == round(problem.right[blank, 0], n) != 0
            for n in range(1, problem.decimals)
        ):
            verdict = "rough"
        names = names[:MOST_NAMED] if verdict == "wrong" else []
        named = f" {say('mark.or')} ".join(say(f"mistake.{name}") for name in names)
        message = unreadable.get(label) or named or say(f"mark.{verdict}")
        hint, formula = _help(problem, blank, names, say) if verdict == "wrong" else (None, None)
        written = str(answers.get(label, "")).strip()
        return Mark(
            label, verdict, names, message, hint, formula, problem.answer_text(blank), written
        )

    marks = [mark_of(blank, label) for blank, label in enumerate(labels)]
    return Marked(sum(mark.verdict in EARNING for mark in marks), len(marks), marks)


def _carried(problem: Solved, values: Array, missed: list[int]) -> list[int]:
    """The misses that are right from the student's own earlier answers. One of about 0 must not
    rest on a wrong one of about 0, or a sheet of zeros would score."""
    if len(missed) < 2 or problem.is_of_shapes:
        return []
    subject, unit, carried = problem.subject, 10.0**-problem.decimals, []
    as_written, without_zeros = (
        Working(subject, problem.decimals, set(problem.given).__contains__) for _ in range(2)
    )
    for i, q in sorted(enumerate(problem.blanks), key=lambda pair: subject.turn(pair[1])):
        if np.isnan(value := float(values[i])):
            continue
        usual, answer = problem.tolerances[i], Rounded(value, unit / 2, unit)
        is_about_zero = abs(value) <= ABOUT_ZERO * usual
        if i not in missed:
            answer = Rounded(value, abs(value - float(problem.right[i, 0])), unit)
        elif as_written.answers:
            expected = (without_zeros if is_about_zero else as_written).result(q)
            # Near a kink or a pole, their own numbers would allow anything.
            widest = WIDENING * usual + abs(value) / 20
            tolerance = min(max(usual, tolerance_of(expected)), widest)
            carried += [i] * bool(abs(value - expected.value) <= tolerance + 1e-12)
        as_written.answers[q] = answer
        if not is_about_zero or i in carried or i not in missed:
            without_zeros.answers[q] = answer
    return carried


def _help(
    problem: Solved, blank: int, mistakes: list[str], say: Translator
) -> tuple[str, str | None]:
    hints = " ".join(say(f"mistake.{name}.hint") for name in mistakes)
    if problem.is_of_shapes:
        return hints or say("hint.shape"), None
    q = problem.blanks[blank]
    return hints or problem.subject.hint(q, say), problem.subject.formula(q)


def read_answer(answer: float | str, *, is_shape: bool) -> list[float]:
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
