"""From a file's bytes to rows of text."""

from backprop_explorer.data.tables.choices import Reading
from backprop_explorer.data.tables.grid import Grid, check_size
from backprop_explorer.data.tables.sheets import sheet_grid
from backprop_explorer.data.tables.text import text_grid


def is_workbook(content: bytes) -> bool:
    return content.startswith(b"PK\x03\x04")


def grid_of(content: bytes, reading: Reading) -> Grid:
    check_size(len(content))
    if is_workbook(content):
        return sheet_grid(content, reading.sheet)
    return text_grid(content, reading.encoding)
