"""What the cells of one sheet of a workbook show."""

import re
from collections.abc import Iterator
from typing import Any

from openpyxl.worksheet._reader import FORMULA_TAG, WorkSheetParser

from backprop_explorer.data.limits import MAX_COLUMNS, MAX_TABLE_VALUES
from backprop_explorer.data.tables.grid import UNCOMPUTED, Row, filled_rows
from backprop_explorer.messages.errors import InputError


class SheetReader(WorkSheetParser):
    """openpyxl's streaming parser. Its public rows are padded out to the last column, and know
    neither of merged cells nor of formulas without values."""

    def __init__(self, sheet: Any) -> None:
        book = sheet.parent
        dates = book.epoch, book._date_formats, book._timedelta_formats
        super().__init__(sheet._get_source(), sheet._shared_strings, True, *dates)
        self.room = MAX_TABLE_VALUES

    def parse_cell(self, element: Any) -> dict[str, Any]:
        cell: dict[str, Any] = super().parse_cell(element)
        is_formula = cell["value"] is None and element.find(FORMULA_TAG) is not None
        return cell | {"value": UNCOMPUTED} if is_formula and element.get("t") != "str" else cell

    def rows(self, *, as_seen: bool) -> list[Row]:
        rows = filled_rows(self._rows(UNCOMPUTED if as_seen else ""))
        if as_seen and self.merged_cells:
            self._unmerge(dict(rows), self.merged_cells.mergeCell)
        return rows

    def _rows(self, uncomputed: str) -> Iterator[Row]:
        for line, cells in self.parse():
            # What stands past the widest table, after a gap, is a note.
            texts = {
                cell["column"]: uncomputed if cell["value"] == UNCOMPUTED else _text(cell["value"])
                for cell in cells
                if cell["value"] is not None and cell["column"] <= MAX_COLUMNS + 1
            }
            row = [""] * self._take(max(texts, default=0))
            for column, text in texts.items():
                row[column - 1] = text
            yield line, row

    def _unmerge(self, rows: dict[int, list[str]], areas: Any) -> None:
        last = max(rows, default=0)
        for area in areas:
            left, right, top = (
                area.min_col - 1,
                min(area.max_col, MAX_COLUMNS),
                rows.get(area.min_row, []),
            )
            is_title = right - left > 1 and sum(map(bool, top)) == 1
            if left >= len(top) or is_title:
                continue
            lines = range(area.min_row, min(area.max_row, last) + 1)
            self._take(len(lines) * right)
            for cells in filter(None, map(rows.get, lines)):
                cells += [""] * (right - len(cells))
                cells[left:right] = [top[left]] * (right - left)

    def _take(self, cells: int) -> int:
        self.room -= cells
        if self.room < 0:
            raise InputError("too_many_cells", limit=MAX_TABLE_VALUES)
        return cells


def _text(value: object) -> str:
    # With one more digit, a sheet's own 1.234 cannot be taken for 1234.
    if isinstance(value, float) and re.fullmatch(r"-?\d+\.\d{3}", str(value)):
        return f"{value}0"
    return str(value)
