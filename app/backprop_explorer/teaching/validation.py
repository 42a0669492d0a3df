"""Strict input models, and refusals that name the place and the mend."""

import json
from codecs import BOM_UTF8
from collections.abc import Collection, Mapping, Sequence
from difflib import get_close_matches
from typing import Annotated, Any, Self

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

from backprop_explorer.limits import (
    MAX_BODY_CONTAINERS,
    MAX_BODY_VALUES,
    MAX_MAGNITUDE,
    MAX_SAMPLES,
    MAX_UNITS,
)
from backprop_explorer.messages import CATALOGUES, InputError, shown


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
Vector = Annotated[list[Number], Field(min_length=1, max_length=MAX_UNITS, fail_fast=True)]
Matrix = Annotated[
    list[Vector],
    Field(min_length=1, max_length=MAX_SAMPLES, fail_fast=True),
    AfterValidator(_rectangular),
]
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
                known = get_close_matches(shown(name), cls.model_fields, 1) or cls.model_fields
                where = (shown(name),)
                raise InputError("unknown_field", where, name=shown(name), known=", ".join(known))
        return given

    @classmethod
    def read(cls, given: object) -> Self:
        try:
            return cls.model_validate(given)
        except ValidationError as error:
            raise refusal_of(error.errors(include_input=False)) from None

    def __eq__(self, other: object) -> bool:
        """By its fields alone, and not by the arrays that have been worked out from them."""
        return (
            type(other) is type(self)
            and isinstance(other, Model)
            and self.as_dict() == other.as_dict()
        )

    def as_dict(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in type(self).model_fields}

    def changed(self, /, **changes: object) -> Self:
        """A copy with other values, checked like a new one."""
        return self.read(self.as_dict() | changes)

    def reread(self) -> Self:
        """A copy that is worked out afresh, in case a list inside has been edited in place."""
        return self.read({name: _reread(value) for name, value in self.as_dict().items()})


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
    bounds = {name: _plain(value) for name, value in context.items() if name != "tag"}
    return InputError(code, where, **bounds)


def _plain(value: object) -> object:
    return json.dumps(value).removesuffix(".0") if isinstance(value, float) else value
