"""The request that /docs offers for each endpoint."""

from typing import Any

from fastapi import Body

from backprop_explorer.teaching.presets import ENTRIES

EXPERIMENT = ENTRIES["mazur"]["experiment"]
XOR = {
    "network": {"sizes": [2, 8, 1], "activations": ["tanh", "sigmoid"]},
    "data": {"name": "xor"},
    "loss": "binary_cross_entropy",
    "learning_rate": 0.5,
}


def example(body: dict[str, Any]) -> Any:
    return Body(openapi_examples={"example": {"value": body}})
