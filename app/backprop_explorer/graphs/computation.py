"""A program with its settings for descent, and how far descent has come."""

from functools import cached_property
from typing import Annotated, Any

import numpy as np
from pydantic import Field

from backprop_explorer.engine.arrays import Array
from backprop_explorer.experiments.state import Count, OptimizerName, unpacked
from backprop_explorer.experiments.validation import Model, Number
from backprop_explorer.graphs.circuit import Circuit
from backprop_explorer.graphs.program import Program, shape_text
from backprop_explorer.graphs.reading.reader import read
from backprop_explorer.messages.errors import InputError

CURVE_POINTS = 400


class Point(Model):
    step: Count
    output: float


class DescentState(Model):
    """Send it back as it came. Its arrays are little-endian float64 in base64."""

    step: Count
    leaves: str
    optimizer: OptimizerName = "sgd"
    """Whose moments these are. Another optimiser starts afresh."""
    updates: Count = 0
    moments: Annotated[list[str], Field(max_length=2)] = []
    curve: Annotated[list[Point], Field(max_length=CURVE_POINTS + 2, fail_fast=True)] = []
    """The output at evenly spread steps, and now."""


class Computation(Model):
    program: str
    """A small part of Python. It is read, and never executed."""
    upstream: float | list[Any] | None = None
    """The output's gradient, in its shape. Left out, it is what `.backward(…)` gives, or ones."""
    optimizer: OptimizerName = "sgd"
    learning_rate: Annotated[Number, Field(ge=0)] = 0.01
    momentum: Annotated[float, Field(ge=0, le=1)] = 0.9
    steps: Annotated[int, Field(ge=0, le=10**12)] = 100
    """How many updates a run of descent makes."""
    state: DescentState | None = None
    """Left out, the leaves are as the program gives them."""

    @cached_property
    def parsed(self) -> Program:
        return read(self.program)

    @cached_property
    def output_gradient(self) -> Array:
        program, shape = self.parsed, self.parsed.output.shape
        if self.upstream is None:
            return np.ones(shape) if program.upstream is None else program.upstream
        try:
            given = np.array(self.upstream)
        except ValueError:
            given = np.array(None)
        if given.dtype.kind not in "iuf" or given.shape != shape or not np.isfinite(given).all():
            raise InputError("upstream_shape", ("upstream",), shape=shape_text(shape))
        return given.astype(float)

    def circuit(self, *, to_data: bool = False) -> Circuit:
        """With the leaves where descent has got to."""
        circuit = Circuit(self.parsed, self.output_gradient, to_data=to_data)
        if self.state:
            circuit.parameters[...] = finite_state([self.state.leaves], circuit.parameters.shape)
        return circuit


def finite_state(texts: list[str], shape: tuple[int, ...]) -> Array:
    try:
        if np.isfinite(numbers := unpacked(texts, shape)).all():
            return numbers
    except InputError:
        pass
    raise InputError("foreign_descent", ("state",))
