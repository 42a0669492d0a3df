"""Fair queueing: flows of jobs get equal shares of the time, however many jobs each one sends.

Each flow has a virtual clock, which moves on by the time that its jobs take. The next job is the
one that would finish first by its flow's clock. So a cheap job passes a costly one, but not for
ever. Times and costs are in microseconds.
"""

import asyncio
import time
from collections import defaultdict
from collections.abc import AsyncIterator, Callable, Hashable
from contextlib import asynccontextmanager
from dataclasses import dataclass, field

from backprop_explorer.messages.errors import InputError


@dataclass(eq=False)
class _Ticket:
    flow: Hashable
    cost: float
    called: asyncio.Future[None] = field(default_factory=asyncio.Future)


class FairQueue:
    def __init__(self, capacity: float, seconds: Callable[[], float] = time.monotonic) -> None:
        self._capacity, self._seconds = capacity, seconds
        self._tickets: list[_Ticket] = []
        self._running: _Ticket | None = None
        self._clocks: dict[Hashable, float] = {}
        self._virtual_time = 0.0  # where the clock of a new flow starts

    @asynccontextmanager
    async def turn(self, flow: Hashable, cost: float) -> AsyncIterator[None]:
        """Waits until no other job runs, and this one is next. A full queue may refuse it."""
        self._clocks.setdefault(flow, self._virtual_time)
        self._tickets.append(ticket := _Ticket(flow, cost))
        self._call_next()
        self._shed_load()
        try:
            await ticket.called
            started = self._seconds()
            try:
                yield
            finally:
                self._clocks[flow] += 1e6 * (self._seconds() - started)
        finally:
            self._tickets.remove(ticket)
            if self._running is ticket:
                self._running = None
                self._call_next()
            self._forget_idle_flows()

    def _waiting(self) -> list[_Ticket]:
        return [ticket for ticket in self._tickets if not ticket.called.done()]

    def _virtual_finish(self, ticket: _Ticket) -> float:
        return self._clocks[ticket.flow] + ticket.cost

    def _call_next(self) -> None:
        if not self._running and (waiting := self._waiting()):
            self._running = min(waiting, key=self._virtual_finish)
            self._virtual_time = max(self._virtual_time, self._virtual_finish(self._running))
            self._running.called.set_result(None)

    def _shed_load(self) -> None:
        """The flow with the most work waiting loses its newest job, whoever came last."""
        while _work(waiting := self._waiting()) > self._capacity:
            by_flow = defaultdict(list)
            for ticket in waiting:
                by_flow[ticket.flow].append(ticket)
            *others, newest = max(by_flow.values(), key=_work)
            newest.called.set_exception(InputError("too_many_at_once" if others else "overloaded"))

    def _forget_idle_flows(self) -> None:
        """A flow that has had more than its share is kept until the others have caught up."""
        active = {ticket.flow for ticket in self._tickets}
        self._clocks = {
            flow: clock
            for flow, clock in self._clocks.items()
            if flow in active or (active and clock > self._virtual_time)
        }


def _work(tickets: list[_Ticket]) -> float:
    return sum(ticket.cost for ticket in tickets)
