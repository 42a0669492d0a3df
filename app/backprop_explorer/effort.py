"""Work announces its cost before it starts, so that a server can move long jobs out of the way."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from math import inf

_left: ContextVar[float] = ContextVar("effort_left", default=inf)


class TooLongError(Exception):
    """The job is allowed, but not here. It needs at least `excess` microseconds more."""

    def __init__(self, excess: float = 0) -> None:
        super().__init__(excess)
        self.excess = excess


def spend(microseconds: float) -> None:
    _left.set(_left.get() - microseconds)
    if _left.get() < 0:
        raise TooLongError(-_left.get())


def is_limited() -> bool:
    return _left.get() < inf


@contextmanager
def allowance(microseconds: float) -> Iterator[None]:
    token = _left.set(microseconds)
    try:
        yield
    finally:
        _left.reset(token)
