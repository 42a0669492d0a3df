"""The user's answers to a table's questions. Whatever is left out is worked out from the file."""

from dataclasses import dataclass
from typing import Literal

from backprop_explorer.data.numbers import Decimal

ColumnKind = Literal["number", "category", "skip"]

ENCODINGS = (
    "utf-8",
    "utf-16",
    "cp949",
    "cp1252",
    "cp1250",
    "cp1251",
    "cp932",
    "gb18030",
    "big5",
    "mac-roman",
)


@dataclass(frozen=True)
class Reading:
    """From bytes to columns. Rows go by their line in the file."""

    sheet: str | None = None
    encoding: str | None = None
    header: bool | None = None
    header_line: int | None = None
    decimal: Decimal | None = None
    leave_out: tuple[int, ...] = ()
    keep: tuple[int, ...] = ()


@dataclass(frozen=True)
class Choices:
    """From columns to samples. Columns go by name, or by their number from 1."""

    reading: Reading = Reading()
    target: str | None = None
    kinds: tuple[tuple[str, ColumnKind], ...] = ()
    test_fraction: float = 0
    seed: int = 0
    version: int = 2  # of the reader
