"""The marks for a whole class's answers."""

from collections import Counter
from dataclasses import dataclass
from string import ascii_lowercase

from backprop_explorer.course.practice.answer_table import HandIn, read_answers
from backprop_explorer.course.practice.homework import Homework
from backprop_explorer.course.practice.marking import Marked, marked
from backprop_explorer.course.practice.problems import NAMES, solved
from backprop_explorer.messages.catalogues import Translator
from backprop_explorer.messages.errors import InputError

TRIED = 3  # hand-ins, against the other kinds of problem


@dataclass(frozen=True)
class Student:
    """`name` joins the `columns` that say who it is."""

    name: str
    columns: dict[str, str]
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


def mark_class(chosen: Homework, table: bytes, say: Translator) -> ClassMarks:
    read = read_answers(table, chosen, say)
    homework, students, warnings = read.homework, [], list(read.warnings)
    lines_of: dict[str, list[str]] = {}
    for hand_in in read.hand_ins:
        name, sheet = hand_in.name, hand_in.sheet
        problems = [
            _marked(hand_in, n, drawn, say) for n, drawn in enumerate(homework.problems(sheet), 1)
        ]
        marks = {
            f"{n}{mark.label}": mark for n, one in enumerate(problems, 1) for mark in one.marks
        }
        warnings += [
            f"{name or sheet}, {at}: {mark.message}"
            for at, mark in marks.items()
            if mark.verdict == "unreadable"
        ]
        mistakes = dict.fromkeys(m.mistakes[0] for m in marks.values() if len(m.mistakes) == 1)
        score = sum(one.score for one in problems)
        students.append(
            Student(name, hand_in.columns, sheet, score, len(marks), [*mistakes], problems)
        )
        lines_of.setdefault(name, []).append(str(hand_in.line))

    if homework is chosen:
        _require_the_right_kinds(homework, read.hand_ins, students, say)
    elif homework != chosen:
        kinds = ", ".join(say(f"practice.{kind}") for kind in homework.kinds)
        warnings.insert(0, say("homework.own_settings", seed=homework.seed, kinds=kinds))
    warnings += [
        say("homework.duplicate", name=name, lines=", ".join(lines))
        for name, lines in lines_of.items()
        if name and len(lines) > 1
    ]
    if len(students) > 2 and 10 * sum(s.score for s in students) < sum(s.total for s in students):
        warnings.insert(0, say("homework.wrong_seed"))
    tally = Counter(mistake for student in students for mistake in student.mistakes).most_common()
    return ClassMarks(
        students,
        [CommonMistake(name, say(f"mistake.{name}.title"), n) for name, n in tally],
        warnings,
    )


def _marked(hand_in: HandIn, number: int, drawn: tuple[str, int], say: Translator) -> Marked:
    answers = {label: hand_in.answers.get(f"{number}{label}", "") for label in ascii_lowercase}
    return marked(solved(*drawn).posed(hand_in.options), answers, say)


def _require_the_right_kinds(
    homework: Homework, hand_ins: list[HandIn], students: list[Student], say: Translator
) -> None:
    """Two kinds with as many blanks fit the same columns. Where nobody has a problem right, the
    best students show whether they answered the other."""
    best = sorted(zip(hand_ins, students, strict=True), key=lambda pair: -pair[1].score)[:TRIED]
    for at, kind in enumerate(homework.kinds if best else []):
        if any(s.problems[at].score == s.problems[at].total for s in students):
            continue
        ours, total = sum(s.problems[at].score for _, s in best), best[0][1].problems[at].total
        for other in (
            name for name in NAMES if name != kind and len(solved(name, 1).blanks) == total
        ):
            scores = [
                _marked(one, at + 1, (other, homework.problems(one.sheet)[at][1]), say).score
                for one, _ in best
            ]
            if total in scores and sum(scores) > ours:
                found, chosen = (say(f"practice.{name}") for name in (other, kind))
                raise InputError(
                    "homework_other_kind", ("kinds",), number=at + 1, found=found, chosen=chosen
                )
