"""New rows, as a user gives them, turned into the numbers that a network was trained on."""

from collections.abc import Mapping, Sequence
from math import isnan, nan

import numpy as np

from backprop_explorer.data.encoding import GAP, Encoding, Feature, category_key, label_of
from backprop_explorer.data.numbers import is_missing, number_in, reads_both_ways, without_unit
from backprop_explorer.data.tables.remarks import listing
from backprop_explorer.data.typed import read_number
from backprop_explorer.engine.arrays import Array
from backprop_explorer.messages.errors import InputError, excerpt

FAR = 10  # spreads from the training mean

Cell = float | bool | str | None
Row = Mapping[str, Cell] | Sequence[Cell]


def inputs_of(encoding: Encoding, rows: Sequence[Row]) -> Array:
    """A row is by column name, and may hold other columns; or it lists the inputs in order."""
    names = [feature.name for feature in encoding.inputs]
    cells = [_in_order(row, names, number) for number, row in enumerate(rows, 1)]
    columns = zip(encoding.inputs, zip(*cells, strict=True), strict=True)
    return encoding.inputs_of([_values(feature, column) for feature, column in columns])


def targets_of(encoding: Encoding, cells: Sequence[Cell]) -> Array:
    return encoding.targets_of(_values(encoding.target, cells))


def _in_order(row: Row, names: list[str], number: int) -> Sequence[Cell]:
    if not isinstance(row, Mapping):
        if len(row) != len(names):
            raise InputError(
                "row_length",
                ("rows", number - 1),
                row=number,
                found=len(row),
                count=len(names),
                known=_listed(names),
            )
        return row
    try:
        return [row[name] for name in names]
    except KeyError as missing:
        raise InputError(
            "row_lacks",
            ("rows", number - 1),
            row=number,
            name=excerpt(missing.args[0]),
            known=_listed(names),
        ) from None


def _listed(names: list[str]) -> str:
    return listing([excerpt(name) for name in names])


def _values(feature: Feature, cells: Sequence[Cell]) -> Array:
    places = {_key(label): place for place, label in enumerate(feature.categories or ())}
    values = {}
    for cell in dict.fromkeys(cells):
        try:
            values[cell] = (
                _number(feature, cell)
                if feature.categories is None
                else _place(feature, places, cell)
            )
        except InputError as error:
            row = cells.index(cell)
            raise InputError(
                "row_cell", ("rows", row), row=row + 1, name=excerpt(feature.name), cause=error
            ) from None
    return np.array([values[cell] for cell in cells], dtype=float)


def _is_gap(cell: Cell) -> bool:
    return cell is None or (isinstance(cell, str) and is_missing(cell))


def _number(feature: Feature, cell: Cell) -> float:
    if cell is None or _is_gap(cell):
        return nan
    if not isinstance(cell, str):
        # In a column of percentages, 50 could be meant as 50%.
        if feature.unit == "%" and _is_far(feature, cell) and not _is_far(feature, cell / 100):
            raise InputError("percent_unclear", text=f"{cell:g}", fraction=f"{cell / 100:g}")
        return float(cell)
    text, unit = without_unit(cell)
    if feature.unit.startswith("/") and "/" in text:
        text, unit = text[: text.index("/")], text[text.index("/") :].replace(" ", "")
    if unit != feature.unit and (unit or feature.unit == "%"):
        raise InputError(
            "other_unit" if feature.unit else "not_a_number", text=excerpt(cell), unit=feature.unit
        )
    text = text if unit == "%" else text.replace(unit, "").strip()
    if not feature.decimal_comma or isnan(value := number_in(text, "comma")):
        return read_number(text)
    # The table sets off thousands with a point, but the page shows decimals with one.
    if "." in text and reads_both_ways(text) and _is_far(feature, value):
        whole, decimal = text.replace(".", ""), text.replace(".", ",")
        raise InputError("comma_unclear", text=text, whole=whole, decimal=decimal)
    return value


def _is_far(feature: Feature, value: float) -> bool:
    return abs(value - feature.mean) > FAR * feature.spread


def _place(feature: Feature, places: dict[str, int], cell: Cell) -> float:
    if (key := _key(cell)) in places and cell is not None:
        return places[key]
    if _is_gap(cell) and feature.has_gaps:
        return nan
    raise InputError(
        "unknown_category",
        text=excerpt(GAP if cell is None else cell),
        known=listing([excerpt(x) for x in feature.labels], 12),
    )


def _key(cell: Cell) -> str:
    """As in a table, where 2.0 is 2."""
    text = category_key(label_of(str(cell)))
    try:
        return f"{float(text):.15g}"
    except ValueError:
        return text
