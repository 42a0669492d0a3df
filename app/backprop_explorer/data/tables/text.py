"""Text files: their encoding and their separator."""

import csv
import re
from codecs import BOM_UTF16_BE, BOM_UTF16_LE
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import islice

from backprop_explorer.data.limits import MAX_COLUMNS, MAX_SAMPLES
from backprop_explorer.data.numbers import looks_numeric
from backprop_explorer.data.tables.grid import Grid, Row, filled_rows
from backprop_explorer.data.tables.remarks import Remark
from backprop_explorer.messages.errors import InputError, excerpt

MOST_LINES, LONGEST_LINE = 2**20, 500 * MAX_COLUMNS  # blank lines count here
DELIMITERS = ("tab", "semicolon", "comma")  # what a spreadsheet saves
SAMPLED_LINES, SAMPLED_LETTERS = 100, 100_000

# In CP949, everyday Hangul and the signs that go with it. Western text as good as never fits.
# As UTF-8 these would be whole words of accented letters, such as ȫâȣ for 홍창호.
_KOREAN_THAT_FITS_UTF8 = re.compile(
    rb"(?:[\0-\x7f]++|(?<!\w)(?=[\xa1-\xc3]{0,8}[\xc4-\xc8])(?:[\xc3-\xc8][\xa1-\xbf]){2,}+(?!\w))*+"
)
_HANGUL = re.compile(rb"(?:[\0-\x7f]++|[\xa1-\xa7\xb0-\xc8][\xa1-\xfe])*+")


def text_grid(content: bytes, encoding: str | None, separators: Sequence[str] = ()) -> Grid:
    if max(content.count(b"\n"), content.count(b"\r")) > MOST_LINES:
        raise InputError("too_many_rows", limit=MAX_SAMPLES)
    encoding = encoding or _plausible_encoding(content)
    text = _decoded(content, encoding)
    if text is None:
        raise InputError("wrong_encoding", ("encoding",), name=excerpt(encoding))
    sample = list(islice(filter(str.strip, _lines(text[:SAMPLED_LETTERS])), SAMPLED_LINES))
    separator = max(separators or SPLITTERS, key=lambda name: _fit(SPLITTERS[name], sample))
    remarks = [Remark(f"separator.{separator}")]
    remarks += [Remark("encoding", {"name": encoding.upper()})] * (encoding != "utf-8")
    return Grid(filled_rows(SPLITTERS[separator](_lines(text))), separator, remarks)


def _decoded(content: bytes, encoding: str) -> str | None:
    try:
        text = content.decode(encoding)
    except UnicodeDecodeError:
        return None
    return None if "\0" in text else text.removeprefix("\ufeff")


def _plausible_encoding(content: bytes) -> str:
    """A few names among numbers are too little to detect it from, so two readings mean asking."""
    is_wide = content.startswith((BOM_UTF16_LE, BOM_UTF16_BE))
    if _KOREAN_THAT_FITS_UTF8.fullmatch(content) and not content.isascii():
        return "cp949"
    names = ["utf-16"] if is_wide else ["utf-8", "cp949", "cp1252"]
    fitting = (name for name in names if _decoded(content, name) is not None)
    if not (first := next(fitting, None)):
        raise InputError("not_a_table")
    if first != "cp949" or _HANGUL.fullmatch(content) or not next(fitting, None):
        return first
    word = next(w[0] for w in re.finditer(rb"[^\s,;|]++", content) if not w[0].isascii())
    korean, western = (excerpt(word.decode(name, "replace")) for name in names[1:])
    raise InputError("encoding_unclear", ("encoding",), korean=korean, western=western)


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
