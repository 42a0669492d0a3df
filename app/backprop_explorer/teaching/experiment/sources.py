"""The ways to give data: its rows, or the name of a built-in set."""

from functools import cached_property
from typing import Annotated, Self

import numpy as np
from pydantic import Discriminator, Field, Tag, model_validator

from backprop_explorer.data import builtin
from backprop_explorer.data.dataset import Dataset, as_given
from backprop_explorer.data.shapes import FEATURES
from backprop_explorer.limits import MAX_DRAWN_POINTS, MAX_SAMPLES
from backprop_explorer.messages import InputError
from backprop_explorer.teaching.validation import Matrix, Model, Seed, one_of

Point = Annotated[list[Annotated[float, Field(ge=-1e6, le=1e6)]], Field(min_length=3, max_length=3)]
TestFraction = Annotated[float, Field(ge=0, le=0.9)]


class InlineData(Model):
    """One row for each sample, used as given: no scaling and no test split."""

    inputs: Matrix
    targets: Matrix

    @cached_property
    def loaded(self) -> Dataset:
        return as_given(np.array(self.inputs, dtype=float), np.array(self.targets, dtype=float))

    @model_validator(mode="after")
    def _one_target_row_each(self) -> Self:
        if len(self.inputs) != len(self.targets):
            counts = {"inputs": len(self.inputs), "targets": len(self.targets)}
            raise InputError("row_counts", ("targets",), **counts)
        return self


class NamedData(Model):
    """A built-in set. /api/data/sets says which options each one reads."""

    name: Annotated[str, one_of(builtin.BUILTINS)]
    size: Annotated[int, Field(ge=2, le=MAX_SAMPLES)] = 500
    noise: Annotated[float, Field(ge=0, le=10)] = 0.1
    seed: Seed = 0
    test_fraction: TestFraction = 0.3
    features: Annotated[
        list[Annotated[str, one_of(FEATURES)]], Field(max_length=len(FEATURES))
    ] = []
    """The inputs made from each point. Its coordinates when left out."""
    bits: Annotated[int, Field(ge=2, le=12)] = 3
    points: Annotated[list[Point], Field(max_length=MAX_DRAWN_POINTS, fail_fast=True)] = []
    """For the set `drawn`: x₁, x₂ and a class of 0 or 1."""

    @cached_property
    def loaded(self) -> Dataset:
        options = builtin.Options(
            size=self.size,
            noise=self.noise,
            seed=self.seed,
            test_fraction=self.test_fraction,
            features=tuple(self.features),
            bits=self.bits,
            points=tuple(map(tuple, self.points)),
        )
        return builtin.load(self.name, options)


def _form(given: object) -> str:
    fields = type(given).model_fields if isinstance(given, Model) else given
    return "<named>" if isinstance(fields, dict) and "name" in fields else "<inline>"


DataSpec = Annotated[
    Annotated[InlineData, Tag("<inline>")] | Annotated[NamedData, Tag("<named>")],
    Discriminator(_form),
]
