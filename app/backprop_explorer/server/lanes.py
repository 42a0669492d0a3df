"""Who goes first. A short request runs at once, in the event loop. Training slices take turns, so
that a click waits behind one of them at most. Anything longer goes to the first slow lane that
allows its cost, so that it never waits behind a job of another order."""

import asyncio
from collections.abc import Sequence

import anyio
from starlette.requests import ClientDisconnect, Request
from starlette.types import ASGIApp, Receive, Scope, Send

from backprop_explorer.api.jobs import Answer, Job
from backprop_explorer.api.routing import refuse
from backprop_explorer.effort import TooLongError
from backprop_explorer.messages.errors import InputError
from backprop_explorer.server.bodies import BodyReader
from backprop_explorer.server.single_flight import SingleFlight
from backprop_explorer.server.slow_lane import SlowLane

MAX_QUICK_COST = 60_000  # microseconds, as all costs are
COST_PER_BYTE = 0.2  # of reading a body
LOOP_TURNS_FOR_CLICKS = 3  # what a request takes from its arrival to its answer


class Lanes:
    """`slow_lanes` are in order of their greatest cost, and the last allows any."""

    def __init__(self, app: ASGIApp, slow_lanes: Sequence[SlowLane]) -> None:
        self.app, self.slow_lanes, self.bodies = app, slow_lanes, BodyReader()
        self._training = asyncio.Lock()
        self._slow_jobs: SingleFlight[Answer] = SingleFlight()
        self._open_requests: set[anyio.CancelScope] = set()
        self._is_stopped = False

    def start(self) -> None:
        self._is_stopped = False
        for lane in self.slow_lanes:
            lane.start()

    def stop(self) -> None:
        """Ends all work. Those who wait are told to ask again."""
        self._is_stopped = True
        for open_request in self._open_requests:
            open_request.cancel()
        for lane in self.slow_lanes:
            lane.stop()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http" or "/api/" not in scope["path"]:
            return await self.app(scope, receive, send)
        request = Request(scope, receive)
        try:
            for message in await self._answer_unless_stopped(request):
                await send(message)
        except InputError as error:
            await (await refuse(request, error))(scope, receive, send)
        except ClientDisconnect:
            pass

    async def _answer_unless_stopped(self, request: Request) -> Answer:
        if not self._is_stopped:
            with anyio.CancelScope() as open_request:
                self._open_requests.add(open_request)
                try:
                    async with self.bodies.read(request) as body:
                        return await self._answer(request, Job.of(request.scope, body))
                finally:
                    self._open_requests.remove(open_request)
        raise InputError("overloaded")

    async def _answer(self, request: Request, job: Job) -> Answer:
        cost = COST_PER_BYTE * len(job.body)
        if cost <= MAX_QUICK_COST and job not in self._slow_jobs:
            try:
                return await self._answer_quickly(request, job)
            except TooLongError as error:
                cost = MAX_QUICK_COST + error.excess

        address = request.client.host if request.client else ""
        with anyio.CancelScope() as waiting:
            watcher = asyncio.ensure_future(request.receive())  # only a disconnect can follow
            watcher.add_done_callback(lambda _: waiting.cancel())
            try:
                return await self._slow_jobs.share(
                    job, lambda: self._answer_slowly(address, job, cost)
                )
            finally:
                watcher.cancel()
        raise ClientDisconnect

    async def _answer_quickly(self, request: Request, job: Job) -> Answer:
        if job.path.endswith(("/train", "/train/frames", "/race", "/descend")):
            async with self._training:
                for _ in range(LOOP_TURNS_FOR_CLICKS):
                    await asyncio.sleep(0)
                if await request.is_disconnected():
                    raise ClientDisconnect
        return await job.run(self.app, MAX_QUICK_COST)

    async def _answer_slowly(self, address: str, job: Job, cost: float) -> Answer:
        for lane in self.slow_lanes:
            if cost <= lane.max_cost:
                # A class shares one address, so its flows are also told apart by what they ask.
                flow = address, job.path, int(cost).bit_length()
                try:
                    return await lane.answer(job, flow, cost)
                except TooLongError as error:
                    cost = lane.max_cost + error.excess
        raise TooLongError
