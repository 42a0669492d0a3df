"""A student's answers, and the line of text in which they are handed in."""

import binascii
import re
import zlib
from base64 import b32decode, b32encode
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Annotated

from pydantic import Field

from backprop_explorer.course.homework.homework import Homework, Identity, Sheet
from backprop_explorer.course.practice.marking import read_answer
from backprop_explorer.experiments.validation import Model, parsed_json
from backprop_explorer.messages.catalogues import Translator
from backprop_explorer.messages.errors import InputError, excerpt
from backprop_explorer.stepping.options import NotationOptions

# Only capitals and digits, which no chat, form or spreadsheet alters. Mail may wrap and quote them.
OPENING, CLOSING = "BPX1-", "-END"
_LINE = re.compile(rf"{OPENING}((?:[A-Z2-7\s>]|<br ?/?>|&gt;)*+)({CLOSING})?", re.IGNORECASE)
_BETWEEN = re.compile(r"<br ?/?>|&gt;|[\s>]", re.IGNORECASE)
LONGEST_UNPACKED = 200_000

Short = Annotated[str, Field(max_length=100)]
Words = Annotated[str, Field(max_length=200)]
Answers = Annotated[dict[Short, Short], Field(max_length=1_000)]


class HandIn(NotationOptions):
    """One student's answers, from whatever they came in."""

    source: Words = ""
    """The file, or the line of a table."""
    name: Words = ""
    columns: Annotated[dict[Words, Words], Field(max_length=100)] = {}
    """All that says who it is from, by heading."""
    note: Words = ""
    is_replaced: bool = False
    """By a later one from the same student. It is marked, but is in no figure of the class."""
    sheet: Sheet
    answers: Answers
    """By problem and blank: 1a, 1b, 2a …"""


class Signed(Model):
    name: Annotated[str, Field(min_length=1, max_length=100)]
    number: Annotated[str, Field(min_length=1, max_length=50)]
    sheet: Sheet
    answers: Answers
    time: Annotated[str, Field(max_length=30)] = ""
    """When it was handed in, by the student's own clock."""


class Line(Signed):
    """What the line holds. It is a stored format: the 1 in its opening is its version."""

    homework: Identity


class HandInRequest(Signed):
    homework: Homework


@dataclass(frozen=True)
class Receipt:
    """`file` is the `line` under a heading that people can read."""

    line: str
    file: str
    empty: list[str]
    unreadable: list[str]


def hand_in(request: HandInRequest, say: Translator) -> Receipt:
    homework, headings = request.homework.issued(), request.homework.headings()
    if stray := next((blank for blank in request.answers if blank not in headings), None):
        raise InputError("no_such_blank", ("answers",), name=excerpt(stray), last=headings[-1])
    answers = {blank: text.strip() for blank, text in request.answers.items() if text.strip()}
    content = Line.read(request.as_dict() | {"homework": homework.identity, "answers": answers})
    packed = b32encode(zlib.compress(content.model_dump_json().encode(), 9))
    line = OPENING + packed.decode().rstrip("=") + CLOSING
    of_shapes = {str(n) for n, kind in enumerate(homework.kinds, 1) if kind == "shapes"}
    heading = [homework.title or say("homework.heading"), f"{request.name} {request.number}"]
    return Receipt(
        line,
        "\n".join([*heading, say("homework.file_note"), "", line, ""]),
        [blank for blank in headings if blank not in answers],
        [b for b, text in answers.items() if not _is_readable(text, b[:-1] in of_shapes)],
    )


def _is_readable(text: str, is_shape: bool) -> bool:
    try:
        return bool(read_answer(text, is_shape=is_shape))
    except InputError:
        return False


def has_line(text: str) -> bool:
    """Words about a line, such as a form's question, are none."""
    return any(map(_is_line, _LINE.finditer(text)))


def _is_line(found: re.Match[str]) -> bool:
    return _BETWEEN.sub("", found[1][:40])[:2].upper() == "PD"  # zlib's header, in base32


def lines_in(text: str) -> Iterator[Line | None]:
    """None for one that is cut short or altered, which zlib's checksum shows."""
    for found in filter(_is_line, _LINE.finditer(text)):
        letters = _BETWEEN.sub("", found[1]).upper()
        try:
            unpacking = zlib.decompressobj()
            packed = b32decode(letters + "=" * (-len(letters) % 8))
            content = unpacking.decompress(packed, LONGEST_UNPACKED)
            yield Line.read(parsed_json(content)) if unpacking.eof else None
        except (binascii.Error, zlib.error, ValueError):
            yield None
