"""Numbers and matrices as people type and paste them."""

import re
from decimal import Decimal
from itertools import chain, zip_longest

from backprop_explorer.data.limits import MAX_MAGNITUDE, MAX_SAMPLES, MAX_UNITS
from backprop_explorer.data.numbers import has_power, in_ascii, plain_number, reads_both_ways
from backprop_explorer.messages.errors import InputError, excerpt

_PRINTOUT_WORDS = re.compile(
    r"Parameter containing:|\b(?:np\.|numpy\.|torch\.)?(?:array|tensor|matrix|float64|float32)\("
    r"|,\s{0,200}(?:dtype|requires_grad|device|grad_fn|shape)=[^\n]*|\)"
)
_NAME = re.compile(r"\A\s*+[^\W\d][\w.]{0,60}+ *+=")  # W = …
_MATLAB_SCALE = re.compile(r"\s*+1\.0+e([+-]\d{1,2}) \*")
_MATLAB_COLUMNS = re.compile(r"Columns? \d+(?: (?:through|and) \d+)?:?")


def read_number(text: str, *, comma_is_decimal: bool = False) -> float:
    """Takes 0.5, 0,5, 1/2, 50%, 5e-1 and a true minus sign."""
    plain = _plain(text).strip()
    parts = [plain_number(part.strip()) for part in plain.removesuffix("%").split("/", 1)]
    above, below, *_ = [*parts, 1.0]
    if above is None or below is None or "%" in plain[:-1]:
        raise InputError("not_a_number" if plain else "no_number", text=excerpt(text))
    if _may_be_thousands(plain) and not comma_is_decimal:
        readings = {"whole": plain.replace(",", ""), "decimal": plain.replace(",", ".")}
        raise InputError("comma_unclear", text=plain, **readings)
    if below == 0:
        raise InputError("zero_denominator", text=excerpt(text))
    value = above / below / (100 if plain.endswith("%") else 1)
    if not abs(value) <= MAX_MAGNITUDE:
        raise InputError("number_too_large", text=excerpt(text))
    return value


def _may_be_thousands(text: str) -> bool:
    return "," in text and reads_both_ways(text)


def read_matrix(text: str) -> list[list[float]]:
    """Takes cells copied from a spreadsheet, and what NumPy, PyTorch, Python and MATLAB print."""
    text = _NAME.sub("", _PRINTOUT_WORDS.sub("", _plain(text).lstrip("\ufeff")))
    if "..." in text:
        raise InputError("printout_cut")
    scale = _MATLAB_SCALE.match(text)
    blocks = _MATLAB_COLUMNS.split(text[scale.end() :] if scale else text)
    parts = [_cells(block) for block in blocks if block.strip()]
    cells = [list(chain(*row)) for row in zip_longest(*parts, fillvalue=[""])]
    if not cells:
        raise InputError("no_number", text="")
    has_decimal_comma = any("," in c and not _may_be_thousands(c) for row in cells for c in row)
    rows = [_row(row, r, len(cells[0]), has_decimal_comma) for r, row in enumerate(cells, 1)]
    return [[_scaled(value, int(scale[1])) for value in row] for row in rows] if scale else rows


def _cells(text: str) -> list[list[str]]:
    is_printout = "[" in text
    # In a printout brackets end the rows, so a long row may wrap.
    lines = re.split(r"[\];]", text.replace("[", " ")) if is_printout else text.splitlines()
    lines = [line.strip(" ,\r\n\t" if is_printout else " \r") for line in lines if line.strip()]
    lines = list(filter(None, lines))
    if len(lines) > MAX_SAMPLES:
        raise InputError("pasted_too_large", rows=MAX_SAMPLES, columns=MAX_UNITS)
    separator = re.compile(r"\s*+,\s*+|\s++" if is_printout else _separator(lines))
    cells = [separator.split(line, maxsplit=MAX_UNITS) for line in lines]
    if any(len(row) > MAX_UNITS for row in cells):
        raise InputError("pasted_too_large", rows=MAX_SAMPLES, columns=MAX_UNITS)
    return cells


def _scaled(value: float, exponent: int) -> float:
    """By moving the decimal point, since 1.2345 × 1000 is not quite 1234.5."""
    return float(Decimal(repr(value)).scaleb(exponent))


def _separator(lines: list[str]) -> str:
    text = "\n".join(lines)
    if mark := next((mark for mark in "\t;" if mark in text), None):
        return mark
    # "0,5 0,25" has decimal commas; "0.5, 0.25" and "1,2" do not.
    if re.search(r"[0-9] ++[-+0-9]", text) and ", " not in text and "." not in text:
        return r"\s+"
    return r"\s*,\s*|\s+"


def _row(cells: list[str], row: int, width: int, comma_is_decimal: bool) -> list[float]:
    if len(cells) != width:
        raise InputError("pasted_ragged", row=row, found=len(cells), first=width)
    values = []
    for column, cell in enumerate(cells, 1):
        try:
            values.append(read_number(cell.strip('"'), comma_is_decimal=comma_is_decimal))
        except InputError as error:
            if error.code not in ("not_a_number", "no_number"):
                raise
            raise InputError("pasted_cell", row=row, column=column, text=excerpt(cell)) from None
    return values


def _plain(text: str) -> str:
    return text if has_power(text) else in_ascii(text)
