"""From columns to samples. Whatever is fitted, is fitted on the training split alone."""

from dataclasses import dataclass
from difflib import get_close_matches

import numpy as np

from backprop_explorer.data.dataset import (
    Dataset,
    Samples,
    Task,
    one_hot,
    plane_around,
    split,
    standardised,
)
from backprop_explorer.data.tables import Remark
from backprop_explorer.data.tables.columns import Column, Kind, Table
from backprop_explorer.effort import spend
from backprop_explorer.engine.arrays import Array
from backprop_explorer.engine.batches import Rows
from backprop_explorer.limits import MAX_CATEGORIES, MAX_TABLE_VALUES, MAX_UNITS
from backprop_explorer.messages import InputError, shown

MOST_NUMBERED_CLASSES = 10


@dataclass(frozen=True)
class Choices:
    """Columns go by name or by their number from 1."""

    target: str | None = None
    kinds: tuple[tuple[str, Kind], ...] = ()
    test_fraction: float = 0
    seed: int = 0


@dataclass(frozen=True)
class Encoded:
    dataset: Dataset
    target: int
    kinds: list[Kind]
    remarks: list[Remark]


def encode(table: Table, choices: Choices) -> Encoded:
    spend(len(table.columns) * (60 + table.rows / 10))
    given = {_find(table, name, "kinds"): kind for name, kind in choices.kinds}
    kinds = [given.get(index, column.kind) for index, column in enumerate(table.columns)]
    usable = [index for index, kind in enumerate(kinds) if kind != "skip"]
    target = _find(table, choices.target, "target") if choices.target else _likely(table, usable)
    if given.get(target, "skip") == "skip":
        kinds[target] = _target_kind(table.columns[target])
    if not set(usable) - {target}:  # a count of 1, 2, 3 … is an input if there is no other
        for index, column in enumerate(table.columns):
            if kinds[index] == "skip" and index not in given and column.counts_rows:
                kinds[index] = "number"

    goal, remarks = table.columns[target], []
    rows = np.flatnonzero(_is_present(goal, kinds[target]))
    if len(rows) < 2:
        raise InputError("target_empty", ("target",), name=shown(goal.name))
    train, test = split(len(rows), choices.test_fraction, choices.seed)
    targets, task, target_names = _targets(goal, kinds[target], rows, train)
    remarks.append(Remark(f"target.{task}", {"name": goal.name, "count": len(target_names)}))
    if task == "regression":
        seen = goal.numbers[rows][train]
        remarks.append(
            Remark("unscale", {"mean": f"{seen.mean():.6g}", "spread": f"{seen.std():.6g}"})
        )
    remarks += _oddities(goal, kinds[target])
    if len(rows) < table.rows:
        remarks.append(Remark("no_target", {"count": table.rows - len(rows)}))

    used = [
        (c, kinds[i]) for i, c in enumerate(table.columns) if i != target and kinds[i] != "skip"
    ]
    _check_width(used, len(rows))
    parts, names = [], []
    for column, kind in used:
        values, part_names, remark = (_numbers if kind == "number" else _one_hot)(
            column, rows, train
        )
        parts.append(values)
        names += part_names
        remarks += _oddities(column, kind) + remark
    remarks += [
        Remark(f"left_out.{'chosen' if i in given else column.reason}", {"name": column.name})
        for i, column in enumerate(table.columns)
        if kinds[i] == "skip"
    ]
    if scaled := sum(kind == "number" for _, kind in used):
        remarks.append(Remark("scaled", {"count": scaled}))
    remarks.append(
        Remark("split" if len(test) else "no_split", {"train": len(train), "test": len(test)})
    )

    halves = [
        Samples(np.column_stack([part[half] for part in parts]), targets[half])
        for half in (train, test)
    ]
    dataset = Dataset(halves[0], halves[1], task, tuple(names), target_names, plane_around(*halves))
    return Encoded(dataset, target, kinds, table.remarks + remarks)


def _likely(table: Table, usable: list[int]) -> int:
    """The last column, unless it never changes: rows of pixels have their label first."""
    last = usable[-1] if usable else len(table.columns) - 1
    return usable[0] if usable and len(table.columns[last].categories) == 1 else last


def _find(table: Table, name: str, field: str) -> int:
    names = [column.name for column in table.columns]
    wanted, folded = " ".join(name.split()), [other.casefold() for other in names]
    if wanted in names and (table.has_header or not wanted.isdecimal()):
        return names.index(wanted)
    if wanted.isdecimal() and len(wanted) < 9 and 1 <= int(wanted) <= len(names):
        return int(wanted) - 1
    if wanted.casefold() in folded:
        return folded.index(wanted.casefold())
    near = ", ".join(map(shown, get_close_matches(wanted, names) or names[:8]))
    raise InputError("no_such_column", (field,), name=shown(name), known=near, count=len(names))


def _target_kind(column: Column) -> Kind:
    """A few small whole numbers that recur are the labels of classes."""
    known = column.numbers[~np.isnan(column.numbers)]
    if len(known) < column.stray_count or not len(known):
        return "category"
    distinct = len(np.unique(known))
    are_labels = (
        (known % 1 == 0).all()
        and np.ptp(known) < 2 * MOST_NUMBERED_CLASSES
        and not column.stray_count
    )
    recur = distinct == 2 or distinct <= min(MOST_NUMBERED_CLASSES, 0.75 * len(known))
    return "category" if are_labels and recur else "number"


def _is_present(column: Column, kind: Kind) -> Array:
    if kind == "category" and not column.categories and column.reason != "empty":
        raise InputError("too_many_categories", name=shown(column.name), limit=MAX_CATEGORIES)
    return np.asarray(column.codes >= 0 if kind == "category" else ~np.isnan(column.numbers), float)


def _targets(
    column: Column, kind: Kind, rows: Rows, train: Rows
) -> tuple[Array, Task, tuple[str, ...]]:
    if kind == "number":
        return standardised(column.numbers[rows, None], train), "regression", (column.name,)
    names, codes = tuple(column.categories), column.codes[rows].astype(np.intp)
    if len(names) < 2:
        raise InputError("target_constant", ("target",), name=shown(column.name))
    if len(names) == 2:
        return codes[:, None].astype(float), "binary", names
    return one_hot(codes, len(names)), "classes", names


def _numbers(column: Column, rows: Rows, train: Rows) -> tuple[Array, list[str], list[Remark]]:
    values = column.numbers[rows]
    gaps, seen = np.isnan(values), values[train][~np.isnan(values[train])]
    remarks = []
    if gaps.any():
        values[gaps] = fill = float(np.median(seen)) if len(seen) else 0
        remarks = [
            Remark(
                "filled", {"name": column.name, "count": int(gaps.sum()), "value": f"{fill:.6g}"}
            )
        ]
    return standardised(values[:, None], train), [column.name], remarks


def _one_hot(column: Column, rows: Rows, train: Rows) -> tuple[Array, list[str], list[Remark]]:
    gaps = int((_is_present(column, "category")[rows] == 0).sum())
    labels = column.categories + ["?"] * bool(gaps)
    remarks = [Remark("one_hot", {"name": column.name, "count": len(labels)})]
    remarks += [Remark("missing_category", {"name": column.name, "count": gaps})] * bool(gaps)
    codes = column.codes[rows].astype(np.intp) % len(labels)  # −1, missing, becomes the last
    return one_hot(codes, len(labels)), [f"{column.name}={label}" for label in labels], remarks


def _oddities(column: Column, kind: Kind) -> list[Remark]:
    facts: dict[str, object] = {"name": column.name, "count": column.stray_count}
    if kind == "number" and column.strays:
        examples = ", ".join(f"“{text}” ({line})" for line, text in column.strays)
        return [Remark("strays", facts | {"examples": examples}, is_warning=True)]
    remarks = []
    if (
        kind == "category"
        and column.stray_count
        and (numbers := int(np.isfinite(column.numbers).sum()))
    ):
        remarks.append(Remark("mixed", facts | {"count": numbers}, is_warning=True))
    if kind == "category" and column.spellings > len(column.categories):
        remarks.append(Remark("merged", facts))
    return remarks


def _check_width(used: list[tuple[Column, Kind]], rows: int) -> None:
    width = sum(len(column.categories) + 1 if kind == "category" else 1 for column, kind in used)
    if not width:
        raise InputError("no_inputs")
    if width > (limit := min(MAX_UNITS, MAX_TABLE_VALUES // rows)):
        raise InputError("too_many_inputs", count=width, limit=limit)
