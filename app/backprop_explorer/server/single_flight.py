"""Equal work that is asked for at the same time is done once, and only while someone waits."""

import asyncio
from collections import Counter
from collections.abc import Callable, Coroutine, Hashable
from typing import Generic, TypeVar

T = TypeVar("T")


class SingleFlight(Generic[T]):
    def __init__(self) -> None:
        self._tasks: dict[Hashable, asyncio.Task[T]] = {}
        self._waiters: Counter[Hashable] = Counter()

    def __contains__(self, key: Hashable) -> bool:
        return key in self._tasks

    async def share(self, key: Hashable, work: Callable[[], Coroutine[None, None, T]]) -> T:
        if key not in self._tasks:
            self._tasks[key] = asyncio.create_task(work())
        self._waiters[key] += 1
        try:
            return await asyncio.shield(self._tasks[key])
        finally:
            self._waiters[key] -= 1
            if not self._waiters[key]:
                del self._waiters[key]
                self._tasks.pop(key).cancel()
