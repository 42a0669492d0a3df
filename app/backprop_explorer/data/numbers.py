"""Numbers as people spell them, in tables and when they type."""

import re
import unicodedata
from collections.abc import Iterable
from math import nan
from typing import Literal

from backprop_explorer.data.limits import MAX_MAGNITUDE

Decimal = Literal["point", "comma"]

MISSING = frozenset(
    ["", "na", "n/a", "n.a.", "nan", "null", "?", "-", "--", "–", "—", ".", "<na>", "#n/a", "결측"]
)

_SIGNS = str.maketrans("−–‒⁄", "---/")
_ORNAMENTS = str.maketrans("", "", "$€£₩¥원'’")
_CURRENCY = re.compile("[$€£₩¥원]")
_POWER = re.compile(r"[0-9] ?[²³¹⁰-⁻¼-¾⅐-⅞]")
WITH_UNIT = re.compile(r"[-+−]?[0-9][0-9.,]{0,30} ?((?:°|[^\W\d])[\w/²³°]{0,7}|℃|㎡)")
_USUAL = re.compile(r"-?[0-9]{1,20}(?:\.[0-9]{1,20})?")  # as nearly every cell is
_GROUPED = r"[-+]?[1-9][0-9]{0,2}(?:G[0-9]{3})+(?:D[0-9]*)?%?"
_PLAIN = r"[-+]?(?:[0-9]+(?:D[0-9]*)?|D[0-9]+)(?:[eE][-+]?[0-9]+)?%?"
_SPELLINGS: dict[Decimal, re.Pattern[str]] = {
    "point": re.compile(f"{_PLAIN}|{_GROUPED}".replace("G", ",").replace("D", r"\.")),
    "comma": re.compile(f"{_PLAIN}|{_GROUPED}".replace("G", r"\.").replace("D", ",(?=[0-9])")),
}


def in_ascii(text: str) -> str:
    """Full-width digits, ½ and true minus signs as a keyboard has them."""
    return unicodedata.normalize("NFKC", text).translate(_SIGNS)


def has_power(text: str) -> bool:
    """10² and 1½ would be misread in ASCII, so they are no numbers."""
    return not text.isascii() and bool(_POWER.search(text))


def plain_number(text: str) -> float | None:
    """With either decimal mark, and nothing between its thousands."""
    text = text.replace(",", ".")
    return _value(text) if _SPELLINGS["point"].fullmatch(text) else None


def _value(text: str) -> float:
    return float(text.removesuffix("%")) / (100 if text.endswith("%") else 1)


def is_missing(cell: str) -> bool:
    return cell.strip().casefold() in MISSING


def bare(cell: str) -> str:
    """Without currency signs, spaces between thousands, or an accountant's brackets."""
    if cell.replace(".", "", 1).removeprefix("-").isdecimal() and cell.isascii():
        return cell
    text = in_ascii(cell[:60]).translate(_ORNAMENTS).strip()
    text = re.sub(r"(?<=[0-9]) (?=[0-9]{3}(?![0-9])|%)|(?<=^[-+]) +", "", text)
    return re.sub(r"^\((.*)\)$|^(.*[0-9])-$", r"-\1\2", text)


def looks_numeric(cell: str) -> bool:
    text = bare(cell)
    return any(spelling.fullmatch(text) for spelling in _SPELLINGS.values())


def decimal_votes(cells: Iterable[str]) -> set[Decimal]:
    """The marks that some cell can only be read with."""
    votes: set[Decimal] = set()
    for cell in cells:
        if ("," in cell or "." in cell) and ("," in cell or "point" not in votes):
            fitting = [
                mark for mark, spelling in _SPELLINGS.items() if spelling.fullmatch(bare(cell))
            ]
            if len(fitting) == 1:
                votes.update(fitting)
    return votes


def number_in(cell: str, decimal: Decimal) -> float:
    """NaN where it is no number."""
    text = bare(cell)
    if not _SPELLINGS[decimal].fullmatch(text):
        return nan
    text = text.replace(",", "") if decimal == "point" else text.replace(".", "").replace(",", ".")
    value = _value(text)
    return value if abs(value) <= MAX_MAGNITUDE else nan


def without_unit(cell: str) -> tuple[str, str]:
    """39.1 mm as 39.1 and mm. A percentage and a price keep their sign, which is their unit."""
    text = cell.strip()
    if text.isascii() and text[-1:].isdigit() and "$" not in text:
        return text, ""
    if currency := _CURRENCY.search(text):
        return text, currency[0]
    if match := WITH_UNIT.fullmatch(text):
        return text[: match.start(1)], match[1]
    return text, "%" if text.endswith(("%", "％")) else ""


def measure_in(cell: str, decimal: Decimal) -> tuple[float, str]:
    """A number and its unit."""
    if decimal == "point" and _USUAL.fullmatch(cell):
        return float(cell), ""
    text, unit = without_unit(cell)
    return nan if has_power(cell) else number_in(text, decimal), unit


def is_currency(unit: str) -> bool:
    return bool(_CURRENCY.fullmatch(unit))


def reads_both_ways(cell: str) -> bool:
    """1.200 and 1,200 are each a little over one, or twelve hundred."""
    return ("." in cell or "," in cell) and all(
        s.fullmatch(bare(cell)) for s in _SPELLINGS.values()
    )
