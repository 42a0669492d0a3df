"""The ASGI application. It keeps no user's state, so any worker can answer any request."""

import gc
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from fastapi import FastAPI
from fastapi.exceptions import RequestValidationError
from fastapi.middleware.gzip import GZipMiddleware
from fastapi_offline import FastAPIOffline
from starlette.exceptions import HTTPException
from threadpoolctl import threadpool_limits

from backprop_explorer.assets import BUILT
from backprop_explorer.messages import InputError
from backprop_explorer.web import course, exchange, pages, stepping, training
from backprop_explorer.web.lanes import Lanes
from backprop_explorer.web.routing import refuse
from backprop_explorer.web.slow_lane import SlowLane

# BLAS threads slow small matrices down, and fight each other across workers.
threadpool_limits(1)

slow_lane = SlowLane()


@asynccontextmanager
async def lifespan(app: FastAPI) -> AsyncIterator[None]:
    slow_lane.start()
    gc.freeze()  # what has loaded stays, so no collection need look through it again
    yield
    slow_lane.stop()


app: FastAPI = FastAPIOffline(
    lifespan=lifespan,
    title="Backprop Explorer",
    version=pages.VERSION,
    summary="Backpropagation, down to each number.",
    redoc_url=None,
    separate_input_output_schemas=False,
    swagger_ui_parameters={"tryItOutEnabled": True, "validatorUrl": None},
    exception_handlers=dict.fromkeys((InputError, RequestValidationError, HTTPException), refuse),
)
app.add_middleware(GZipMiddleware, compresslevel=1)
app.add_middleware(Lanes, slow=slow_lane)
for topic in (stepping, training, exchange, course, pages):
    app.include_router(topic.router)
app.add_api_route("/", pages.page, methods=["GET", "HEAD"], include_in_schema=False)
app.mount("/static", pages.HashedFiles(directory=BUILT))
