"""Which columns and rows of a table are used, and which column is the target."""

from dataclasses import dataclass, replace
from difflib import get_close_matches

import numpy as np
from numpy.typing import NDArray

from backprop_explorer.data.limits import MAX_CATEGORIES, MAX_TABLE_VALUES, MAX_UNITS
from backprop_explorer.data.tables.choices import Choices, ColumnKind
from backprop_explorer.data.tables.columns import Column
from backprop_explorer.data.tables.remarks import Remark, listing
from backprop_explorer.data.tables.table import Table
from backprop_explorer.engine.batches import Indices
from backprop_explorer.messages.errors import InputError, excerpt

MOST_NUMBERED_CLASSES = 10


@dataclass(frozen=True)
class Selection:
    """`used` holds nothing of the other columns and rows."""

    used: Table
    remarks: list[Remark]


def roles_of(table: Table, choices: Choices) -> tuple[int, list[ColumnKind]]:
    """The target's index, and each column's kind."""
    given = {_find(table, name, "kinds"): kind for name, kind in choices.kinds}
    kinds = [given.get(index, column.kind) for index, column in enumerate(table.columns)]
    usable = [index for index, kind in enumerate(kinds) if kind != "skip"]
    named = choices.target or table.target
    target = _find(table, named, "target") if named else _likely(table, usable)
    is_settled = table.columns[target].name == table.target  # as it was stored
    if given.get(target, "skip") == "skip":
        kinds[target] = (
            table.columns[target].kind if is_settled else _target_kind(table.columns[target])
        )
    if not set(usable) - {target}:  # a count of 1, 2, 3 … is an input if there is no other
        for index, column in enumerate(table.columns):
            if kinds[index] == "skip" and index not in given and column.counts_rows:
                kinds[index] = "number"
    return target, kinds


def select(table: Table, choices: Choices) -> Selection:
    target, kinds = roles_of(table, choices)
    chosen = {_find(table, name, "kinds") for name, _ in choices.kinds}
    columns = [
        replace(column, kind=kind) for column, kind in zip(table.columns, kinds, strict=True)
    ]
    for index, column in enumerate(columns):
        if column.uncomputed_line and not (column.kind == "skip" and index in chosen):
            raise InputError("uncomputed", line=column.uncomputed_line, name=excerpt(column.name))

    goal, used = columns[target], [column for column in columns if column.kind != "skip"]
    rows = np.flatnonzero(_is_present(goal))
    if len(rows) < 2:
        raise InputError("target_empty", ("target",), name=excerpt(goal.name))
    if len(used) == 1 and (
        odd := next(
            (c for c in columns if c.strays and c.kind == "skip" and np.isfinite(c.numbers).any()),
            None,
        )
    ):
        raise InputError("only_input_has_codes", name=excerpt(odd.name), examples=_examples(odd))
    _check_width([column for column in used if column is not goal], len(rows))
    # A label that only unused rows have is none of the data's. Version 1 gave it an input.
    keeps_labels = choices.version == 1 or table.target is not None
    narrowed = [_narrowed(column, rows, keeps_labels=keeps_labels) for column in used]

    remarks = [remark for column in used for remark in _oddities(column)]
    if len(rows) < len(table.lines):
        remarks.append(Remark("no_target", {"count": len(table.lines) - len(rows)}))
    for index, column in enumerate(columns):
        if column.kind == "skip":
            reason = "chosen" if index in chosen else column.reason
            facts: dict[str, object] = {"name": column.name, "examples": _examples(column)}
            remarks.append(Remark(f"left_out.{reason}", facts, is_warning=reason == "codes"))
    last = columns[-1]
    if (
        not (choices.target or table.target or len(columns) - 1 in chosen)
        and last.kind == "skip"
        and last.reason in ("free_text", "identifier")
    ):
        names: dict[str, object] = {"name": goal.name, "last": last.name}
        remarks.append(Remark("not_last", names, is_warning=True))
    lines = [table.lines[row] for row in rows]
    return Selection(Table(narrowed, lines, target=goal.name), remarks)


def _narrowed(column: Column, rows: Indices, *, keeps_labels: bool) -> Column:
    _is_present(column)
    codes, categories = column.codes[rows], column.categories
    if column.kind == "category" and not keeps_labels:
        seen = np.unique(codes[codes >= 0])
        codes = np.where(codes < 0, -1, seen.searchsorted(codes)).astype(np.int16)
        categories = [categories[code] for code in seen]
    return replace(column, numbers=column.numbers[rows], codes=codes, categories=categories)


def _likely(table: Table, usable: list[int]) -> int:
    """The last column, unless it never changes: rows of pixels have their label first."""
    # A last column of numbers with a few codes among them is still what the user means.
    meant = sorted({*usable, *(i for i, c in enumerate(table.columns) if c.reason == "codes")})
    last = (usable if len(usable) > 1 else meant or [len(table.columns) - 1])[-1]
    return usable[0] if usable and len(table.columns[last].categories) == 1 else last


def _find(table: Table, name: str, field: str) -> int:
    names = [column.name for column in table.columns]
    if name in names and table.has_header:
        return names.index(name)
    wanted, folded = " ".join(name.split()), [other.casefold() for other in names]
    if wanted in names and (table.has_header or not wanted.isdecimal()):
        return names.index(wanted)
    if wanted.isdecimal() and len(wanted) < 9 and 1 <= int(wanted) <= len(names):
        return int(wanted) - 1
    if wanted.casefold() in folded:
        return folded.index(wanted.casefold())
    near = ", ".join(map(excerpt, get_close_matches(wanted, names) or names[:8]))
    raise InputError("no_such_column", (field,), name=excerpt(name), known=near, count=len(names))


def _target_kind(column: Column) -> ColumnKind:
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


def _is_present(column: Column) -> NDArray[np.bool_]:
    if column.kind == "category" and not column.categories and column.reason != "empty":
        raise InputError("too_many_categories", name=excerpt(column.name), limit=MAX_CATEGORIES)
    return column.codes >= 0 if column.kind == "category" else ~np.isnan(column.numbers)


def _examples(column: Column) -> str:
    return listing([f"“{text}” ({line})" for line, text in column.strays])


def _oddities(column: Column) -> list[Remark]:
    facts: dict[str, object] = {"name": column.name, "count": column.stray_count}
    if column.kind == "number":
        strays = Remark("strays", facts | {"examples": _examples(column)}, is_warning=True)
        unit = Remark(f"unit{'.percent' * (column.unit == '%')}", facts | {"unit": column.unit})
        return [strays] * bool(column.strays) + [unit] * bool(column.unit)
    numbers = int(np.isfinite(column.numbers).sum())
    mixed = Remark("mixed", facts | {"count": numbers}, is_warning=True)
    is_merged = column.spellings > len(column.categories)
    return [mixed] * bool(column.stray_count and numbers) + [Remark("merged", facts)] * is_merged


def _check_width(inputs: list[Column], rows: int) -> None:
    width = sum(len(column.categories) + 1 if column.kind == "category" else 1 for column in inputs)
    if not width:
        raise InputError("no_inputs")
    if width > (limit := min(MAX_UNITS, MAX_TABLE_VALUES // rows)):
        raise InputError("too_many_inputs", count=width, limit=limit)
