"""The REST API."""

from collections.abc import Callable, Sequence
from importlib import import_module
from typing import Any

from fastapi import FastAPI
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException

from backprop_explorer.api import about
from backprop_explorer.api.routing import refuse
from backprop_explorer.messages.errors import InputError

TOPICS = ("stepping", "graphs", "training", "exchange", "course", "homework", "checking", "about")


def create_api(
    make: Callable[..., FastAPI] = FastAPI, topics: Sequence[str] = TOPICS, **options: Any
) -> FastAPI:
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
    for topic in topics:
        api.include_router(import_module(f"{__package__}.{topic}").router)
    return api
