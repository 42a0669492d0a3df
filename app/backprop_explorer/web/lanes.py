"""Who goes first. A short request runs at once, in the event loop. Training slices take turns, so
that a click waits behind one of them at most. Anything long goes to the slow lane."""

import asyncio
from contextlib import suppress

from starlette.requests import ClientDisconnect, Request
from starlette.types import ASGIApp, Receive, Scope, Send

from backprop_explorer.effort import TooLongError, allowance
from backprop_explorer.limits import MAX_BODY_BYTES, MAX_QUICK_BYTES, MAX_QUICK_COST
from backprop_explorer.messages import InputError
from backprop_explorer.web.routing import refuse
from backprop_explorer.web.slow_lane import SlowLane, replaying

LOOP_TURNS_FOR_CLICKS = 3  # what a request takes from its arrival to its answer


class Lanes:
    def __init__(self, app: ASGIApp, slow: SlowLane) -> None:
        self.app, self.slow, self.training = app, slow, asyncio.Lock()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http" or scope.get("is_slow") or "/api/" not in scope["path"]:
            return await self.app(scope, receive, send)
        request = Request(scope, receive)
        try:
            await self._serve(request, send)
        except InputError as error:
            await (await refuse(request, error))(scope, receive, send)
        except ClientDisconnect:
            pass

    async def _serve(self, request: Request, send: Send) -> None:
        is_chunked = "transfer-encoding" in request.headers
        size = MAX_BODY_BYTES if is_chunked else int(request.headers.get("content-length", 0))
        _check_size(size)
        body = await _bounded_body(request) if size <= MAX_QUICK_BYTES else None
        if body is not None:
            with suppress(TooLongError):
                return await self._quickly(request.scope, body, send)

        caller = request.client.host if request.client else ""
        self.slow.admit(caller, size)  # before a large body is read
        try:
            messages = await self.slow.answer(
                request.scope, await _bounded_body(request) if body is None else body
            )
        finally:
            self.slow.release(caller, size)
        for message in messages:
            await send(message)
        return None

    async def _quickly(self, scope: Scope, body: bytes, send: Send) -> None:
        if scope["path"].endswith(("/train", "/race")):
            # The turn ends before the answer is sent, so a slow reader holds nobody up.
            async with self.training:
                for _ in range(LOOP_TURNS_FOR_CLICKS):
                    await asyncio.sleep(0)
        with allowance(MAX_QUICK_COST):
            await self.app(scope, replaying(body), send)


async def _bounded_body(request: Request) -> bytes:
    chunks, size = [], 0
    async for chunk in request.stream():
        chunks.append(chunk)
        _check_size(size := size + len(chunk))
    return b"".join(chunks)


def _check_size(size: int) -> None:
    if size > MAX_BODY_BYTES:
        raise InputError("body_too_large", limit=MAX_BODY_BYTES // 2**20)
