import asyncio
from contextlib import AsyncExitStack

import pytest
from starlette.requests import Request

from backprop_explorer.experiments.limits import MAX_BODY_BYTES
from backprop_explorer.messages.errors import InputError
from backprop_explorer.server.bodies import BodyReader

MB = 2**20
CHUNKED = (b"transfer-encoding", b"chunked")


def upload(*chunks, header=CHUNKED, stalls=False):
    messages = asyncio.Queue()
    for chunk in chunks:
        messages.put_nowait({"type": "http.request", "body": chunk, "more_body": True})
    if not stalls:
        messages.put_nowait({"type": "http.request"})
    return Request({"type": "http", "headers": [header]}, messages.get)


async def outcome(reader, request, held):
    try:
        return len(await held.enter_async_context(reader.read(request)))
    except InputError as error:
        return error.code


def read_all(reader, *requests):
    """Each body's size or refusal, and the bytes that they hold together."""

    async def main():
        async with AsyncExitStack() as held:
            return [await outcome(reader, request, held) for request in requests], reader.held

    result = asyncio.run(main())
    assert reader.held == 0
    return result


def test_a_chunked_body_counts_as_its_real_size():
    assert read_all(BodyReader(), upload(b"ab", b"c"), upload(b"d")) == ([3, 1], 4)


def test_large_bodies_leave_room_for_smaller_ones():
    bodies = [upload(*[b"x" * MB] * size) for size in (4, 4, 4, 1, 1)]
    outcomes, _ = read_all(BodyReader(capacity=12 * MB), *bodies)
    assert outcomes == [4 * MB, 4 * MB, "overloaded", MB, MB]


def test_a_small_body_is_read_when_there_is_no_room():
    assert read_all(BodyReader(capacity=0), upload(b"{}")) == ([2], 2)


def test_a_stalled_upload_is_given_up_however_much_it_has_sent():
    stalled = upload(b"x" * MB, stalls=True)
    assert read_all(BodyReader(patience=0.01), stalled) == (["upload_stalled"], 0)


def test_an_upload_that_trickles_is_given_up():
    async def receive():
        await asyncio.sleep(0.01)
        return {"type": "http.request", "body": b"x", "more_body": True}

    endless = Request({"type": "http", "headers": [CHUNKED]}, receive)
    assert read_all(BodyReader(patience=0.05), endless) == (["upload_stalled"], 0)


@pytest.mark.parametrize("is_declared", [True, False])
def test_a_body_over_the_limit_is_refused_before_its_end(is_declared):
    if is_declared:
        request = upload(header=(b"content-length", b"%d" % (MAX_BODY_BYTES + 1)), stalls=True)
    else:
        request = upload(*[b"x" * MB] * (MAX_BODY_BYTES // MB + 1), stalls=True)
    assert read_all(BodyReader(), request) == (["body_too_large"], 0)
