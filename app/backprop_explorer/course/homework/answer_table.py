"""Reads a class's answers from a spreadsheet."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from backprop_explorer.course.homework.hand_ins import HandIn
from backprop_explorer.course.homework.homework import Homework
from backprop_explorer.course.practice.built_in import NAMES
from backprop_explorer.data.encoding import label_of
from backprop_explorer.data.numbers import bare, looks_numeric, plain_number
from backprop_explorer.data.tables.grid import Row
from backprop_explorer.experiments.limits import MAX_ANSWER_ROWS, MAX_SHEETS
from backprop_explorer.messages.catalogues import CATALOGUES, Translator
from backprop_explorer.messages.errors import InputError, excerpt

# Fewer words than a table of data is searched for, since Max and Min are names.
SUMMARY = re.compile(r"(grand )?totals?|sum|mean|average|합계|총계|평균|계", re.IGNORECASE)
SHEET_HEADINGS = {catalogue["homework.sheet"].casefold() for catalogue in CATALOGUES.values()}
CODE_HEADINGS = {catalogue["homework.settings"].casefold() for catalogue in CATALOGUES.values()}
BLANK = re.compile(r"\d+[a-z]")


# The columns that name a student, among others such as a group or an address.
WHO = re.compile(r"name|^(student)?(number|no|id)$|^student$|이름|성명|학번|번호", re.IGNORECASE)
MOST_COLUMNS = 100


@dataclass(frozen=True)
class AnswerTable:
    homework: Homework
    hand_ins: list[HandIn]
    warnings: list[str]
    is_named: bool  # whether the table says which homework it is for


def read_answers(rows: list[Row], known: Sequence[Homework], say: Translator) -> AnswerTable:
    """It has a column `sheet`, any for names, and one for each blank: 1a, 1b, 2a … It is for the
    first of the `known` homeworks, unless it names its own."""
    start = next(
        (i for i, (_, cells) in enumerate(rows) if SHEET_HEADINGS & set(map(_heading, cells))), None
    )
    if start is None:
        raise InputError("no_sheet_column")
    (_, written), *rows = rows[start:]
    if len(rows) > MAX_ANSWER_ROWS:
        raise InputError("too_many_rows", limit=MAX_ANSWER_ROWS)
    headings = [_heading(cell) for cell in written]
    rows = [(line, _fitted(cells, headings, line)) for line, cells in rows]
    sheet_at = next(i for i, heading in enumerate(headings) if heading in SHEET_HEADINGS)
    code_at, code = _own_code(headings, [cells for _, cells in rows]) or (None, "")
    if not code and not known:
        raise InputError("homework_unknown")
    homework = Homework.of_code(code, known) if code else known[0]
    blanks_at = {heading: i for i, heading in enumerate(headings) if BLANK.fullmatch(heading)}
    names_at = sorted(set(range(len(headings))) - {sheet_at, code_at, *blanks_at.values()})

    hand_ins: list[HandIn] = []
    above: dict[str, list[float]] = {}
    warnings = _check_blanks(headings, homework, say)
    for line, cells in rows:
        columns: dict[str, str] = {}
        for i in names_at[:MOST_COLUMNS]:
            heading = " ".join(written[i].split())[:100]
            columns[heading] = f"{columns.get(heading, '')} {cells[i]}".strip()[:200]
        name, answers = _name(columns), {blank: cells[i][:100] for blank, i in blanks_at.items()}
        sheet, numbers = _sheet(cells[sheet_at]), _numbers_in(answers)
        is_answered = any(re.search(r"\d", answer) for answer in answers.values())
        is_summary = any(map(SUMMARY.fullmatch, (name, _joined(columns)))) and (
            not (sheet and is_answered) or _sums_up(numbers, above)
        )
        if is_summary or not (name or is_answered):
            continue  # a spare sheet, or the teacher's own sums
        if sheet:
            who = {"source": say("homework.line", line=line), "name": name, "columns": columns}
            hand_ins.append(HandIn.read(who | sheet | {"answers": answers}))
            for blank, value in numbers.items():
                above.setdefault(blank, []).append(value)
        elif not is_answered:
            warnings.append(say("homework.no_answers", name=name, line=line))
        else:
            raise InputError(
                "no_such_sheet", line=line, text=excerpt(cells[sheet_at]), limit=MAX_SHEETS
            )
    return AnswerTable(homework, hand_ins, warnings, bool(code))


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
    who = {heading: text for heading, text in columns.items() if WHO.search(_heading(heading))}
    return _joined(who) or _joined(columns)


def _joined(columns: dict[str, str]) -> str:
    """What stands under no heading is a note."""
    named = [text for heading, text in columns.items() if heading] or columns.values()
    return " ".join(filter(None, named))[:200]


def _fitted(cells: list[str], headings: list[str], line: int) -> list[str]:
    """Words beside a row are a note. A number there, or the table's own last column, means that
    its answers have shifted."""
    width = len(headings)
    if any(looks_numeric(cell) or _is_code(cell) for cell in cells[width:]):
        raise InputError("table_ragged", line=line, found=len(cells), width=width)
    return (cells + [""] * width)[:width]


def _is_code(cell: str) -> bool:
    seed, *words = cell.split() or [""]
    return seed.isdecimal() and any(w in NAMES or re.fullmatch(r"#\w{10}", w) for w in words)


def _own_code(headings: list[str], rows: list[list[str]]) -> tuple[int, str] | None:
    """A teacher's own column of that name holds no kinds of problem."""
    for i in (i for i, heading in enumerate(headings) if heading in CODE_HEADINGS):
        codes = list(dict.fromkeys(row[i].strip() for row in rows if re.search(r"\d", row[i])))
        if any(map(_is_code, codes)):
            if len(codes) > 1:
                raise InputError("homework_settings", text=excerpt(codes[1]))
            return i, codes[0]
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


def _sheet(cell: str) -> dict[str, object] | None:
    match = re.fullmatch(r"(\d{1,4})(?:[.,]0*)?[ -]?(D?)(R?)", label_of(cell).upper())
    if not match or not 1 <= int(match[1]) <= MAX_SHEETS:
        return None
    notation, samples_as = "da" if match[2] else "error", "rows" if match[3] else "columns"
    return {"sheet": int(match[1]), "notation": notation, "samples_as": samples_as}
