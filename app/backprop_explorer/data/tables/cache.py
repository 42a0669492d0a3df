"""Recent tables, under their content's hash, so that training need not send them each time."""

from contextlib import suppress
from dataclasses import dataclass, replace
from hashlib import sha256

import numpy as np
from cachetools import LRUCache

from backprop_explorer.data.dataset import Dataset
from backprop_explorer.data.limits import MAX_CACHED_BYTES, MAX_TABLE_BYTES
from backprop_explorer.data.tables.cells import grid_of, is_workbook
from backprop_explorer.data.tables.choices import Choices
from backprop_explorer.data.tables.layout import MOST_PADDING
from backprop_explorer.data.tables.remarks import Remark
from backprop_explorer.data.tables.samples import dataset_of, far_remarks, far_rows
from backprop_explorer.data.tables.selection import select
from backprop_explorer.data.tables.sheets import unpacked_size
from backprop_explorer.data.tables.stored import is_stored, stored_table
from backprop_explorer.data.tables.table import Table, read_table
from backprop_explorer.data.tables.version1 import version_1_table
from backprop_explorer.effort import TooLongError, is_limited, spend
from backprop_explorer.messages.errors import InputError


@dataclass(frozen=True)
class Prepared:
    dataset: Dataset
    used: Table
    far_rows: dict[int, str]
    remarks: list[Remark]


Kept = bytes | Table | Prepared


def _size(kept: Kept) -> int:
    if isinstance(kept, Prepared):
        return 8 * len(kept.used.lines) * sum(kept.dataset.widths) + _size(kept.used)
    if isinstance(kept, Table):
        return (10 * len(kept.lines) + 20_000) * (len(kept.columns) + 4)
    return len(kept)


_kept: LRUCache[object, Kept] = LRUCache(
    MAX_CACHED_BYTES, lambda kept: min(_size(kept), MAX_CACHED_BYTES)
)


def remember(content: bytes) -> str:
    digest = sha256(content).hexdigest()
    _kept[digest] = content
    return digest


def content_of(digest: str) -> bytes:
    if not isinstance(content := _kept.get(digest), bytes):
        # The slow lane reads the large tables, so it may hold what this process does not.
        raise TooLongError if is_limited() else InputError("table_missing")
    return content


def reading_cost(content: bytes) -> float:
    """In microseconds. A small file can span many empty cells, so those count too."""
    if is_workbook(content):
        return 2 * min(unpacked_size(content), MAX_TABLE_BYTES)
    lines = max(content.count(b"\n"), content.count(b"\r"))
    longest = max(map(len, content[:100_000].splitlines()), default=0)
    return len(content) * 0.7 + min(lines * longest, MOST_PADDING) / 5


def table_of(digest: str, choices: Choices) -> Table:
    key = digest, choices if choices.version == 1 else choices.reading
    if not isinstance(table := _kept.get(key), Table):
        spend(reading_cost(content := content_of(digest)))
        if is_stored(content):
            table = stored_table(content).without(choices.reading.leave_out)
        elif choices.version == 1:
            table = version_1_table(content, choices)
        else:
            table = read_table(grid_of(content, choices.reading), choices.reading)
        _kept[key] = table
    return table


def prepared(digest: str, choices: Choices, content: bytes | None = None) -> Prepared:
    """With its `content`, it does not matter whether the table has been forgotten."""
    if not isinstance(result := _kept.get((choices, digest)), Prepared):
        if content:
            _kept[digest] = content
        table = table_of(digest, choices)
        spend(len(table.columns) * (150 + len(table.lines) / 10))
        selection = select(table, choices)
        dataset, remarks = dataset_of(selection.used, choices.test_fraction, choices.seed)
        far = far_rows(selection.used)
        remarks = [*table.remarks, *remarks, *selection.remarks, *far_remarks(far)]
        _kept[choices, digest] = result = Prepared(dataset, selection.used, far, remarks)
    return result


def is_read_otherwise_today(digest: str, choices: Choices) -> bool:
    """Whether a version-1 table would have other numbers, or raise a question, if it were new."""
    with suppress(InputError):
        old, new = (prepared(digest, replace(choices, version=v)).dataset.train for v in (1, 2))
        return not (
            np.array_equal(old.inputs, new.inputs) and np.array_equal(old.targets, new.targets)
        )
    return True
