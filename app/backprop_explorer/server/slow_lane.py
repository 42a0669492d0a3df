"""Another process, at lower priority, that answers one job at a time. Threads would share
Python's one lock with the short requests, and cannot be stopped."""

import asyncio
import multiprocessing
import os
import signal
from collections.abc import Hashable
from contextlib import suppress
from multiprocessing.connection import Connection
from pkgutil import resolve_name

from backprop_explorer.api.jobs import Answer, Job
from backprop_explorer.effort import TooLongError
from backprop_explorer.messages.errors import InputError
from backprop_explorer.server.fair_queue import FairQueue
from backprop_explorer.server.lifetime import end_with_parent

MAX_WAITING_COST = 60_000_000


class SlowLane:
    """Serves the application that `app_name` names as module:attribute. An abandoned job has
    `grace` seconds to finish, since a new process loads slowly and holds no tables."""

    def __init__(self, app_name: str, *, max_cost: float, niceness: int, grace: float) -> None:
        self.max_cost, self._grace = max_cost, grace
        self._arguments = app_name, max_cost, niceness
        self._queue = FairQueue(MAX_WAITING_COST)
        self._child: _Child | None = None

    def start(self) -> "_Child":
        if not (self._child and self._child.process.is_alive()):
            self._child = _Child(*self._arguments)
        return self._child

    def stop(self) -> None:
        if self._child:
            self._child.process.kill()
        self._child = None

    async def answer(self, job: Job, flow: Hashable, cost: float) -> Answer:
        """Raises TooLongError if the job turns out to cost more than this lane allows."""
        async with self._queue.turn(flow, cost):
            asking = asyncio.create_task(asyncio.to_thread(self.start().ask, job))
            try:
                reply = await asyncio.shield(asking)
            except asyncio.CancelledError:
                await asyncio.wait([asking], timeout=self._grace)
                if self._child and not asking.done():
                    self.stop()
                    self.start()
                raise
        if isinstance(reply, Exception):
            raise reply
        return reply


class _Child:
    def __init__(self, app_name: str, max_cost: float, niceness: int) -> None:
        self._pipe, theirs = multiprocessing.Pipe()
        self.process = multiprocessing.get_context("spawn").Process(
            target=_serve, args=(theirs, app_name, max_cost, niceness), daemon=True
        )
        self.process.start()
        theirs.close()  # or its death would not end a wait for its reply

    def ask(self, job: Job) -> Answer | TooLongError | InputError:
        try:
            self._pipe.send(job)
            reply: Answer | TooLongError = self._pipe.recv()
        except (EOFError, OSError):
            self.process.join()
            return InputError("overloaded")
        return reply


def _serve(pipe: Connection, app_name: str, max_cost: float, niceness: int) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is for the server, which then stops this
    end_with_parent()
    with suppress(AttributeError):  # Windows has no nice
        os.nice(niceness)
    app = resolve_name(app_name)
    with suppress(EOFError, OSError), asyncio.Runner() as runner:
        while True:
            try:
                pipe.send(runner.run(pipe.recv().run(app, max_cost)))
            except TooLongError as error:
                pipe.send(error)
