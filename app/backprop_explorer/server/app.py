"""The ASGI application: `api` answers, and `app` has the lanes around it. It keeps no user's
state, so any worker can answer any request."""

import gc
import os
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from math import inf

from fastapi import FastAPI
from fastapi.middleware.cors import CORSMiddleware
from fastapi.middleware.gzip import GZipMiddleware
from fastapi_offline import FastAPIOffline
from threadpoolctl import threadpool_limits

from backprop_explorer.api.app import create_api
from backprop_explorer.exchange.assets import BUILT
from backprop_explorer.server import pages
from backprop_explorer.server.addresses import ORIGINS_VARIABLE
from backprop_explorer.server.lanes import Lanes
from backprop_explorer.server.lifetime import end_with_parent, on_exit_signal
from backprop_explorer.server.slow_lane import SlowLane

# BLAS threads slow small matrices down, and fight each other across workers.
threadpool_limits(1)
pages.register_media_types()


@asynccontextmanager
async def lifespan(api: FastAPI) -> AsyncIterator[None]:
    end_with_parent()
    on_exit_signal(lanes.stop)
    lanes.start()
    gc.freeze()  # what has loaded stays, so no collection need look through it again
    yield
    lanes.stop()


api = create_api(
    FastAPIOffline,
    lifespan=lifespan,
    swagger_ui_parameters={"tryItOutEnabled": True, "validatorUrl": None},
)
api.add_middleware(GZipMiddleware, compresslevel=1)
api.add_api_route("/", pages.page, methods=["GET", "HEAD"], include_in_schema=False)
api.mount("/static", pages.HashedFiles(directory=BUILT))

lanes = Lanes(
    api,
    [
        SlowLane(f"{__name__}:api", max_cost=500_000, niceness=5, grace=5),
        SlowLane(f"{__name__}:api", max_cost=inf, niceness=10, grace=1),
    ],
)
# Outermost, so that a refusal by the lanes can be read too.
app = CORSMiddleware(
    lanes,
    allow_origins=os.environ.get(ORIGINS_VARIABLE, "").split(),
    allow_methods=["GET", "POST"],
    expose_headers=["Content-Disposition", "Retry-After"],
)
