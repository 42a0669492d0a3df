"""The marks for a class's hand-ins."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from string import ascii_lowercase

from backprop_explorer.course.homework.hand_ins import HandIn
from backprop_explorer.course.homework.homework import Drawn, Homework
from backprop_explorer.course.practice.built_in import NAMES, solved
from backprop_explorer.course.practice.marking import EARNING, Mark, Marked, marked
from backprop_explorer.messages.catalogues import Translator
from backprop_explorer.messages.errors import InputError

SAMPLED, TRIED = 12, 3  # hand-ins: against the homework, and the best against other kinds


@dataclass(frozen=True)
class Student:
    """`name` joins those of the `columns` that name them."""

    name: str
    columns: dict[str, str]
    source: str
    note: str
    is_replaced: bool
    sheet: int
    score: int
    total: int
    mistakes: list[str]
    problems: list[Marked]

    @property
    def marks(self) -> dict[str, Mark]:
        return {f"{n}{m.label}": m for n, one in enumerate(self.problems, 1) for m in one.marks}


@dataclass(frozen=True)
class CommonMistake:
    mistake: str
    title: str
    students: int


@dataclass(frozen=True)
class ClassMarks:
    """`missed` counts, for each blank, the students who answered it and lost its mark."""

    students: list[Student]
    common_mistakes: list[CommonMistake]
    missed: dict[str, int]
    warnings: list[str]


def mark_class(homework: Homework, hand_ins: Sequence[HandIn], say: Translator) -> ClassMarks:
    students = [_student(homework, hand_in, say) for hand_in in hand_ins]
    missed, warnings = dict.fromkeys(homework.headings(), 0), []
    counted = [student for student in students if not student.is_replaced]
    for student in counted:
        for at, mark in student.marks.items():
            missed[at] += mark.verdict not in (*EARNING, "empty")
            if mark.verdict == "unreadable":
                warnings.append(f"{student.name or student.sheet}, {at}: {mark.message}")
    tally = Counter(mistake for student in counted for mistake in student.mistakes).most_common()
    common = [CommonMistake(name, say(f"mistake.{name}.title"), n) for name, n in tally]
    return ClassMarks(students, common, missed, warnings)


def _student(homework: Homework, hand_in: HandIn, say: Translator) -> Student:
    drawn = homework.drawn(hand_in.sheet)
    problems = [_marked(homework, hand_in, n, one, say) for n, one in enumerate(drawn, 1)]
    marks = [mark for one in problems for mark in one.marks]
    mistakes = dict.fromkeys(mark.mistakes[0] for mark in marks if len(mark.mistakes) == 1)
    who = (
        hand_in.name,
        hand_in.columns,
        hand_in.source,
        hand_in.note,
        hand_in.is_replaced,
        hand_in.sheet,
    )
    return Student(*who, sum(one.score for one in problems), len(marks), [*mistakes], problems)


def _marked(
    homework: Homework, hand_in: HandIn, number: int, drawn: Drawn, say: Translator
) -> Marked:
    options = hand_in if "notation" in hand_in.model_fields_set else homework
    answers = {label: hand_in.answers.get(f"{number}{label}", "") for label in ascii_lowercase}
    return marked(drawn.solved(options), answers, say)


def doubts_about(
    homework: Homework, hand_ins: list[HandIn], say: Translator, *, is_guessed: bool
) -> list[str]:
    """Whether a table's first rows look like answers to this homework."""
    sample = hand_ins[:SAMPLED]
    students = [_student(homework, hand_in, say) for hand_in in sample]
    if is_guessed:
        _require_the_right_kinds(homework, sample, students, say)
    right = sum(mark.verdict == "right" for one in students for mark in one.marks.values())
    is_doubtful = len(students) > 2 and 10 * right < sum(one.total for one in students)
    return [say("homework.wrong_seed")] * is_doubtful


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
                _marked(
                    homework, one, at + 1, Drawn(other, homework.drawn(one.sheet)[at].seed), say
                ).score
                for one, _ in best
            ]
            if total in scores and sum(scores) > ours:
                found, chosen = (say(f"practice.{name}") for name in (other, kind))
                raise InputError(
                    "homework_other_kind", ("kinds",), number=at + 1, found=found, chosen=chosen
                )
