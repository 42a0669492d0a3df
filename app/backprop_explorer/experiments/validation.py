"""Strict input models, and refusals that name the place and the mend."""

import json
import re
from codecs import BOM_UTF8
from collections.abc import Callable, Collection, Mapping, Sequence
from operator import le
from typing import Annotated, Any, Self

import numpy as np
from pydantic import (
    AfterValidator,
    BaseModel,
    ConfigDict,
    Field,
    GetPydanticSchema,
    ValidationError,
    model_validator,
)
from pydantic_core import core_schema, from_json

from backprop_explorer.data.limits import MAX_MAGNITUDE, MAX_SAMPLES, MAX_UNITS
from backprop_explorer.engine.arrays import Array
from backprop_explorer.experiments.limits import MAX_BODY_CONTAINERS, MAX_BODY_VALUES
from backprop_explorer.messages.catalogues import CATALOGUES
from backprop_explorer.messages.errors import InputError, excerpt, nearest


def one_of(names: Collection[str]) -> GetPydanticSchema:
    """A field that names an entry of a table, such as ACTIVATIONS."""
    return GetPydanticSchema(lambda *_: core_schema.literal_schema(list(names)))


def parsed_body(content: bytes) -> object:
    """Counted before it is parsed, since a value takes far more memory than its few bytes."""
    containers = content.count(b"[") + content.count(b"{")
    if content.count(b",") > MAX_BODY_VALUES or containers > MAX_BODY_CONTAINERS:
        raise InputError("body_too_full", values=MAX_BODY_VALUES, lists=MAX_BODY_CONTAINERS)
    return parsed_json(content)


def parsed_json(content: bytes) -> object:
    try:
        return from_json(content.removeprefix(BOM_UTF8))
    except ValueError as error:
        raise InputError("not_json", reason=str(error)) from None


def _rectangular(rows: list[list[float]]) -> list[list[float]]:
    for index, row in enumerate(rows):
        if len(row) != len(rows[0]):
            raise InputError("ragged", (index,), row=index + 1, found=len(row), first=len(rows[0]))
    return rows


Number = Annotated[float, Field(ge=-MAX_MAGNITUDE, le=MAX_MAGNITUDE)]
_NumberList = Annotated[list[Number], Field(min_length=1, max_length=MAX_UNITS, fail_fast=True)]
_NumberLists = Annotated[
    list[_NumberList],
    Field(min_length=1, max_length=MAX_SAMPLES, fail_fast=True),
    AfterValidator(_rectangular),
]


def _array_of(lists: object, longest: tuple[int, ...], *, copy: bool = True) -> GetPydanticSchema:
    """A field that is lists in JSON, and an array in Python."""

    def read(given: object, read_lists: Callable[[object], object]) -> Array:
        if isinstance(given, list) and len(longest) == 2:
            given = [row.tolist() if isinstance(row, np.ndarray) else row for row in given]
        if not isinstance(given, np.ndarray):
            return np.array(read_lists(given), dtype=float)
        fits = given.ndim == len(longest) and given.size and all(map(le, given.shape, longest))
        if (
            fits
            and given.dtype.kind in "biuf"
            and -MAX_MAGNITUDE <= float(given.min()) <= float(given.max()) <= MAX_MAGNITUDE
        ):
            return given.astype(float, copy=copy)
        return np.array(read_lists(given.tolist()), dtype=float)  # which names the fault

    as_lists = core_schema.plain_serializer_function_ser_schema(np.ndarray.tolist)
    return GetPydanticSchema(
        lambda _, schema_of: core_schema.no_info_wrap_validator_function(
            read, schema_of.generate_schema(lists), serialization=as_lists
        )
    )


Vector = Annotated[Array, _array_of(_NumberList, (MAX_UNITS,))]
Matrix = Annotated[Array, _array_of(_NumberLists, (MAX_SAMPLES, MAX_UNITS))]
BorrowedMatrix = Annotated[Array, _array_of(_NumberLists, (MAX_SAMPLES, MAX_UNITS), copy=False)]
Seed = Annotated[int, Field(ge=0, le=2**53 - 1)]  # what JavaScript can hold
Index = Annotated[int, Field(ge=0, le=2**53 - 1)]


class Model(BaseModel):
    model_config = ConfigDict(
        strict=True, extra="forbid", allow_inf_nan=False, frozen=True, use_attribute_docstrings=True
    )

    @model_validator(mode="before")
    @classmethod
    def _known_fields_only(cls, given: object) -> object:
        for name in given if isinstance(given, dict) else ():
            if name not in cls.model_fields:
                near = nearest(name, cls.model_fields) or {"hint": "known"}
                known = ", ".join(cls.model_fields)
                raise InputError("unknown_field", (excerpt(name),), known=known, **near)
        return given

    @classmethod
    def read(cls, given: object) -> Self:
        try:
            return cls.model_validate(given)
        except ValidationError as error:
            raise refusal_of(error.errors()) from None

    def __eq__(self, other: object) -> bool:
        """By its fields alone, and not by what has been worked out from them."""
        if not isinstance(other, Model) or type(other) is not type(self):
            return False
        return all(map(_is_equal, self.as_dict().values(), other.as_dict().values()))

    def __str__(self) -> str:
        return repr(self)

    def as_dict(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in type(self).model_fields}

    def changed(self, /, **changes: object) -> Self:
        """A copy with other values, checked like a new one."""
        return self.read(self.as_dict() | changes)

    def reread(self) -> Self:
        """A copy that is worked out afresh, in case an array inside has been edited in place."""
        return self.read({name: _reread(value) for name, value in self.as_dict().items()})


def _is_equal(one: Any, other: Any) -> bool:
    is_array = isinstance(one, np.ndarray) or isinstance(other, np.ndarray)
    return np.array_equal(one, other) if is_array else bool(one == other)


def _reread(value: object) -> object:
    if isinstance(value, list) and value and isinstance(value[0], Model):
        return [_reread(part) for part in value]
    return value.reread() if isinstance(value, Model) else value


def refusal_of(errors: Sequence[Mapping[str, Any]]) -> InputError:
    """The first of pydantic's errors, in this product's words. It never echoes the input."""
    error = errors[0]
    context = error.get("ctx", {})
    # A union's branch shows in the path as a <tag>, which is no field of the user's.
    where = tuple(part for part in error["loc"] if not str(part).startswith("<"))
    where = where[1:] if where[:1] in (("body",), ("query",), ("path",)) else where
    if isinstance(cause := context.get("error"), InputError):
        return cause.inside(*where)
    code = error["type"] if f"refusal.{error['type']}" in CATALOGUES["en"] else "invalid"
    bounds = {name: _as_typed(value) for name, value in context.items() if name != "tag"}
    if code == "literal_error" and isinstance(error.get("input"), str):
        bounds |= nearest(error["input"], re.findall(r"'(.*?)'", context["expected"]))
    return InputError(code, where, **bounds)


def _as_typed(value: object) -> object:
    return json.dumps(value).removesuffix(".0") if isinstance(value, float) else value
