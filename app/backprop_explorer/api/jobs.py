"""A request as a value, which can be compared with another, and answered in any process."""

import asyncio
import logging
from dataclasses import dataclass

from starlette.types import ASGIApp, Message, Receive, Scope

from backprop_explorer.effort import TooLongError, allowance

Answer = list[Message]

_HEADERS_THAT_MATTER = (b"host", b"accept-encoding")

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Job:
    """All that an answer depends on, so equal jobs have equal answers."""

    method: str
    scheme: str
    root_path: str
    path: str
    query_string: bytes
    headers: tuple[tuple[bytes, bytes], ...]
    body: bytes

    @classmethod
    def of(cls, scope: Scope, body: bytes) -> "Job":
        return cls(
            method=scope["method"],
            scheme=scope["scheme"],
            root_path=scope["root_path"],
            path=scope["path"],
            query_string=scope["query_string"],
            headers=tuple(pair for pair in scope["headers"] if pair[0] in _HEADERS_THAT_MATTER),
            body=body,
        )

    async def run(self, app: ASGIApp, max_cost: float) -> Answer:
        """Raises TooLongError if the job would cost more."""
        scope = vars(self) | {"type": "http", "http_version": "1.1", "headers": [*self.headers]}
        answer: Answer = []

        async def send(message: Message) -> None:
            answer.append(message)

        try:
            with allowance(max_cost):
                await app(scope, replaying(self.body), send)
        except TooLongError:
            raise
        except Exception:  # Starlette answers 500, then raises again for the log
            logger.exception("%s %s failed", self.method, self.path)
        return answer


def replaying(body: bytes) -> Receive:
    """Gives the body, and then waits, as a client that stays connected does."""
    messages: asyncio.Queue[Message] = asyncio.Queue()
    messages.put_nowait({"type": "http.request", "body": body})
    return messages.get
