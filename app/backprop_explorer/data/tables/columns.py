"""One column: its values, and what it most likely is."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from itertools import compress, filterfalse
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from backprop_explorer.data.encoding import category_key, label_of
from backprop_explorer.data.limits import MAX_CATEGORIES
from backprop_explorer.data.numbers import Decimal, is_currency, is_missing, measure_in, number_in
from backprop_explorer.data.tables.choices import ColumnKind
from backprop_explorer.data.tables.grid import UNCOMPUTED
from backprop_explorer.engine.arrays import Array
from backprop_explorer.messages.errors import excerpt

Reason = Literal["empty", "constant", "identifier", "free_text", "codes"]

PREVIEW_ROWS = 6
USUAL_CATEGORIES = 50
MOST_CODES = 0.1  # of a column of numbers; with more, its numbers are codes too
ID_NAME = re.compile(
    r"(.*[ _.])?(id|no\.?|nr|index|idx|#)|(?-i:.*[a-z]I[Dd])|unnamed.*|.*(번호|순번|연번|학번)",
    re.IGNORECASE,
)
PERSONAL_NUMBER = re.compile(
    r".*(phone|mobile|telefon|nummer|연락처|전화).*|tel\.?|(student|roll|candidate|serial).?num(ber)?",
    re.IGNORECASE,
)
PERSONAL_NAME = re.compile(r"(sur|first|last|given|family|full|vor|nach).?name|성명", re.IGNORECASE)
SCHOOL_CLASS = re.compile(r"[0-9]{1,2} ?([A-Za-z])")
GRADE = re.compile(r"[0-9]([-+−–]?)")
OUT_OF = re.compile(r"([0-9.,]{1,12}) ?/ ?([0-9]{1,4})")


@dataclass(frozen=True)
class Column:
    """`numbers` is NaN, and `codes` is −1, where a value is missing. A column of too many
    different values has no `categories`."""

    name: str
    numbers: Array
    categories: list[str]
    codes: NDArray[np.int16]
    kind: ColumnKind
    preview: list[str]
    unit: str = ""
    decimal_comma: bool = False
    reason: Reason | None = None
    spellings: int = 0  # more than the categories, where some differ only in case
    strays: Sequence[tuple[int, str]] = ()  # the line and text of a few cells that are no number
    stray_count: int = 0
    uncomputed_line: int | None = None

    @property
    def counts_rows(self) -> bool:
        return self.reason == "identifier" and not self.stray_count


def read_column(
    name: str, cells: Sequence[str], lines: list[int], decimal: Decimal, *, is_named: bool
) -> Column:
    """A column's numbers have one unit. A cell in another is named, and not read."""
    counts = Counter(cells)
    measures = _measures(counts, decimal)
    units: Counter[str] = Counter()
    for cell, (value, unit) in measures.items():
        units[unit] += counts[cell] * (value == value)
    # A price may go without its sign.
    prices = [unit for unit, count in units.most_common() if count and is_currency(unit)]
    accepted = [prices[0], ""] if prices else [units.most_common(1)[0][0]]
    values = np.array([value if unit in accepted else np.nan for value, unit in measures.values()])
    # Beside "+", "-" is a label and no gap.
    signs = {"-", "--", "–"} if "+" in map(str.strip, counts) else set()
    absent = [
        value != value and is_missing(cell) and cell.strip() not in signs
        for cell, (value, _) in measures.items()
    ]
    column = column_of(
        name,
        cells,
        lines,
        values,
        np.array(absent),
        is_id=not is_named or bool(ID_NAME.fullmatch(name) or PERSONAL_NUMBER.fullmatch(name)),
        has_unit=bool(accepted[0]) and not prices,
    )
    if column.kind == "category" and PERSONAL_NAME.fullmatch(name):
        column = replace(column, kind="skip", reason="identifier")

    words = list(compress(counts, np.isnan(values) & ~np.array(absent)))
    are_codes = len(words) > 1 or any(letter.isdigit() for word in words for letter in word)
    is_more_than_a_slip = column.stray_count > max(1, MOST_CODES * len(cells))
    if column.kind == "number" and are_codes and is_more_than_a_slip:
        column = replace(column, kind="skip", reason="codes")
    uncomputed_line = lines[cells.index(UNCOMPUTED)] if UNCOMPUTED in counts else None
    return replace(
        column, unit=accepted[0], decimal_comma=decimal == "comma", uncomputed_line=uncomputed_line
    )


def _measures(cells: Collection[str], decimal: Decimal) -> dict[str, tuple[float, str]]:
    """Each cell's number and unit. Only a whole column shows that 7A and 2- are labels, or that
    12/20 is a mark out of 20."""
    for label in (SCHOOL_CLASS, GRADE):
        if len(_endings(label, cells)) > 1:
            return dict.fromkeys(cells, (np.nan, ""))
    if len(totals := _endings(OUT_OF, cells)) == 1:
        unit = f"/{totals.pop()}"
        return {cell: (number_in(cell.split("/")[0], decimal), unit) for cell in cells}
    return {cell: measure_in(cell, decimal) for cell in cells}


def _endings(form: re.Pattern[str], cells: Collection[str]) -> set[str]:
    """What the form's last group holds, where every cell but the gaps has that form."""
    endings = set()
    for cell in filterfalse(is_missing, cells):
        if not (match := form.fullmatch(cell.strip())):
            return set()
        endings.add(match[form.groups].casefold())
    return endings


def column_of(
    name: str,
    cells: Sequence[str],
    lines: list[int],
    values: Array,
    absent: NDArray[np.bool_],
    *,
    is_id: bool,
    has_unit: bool = False,
) -> Column:
    """`values` and `absent` have an entry for each different cell, in order of first use."""
    distinct = {cell: index for index, cell in enumerate(dict.fromkeys(cells))}
    which = np.fromiter(map(distinct.__getitem__, cells), np.intp, len(cells))
    numbers, present = values[which], ~absent[which]
    stray_rows = np.flatnonzero(np.isnan(numbers) & present)

    categories, codes, spellings = _categories(list(distinct), values, absent, has_unit=has_unit)
    kind, reason = _guess(
        numbers, int(present.sum()), len(categories) or len(distinct), is_id=is_id
    )
    return Column(
        name=name,
        numbers=numbers,
        categories=categories,
        codes=codes[which],
        spellings=spellings,
        strays=[(lines[row], excerpt(cells[row].strip())) for row in stray_rows[:3].tolist()],
        stray_count=len(stray_rows),
        kind=kind,
        reason=reason,
        preview=[excerpt(cell.strip()) for cell in cells[:PREVIEW_ROWS]],
    )


def _categories(
    cells: list[str], values: Array, absent: NDArray[np.bool_], *, has_unit: bool
) -> tuple[list[str], NDArray[np.int16], int]:
    """Sorted, with numbers by value. Case, spacing and a full stop make no new category."""
    codes = np.full(len(cells), -1, np.int16)
    if len(cells) > 4 * MAX_CATEGORIES:
        return [], codes, 0
    labels = {i: label_of(cells[i])[:200] for i in np.flatnonzero(~absent).tolist()}
    keys = {
        i: (0, values[i], "") if values[i] == values[i] else (1, 0, category_key(label))
        for i, label in labels.items()
    }
    if not has_unit:
        labels |= {i: f"{value:.15g}" for i, (is_word, value, _) in keys.items() if not is_word}
    first_seen = {key: labels[i] for i, key in reversed(keys.items())}
    if len(first_seen) > MAX_CATEGORIES:
        return [], codes, 0
    order = {key: code for code, key in enumerate(sorted(first_seen))}
    codes[list(keys)] = [order[key] for key in keys.values()]
    return [first_seen[key] for key in order], codes, len(set(labels.values()))


def _guess(
    numbers: Array, present: int, distinct: int, *, is_id: bool
) -> tuple[ColumnKind, Reason | None]:
    known = numbers[~np.isnan(numbers)]
    if not present:
        return "skip", "empty"
    if 2 * len(known) >= present:
        is_whole_and_unique = (
            len(known) > 3 and (known % 1 == 0).all() and len(np.unique(known)) == len(known)
        )
        counts_rows = len(known) >= 10 and known[0] in (0, 1) and (np.diff(known) == 1).all()
        is_identifier = is_whole_and_unique and (counts_rows or is_id)
        return ("skip", "identifier") if is_identifier else ("number", None)
    if distinct == 1:
        return "skip", "constant"
    if distinct >= present > 3:
        return "skip", "identifier"
    is_free = distinct > USUAL_CATEGORIES or distinct > max(10, present / 2)
    return ("skip", "free_text") if is_free else ("category", None)
