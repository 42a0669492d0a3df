"""The ways to give data: its rows, the name of a built-in set, or a table that was uploaded."""

from base64 import b64decode, b64encode
from functools import cached_property
from typing import Annotated, Self

import numpy as np
from pydantic import Discriminator, Field, Tag, model_validator

from backprop_explorer.data import builtin
from backprop_explorer.data.dataset import Dataset, as_given
from backprop_explorer.data.shapes import FEATURES
from backprop_explorer.data.tables import cache
from backprop_explorer.data.tables.columns import Kind
from backprop_explorer.data.tables.encoding import Choices, Encoded
from backprop_explorer.data.tables.numbers import Decimal
from backprop_explorer.limits import MAX_COLUMNS, MAX_DRAWN_POINTS, MAX_SAMPLES
from backprop_explorer.messages import InputError, Voice
from backprop_explorer.teaching.validation import Matrix, Model, Seed, one_of

Point = Annotated[list[Annotated[float, Field(ge=-1e6, le=1e6)]], Field(min_length=3, max_length=3)]
ColumnName = Annotated[str, Field(max_length=250)]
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

    @property
    def loaded(self) -> Dataset:
        # Not kept here, so that a lesson of many scenes holds only the sets that are in the cache.
        return builtin.load(self.name, self._options)

    @cached_property
    def _options(self) -> builtin.Options:
        return builtin.Options(
            size=self.size,
            noise=self.noise,
            seed=self.seed,
            test_fraction=self.test_fraction,
            features=tuple(self.features),
            bits=self.bits,
            points=tuple(map(tuple, self.points)),
        )


class TableData(Model):
    """A table that /api/data/parse has read. A server that has forgotten it answers 409: send the
    same request again with `content`."""

    table: Annotated[str, Field(min_length=64, max_length=64)]
    """The SHA-256 of the file."""
    content: Annotated[str | None, Field(exclude=True, repr=False)] = None
    """The file's bytes in base64."""
    target: ColumnName | None = None
    kinds: Annotated[dict[ColumnName, Kind], Field(max_length=MAX_COLUMNS)] = {}
    """Corrections to the columns' types."""
    header: bool | None = None
    decimal: Decimal | None = None
    test_fraction: TestFraction = 0.0
    seed: Seed = 0

    def holding(self, content: bytes) -> Self:
        return self.changed(content=b64encode(content).decode())

    def file_bytes(self) -> bytes:
        if self.content is None:
            return cache.content_of(self.table)
        try:
            return b64decode(self.content, validate=True)
        except ValueError:
            raise InputError("table_damaged") from None

    def report(self, lang: str = "en") -> list[str]:
        return [remark.text(Voice.of(lang)) for remark in self.encoded.remarks]

    @cached_property
    def encoded(self) -> Encoded:
        if self.content is not None and cache.remember(self.file_bytes()) != self.table:
            raise InputError("table_damaged")
        choices = Choices(self.target, tuple(self.kinds.items()), self.test_fraction, self.seed)
        return cache.encoded(self.table, self.header, self.decimal, choices)

    @property
    def loaded(self) -> Dataset:
        return self.encoded.dataset


def _form(given: object) -> str:
    fields = type(given).model_fields if isinstance(given, Model) else given
    keys = fields if isinstance(fields, dict) else {}
    return "<named>" if "name" in keys else "<table>" if "table" in keys else "<inline>"


DataSpec = Annotated[
    Annotated[InlineData, Tag("<inline>")]
    | Annotated[NamedData, Tag("<named>")]
    | Annotated[TableData, Tag("<table>")],
    Discriminator(_form),
]
