"""A table as it was read: only the columns and rows in use, with nothing left to guess. This is
what files and links hold. Values are text, which is short and has the same hash everywhere."""

import json
from typing import Any

import numpy as np

from backprop_explorer.data.limits import MAX_CATEGORIES, MAX_COLUMNS, MAX_MAGNITUDE, MAX_SAMPLES
from backprop_explorer.data.numbers import number_in
from backprop_explorer.data.tables.columns import PREVIEW_ROWS, Column
from backprop_explorer.data.tables.samples import values_of
from backprop_explorer.data.tables.table import Table
from backprop_explorer.engine.arrays import Array
from backprop_explorer.messages.errors import InputError, excerpt

_START = b'{"columns":['


def stored_form(used: Table) -> dict[str, Any]:
    columns = [
        {"name": column.name, "values": _text(values_of(column))}
        | ({"unit": column.unit} if column.kind == "number" else {"categories": column.categories})
        | ({"decimal_comma": True} if column.kind == "number" and column.decimal_comma else {})
        for column in used.columns
    ]
    return {"columns": columns, "lines": " ".join(map(str, used.lines)), "target": used.target}


def stored_bytes(stored: dict[str, Any]) -> bytes:
    """What a stored table's hash is taken of."""
    return json.dumps(stored, sort_keys=True, separators=(",", ":")).encode()


def is_stored(content: bytes) -> bool:
    return content.startswith(_START)


def stored_table(content: bytes) -> Table:
    try:
        stored = json.loads(content)
        lines = [int(line) for line in stored["lines"].split(" ", MAX_SAMPLES - 1)]
        _require(len(stored["columns"]) <= MAX_COLUMNS and 0 < min(lines) <= max(lines) < 2**31)
        columns = [_column(len(lines), **column) for column in stored["columns"]]
        names = {column.name for column in columns}
        _require(len(names) == len(columns) and stored["target"] in names)
    except (ValueError, TypeError, KeyError, AttributeError, RecursionError):
        raise InputError("table_damaged") from None
    return Table(columns, lines, target=stored["target"])


def _text(values: Array) -> str:
    return " ".join(repr(value).removesuffix(".0") for value in values.tolist()).replace("nan", "?")


def _column(
    rows: int,
    name: str,
    values: str,
    unit: str = "",
    categories: list[str] | None = None,
    decimal_comma: bool = False,
) -> Column:
    cells = values.replace("?", "nan").split(" ", rows)
    numbers = np.array(cells, dtype=float)
    _require(len(cells) == rows and not (np.abs(numbers) > MAX_MAGNITUDE).any())
    "".join([name, unit, *(categories or ())]).encode()  # each must be text
    if categories is None:
        distinct = np.unique(numbers[~np.isnan(numbers)])[: MAX_CATEGORIES + 1]
        labels = [f"{value:.15g}" for value in distinct] * (len(distinct) <= MAX_CATEGORIES)
        codes = np.where(np.isnan(numbers), -1, distinct.searchsorted(numbers)).astype(np.int16)
        preview = [cell.replace("nan", "") for cell in cells[:PREVIEW_ROWS]]
        return Column(name, numbers, labels, codes, "number", preview, unit, decimal_comma is True)
    places = np.nan_to_num(numbers, nan=-1)
    _require(
        len(categories) <= MAX_CATEGORIES and np.isin(places, range(-1, len(categories))).all()
    )
    codes = places.astype(np.int16)
    numbers = np.array([number_in(label, "point") for label in [*categories, ""]])[codes]
    preview = [excerpt([*categories, ""][code]) for code in codes[:PREVIEW_ROWS]]
    return Column(
        name,
        numbers,
        list(categories),
        codes,
        "category",
        preview,
        reason=None if categories else "empty",
    )


def _require(is_so: object) -> None:
    if not is_so:
        raise ValueError
