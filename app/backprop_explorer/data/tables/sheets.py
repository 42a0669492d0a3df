"""Workbooks: which sheet holds the table. openpyxl is slow to load, so it waits until one comes."""

import io
import warnings
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from backprop_explorer.data.tables.grid import Grid, check_size
from backprop_explorer.data.tables.remarks import Remark, listing
from backprop_explorer.messages.errors import InputError, excerpt


def unpacked_size(content: bytes) -> int:
    """zipfile never unpacks more than a member says it holds."""
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            return sum(member.file_size for member in archive.infolist())
    except Exception:  # a damaged archive can raise anything
        raise InputError("not_a_table") from None


@contextmanager
def _opened(content: bytes) -> Iterator[Any]:
    import openpyxl

    try:
        check_size(unpacked_size(content))
        with warnings.catch_warnings(action="ignore"):
            yield openpyxl.load_workbook(io.BytesIO(content), read_only=True)
    except InputError:
        raise
    except Exception:  # openpyxl lets a damaged file raise anything
        raise InputError("not_a_table") from None


def sheet_names(content: bytes) -> list[str]:
    with _opened(content) as book:
        return [sheet.title for sheet in book.worksheets]


def sheet_grid(content: bytes, name: str | None, *, as_seen: bool = True) -> Grid:
    """The named sheet, or the first that holds a table. `as_seen` passes hidden sheets over, and
    gives a merged cell's value to each of its cells."""
    from backprop_explorer.data.tables.sheet_reader import SheetReader

    with _opened(content) as book:
        names = [sheet.title for sheet in book.worksheets]
        if name and name not in names:
            raise InputError("no_sheet_named", ("sheet",), name=excerpt(name), known=listing(names))
        usual = [s.title for s in book.worksheets if s.sheet_state == "visible" or not as_seen]
        for title in [name] if name else usual:
            rows = SheetReader(book[title]).rows(as_seen=as_seen)
            if name or (len(rows) > 1 and any(len(cells) > 1 for _, cells in rows)):
                return Grid(rows, "sheet", [Remark("sheet", {"name": title})])
    return Grid([], "sheet", [])
