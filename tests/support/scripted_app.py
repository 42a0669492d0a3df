"""An application whose jobs cost what the test says, and run until the test lets them end."""

import os
import time
from pathlib import Path

from starlette.applications import Starlette
from starlette.responses import JSONResponse, StreamingResponse
from starlette.routing import Route

from backprop_explorer.effort import spend


async def job(request):
    """Adds its name to the file `log`, and runs for as long as the file `gate` is missing."""
    order = await request.json()
    spend(order["cost"])
    with Path(order["log"]).open("a") as log:
        print(order["name"], file=log)
    if order["name"] == "crash":
        os._exit(1)
    if order["name"] == "fault":
        raise ValueError("a fault in an endpoint")
    while order["gate"] and not Path(order["gate"]).exists():
        time.sleep(0.01)
    return JSONResponse({"name": order["name"], "pid": os.getpid()})


async def stream(request):
    spend((await request.json())["cost"])
    return StreamingResponse(iter([b"[1,", b"2]"]))


app = Starlette(
    routes=[
        Route("/api/job", job, methods=["POST"]),
        Route("/api/train", job, methods=["POST"]),
        Route("/api/stream", stream, methods=["POST"]),
    ]
)
