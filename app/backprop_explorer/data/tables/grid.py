"""A file as rows of text, each with its line number."""

from collections.abc import Iterable
from dataclasses import dataclass

from backprop_explorer.data.limits import MAX_COLUMNS, MAX_SAMPLES, MAX_TABLE_BYTES
from backprop_explorer.data.tables.remarks import Remark
from backprop_explorer.messages.errors import InputError

Row = tuple[int, list[str]]

SPARE_ROWS = 200  # for titles, a header and notes
UNCOMPUTED = "=…"  # stands for a formula that was saved without its value


@dataclass(frozen=True)
class Grid:
    """Blank rows are left out, and so are the empty cells that end a row. `form` is the name of a
    separator, or "sheet"."""

    rows: list[Row]
    form: str
    remarks: list[Remark]

    @property
    def top(self) -> list[Row]:
        """Among these is the header."""
        return self.rows[:12]

    @property
    def is_aligned(self) -> bool:
        return self.form in ("gaps", "spaces")


def filled_rows(rows: Iterable[Row]) -> list[Row]:
    kept = []
    for line, cells in rows:
        while cells and not cells[-1].strip():
            cells.pop()
        if len(cells) > MAX_COLUMNS:
            raise InputError("too_many_columns", line=line, limit=MAX_COLUMNS)
        if cells:
            kept.append((line, cells))
        if len(kept) > MAX_SAMPLES + SPARE_ROWS:
            raise InputError("too_many_rows", limit=MAX_SAMPLES)
    return kept


def check_size(size: int) -> None:
    if size > MAX_TABLE_BYTES:
        raise InputError("table_too_large", limit=MAX_TABLE_BYTES // 2**20)
