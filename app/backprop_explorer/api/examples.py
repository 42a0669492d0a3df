"""The request that /docs offers for each endpoint."""

from typing import Any

from fastapi import Body, Path, Response

from backprop_explorer.experiments.presets import ENTRIES

EXPERIMENT = ENTRIES["mazur"]["experiment"]
XOR = {
    "network": {"sizes": [2, 8, 1], "activations": ["tanh", "sigmoid"]},
    "data": {"name": "xor"},
    "loss": "binary_cross_entropy",
    "learning_rate": 0.5,
}


def example(body: dict[str, Any]) -> Any:
    return Body(openapi_examples={"example": {"value": body}})


def named(value: str) -> Any:
    return Path(openapi_examples={"example": {"value": value}})


def file_body(text: str) -> dict[str, Any]:
    form = {"schema": {"type": "string"}, "examples": {"example": {"value": text}}}
    return {"requestBody": {"required": True, "content": {"text/plain": form}}}


def text_answer(*media_types: str) -> dict[str, Any]:
    content = {media_type: {"schema": {"type": "string"}} for media_type in media_types}
    return {"response_class": Response, "responses": {200: {"content": content}}}
