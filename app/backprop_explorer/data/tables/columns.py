"""A table's columns: their values, and what each one most likely is."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from backprop_explorer.data.tables import Remark
from backprop_explorer.data.tables.cells import rows_of
from backprop_explorer.data.tables.layout import layout_of
from backprop_explorer.data.tables.numbers import (
    Decimal,
    decimal_votes,
    is_missing,
    number_in,
    shared_unit,
)
from backprop_explorer.engine.arrays import Array
from backprop_explorer.limits import MAX_CATEGORIES
from backprop_explorer.messages import InputError, shown

Kind = Literal["number", "category", "skip"]
Reason = Literal["empty", "constant", "identifier", "free_text"]

PREVIEW_ROWS = 6
USUAL_CATEGORIES = 50
_ID_NAME = re.compile(
    r"(.*[ _.])?(id|no\.?|nr|index|idx|#)|.*[a-z]I[Dd]|unnamed.*|.*(번호|순번|연번|학번)",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Column:
    """`numbers` is NaN, and `codes` is −1, where a value is missing. A column of too many
    different values has no `categories`."""

    name: str
    numbers: Array
    categories: list[str]
    codes: NDArray[np.int16]
    spellings: int  # more than the categories, where some differ only in case
    strays: list[tuple[int, str]]  # the line and text of the first few cells that are no number
    stray_count: int
    kind: Kind
    reason: Reason | None
    preview: list[str]

    @property
    def counts_rows(self) -> bool:
        return self.reason == "identifier" and not self.stray_count


@dataclass(frozen=True)
class Table:
    columns: list[Column]
    has_header: bool
    remarks: list[Remark]

    @property
    def rows(self) -> int:
        return len(self.columns[0].numbers)


def read_table(content: bytes, header: bool | None = None, decimal: Decimal | None = None) -> Table:
    rows, remarks = rows_of(content)
    form = remarks[0].code if remarks else ""
    layout = layout_of(rows, header, is_aligned=form in ("separator.gaps", "separator.spaces"))
    lines = [line for line, _ in layout.body]
    cells = list(zip(*(row for _, row in layout.body), strict=True))
    del rows, layout.body[:]

    names = _unique(layout.names or [""] * layout.width)
    for index, column in enumerate(cells):
        if unit := shared_unit(column):
            cells[index] = tuple(cell.strip().removesuffix(unit) for cell in column)
            layout.remarks.append(Remark("unit", {"name": names[index], "unit": unit}))
    marks = _decimal_marks(cells, lines, decimal, has_commas_between=form == "separator.comma")
    columns = [
        _column(
            names[i], cells[i], lines, marks[i], is_named=not layout.names or bool(layout.names[i])
        )
        for i in range(layout.width)
        if any(cells[i]) or (layout.names and layout.names[i])
    ]
    remarks += layout.remarks + [Remark("decimal_comma")] * ("comma" in marks)
    return Table(columns, bool(layout.names), remarks)


def _decimal_marks(
    cells: Sequence[Sequence[str]],
    lines: list[int],
    given: Decimal | None,
    *,
    has_commas_between: bool,
) -> list[Decimal]:
    """A column's own cells decide. Where they cannot, the other columns do."""
    if given:
        return [given] * len(cells)
    votes = [decimal_votes(dict.fromkeys(column)) for column in cells]
    overall = {mark for own, _ in votes if len(own) == 1 for mark in own}
    marks: list[Decimal] = []
    for column, (own, unclear) in zip(cells, votes, strict=True):
        if len(own) == 2:  # typed by hand: the rarer spelling is then pointed out as a stray
            own = {
                "comma"
                if sum("," in c for c in column) > sum("." in c for c in column)
                else "point"
            }
        decided = own or overall or {"point"} if has_commas_between else own or overall
        if unclear and len(decided) != 1:
            raise InputError(
                "decimal_unclear", line=lines[column.index(unclear)], text=shown(unclear)
            )
        marks.append("comma" if decided == {"comma"} else "point")
    return marks


def _unique(names: list[str]) -> list[str]:
    """A column without a name goes by its number."""
    names = [unicodedata.normalize("NFC", name)[:200] or str(n) for n, name in enumerate(names, 1)]
    counts = Counter(names)
    return [f"{name} ({n})" if counts[name] > 1 else name for n, name in enumerate(names, 1)]


def _column(
    name: str, cells: Sequence[str], lines: list[int], decimal: Decimal, *, is_named: bool
) -> Column:
    distinct = {cell: index for index, cell in enumerate(dict.fromkeys(cells))}
    which = np.fromiter(map(distinct.__getitem__, cells), np.intp, len(cells))
    values = np.array([number_in(cell, decimal) for cell in distinct])
    absent = np.array(
        [
            value != value and is_missing(cell)
            for cell, value in zip(distinct, values.tolist(), strict=True)
        ]
    )
    numbers, present = values[which], ~absent[which]
    stray_rows = np.flatnonzero(np.isnan(numbers) & present)

    categories, codes, spellings = _categories(list(distinct), values, absent)
    kind, reason = _guess(
        name if is_named else "id", numbers, int(present.sum()), len(categories) or len(distinct)
    )
    return Column(
        name=name,
        numbers=numbers,
        categories=categories,
        codes=codes[which],
        spellings=spellings,
        strays=[(lines[row], shown(cells[row].strip())) for row in stray_rows[:3]],
        stray_count=len(stray_rows),
        kind=kind,
        reason=reason,
        preview=[shown(cell.strip()) for cell in cells[:PREVIEW_ROWS]],
    )


def _categories(
    cells: list[str], values: Array, absent: NDArray[np.bool_]
) -> tuple[list[str], NDArray[np.int16], int]:
    """Sorted, with numbers by value. Case, spacing and a full stop make no new category."""
    codes = np.full(len(cells), -1, np.int16)
    if len(cells) > 4 * MAX_CATEGORIES:
        return [], codes, 0
    labels = {
        i: " ".join(unicodedata.normalize("NFKC", cells[i]).split())[:200]
        for i in np.flatnonzero(~absent).tolist()
    }
    keys = {
        i: (0, values[i], "") if values[i] == values[i] else (1, 0, label.casefold().rstrip("."))
        for i, label in labels.items()
    }
    labels |= {i: f"{value:.15g}" for i, (is_word, value, _) in keys.items() if not is_word}
    first_seen = {key: labels[i] for i, key in reversed(keys.items())}
    if len(first_seen) > MAX_CATEGORIES:
        return [], codes, 0
    order = {key: code for code, key in enumerate(sorted(first_seen))}
    codes[list(keys)] = [order[key] for key in keys.values()]
    return [first_seen[key] for key in order], codes, len(set(labels.values()))


def _guess(name: str, numbers: Array, present: int, distinct: int) -> tuple[Kind, Reason | None]:
    known = numbers[~np.isnan(numbers)]
    if not present:
        return "skip", "empty"
    if 2 * len(known) >= present:
        is_whole_and_unique = (
            len(known) > 3 and (known % 1 == 0).all() and len(np.unique(known)) == len(known)
        )
        counts_rows = len(known) >= 10 and known[0] in (0, 1) and (np.diff(known) == 1).all()
        is_identifier = is_whole_and_unique and (counts_rows or _ID_NAME.fullmatch(name))
        return ("skip", "identifier") if is_identifier else ("number", None)
    if distinct == 1:
        return "skip", "constant"
    if distinct >= present > 3:
        return "skip", "identifier"
    is_free = distinct > USUAL_CATEGORIES or distinct > max(10, present / 2)
    return ("skip", "free_text") if is_free else ("category", None)
