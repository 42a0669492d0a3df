import asyncio

from backprop_explorer.messages.errors import InputError
from backprop_explorer.server.fair_queue import FairQueue


def serve(jobs, capacity=1e9, then=None):
    """Queues (flow, cost, true cost) jobs behind a running one. `then` gives a finished job's
    successor. Returns the flows in the order that they ran, and the refusals."""
    ran, refused, now = [], [], 0

    async def run(queue, group, flow, cost, true_cost):
        nonlocal now
        try:
            async with queue.turn(flow, cost):
                await asyncio.sleep(0)
                now += true_cost / 1e6
                ran.append(flow)
        except InputError as error:
            refused.append((flow, error.code))
        if then and (successor := then(flow, ran)):
            group.create_task(run(queue, group, *successor))

    async def main():
        queue = FairQueue(capacity, lambda: now)
        async with asyncio.TaskGroup() as group, queue.turn("first", 0):
            for job in jobs:
                group.create_task(run(queue, group, *job))
            await asyncio.sleep(0)

    asyncio.run(main())
    return ran, refused


def test_cheap_jobs_pass_costly_ones():
    ran, _ = serve([("hog", 1000, 1000)] * 3 + [("class", 10, 10)] * 30)
    assert ran == ["class"] * 30 + ["hog"] * 3


def test_a_flow_gains_nothing_by_sending_more_jobs():
    ran, _ = serve([("hog", 10, 10)] * 100 + [("class", 10, 10)] * 5)
    assert ran[:10].count("class") == 5


def test_a_flow_pays_for_the_time_that_its_jobs_really_take():
    understated = ("hog", 1, 1000)
    ran, _ = serve(
        [understated] + [("class", 10, 10)] * 30,
        then=lambda flow, ran: flow == "hog" and ran.count("hog") < 3 and understated,
    )
    assert ran == ["hog"] + ["class"] * 30 + ["hog"] * 2


def test_a_stream_of_cheap_jobs_does_not_starve_a_costly_one():
    ran, _ = serve(
        [("costly", 100, 100), ("a", 10, 10), ("b", 10, 10)],
        then=lambda flow, ran: flow != "costly" and len(ran) < 100 and (len(ran), 10, 10),
    )
    assert ran.index("costly") < 25


def test_a_full_queue_refuses_the_greediest_flow_and_not_the_newcomer():
    ran, refused = serve([("hog", 50, 50)] * 2 + [("class", 1, 1)] * 30, capacity=100)
    assert refused == [("hog", "too_many_at_once")]
    assert ran == ["class"] * 30 + ["hog"]


def test_a_job_larger_than_the_queue_runs_when_nothing_else_does():
    async def main():
        async with FairQueue(capacity=1).turn("large", 100):
            return "ran"

    assert asyncio.run(main()) == "ran"
