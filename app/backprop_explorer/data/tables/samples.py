"""From the used columns to samples."""

from dataclasses import replace

import numpy as np

from backprop_explorer.data.dataset import Dataset, encoded, split
from backprop_explorer.data.encoding import Encoding, Feature
from backprop_explorer.data.tables.columns import Column
from backprop_explorer.data.tables.remarks import Remark, listing
from backprop_explorer.data.tables.table import Table
from backprop_explorer.engine.arrays import Array
from backprop_explorer.engine.batches import Indices
from backprop_explorer.messages.errors import InputError, excerpt

FAR = 4  # times the range of the other values
FEWEST_TO_JUDGE = 5


def values_of(column: Column) -> Array:
    """Numbers, or places among its categories. NaN is a gap."""
    is_number = column.kind == "number"
    return column.numbers if is_number else np.where(column.codes < 0, np.nan, column.codes)


def dataset_of(used: Table, test_fraction: float, seed: int) -> tuple[Dataset, list[Remark]]:
    halves = train, test = split(len(used.lines), test_fraction, seed)
    (goal,) = (column for column in used.columns if column.name == used.target)
    if goal.kind == "category" and len(goal.categories) < 2:
        raise InputError("target_constant", ("target",), name=excerpt(goal.name))
    inputs = [column for column in used.columns if column is not goal]
    encoding = Encoding([_feature(column, train) for column in inputs], _feature(goal, train))
    columns = [values_of(column) for column in inputs]
    data = encoded(encoding, columns, values_of(goal), np.array(used.lines), halves)

    remarks = [Remark(f"target.{data.task}", {"name": goal.name, "count": len(data.target_names)})]
    for feature, values in zip(encoding.inputs, columns, strict=True):
        gaps = {"name": feature.name, "count": int(np.isnan(values).sum())}
        if feature.categories is not None:
            remarks.append(Remark("one_hot", {"name": feature.name, "count": len(feature.labels)}))
            remarks += [Remark("missing_category", dict(gaps))] * feature.has_gaps
        elif gaps["count"]:
            remarks.append(Remark("filled", gaps | {"value": f"{feature.fill:.6g}"}))
    if scaled := sum(feature.categories is None for feature in encoding.inputs):
        remarks.append(Remark("scaled", {"count": scaled}))
    sizes: dict[str, object] = {"train": len(train), "test": len(test)}
    return data, [*remarks, Remark("split" if len(test) else "no_split", sizes)]


def _feature(column: Column, train: Indices) -> Feature:
    if column.kind == "number":
        scaled = Feature.of_numbers(column.name, column.unit, column.numbers, train)
        return replace(scaled, decimal_comma=column.decimal_comma)
    return Feature(
        column.name, categories=column.categories, has_gaps=bool((column.codes < 0).any())
    )


def far_rows(used: Table) -> dict[int, str]:
    """By line, a cell that lies far outside its column: a typing slip, or a total with no label."""
    far: dict[int, str] = {}
    for column in used.columns:
        known = np.sort(column.numbers[~np.isnan(column.numbers)])
        if column.kind != "number" or len(known) < FEWEST_TO_JUDGE:
            continue
        trimmed = min(2, len(known) // 5) + len(known) // 100
        low, high = known[trimmed], known[-1 - trimmed]
        # A handful of values can lie close together by chance.
        least = abs(high) / 10 if len(known) < 2 * FEWEST_TO_JUDGE and high > low else 0
        if reach := FAR * max(high - low, least):
            for row in np.flatnonzero(
                (column.numbers < low - reach) | (column.numbers > high + reach)
            ):
                far.setdefault(
                    used.lines[row], f"{excerpt(column.name)} = {column.numbers[row]:.6g}"
                )
    return dict(sorted(far.items()))


def far_remarks(far: dict[int, str]) -> list[Remark]:
    examples = listing([f"{cell} ({line})" for line, cell in far.items()], 5)
    return [Remark("far", {"count": len(far), "examples": examples}, is_warning=True)] * bool(far)
