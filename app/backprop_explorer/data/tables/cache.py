"""Recent tables, under their content's hash, so that training need not send them each time."""

from hashlib import sha256
from threading import Lock

from cachetools import LRUCache

from backprop_explorer.data.tables.columns import Table, read_table
from backprop_explorer.data.tables.encoding import Choices, Encoded, encode
from backprop_explorer.data.tables.numbers import Decimal
from backprop_explorer.effort import TooLongError, is_limited
from backprop_explorer.limits import MAX_CACHED_BYTES
from backprop_explorer.messages import InputError

Kept = bytes | Table | Encoded


def _size(kept: Kept) -> int:
    if isinstance(kept, Encoded):
        data = kept.dataset
        return 8 * (len(data.train) + len(data.test)) * sum(data.widths) + 2_000 * len(kept.kinds)
    return len(kept) if isinstance(kept, bytes) else (10 * kept.rows + 20_000) * len(kept.columns)


_kept: LRUCache[object, Kept] = LRUCache(
    MAX_CACHED_BYTES, lambda kept: min(_size(kept), MAX_CACHED_BYTES)
)
_lock = Lock()


def remember(content: bytes) -> str:
    digest = sha256(content).hexdigest()
    _put(digest, content)
    return digest


def content_of(digest: str) -> bytes:
    if not isinstance(content := _get(digest), bytes):
        # The slow lane reads the large tables, so it may hold what this process does not.
        raise TooLongError if is_limited() else InputError("table_missing")
    return content


def table_of(digest: str, header: bool | None, decimal: Decimal | None) -> Table:
    if not isinstance(table := _get((digest, header, decimal)), Table):
        _put((digest, header, decimal), table := read_table(content_of(digest), header, decimal))
    return table


def encoded(digest: str, header: bool | None, decimal: Decimal | None, choices: Choices) -> Encoded:
    key = (digest, header, decimal, choices)
    if not isinstance(result := _get(key), Encoded):
        _put(key, result := encode(table_of(digest, header, decimal), choices))
    return result


def _get(key: object) -> Kept | None:
    with _lock:
        return _kept.get(key)


def _put(key: object, value: Kept) -> None:
    with _lock:
        _kept[key] = value
