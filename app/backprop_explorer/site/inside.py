"""What the browser's worker calls. It is the REST API, with no server in between."""

import gc
from functools import cache
from math import inf

from fastapi import FastAPI

from backprop_explorer.api.app import TOPICS, create_api
from backprop_explorer.api.jobs import Job


@cache
def _api(topics: tuple[str, ...]) -> FastAPI:
    gc.disable()  # loading makes no garbage, and what it loads stays
    api = create_api(topics=topics)
    gc.freeze()
    gc.enable()
    return api


async def answer(
    method: str, path: str, query: str, body: bytes
) -> tuple[int, list[list[str]], bytes]:
    """Its status, headers and body."""
    job = Job(method, "http", "", path, query.encode(), (), body)
    # Stepping is most of what is asked first, and loads in half the time.
    is_all_loaded = _api.cache_info().currsize > 1
    start, *parts = await job.run(_api(TOPICS if is_all_loaded else TOPICS[:1]), inf)
    if start["status"] == 404 and not is_all_loaded:
        start, *parts = await job.run(_api(TOPICS), inf)
    headers = [[name.decode(), value.decode()] for name, value in start["headers"]]
    return start["status"], headers, b"".join(part["body"] for part in parts)
