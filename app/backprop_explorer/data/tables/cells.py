"""From a file's bytes to rows of text, each with its line number."""

import csv
import io
import re
import warnings
import zipfile
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import islice

import charset_normalizer
import openpyxl

from backprop_explorer.data.tables import Remark
from backprop_explorer.data.tables.numbers import looks_numeric
from backprop_explorer.effort import spend
from backprop_explorer.limits import MAX_COLUMNS, MAX_SAMPLES, MAX_TABLE_BYTES
from backprop_explorer.messages import InputError

Row = tuple[int, list[str]]

OTHER_ENCODINGS = ["utf_16", "cp949", "cp1252"]
SPARE_ROWS = 200  # for titles, a header and notes
MOST_LINES, LONGEST_LINE = 2**20, 500 * MAX_COLUMNS  # blank lines count here
SAMPLED_LINES, SAMPLED_LETTERS = 100, 100_000


def rows_of(content: bytes) -> tuple[list[Row], list[Remark]]:
    """Blank rows are left out, and so are the empty cells that end a row."""
    _check_size(len(content))
    if content.startswith(b"PK\x03\x04"):
        return _sheet_rows(content)
    if max(content.count(b"\n"), content.count(b"\r")) > MOST_LINES:
        raise InputError("too_many_rows", limit=MAX_SAMPLES)
    text, encoding = _decoded(content)
    sample = list(islice(filter(str.strip, _lines(text[:SAMPLED_LETTERS])), SAMPLED_LINES))
    separator = max(SPLITTERS, key=lambda name: _fit(SPLITTERS[name], sample))
    remarks = [Remark(f"separator.{separator}")]
    if encoding != "UTF-8":
        remarks.append(Remark("encoding", {"name": encoding}))
    return _kept(SPLITTERS[separator](_lines(text))), remarks


def _decoded(content: bytes) -> tuple[str, str]:
    try:  # first, since accented UTF-8 can pass for Korean
        text, encoding = content.decode("utf-8-sig"), "UTF-8"
    except UnicodeDecodeError:
        best = charset_normalizer.from_bytes(content, cp_isolation=OTHER_ENCODINGS).best()
        text, encoding = (
            (str(best), best.encoding.upper().replace("_", "-")) if best else ("\0", "")
        )
    if "\0" in text:
        raise InputError("not_a_table")
    return text, encoding


def _lines(text: str) -> Iterator[str]:
    """One at a time, so that a table past a limit is refused before most of it is read."""
    for line, match in enumerate(re.finditer(r"(?!\Z)([^\r\n]*+)(?:\r\n?|\n)?", text), 1):
        if match.end() - match.start() > LONGEST_LINE:
            raise InputError("too_many_columns", line=line, limit=MAX_COLUMNS)
        yield match[1] + "\n"


def _delimited(mark: str, lines: Iterable[str]) -> Iterator[Row]:
    reader, line = csv.reader(lines, delimiter=mark, skipinitialspace=True), 1
    try:
        for cells in reader:
            # A quote that is never closed swallows the rows after it.
            if reader.line_num > line and any(
                c.count(mark) >= len(cells) - 1 > 0 and "\n" in c for c in cells
            ):
                raise InputError("open_quote", line=line)
            yield line, cells
            line = reader.line_num + 1
    except csv.Error:
        raise InputError("open_quote", line=line) from None


def _aligned(cell: str, lines: Iterable[str]) -> Iterator[Row]:
    for line, text in enumerate(lines, 1):
        cells = islice(re.finditer(cell, text), MAX_COLUMNS + 1)
        yield line, [match[0].strip('"') for match in cells]


# Where two fit equally well the earlier wins, so "1,5;2,5" has decimal commas.
SPLITTERS: dict[str, Callable[[Iterable[str]], Iterator[Row]]] = {
    "tab": partial(_delimited, "\t"),
    "semicolon": partial(_delimited, ";"),
    "bar": partial(_delimited, "|"),
    "comma": partial(_delimited, ","),
    "gaps": partial(_aligned, r'"[^"]*"(?!\S)|\S+(?: \S+)*'),
    "spaces": partial(_aligned, r'"[^"]*"(?!\S)|\S+'),
}


def _fit(split: Callable[[Iterable[str]], Iterator[Row]], sample: list[str]) -> float:
    """The right separator gives rows of one width, in which numbers stand alone."""
    rows = []
    for line in sample:
        try:
            rows += [cells for _, cells in split([line])]
        except InputError:
            continue
    widths = Counter(len(cells) for cells in rows if len(cells) > 1).most_common(1)
    regular = [cells for cells in rows if widths and len(cells) == widths[0][0]]
    numeric = [sum(map(looks_numeric, cells[:50])) for cells in regular]
    return sum(1 + count / min(widths[0][0], 50) + count / 400 for count in numeric)


def _sheet_rows(content: bytes) -> tuple[list[Row], list[Remark]]:
    try:
        # zipfile never unpacks more than a member says it holds.
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            _check_size(sum(member.file_size for member in archive.infolist()))
        with warnings.catch_warnings(action="ignore"):
            book = openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=True)
            for sheet in book.worksheets:
                sheet.reset_dimensions()  # what a sheet says of its size may be wrong
                values = islice(sheet.iter_rows(values_only=True), MOST_LINES)
                rows = _kept(
                    (line, [_text(value) for value in row]) for line, row in enumerate(values, 1)
                )
                if len(rows) > 1 and any(len(cells) > 1 for _, cells in rows):
                    return rows, [Remark("sheet", {"name": sheet.title})]
    except InputError:
        raise
    except Exception:  # openpyxl lets a damaged file raise anything
        raise InputError("not_a_table") from None
    return [], []


def _text(value: object) -> str:
    # With an exponent, a sheet's own 1.234 cannot be taken for 1234 in a table of decimal commas.
    if isinstance(value, float) and re.fullmatch(r"-?\d+\.\d{3}", str(value)):
        return f"{value}0"
    return "" if value is None else str(value)


def _kept(rows: Iterable[Row]) -> list[Row]:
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


def _check_size(size: int) -> None:
    if size > MAX_TABLE_BYTES:
        raise InputError("table_too_large", limit=MAX_TABLE_BYTES // 2**20)
    spend(size / 2)
