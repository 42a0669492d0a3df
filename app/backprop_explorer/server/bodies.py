"""Reads request bodies into a memory that they share, counting the bytes as they arrive."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass

from starlette.requests import Request

from backprop_explorer.experiments.limits import MAX_BODY_BYTES
from backprop_explorer.messages.errors import InputError

SMALL_BODY_BYTES = 300_000  # never refused for want of room
SLOWEST_BYTES_PER_SECOND = 1_000


@dataclass
class BodyReader:
    capacity: int = 150 * 2**20
    patience: float = 20  # seconds that an upload may pause, or fall behind the slowest rate
    held: int = 0

    @asynccontextmanager
    async def read(self, request: Request) -> AsyncIterator[bytes]:
        """The body, whose room is given back on leaving."""
        _check_size(int(request.headers.get("content-length", 0)))
        chunks, size = [], 0
        try:
            async for chunk in self._stream(request):
                chunks.append(chunk)
                size += len(chunk)
                self.held += len(chunk)
                _check_size(size)
                # A body must leave as much room as it takes, so that smaller ones still fit.
                if size > max(SMALL_BODY_BYTES, self.capacity - self.held):
                    raise InputError("overloaded")
            body = b"".join(chunks)
            chunks.clear()
            yield body
        finally:
            self.held -= size

    async def _stream(self, request: Request) -> AsyncIterator[bytes]:
        now, chunks = asyncio.get_running_loop().time, request.stream()
        deadline = now() + self.patience
        while True:
            try:
                async with asyncio.timeout_at(deadline):
                    chunk = await anext(chunks, None)
            except TimeoutError:
                raise InputError("upload_stalled") from None
            if chunk is None:
                return
            yield chunk
            deadline = min(deadline + len(chunk) / SLOWEST_BYTES_PER_SECOND, now() + self.patience)


def _check_size(size: int) -> None:
    if size > MAX_BODY_BYTES:
        raise InputError("body_too_large", limit=MAX_BODY_BYTES // 2**20)
