"""Numbers as tables spell them."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable
from itertools import islice
from math import nan
from typing import Literal

from backprop_explorer.limits import MAX_MAGNITUDE

Decimal = Literal["point", "comma"]

MISSING = frozenset(
    ["", "na", "n/a", "n.a.", "nan", "null", "?", "-", "--", "–", "—", ".", "<na>", "#n/a", "결측"]
)

_MARKS = str.maketrans("−–", "--", "$€£₩¥원'’")
_WITH_UNIT = re.compile(r"[-+−]?[0-9][0-9.,]{0,30} ?((?:°|[^\W\d])[\w/²³°]{0,7}|℃|㎡)")
_GROUPED = r"[-+]?[1-9][0-9]{0,2}(?:G[0-9]{3})+(?:D[0-9]*)?%?"
_PLAIN = r"[-+]?(?:[0-9]+(?:D[0-9]*)?|D[0-9]+)(?:[eE][-+]?[0-9]+)?%?"
_SPELLINGS: dict[Decimal, re.Pattern[str]] = {
    "point": re.compile(f"{_PLAIN}|{_GROUPED}".replace("G", ",").replace("D", r"\.")),
    "comma": re.compile(f"{_PLAIN}|{_GROUPED}".replace("G", r"\.").replace("D", ",(?=[0-9])")),
}


def is_missing(cell: str) -> bool:
    return cell.strip().casefold() in MISSING


def bare(cell: str) -> str:
    """Without currency signs, spaces between thousands, or an accountant's brackets."""
    if cell.replace(".", "", 1).removeprefix("-").isdecimal() and cell.isascii():
        return cell
    text = unicodedata.normalize("NFKC", cell[:60]).translate(_MARKS).strip()
    text = re.sub(r"(?<=[0-9]) (?=[0-9]{3}(?![0-9])|%)|(?<=^[-+]) +", "", text)
    return re.sub(r"^\((.*)\)$|^(.*[0-9])-$", r"-\1\2", text)


def looks_numeric(cell: str) -> bool:
    text = bare(cell)
    return any(spelling.fullmatch(text) for spelling in _SPELLINGS.values())


def decimal_votes(cells: Iterable[str]) -> tuple[set[Decimal], str | None]:
    """The marks that some cell can only be read with, and a cell like 1,234 that takes both."""
    votes: set[Decimal] = set()
    unclear = None
    for cell in cells:
        if ("," in cell or "." in cell) and ("," in cell or "point" not in votes):
            fitting = [
                mark for mark, spelling in _SPELLINGS.items() if spelling.fullmatch(bare(cell))
            ]
            if len(fitting) == 1:
                votes.update(fitting)
            elif fitting and "," in cell:
                unclear = unclear or cell
    return votes, unclear


def number_in(cell: str, decimal: Decimal) -> float:
    """NaN where it is no number."""
    text = bare(cell)
    if not _SPELLINGS[decimal].fullmatch(text):
        return nan
    text = text.replace(",", "") if decimal == "point" else text.replace(".", "").replace(",", ".")
    value = float(text.removesuffix("%")) / (100 if text.endswith("%") else 1)
    return value if abs(value) <= MAX_MAGNITUDE else nan


def shared_unit(cells: Iterable[str]) -> str:
    """The "mm" of a column in which nearly every cell is written like "39.1 mm"."""
    present = [cell for cell in islice(cells, 200) if not is_missing(cell)]
    units = Counter(match[1] for cell in present if (match := _WITH_UNIT.fullmatch(cell.strip())))
    return next((unit for unit, count in units.most_common(1) if count >= 0.8 * len(present)), "")
