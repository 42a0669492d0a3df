"""The REST API."""

from collections.abc import Callable
from typing import Any

from fastapi import FastAPI
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException

from backprop_explorer.api import (
    about,
    checking,
    course,
    exchange,
    graphs,
    homework,
    stepping,
    training,
)
from backprop_explorer.api.routing import refuse
from backprop_explorer.messages.errors import InputError


def create_api(make: Callable[..., FastAPI] = FastAPI, **options: Any) -> FastAPI:
    """It keeps no user's state, and starts no thread or process. `options` go to `make`."""
    api = make(
        title="Backprop Explorer",
        version=about.VERSION,
        summary="Backpropagation, down to each number.",
        redoc_url=None,
        separate_input_output_schemas=False,
        exception_handlers=dict.fromkeys(
            (InputError, RequestValidationError, HTTPException), refuse
        ),
        **options,
    )
    for topic in (stepping, graphs, training, exchange, course, homework, checking, about):
        api.include_router(topic.router)
    return api
