"""A file read into columns."""

import unicodedata
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from backprop_explorer.data.numbers import (
    Decimal,
    decimal_votes,
    is_currency,
    reads_both_ways,
    without_unit,
)
from backprop_explorer.data.tables.choices import Reading
from backprop_explorer.data.tables.columns import Column, read_column
from backprop_explorer.data.tables.grid import Grid, Row
from backprop_explorer.data.tables.layout import layout_of
from backprop_explorer.data.tables.remarks import Remark
from backprop_explorer.messages.errors import InputError, excerpt

MOST_LISTED_ROWS = 50


@dataclass(frozen=True)
class Table:
    """`lines` has each row's line in the file. A stored table knows its `target`."""

    columns: list[Column]
    lines: list[int]
    has_header: bool = True
    target: str | None = None
    remarks: list[Remark] = field(default_factory=list)
    top: list[Row] = field(default_factory=list)
    left_out: list[Row] = field(default_factory=list)

    def without(self, lines: Sequence[int]) -> "Table":
        kept = ~np.isin(self.lines, lines)
        columns = [replace(c, numbers=c.numbers[kept], codes=c.codes[kept]) for c in self.columns]
        return replace(self, columns=columns, lines=np.array(self.lines)[kept].tolist())


def read_table(grid: Grid, reading: Reading) -> Table:
    layout = layout_of(grid, reading)
    cells, lines, names = layout.columns(), [line for line, _ in layout.body], unique(layout.names)
    texts = [[without_unit(cell)[0] for cell in dict.fromkeys(column)] for column in cells]
    marks = decimal_marks(texts, reading.decimal)
    for column, mark in zip(cells, marks, strict=True):
        for cell in () if mark else dict.fromkeys(column):
            text, unit = without_unit(cell)
            if reads_both_ways(text) and _may_mean_either(text, unit, grid.form):
                line = lines[column.index(cell)]
                raise InputError("decimal_unclear", ("decimal",), line=line, text=excerpt(cell))

    has_header = layout.header_line is not None
    columns = [
        read_column(
            names[i], cells[i], lines, marks[i] or "point", is_named=bool(name) or not has_header
        )
        for i, name in enumerate(layout.names)
        if name or any(cells[i])
    ]
    remarks = grid.remarks + layout.remarks + [Remark("decimal_comma")] * ("comma" in marks)
    return Table(
        columns, lines, has_header, None, remarks, grid.top, layout.left_out[:MOST_LISTED_ROWS]
    )


def _may_mean_either(text: str, unit: str, form: str) -> bool:
    """Files with commas between columns have decimal points, and so have programs' printouts."""
    if "," in text:
        return form != "comma"
    return form in ("tab", "semicolon") or is_currency(unit)


def decimal_marks(cells: Sequence[Sequence[str]], given: Decimal | None) -> list[Decimal | None]:
    """A column's own cells decide. Where they cannot, the other columns may."""
    if given:
        return [given] * len(cells)
    votes = [decimal_votes(dict.fromkeys(column)) for column in cells]
    overall = {mark for own in votes if len(own) == 1 for mark in own}
    marks: list[Decimal | None] = []
    for column, own in zip(cells, votes, strict=True):
        if len(own) == 2:  # typed by hand: the rarer spelling is then pointed out as a stray
            commas, points = (sum(mark in cell for cell in column) for mark in ",.")
            own = {"comma" if commas > points else "point"}
        decided = own or overall
        marks.append(next(iter(decided)) if len(decided) == 1 else None)
    return marks


def unique(names: list[str]) -> list[str]:
    """A column without a name goes by its number."""
    names = [unicodedata.normalize("NFC", name)[:200] or str(n) for n, name in enumerate(names, 1)]
    counts = Counter(names)
    return [f"{name} ({n})" if counts[name] > 1 else name for n, name in enumerate(names, 1)]
