"""The ASGI application. It keeps no user's state, so any worker can answer any request."""

from fastapi import FastAPI
from fastapi.exceptions import RequestValidationError
from fastapi.middleware.gzip import GZipMiddleware
from fastapi_offline import FastAPIOffline
from starlette.exceptions import HTTPException
from threadpoolctl import threadpool_limits

from backprop_explorer.assets import BUILT
from backprop_explorer.messages import InputError
from backprop_explorer.web import course, exchange, pages, stepping, training
from backprop_explorer.web.routing import refuse

# BLAS threads slow small matrices down, and fight each other across workers.
threadpool_limits(1)

app: FastAPI = FastAPIOffline(
    title="Backprop Explorer",
    version=pages.VERSION,
    summary="Backpropagation, down to each number.",
    redoc_url=None,
    separate_input_output_schemas=False,
    swagger_ui_parameters={"tryItOutEnabled": True, "validatorUrl": None},
    exception_handlers=dict.fromkeys((InputError, RequestValidationError, HTTPException), refuse),
)
app.add_middleware(GZipMiddleware, compresslevel=1)
for topic in (stepping, training, exchange, course, pages):
    app.include_router(topic.router)
app.add_api_route("/", pages.page, methods=["GET", "HEAD"], include_in_schema=False)
app.mount("/static", pages.HashedFiles(directory=BUILT))
