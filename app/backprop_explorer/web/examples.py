"""The request that /docs offers for each endpoint."""

from typing import Any

from fastapi import Body

from backprop_explorer.teaching.presets import ENTRIES

EXPERIMENT = ENTRIES["mazur"]["experiment"]


def example(body: dict[str, Any]) -> Any:
    return Body(openapi_examples={"example": {"value": body}})
