"""The ways to give data: its rows, the name of a built-in set, or a table that was uploaded."""

from base64 import b64decode
from functools import cached_property
from typing import Annotated, Any, Literal, Self

from pydantic import Discriminator, Field, Tag, model_validator

from backprop_explorer.data import builtin
from backprop_explorer.data.dataset import Dataset, as_given
from backprop_explorer.data.encoding import Encoding, Feature
from backprop_explorer.data.limits import MAX_CATEGORIES, MAX_COLUMNS, MAX_DRAWN_POINTS, MAX_SAMPLES
from backprop_explorer.data.numbers import Decimal
from backprop_explorer.data.shapes import FEATURES
from backprop_explorer.data.tables import cache
from backprop_explorer.data.tables.choices import ENCODINGS, Choices, ColumnKind, Reading
from backprop_explorer.data.tables.stored import stored_bytes, stored_form
from backprop_explorer.experiments.validation import Matrix, Model, Number, Seed, one_of
from backprop_explorer.messages.errors import InputError, translator_for

Point = Annotated[list[Annotated[float, Field(ge=-1e6, le=1e6)]], Field(min_length=3, max_length=3)]
ColumnName = Annotated[str, Field(max_length=250)]
Line = Annotated[int, Field(ge=1, le=2**31)]
Lines = Annotated[list[Line], Field(max_length=MAX_SAMPLES, fail_fast=True)]
TestFraction = Annotated[float, Field(ge=0, le=0.9)]


class ColumnEncoding(Model):
    """See `Feature`."""

    name: ColumnName
    unit: ColumnName = ""
    mean: Number = 0.0
    spread: Annotated[Number, Field(gt=0)] = 1.0
    fill: Number = 0.0
    categories: Annotated[list[ColumnName], Field(max_length=MAX_CATEGORIES)] | None = None
    has_gaps: bool = False
    decimal_comma: bool = False


class RowEncoding(Model):
    inputs: Annotated[list[ColumnEncoding], Field(max_length=MAX_COLUMNS, fail_fast=True)]
    target: ColumnEncoding

    @property
    def built(self) -> Encoding:
        *inputs, target = (Feature(**column.as_dict()) for column in (*self.inputs, self.target))
        return Encoding(inputs, target)


class InlineData(Model):
    """One row for each sample, used as given: no scaling and no test split."""

    inputs: Matrix
    targets: Matrix | None = None
    """Left out, a trace is the forward pass alone."""
    encoding: Annotated[RowEncoding | None, Field(exclude_if=lambda value: value is None)] = None
    """For rows taken from a table: its columns' names, and how they were scaled."""

    @cached_property
    def loaded(self) -> Dataset:
        return as_given(self.inputs, self.targets, self.encoding.built if self.encoding else None)

    def __repr__(self) -> str:
        inputs, targets = self.loaded.widths
        return f"<Samples: {len(self.inputs)}, with {inputs} inputs and {targets} targets each>"

    @model_validator(mode="after")
    def _one_target_row_each(self) -> Self:
        if self.targets is None:
            if self.encoding:
                raise InputError("no_targets", ("targets",))
            return self
        if len(self.inputs) != len(self.targets):
            counts = {"inputs": len(self.inputs), "targets": len(self.targets)}
            is_turned = (
                self.inputs.shape[1] in self.targets.shape
                or len(self.inputs) == self.targets.shape[1]
            )
            raise InputError("row_counts", ("targets",), **counts, hint="transposed" * is_turned)
        widths = len(self.inputs[0]), len(self.targets[0])
        if self.encoding and self.encoding.built.widths != widths:
            raise InputError("invalid", ("encoding",))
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
    """A table, by its hash. A server that has forgotten it answers 409: send the same request
    again with its `content`, or with `stored` where /api/data/store gave that."""

    table: Annotated[str, Field(min_length=64, max_length=64)]
    """The SHA-256 of the file, or of the stored table."""
    content: Annotated[str | None, Field(exclude=True, repr=False)] = None
    """The file's bytes in base64."""
    stored: Annotated[dict[str, Any] | None, Field(exclude=True, repr=False)] = None
    """The table as it was read: only the columns and rows in use."""
    target: ColumnName | None = None
    kinds: Annotated[dict[ColumnName, ColumnKind], Field(max_length=MAX_COLUMNS)] = {}
    """Corrections to the columns' types."""
    sheet: ColumnName | None = None
    encoding: Annotated[str, one_of(ENCODINGS)] | None = None
    header: bool | None = None
    header_line: Line | None = None
    decimal: Decimal | None = None
    leave_out: Lines = []
    keep: Lines = []
    """Lines to use although they look like titles, units or totals."""
    test_fraction: TestFraction = 0.0
    seed: Seed = 0
    version: Literal[1, 2] = 2
    """1 reads the file as version 1 did, for what was saved with it."""

    def __repr__(self) -> str:
        data = self.loaded
        sizes = f"{len(data.train)} + {len(data.test)} rows, {data.widths[0]} inputs"
        return f"<Table: {sizes}, {data.task}>"

    @property
    def choices(self) -> Choices:
        lines = tuple(self.leave_out), tuple(self.keep)
        reading = Reading(
            self.sheet, self.encoding, self.header, self.header_line, self.decimal, *lines
        )
        kinds = tuple(self.kinds.items())
        return Choices(reading, self.target, kinds, self.test_fraction, self.seed, self.version)

    @property
    def prepared(self) -> cache.Prepared:
        return cache.prepared(self.table, self.choices, self._bytes)

    @cached_property
    def _bytes(self) -> bytes | None:
        if self.stored is None and self.content is None:
            return None
        try:
            content = (
                stored_bytes(self.stored)
                if self.stored
                else b64decode(self.content or "", validate=True)
            )
        except (ValueError, TypeError):
            raise InputError("table_damaged") from None
        if cache.remember(content) != self.table:
            raise InputError("table_damaged")
        return content

    @property
    def loaded(self) -> Dataset:
        return self.prepared.dataset

    def report(self, lang: str = "en") -> list[str]:
        return [remark.text(translator_for(lang)) for remark in self.prepared.remarks]

    def as_read(self) -> "TableData":
        """With only the columns and rows in use, and nothing left to guess."""
        stored = stored_form(self.prepared.used)
        split = {"test_fraction": self.test_fraction, "seed": self.seed}
        return TableData.read(
            {"table": cache.remember(stored_bytes(stored)), "stored": stored} | split
        )

    def with_its_table(self) -> dict[str, Any]:
        """As a file holds it."""
        data = self.as_read()
        return data.model_dump(exclude_defaults=True) | {"stored": data.stored}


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
