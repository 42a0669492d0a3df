"""Endpoints about the API itself."""

from dataclasses import dataclass
from importlib.metadata import version
from typing import Literal

from backprop_explorer.api.routing import api_router
from backprop_explorer.engine.initialisers import INITIALISERS
from backprop_explorer.engine.operations.activations import ACTIVATIONS
from backprop_explorer.engine.operations.losses import LOSSES
from backprop_explorer.engine.optimizers import OPTIMIZERS
from backprop_explorer.engine.rules import RULES

VERSION = version("backprop-explorer")

router = api_router("Server")


@dataclass(frozen=True)
class Health:
    status: Literal["ok"]
    version: str


@dataclass(frozen=True)
class Choices:
    activations: list[str]
    hidden_activations: list[str]
    losses: list[str]
    rules: list[str]
    initialisers: list[str]
    optimizers: list[str]


@router.get("/choices")
async def choices() -> Choices:
    """The names that an experiment may use."""
    hidden = [name for name, g in ACTIVATIONS.items() if g.elementwise]
    return Choices([*ACTIVATIONS], hidden, [*LOSSES], [*RULES], [*INITIALISERS], [*OPTIMIZERS])


@router.get("/health")
async def health() -> Health:
    return Health("ok", VERSION)
