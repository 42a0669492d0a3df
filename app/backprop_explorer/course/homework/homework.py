"""A homework: its problems and settings. Each sheet of it has other numbers."""

import json
import re
import unicodedata
from collections.abc import Sequence
from functools import cached_property
from hashlib import sha256
from string import ascii_lowercase
from typing import Annotated, Any, Literal, NamedTuple, Self

from pydantic import Field, model_validator

from backprop_explorer.course.practice.built_in import NAMES, posed, solved
from backprop_explorer.course.practice.problems import Problem, problem
from backprop_explorer.course.practice.requests import DRAW_COST, OwnProblem, PosingOptions
from backprop_explorer.course.practice.solved import Solved
from backprop_explorer.effort import spend
from backprop_explorer.engine.randomness import seeded
from backprop_explorer.experiments.limits import MAX_OWN_PROBLEMS, MAX_SHEETS
from backprop_explorer.experiments.validation import Seed, one_of, parsed_body
from backprop_explorer.messages.catalogues import Translator
from backprop_explorer.messages.errors import InputError, excerpt
from backprop_explorer.stepping.options import NotationOptions

FORMAT = "backprop-explorer-homework"
USUAL_KINDS = ["forward", "ratio", "output", "hidden"]
SCREEN_SHEETS = 10**9  # so many that no two students share one
# Named one by one, so that a field which a later release adds changes no homework's id.
_OF_AN_EXPERIMENT = (
    "network data loss rule learning_rate train_biases optimizer momentum reduction l1 l2 state"
)
_OF_A_PROBLEM: dict[str, Any] = {
    **dict.fromkeys(("blanks", "decimals", "given", "varied", "notation", "samples_as"), True),
    "experiment": set(_OF_AN_EXPERIMENT.split()),
    "graph": {"program", "upstream", "state"},
}
IDENTIFYING: dict[str, Any] = {
    **dict.fromkeys(("seed", "kinds", "notation", "samples_as"), True),
    "problems": {"__all__": _OF_A_PROBLEM},
}

Sheet = Annotated[int, Field(ge=1, le=MAX_SHEETS + SCREEN_SHEETS)]
Identity = Annotated[str, Field(pattern=r"^[0-9a-f]{10}$")]


def sheet_letters(options: NotationOptions) -> str:
    """They follow a sheet's number, so that it is marked as it was posed: D for derivatives in
    place of errors, and R for samples as rows."""
    return "D" * (options.notation != "error") + "R" * (options.samples_as == "rows")


def plain_student_number(number: str) -> str:
    """As it is whatever keyboard, spaces and hyphens it was typed with."""
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKC", number).casefold())


def sheet_of_student(number: str) -> int:
    """Beyond those that are printed."""
    digest = sha256(plain_student_number(number).encode()).digest()
    return MAX_SHEETS + 1 + int.from_bytes(digest[:8]) % SCREEN_SHEETS


class Drawn(NamedTuple):
    origin: str | OwnProblem
    seed: int

    def solved(self, options: NotationOptions) -> Solved:
        """A problem of the teacher's own keeps its own notation."""
        if isinstance(self.origin, OwnProblem):
            return self.origin.solved_for(self.seed)
        spend(DRAW_COST)
        return posed(solved(self.origin, self.seed), options)


class Homework(PosingOptions):
    format: Literal["backprop-explorer-homework"] = "backprop-explorer-homework"
    version: Literal[1] = 1
    id: Identity | None = None
    """What its hand-ins know it by. It is made from the problems, whenever the file is opened."""
    title: Annotated[str, Field(max_length=200)] = ""
    seed: Seed
    kinds: Annotated[list[Annotated[str, one_of(NAMES)]], Field(max_length=len(NAMES))] = (
        USUAL_KINDS
    )
    problems: Annotated[list[OwnProblem], Field(max_length=MAX_OWN_PROBLEMS, fail_fast=True)] = []
    """The teacher's own. They come after the `kinds`, which are none if left out beside these."""
    shows_marks: bool = False
    """Whether students can have their answers checked as they go."""

    @model_validator(mode="before")
    @classmethod
    def _only_what_is_named(cls, given: object) -> object:
        return {"kinds": []} | given if isinstance(given, dict) and given.get("problems") else given

    @model_validator(mode="after")
    def _has_a_problem(self) -> Self:
        if not self.kinds and not self.problems:
            raise InputError("homework_empty", ("kinds",))
        return self

    @cached_property
    def identity(self) -> str:
        if self.id:
            return self.id
        content = self.model_dump(include=IDENTIFYING)
        return sha256(json.dumps(content, sort_keys=True).encode()).hexdigest()[:10]

    def issued(self) -> "Homework":
        """As it is handed out: checked, by itself, and with all that a later release might choose
        otherwise written down."""
        problems = []
        for index, own in enumerate(self.problems):
            try:
                problems.append(own.settled())
            except InputError as error:
                raise error.inside("problems", index) from None
        fields = {name: getattr(self, name) for name in Homework.model_fields}
        homework = Homework.read(fields | {"problems": problems, "id": None})
        return homework.changed(id=homework.identity)

    def drawn(self, sheet: int) -> list[Drawn]:
        """The problems on a sheet, which counts from 1."""
        origins: list[str | OwnProblem] = [*self.kinds, *self.problems]
        seeds = seeded(self.seed, sheet).randint(10**9, size=len(origins)).tolist()
        return [Drawn(*pair) for pair in zip(origins, seeds, strict=True)]

    def shown(self, sheet: int, say: Translator) -> list[Problem]:
        return [problem(one.solved(self), *one, say) for one in self.drawn(sheet)]

    def headings(self) -> list[str]:
        counts = [len(solved(kind, 1).blanks) for kind in self.kinds]
        counts += [len(own.blanks) for own in self.problems]
        return [
            f"{n}{letter}"
            for n, count in enumerate(counts, 1)
            for letter in ascii_lowercase[:count]
        ]

    @property
    def code(self) -> str:
        """How a table of answers says which homework it is for."""
        own = [f"#{self.identity}"] * bool(self.problems)
        return " ".join([str(self.seed), *self.kinds, *own])

    @classmethod
    def of_code(cls, code: str, known: Sequence["Homework"]) -> "Homework":
        seed, *kinds = code.lower().split()
        if kinds[-1].startswith("#"):
            return homework_among(known, kinds[-1][1:])
        try:
            return cls.read({"seed": int(seed), "kinds": kinds})
        except ValueError:
            raise InputError("homework_settings", text=excerpt(code)) from None


def homework_among(known: Sequence[Homework], identity: str) -> Homework:
    if found := next((one for one in known if one.identity == identity), None):
        return found
    raise InputError("homework_unknown")


def read_homework(content: bytes) -> Homework:
    given = parsed_body(content)
    if not isinstance(given, dict) or given.get("format") != FORMAT:
        raise InputError("not_homework")
    if (version := given.get("version", 1)) != 1:
        raise InputError("unknown_version", ("version",), found=excerpt(version), known=1)
    return Homework.read(given).issued()
