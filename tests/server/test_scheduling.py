"""The lanes around a scripted application, so that the tests decide the order of events."""

import asyncio
import json
from math import inf

import psutil
import pytest

from backprop_explorer.server.lanes import Lanes
from backprop_explorer.server.slow_lane import MAX_WAITING_COST, SlowLane
from support import scripted_app

QUICK, MEDIUM, LONG = 0, 100_000, 1_000_000

pytestmark = pytest.mark.anyio


class Caller:
    def __init__(self, lanes, path, body):
        self.messages = asyncio.Queue()
        self.messages.put_nowait({"type": "http.request", "body": body})
        self.status, self.body = None, b""
        scope = {"type": "http", "method": "POST", "scheme": "http", "root_path": "", "path": path}
        scope |= {"query_string": b"", "headers": [], "client": ("the class", 0)}
        self.task = asyncio.create_task(lanes(scope, self.messages.get, self.send))

    async def send(self, message):
        self.status = message.get("status", self.status)
        self.body += message.get("body", b"")

    async def answer(self):
        await asyncio.wait_for(self.task, 60)
        return json.loads(self.body)

    async def leave(self):
        self.messages.put_nowait({"type": "http.disconnect"})
        await asyncio.wait_for(self.task, 60)


class Room:
    def __init__(self, lanes, folder):
        self.lanes, self.log, self.gate = lanes, folder / "log", folder / "gate"
        self.log.touch()

    def ask(self, name, cost, *, is_gated=False, path="/api/job"):
        order = {"name": name, "cost": cost, "log": self.log, "gate": is_gated and self.gate}
        return Caller(self.lanes, path, json.dumps(order, default=str).encode())

    async def occupy(self, cost):
        """A caller whose job has started, and runs until the gate opens."""
        caller = self.ask("gated", cost, is_gated=True)
        async with asyncio.timeout(60):
            while "gated" not in self.ran():
                await asyncio.sleep(0.01)
        return caller

    def ran(self):
        return self.log.read_text().split()


async def settle():
    """Lets every caller get as far as it can without another process."""
    for _ in range(20):
        await asyncio.sleep(0)


@pytest.fixture(scope="module")
def anyio_backend():
    return "asyncio"


@pytest.fixture(scope="module")
async def lanes(anyio_backend):
    name = "support.scripted_app:app"
    medium = SlowLane(name, max_cost=500_000, niceness=0, grace=60)
    lanes = Lanes(scripted_app.app, [medium, SlowLane(name, max_cost=inf, niceness=0, grace=0)])
    lanes.start()
    yield lanes
    lanes.stop()


@pytest.fixture
def room(lanes, tmp_path):
    room = Room(lanes, tmp_path)
    yield room
    room.gate.touch()


async def test_a_class_is_served_while_a_caller_at_its_address_overfills_the_long_lane(room):
    running = await room.occupy(LONG)
    flood = [room.ask(f"hog{n}", MAX_WAITING_COST / 2) for n in range(3)]
    assert (await flood[2].answer())["code"] == "too_many_at_once"

    students = [room.ask(str(n), cost) for n, cost in enumerate([QUICK, MEDIUM] * 50)]
    assert [(await student.answer())["name"] for student in students] == [*map(str, range(100))]
    assert [caller.status for caller in (running, *flood)] == [None, None, None, 429]

    room.gate.touch()
    assert [(await caller.answer())["name"] for caller in flood[:2]] == ["hog0", "hog1"]


async def test_a_cheaper_job_passes_in_its_lane(room):
    await room.occupy(LONG)
    callers = [room.ask("costly", 9 * LONG), room.ask("cheap", LONG / 1.5)]
    await settle()
    room.gate.touch()
    await asyncio.gather(*(caller.answer() for caller in callers))
    assert room.ran() == ["gated", "cheap", "costly"]


async def test_equal_requests_are_answered_once_even_if_the_first_caller_leaves(room):
    first = await room.occupy(LONG)
    others = [room.ask("gated", LONG, is_gated=True) for _ in range(30)]
    await settle()
    await first.leave()
    room.gate.touch()
    assert {(await caller.answer())["name"] for caller in others} == {"gated"}
    assert room.ran() == ["gated"]


async def test_an_abandoned_job_does_not_start(room):
    await room.occupy(MEDIUM)
    abandoned, wanted = room.ask("abandoned", MEDIUM), room.ask("wanted", MEDIUM)
    await settle()
    await abandoned.leave()
    room.gate.touch()
    await wanted.answer()
    assert room.ran() == ["gated", "wanted"]


async def test_an_abandoned_training_slice_does_not_start(room):
    await room.ask("abandoned", QUICK, path="/api/train").leave()
    await room.ask("wanted", QUICK, path="/api/train").answer()
    assert room.ran() == ["wanted"]


async def test_an_abandoned_job_that_runs_on_is_stopped(room):
    before = await room.ask("before", LONG).answer()
    await (await room.occupy(LONG)).leave()
    assert (await room.ask("after", LONG).answer())["name"] == "after"
    assert not psutil.pid_exists(before["pid"])


async def test_an_abandoned_job_that_ends_in_time_keeps_its_process_and_its_answer(room):
    before = await room.ask("before", MEDIUM).answer()
    await (await room.occupy(MEDIUM)).leave()
    after = room.ask("after", MEDIUM)
    await settle()
    room.gate.touch()
    assert await after.answer() == {"name": "after", "pid": before["pid"]}


async def test_a_lane_whose_process_dies_goes_on_with_a_new_one(room):
    crash, after = room.ask("crash", LONG), room.ask("after", LONG)
    assert (await crash.answer())["code"] == "overloaded"
    assert (await after.answer())["name"] == "after"


@pytest.mark.parametrize("cost", [QUICK, MEDIUM])
async def test_a_fault_in_an_endpoint_is_a_500(room, cost):
    await (caller := room.ask("fault", cost)).task
    assert caller.status == 500


@pytest.mark.parametrize("cost", [QUICK, MEDIUM])
async def test_a_streaming_response_ends(room, cost):
    assert await room.ask("stream", cost, path="/api/stream").answer() == [1, 2]
