"""Reads a class's answers from a spreadsheet."""

import re
from collections import Counter
from dataclasses import dataclass

from backprop_explorer.course.practice.homework import Homework
from backprop_explorer.course.practice.problems import NAMES
from backprop_explorer.data.encoding import label_of
from backprop_explorer.data.numbers import bare, looks_numeric, plain_number
from backprop_explorer.data.tables.cells import grid_of
from backprop_explorer.data.tables.choices import Reading
from backprop_explorer.experiments.limits import MAX_ANSWER_ROWS, MAX_SHEETS
from backprop_explorer.messages.catalogues import CATALOGUES, Translator
from backprop_explorer.messages.errors import InputError, excerpt
from backprop_explorer.stepping.options import NotationOptions

# Fewer words than a table of data is searched for, since Max and Min are names.
SUMMARY = re.compile(r"(grand )?totals?|sum|mean|average|합계|총계|평균|계", re.IGNORECASE)
SHEET_HEADINGS = {catalogue["homework.sheet"].casefold() for catalogue in CATALOGUES.values()}
CODE_HEADINGS = {catalogue["homework.settings"].casefold() for catalogue in CATALOGUES.values()}
BLANK = re.compile(r"\d+[a-z]")


@dataclass(frozen=True)
class HandIn:
    """`columns` are those that say who it is from, by their headings."""

    line: int
    columns: dict[str, str]
    sheet: int
    options: NotationOptions
    answers: dict[str, str]

    @property
    def name(self) -> str:
        return _name(self.columns)


@dataclass(frozen=True)
class AnswerTable:
    homework: Homework
    hand_ins: list[HandIn]
    warnings: list[str]


def read_answers(table: bytes, chosen: Homework, say: Translator) -> AnswerTable:
    """It has a column `sheet`, any for names, and one for each blank: 1a, 1b, 2a … It is for the
    `chosen` homework, unless it names its own."""
    rows = grid_of(table, Reading()).rows
    start = next(
        (i for i, (_, cells) in enumerate(rows) if SHEET_HEADINGS & set(map(_heading, cells))), None
    )
    if start is None:
        raise InputError("no_sheet_column")
    (_, written), *rows = rows[start:]
    if len(rows) > MAX_ANSWER_ROWS:
        raise InputError("too_many_rows", limit=MAX_ANSWER_ROWS)
    headings = [_heading(cell) for cell in written]
    rows = [(line, _fitted(cells, len(headings), line)) for line, cells in rows]
    sheet_at = next(i for i, heading in enumerate(headings) if heading in SHEET_HEADINGS)
    code_at, homework = _own_homework(headings, [cells for _, cells in rows]) or (None, chosen)
    blanks_at = {heading: i for i, heading in enumerate(headings) if BLANK.fullmatch(heading)}
    names_at = sorted(set(range(len(headings))) - {sheet_at, code_at, *blanks_at.values()})

    hand_ins: list[HandIn] = []
    above: dict[str, list[float]] = {}
    warnings = _check_blanks(headings, homework, say)
    for line, cells in rows:
        columns: dict[str, str] = {}
        for i in names_at:
            heading = written[i].strip()[:100]
            columns[heading] = f"{columns.get(heading, '')} {cells[i]}".strip()[:200]
        name, answers = _name(columns), {blank: cells[i][:100] for blank, i in blanks_at.items()}
        sheet, numbers = _sheet(cells[sheet_at]), _numbers_in(answers)
        is_answered = any(re.search(r"\d", answer) for answer in answers.values())
        is_summary = SUMMARY.fullmatch(name) and (
            not (sheet and is_answered) or _sums_up(numbers, above)
        )
        if is_summary or not (name or is_answered):
            continue  # a spare sheet, or the teacher's own sums
        if sheet:
            hand_ins.append(HandIn(line, columns, *sheet, answers))
            for blank, value in numbers.items():
                above.setdefault(blank, []).append(value)
        elif not is_answered:
            warnings.append(say("homework.no_answers", name=name, line=line))
        else:
            raise InputError(
                "no_such_sheet", line=line, text=excerpt(cells[sheet_at]), limit=MAX_SHEETS
            )
    return AnswerTable(homework, hand_ins, warnings)


def _numbers_in(answers: dict[str, str]) -> dict[str, float]:
    read = {blank: plain_number(bare(cell).replace(",", ".")) for blank, cell in answers.items()}
    return {blank: value for blank, value in read.items() if value is not None}


def _sums_up(numbers: dict[str, float], above: dict[str, list[float]]) -> bool:
    """Sum and Mean are names too. Most of the teacher's own row is the columns' sums or means."""
    fits = [
        min(abs(value - sum(column)), abs(value - sum(column) / len(column))) <= 0.0051
        for blank, value in numbers.items()
        if (column := above.get(blank))
    ]
    return 2 * sum(fits) > len(fits)


def _name(columns: dict[str, str]) -> str:
    """What stands under no heading is a note."""
    named = [text for heading, text in columns.items() if heading] or columns.values()
    return " ".join(filter(None, named))[:200]


def _fitted(cells: list[str], width: int, line: int) -> list[str]:
    """Words beside a row are a note. A number there means that its answers have shifted."""
    if any(map(looks_numeric, cells[width:])):
        raise InputError("table_ragged", line=line, found=len(cells), width=width)
    return (cells + [""] * width)[:width]


def _own_homework(headings: list[str], rows: list[list[str]]) -> tuple[int, Homework] | None:
    """A teacher's own column of that name holds no kinds of problem."""
    for i in (i for i, heading in enumerate(headings) if heading in CODE_HEADINGS):
        codes = list(dict.fromkeys(row[i].strip() for row in rows if re.search(r"\d", row[i])))
        if any(word in NAMES for code in codes for word in code.split()):
            if len(codes) > 1:
                raise InputError("homework_settings", text=excerpt(codes[1]))
            return i, Homework.of_code(codes[0])
    return None


def _check_blanks(headings: list[str], homework: Homework, say: Translator) -> list[str]:
    wanted, blanks = homework.headings(), Counter(filter(BLANK.fullmatch, headings))
    odd = [blank for blank, count in blanks.items() if blank not in wanted or count > 1]
    if odd or not blanks:
        raise InputError("answer_columns", name=(*odd, "1a")[0], first=wanted[0], last=wanted[-1])
    absent = [blank for blank in wanted if blank not in blanks]
    return [say("homework.absent", names=", ".join(absent))] if absent else []


def _heading(cell: str) -> str:
    return re.sub(r"[\s().]", "", cell).casefold()


def _sheet(cell: str) -> tuple[int, NotationOptions] | None:
    match = re.fullmatch(r"(\d{1,4})(?:[.,]0*)?[ -]?(D?)(R?)", label_of(cell).upper())
    if not match or not 1 <= int(match[1]) <= MAX_SHEETS:
        return None
    return int(match[1]), NotationOptions(
        notation="da" if match[2] else "error", samples_as="rows" if match[3] else "columns"
    )
