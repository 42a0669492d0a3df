"""Which rows are the title, the header, the data and the notes."""

import re
from collections import Counter
from dataclasses import dataclass

from backprop_explorer.data.tables import Remark
from backprop_explorer.data.tables.cells import SPARE_ROWS, Row
from backprop_explorer.data.tables.numbers import is_missing, looks_numeric
from backprop_explorer.limits import MAX_SAMPLES
from backprop_explorer.messages import InputError

SUMMARY = re.compile(r"(grand )?totals?|sum|mean|average|합계|총계|평균|계", re.IGNORECASE)
_RULE = re.compile(r"[-=_+:| ]*[-=]{3}[-=_+:| ]*|```\w*")


@dataclass(frozen=True)
class Layout:
    """`names` is empty without a header. Every row of `body` is `width` cells long."""

    names: list[str]
    body: list[Row]
    width: int
    remarks: list[Remark]


def layout_of(rows: list[Row], header: bool | None, *, is_aligned: bool) -> Layout:
    rows = [(line, cells) for line, cells in rows if not _is_ruled_line(cells)]
    widths = Counter(len(cells) for _, cells in rows if len(cells) > 1)
    if not widths:
        raise InputError("one_column" if rows else "empty_table")
    usual = max(widths, key=lambda width: (widths[width], width))
    start = _first_data_row(rows, usual, header)
    above, body = rows[:start], rows[start:]
    heading = _heading(above, usual) if header is not False else None
    names = _names(heading[1], body, usual, is_aligned=is_aligned) if heading else []
    # Rows that end in gaps are short, so without a header the widest common row sets the width.
    common = [width for width, count in widths.items() if count > max(1, widths[usual] / 10)]
    width = max(usual, len(names)) if names else max([usual, *common])

    skipped, data = [line for line, _ in above if not heading or line != heading[0]], []
    for line, cells in body:
        if _is_note(cells, width) or (heading and cells == heading[1]):
            skipped.append(line)
        elif len(cells) > width or (is_aligned and len(cells) < width):
            raise InputError("table_ragged", line=line, found=len(cells), width=width)
        else:
            cells += [""] * (width - len(cells))
            data.append((line, cells))
    if data and SUMMARY.fullmatch(next((c for c in data[-1][1] if c.strip()), "").strip(" :")):
        skipped.append(data.pop()[0])
    if len(data) > MAX_SAMPLES:
        raise InputError("too_many_rows", limit=MAX_SAMPLES)
    if len(data) < 2:
        raise InputError("empty_table")

    remarks = [Remark("header", {"line": heading[0]}) if heading else Remark("no_header")]
    if skipped:
        lines = ", ".join(map(str, skipped[:8])) + ", …" * (len(skipped) > 8)
        remarks.append(Remark("skipped", {"count": len(skipped), "lines": lines}))
    return Layout(names + [""] * (width - len(names)) if names else [], data, width, remarks)


def _names(cells: list[str], body: list[Row], width: int, *, is_aligned: bool) -> list[str]:
    names = [" ".join(cell.split()) for cell in cells]
    if is_aligned and names[0] == "#" and len(names) > width:  # as NumPy writes a header
        return names[1:]
    # R and pandas print a label for each row, with no heading above it.
    labels = {row[0] for _, row in body if "." not in row[0]}
    has_labels = len(names) == width - 1 and len(labels) == len(body)
    return ["", *names] if has_labels else names


def _is_ruled_line(cells: list[str]) -> bool:
    start = next(cell for cell in cells if cell.strip())
    return bool(_RULE.fullmatch(start[:200])) and all(_RULE.fullmatch(c[:200]) for c in cells if c)


def _is_note(cells: list[str], width: int) -> bool:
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
    later = [rows[i][1] for i in full[len(full) // 3 :][:40]]
    numeric = [column for column in range(min(width, 100)) if _is_numeric(later, column)]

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
    if not all(re.fullmatch(r"(19|20)\d\d", first[c]) for c in numeric if c < len(first)):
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
