"""Version-1 files hold a table's raw bytes, and a network that fits the columns that version 1
made of them. So they are read as it read them, mistakes included. Never change what this gives."""

import re
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress

import numpy as np

from backprop_explorer.data.numbers import WITH_UNIT, is_missing, number_in
from backprop_explorer.data.tables.cells import is_workbook
from backprop_explorer.data.tables.choices import Choices, Reading
from backprop_explorer.data.tables.columns import ID_NAME, column_of
from backprop_explorer.data.tables.grid import Grid, check_size
from backprop_explorer.data.tables.header import column_names, find_header, is_note, is_ruled_line
from backprop_explorer.data.tables.layout import Layout
from backprop_explorer.data.tables.selection import select
from backprop_explorer.data.tables.sheets import sheet_grid
from backprop_explorer.data.tables.table import Table, decimal_marks, unique
from backprop_explorer.data.tables.text import text_grid
from backprop_explorer.messages.errors import InputError

_SUMMARY = re.compile(r"(grand )?totals?|sum|mean|average|합계|총계|평균|계", re.IGNORECASE)
_ID_ENDING = re.compile(r".*[a-z]id", re.IGNORECASE)


def version_1_table(content: bytes, choices: Choices) -> Table:
    """Its encoding was a guess, which shows only in the names that the choices use."""
    check_size(len(content))
    if is_workbook(content):
        return _table(sheet_grid(content, None, as_seen=False), choices.reading)
    for encoding in (None, "cp1252"):
        with suppress(InputError):
            select(table := _table(text_grid(content, encoding), choices.reading), choices)
            return table
    try:
        return _table(text_grid(content, "cp949"), choices.reading)
    except InputError:
        return _table(text_grid(content, None), choices.reading)


def _table(grid: Grid, reading: Reading) -> Table:
    rows = [row for row in grid.rows if not is_ruled_line(row[1])]
    heading, start = find_header(rows, reading.header)
    names = column_names(heading, rows, start, is_aligned=grid.is_aligned)
    body = [
        (line, cells[: len(names)])
        for line, cells in rows[start:]
        if not (is_note(cells, len(names)) or (heading and cells == heading[1]))
    ]
    if body and _SUMMARY.fullmatch(next(filter(str.strip, body[-1][1]), "").strip(" :")):
        body.pop()
    lines = [line for line, _ in body]
    cells = [_without_shared_unit(column) for column in Layout(names, None, body, [], []).columns()]

    columns, marks = [], decimal_marks(cells, reading.decimal)
    for given, name, column, mark in zip(names, unique(names), cells, marks, strict=True):
        if given or any(column):
            distinct = list(dict.fromkeys(column))
            values = np.array([number_in(cell, mark or "point") for cell in distinct])
            absent = np.isnan(values) & [is_missing(cell) for cell in distinct]
            is_id = bool(
                (heading and not given) or ID_NAME.fullmatch(name) or _ID_ENDING.fullmatch(name)
            )
            columns.append(column_of(name, column, lines, values, absent, is_id=is_id))
    return Table(columns, lines, has_header=bool(heading), remarks=grid.remarks)


def _without_shared_unit(cells: Sequence[str]) -> Sequence[str]:
    present = [cell.strip() for cell in cells[:200] if not is_missing(cell)]
    units = Counter(match[1] for cell in present if (match := WITH_UNIT.fullmatch(cell)))
    unit = next((unit for unit, count in units.most_common(1) if count >= 0.8 * len(present)), "")
    return [cell.strip().removesuffix(unit) for cell in cells] if unit else cells
