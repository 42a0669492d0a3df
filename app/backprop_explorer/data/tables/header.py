"""Where a table's header and its data start. Version-1 files are read by these rules too, so a
new one belongs in layout.py."""

import re
from collections import Counter

from backprop_explorer.data.numbers import is_missing, looks_numeric
from backprop_explorer.data.tables.grid import SPARE_ROWS, Row
from backprop_explorer.messages.errors import InputError

YEAR = re.compile(r"(19|20)\d\d")
_RULE = re.compile(r"[-=_+:| ]*[-=]{3}[-=_+:| ]*|```\w*")


def usual_width(rows: list[Row]) -> int:
    widths = Counter(len(cells) for _, cells in rows if len(cells) > 1)
    if not widths:
        raise InputError("one_column" if rows else "empty_table")
    return max(widths, key=lambda width: (widths[width], width))


def find_header(rows: list[Row], header: bool | None) -> tuple[Row | None, int]:
    """The header, if there is one, and the index of the first row of data."""
    width = usual_width(rows)
    start = _first_data_row(rows, width, header)
    return _heading(rows[:start], width) if header is not False else None, start


def column_names(
    heading: Row | None, rows: list[Row], start: int, *, is_aligned: bool
) -> list[str]:
    """One for each column, and empty where it has none."""
    usual = usual_width(rows)
    if heading:
        names = _names(heading[1], rows[start:], usual, is_aligned=is_aligned)
        return names + [""] * (usual - len(names))
    # Rows that end in gaps are short, so without a header the widest common row sets the width.
    widths = Counter(len(cells) for _, cells in rows)
    return [""] * max([usual, *(w for w, n in widths.items() if n > max(1, widths[usual] / 10))])


def _names(cells: list[str], body: list[Row], width: int, *, is_aligned: bool) -> list[str]:
    names = [" ".join(cell.split()) for cell in cells]
    if is_aligned and names[0] == "#" and len(names) > width:  # as NumPy writes a header
        return names[1:]
    # R and pandas print a label for each row, with no heading above it.
    labels = {row[0] for _, row in body if "." not in row[0]}
    has_labels = len(names) == width - 1 and len(labels) == len(body)
    return ["", *names] if has_labels else names


def is_ruled_line(cells: list[str]) -> bool:
    start = next(cell for cell in cells if cell.strip())
    return bool(_RULE.fullmatch(start[:200])) and all(_RULE.fullmatch(c[:200]) for c in cells if c)


def is_note(cells: list[str], width: int) -> bool:
    is_comment = cells[0].startswith("# ") or cells[0] == "#"
    return is_comment or (
        len(cells) == 1 and width > 2 and not looks_numeric(cells[0]) and " " in cells[0].strip()
    )


def _first_data_row(rows: list[Row], width: int, header: bool | None) -> int:
    """The first row that has numbers where the later rows have them."""
    full = [
        i
        for i, (_, cells) in enumerate(rows[:SPARE_ROWS])
        if 2 * _filled(cells) > width and cells[0][:2] != "# "
    ]
    if not full:
        return 0
    numeric = numeric_columns([rows[i][1] for i in full[len(full) // 3 :][:40]], width)

    def is_data(cells: list[str]) -> bool:
        present = [cells[c] for c in numeric if c < len(cells) and not is_missing(cells[c])]
        return (
            2 * sum(map(looks_numeric, present)) >= len(present)
            and len(cells) >= width - 1 - width // 3
        )

    start = next((i for i in full if is_data(rows[i][1])), full[0])
    first = rows[start][1]
    if start > full[0]:
        while _is_sparse_sample(rows[start - 1][1]) and start - 1 not in full:
            start -= 1
        return start
    if header is None:
        header = _reads_as_names(
            first, [cells for _, cells in rows[start + 1 : start + 1000]], numeric
        )
    return start + header


def numeric_columns(rows: list[list[str]], width: int) -> list[int]:
    return [column for column in range(min(width, 100)) if _is_numeric(rows, column)]


def _is_numeric(rows: list[list[str]], column: int) -> bool:
    cells = [row[column] for row in rows if column < len(row) and not is_missing(row[column])]
    return 2 * sum(map(looks_numeric, cells)) > len(cells)


def _is_sparse_sample(cells: list[str]) -> bool:
    return any(map(looks_numeric, cells))


def _reads_as_names(first: list[str], others: list[list[str]], numeric: list[int]) -> bool:
    """For a first row that has numbers, or a table that has none."""
    numbered = first[1:] if first[0] not in ("0", "1") else first
    if len(first) > 3 and numbered in ([str(n + i) for i in range(len(numbered))] for n in (0, 1)):
        return True
    if not all(YEAR.fullmatch(first[c]) for c in numeric if c < len(first)):
        return False  # of other numbers, only years serve as names
    for column in set(range(min(len(first), 100))) - set(numeric):
        values = {row[column] for row in others if column < len(row)}
        if first[column] not in values and 2 * len(values) <= len(others):
            return True
    return False


def _heading(above: list[Row], width: int) -> Row | None:
    """The fullest row of the block just above the data. A row of units may stand under it."""
    block: list[Row] = []
    for line, cells in above:
        if 2 * _filled(cells) >= width and len(cells) > 1:
            block = (
                [*block, (line, cells)] if block and line == block[-1][0] + 1 else [(line, cells)]
            )
    return min(block, key=lambda row: abs(_filled(row[1]) - width), default=None)


def _filled(cells: list[str]) -> int:
    return sum(bool(cell.strip()) for cell in cells)
