"""A second process, at low priority, for long requests. Threads would share Python's one lock
with the short ones."""

import asyncio
import multiprocessing
import os
import signal
import threading
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import suppress
from importlib import import_module

from starlette.types import ASGIApp, Message, Receive, Scope

from backprop_explorer.limits import MAX_WAITING, MAX_WAITING_BYTES, MAX_WAITING_PER_CALLER
from backprop_explorer.messages import InputError

PORTABLE = (
    "type",
    "http_version",
    "method",
    "scheme",
    "path",
    "root_path",
    "query_string",
    "headers",
)


class SlowLane:
    def __init__(self) -> None:
        self.pool: ProcessPoolExecutor | None = None
        self.waiting: Counter[str] = Counter()
        self.waiting_bytes = 0

    def start(self) -> ProcessPoolExecutor:
        if not self.pool:
            self.pool = ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), _prepare)
            self.pool.submit(int)  # so that it has loaded before it is needed
        return self.pool

    def stop(self) -> None:
        if self.pool:
            self.pool.shutdown(cancel_futures=True)
        self.pool = None

    def admit(self, caller: str, size: int) -> None:
        """Takes a place in the queue, which `release` gives up."""
        if self.waiting[caller] >= MAX_WAITING_PER_CALLER:
            raise InputError("too_many_at_once")
        if self.waiting.total() >= MAX_WAITING or self.waiting_bytes + size > MAX_WAITING_BYTES:
            raise InputError("overloaded")
        self.waiting[caller] += 1
        self.waiting_bytes += size

    def release(self, caller: str, size: int) -> None:
        self.waiting -= Counter([caller])
        self.waiting_bytes -= size

    async def answer(self, scope: Scope, body: bytes) -> list[Message]:
        portable, pool = {key: scope[key] for key in PORTABLE} | {"is_slow": True}, self.start()
        try:
            return await asyncio.get_running_loop().run_in_executor(pool, _answer, portable, body)
        except BrokenProcessPool:
            self.pool = None if self.pool is pool else self.pool
            raise InputError("overloaded") from None


def replaying(body: bytes) -> Receive:
    async def receive() -> Message:
        return {"type": "http.request", "body": body}

    return receive


def _prepare() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is for the server, which then stops this
    with suppress(AttributeError):  # Windows has no nice
        os.nice(10)
    threading.Thread(target=_end_with_parent, daemon=True).start()
    _app()


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(0)


def _app() -> ASGIApp:
    app: ASGIApp = import_module("backprop_explorer.web.app").app
    return app


def _answer(scope: Scope, body: bytes) -> list[Message]:
    messages: list[Message] = []

    async def send(message: Message) -> None:
        messages.append(message)

    async def run() -> None:
        await _app()(scope, replaying(body), send)

    asyncio.run(run())
    return messages
