"""A table's header and body, without what stands around them."""

from collections import Counter
from dataclasses import dataclass
from itertools import pairwise, zip_longest

from backprop_explorer.data.limits import MAX_SAMPLES
from backprop_explorer.data.numbers import is_missing, looks_numeric, measure_in
from backprop_explorer.data.tables.choices import Reading
from backprop_explorer.data.tables.grid import Grid, Row
from backprop_explorer.data.tables.header import YEAR, column_names, find_header, is_ruled_line
from backprop_explorer.data.tables.remarks import Remark, listing
from backprop_explorer.data.tables.summaries import SAMPLED_ROWS, non_samples
from backprop_explorer.messages.errors import InputError

MOST_PADDING = 2_000_000  # cells


@dataclass(frozen=True)
class Layout:
    """A column without a name has an empty one. No row of `body` is longer than `names`."""

    names: list[str]
    header_line: int | None
    body: list[Row]
    left_out: list[Row]
    remarks: list[Remark]

    def columns(self) -> list[tuple[str, ...]]:
        width, cells = len(self.names), sum(len(row) for _, row in self.body)
        if len(self.body) > MAX_SAMPLES:
            raise InputError("too_many_rows", limit=MAX_SAMPLES)
        if len(self.body) < 2:
            raise InputError("empty_table")
        if width * len(self.body) > cells + max(cells, MOST_PADDING):
            line, shortest = min(self.body, key=lambda row: len(row[1]))
            raise InputError("table_ragged", line=line, found=len(shortest), width=width)
        columns = list(zip_longest(*(row for _, row in self.body), fillvalue=""))
        return columns + [("",) * len(self.body)] * (width - len(columns))


def layout_of(grid: Grid, reading: Reading) -> Layout:
    rows, noted = _without_margins([row for row in grid.rows if not is_ruled_line(row[1])])
    heading, start = _header(rows, reading)
    names = column_names(heading, rows, start, is_aligned=grid.is_aligned)
    names = _with_subheadings(
        names, [row for row in rows[:start] if heading and row[0] > heading[0]]
    )
    below = [row for row in rows if not heading or row[0] > heading[0]]
    others = {line for line, _ in rows[:start]} | non_samples(rows[start:], heading, len(names))
    unused = (others - set(reading.keep)) | set(reading.leave_out)

    body = [row for row in below if row[0] not in unused]
    for line, cells in body:
        if grid.form == "sheet" and len(cells) > len(names):  # no separator is to blame here
            noted.append(line)
            del cells[len(names) :]
        if len(cells) > len(names) or (grid.is_aligned and len(cells) < len(names)):
            raise InputError("table_ragged", line=line, found=len(cells), width=len(names))

    remarks = [Remark("header", {"line": heading[0]}) if heading else Remark("no_header")]
    skipped = [line for line, cells in rows if line in unused and (line, cells) != heading]
    for code, lines in (("skipped", skipped), ("side_notes", sorted(noted))):
        remarks += [Remark(code, {"count": len(lines), "lines": listing(lines)})] * bool(lines)
    left_out = [row for row in below if row[0] in unused]
    return Layout(names, heading[0] if heading else None, body, left_out, remarks)


def _without_margins(rows: list[Row]) -> tuple[list[Row], list[int]]:
    """Drops what stands left or right of the table, beyond an empty column. A title there keeps
    its row. The lines are those that lost a note."""
    sample = rows[:SAMPLED_ROWS] + rows[SAMPLED_ROWS :: 1 + len(rows) // SAMPLED_ROWS]
    counts = Counter(i for _, cells in sample for i, cell in enumerate(cells) if cell.strip())
    full = [i for i, count in counts.items() if 2 * count > len(sample)]
    if not full:
        return rows, []
    first, end = min(full), max(full) + 1
    while counts[first - 1]:
        first -= 1
    while counts[end]:
        end += 1
    # Beyond an empty column, a name in the top row with values under it is still the table's.
    named = [i for i, cell in enumerate(rows[0][1]) if cell.strip() and counts[i] > 1]
    first, end = min([first, *named]), max([end, *(i + 1 for i in named)])
    inside, noted = [], []
    for line, cells in rows:
        is_apart = len(cells) > end and not cells[end].strip()
        kept = cells[first : end if is_apart else None]
        while kept and not kept[-1].strip():
            kept.pop()
        inside += [(line, kept)] * bool(kept)
        noted += [line] * (is_apart or any(map(str.strip, cells[:first])))
    return inside, noted


def _header(rows: list[Row], reading: Reading) -> tuple[Row | None, int]:
    lines = [line for line, _ in rows]
    if reading.header_line:
        if reading.header_line not in lines:
            raise InputError("no_such_line", ("header_line",), line=reading.header_line)
        return rows[at := lines.index(reading.header_line)], at + 1
    heading, start = find_header(rows, reading.header)
    if not heading and reading.header is None and _has_numbers_for_names(rows[start:]):
        return rows[start], start + 1
    return heading, start


def _with_subheadings(names: list[str], under: list[Row]) -> list[str]:
    """A name that spans several columns gives way to the different ones under it."""
    lower = [" ".join(cell.split()) for cell in under[0][1]] if under else []
    spans, pairs = Counter(names), Counter(zip(names, lower, strict=False))
    return [
        own if own and spans[name] > 1 and pairs[name, own] == 1 else name
        for name, own in zip_longest(names, lower[: len(names)], fillvalue="")
    ]


def _has_numbers_for_names(rows: list[Row]) -> bool:
    """Numbers that name columns count up, as years do; and something in their row is unlike the
    column under it."""
    first, *others = (cells for _, cells in rows[:SAMPLED_ROWS])
    numbers = [cell.strip() for cell in first if looks_numeric(cell)]
    if not all(cell.isdecimal() and len(cell) < 9 for cell in numbers):
        return False
    steps = {int(after) - int(before) for before, after in pairwise(numbers)}
    if not steps or min(steps) < 1:
        return False
    columns = zip_longest(*others, fillvalue="")
    if all(map(YEAR.fullmatch, numbers)) and len(others) > 3 and not any(map(_has_years, columns)):
        return True
    if len(steps) > 1:
        return False
    return any(map(_is_unlike, first, zip_longest(*others, fillvalue="")))


def _has_years(column: tuple[str, ...]) -> bool:
    return 4 * sum(bool(YEAR.fullmatch(cell.strip())) for cell in column) >= len(column)


def _is_unlike(name: str, column: tuple[str, ...]) -> bool:
    cells = [cell for cell in column if not is_missing(cell)]
    values = [value for cell in cells if (value := measure_in(cell, "point")[0]) == value]
    if is_missing(name) or not cells:
        return False
    if 2 * len(values) <= len(cells):
        return name not in cells and len(set(cells)) < len(cells)
    if not looks_numeric(name):
        return True
    return float(name) > 1000 and not min(values) / 1.2 <= float(name) <= 1.2 * max(values)
