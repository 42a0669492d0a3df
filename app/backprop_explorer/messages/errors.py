"""Refusals, which can be said in any language."""

from collections.abc import Iterable
from difflib import get_close_matches
from functools import partial

from backprop_explorer.messages.catalogues import CATALOGUES, Translator


def excerpt(text: object) -> str:
    """A user's text, short and printable enough to quote in a message."""
    short = str(text) if len(str(text)) <= 40 else str(text)[:40] + "…"
    return "".join(letter if letter.isprintable() else "�" for letter in short)


def nearest(name: object, known: Iterable[str]) -> dict[str, str]:
    """The values with which a refusal asks "Did you mean …?", if any name is near."""
    typed, names = excerpt(name).lower().replace("-", "_").replace(" ", "_"), list(known)
    by_initials = [
        x for x in names if "_" in x and "".join(word[:1] for word in x.split("_")) == typed
    ]
    by_start = [x for x in names if len(typed) > 2 and x.startswith(typed)]
    found = (
        get_close_matches(typed, names, 1, 0.8)
        or by_initials
        or by_start
        or get_close_matches(typed, names, 1)
    )
    return {"hint": "nearest", "nearest": found[0]} if found else {}


def path_text(where: tuple[str | int, ...]) -> str:
    """As a program would write it: network.layers[1].weights."""
    parts = (f"[{part}]" if isinstance(part, int) else f".{part}" for part in where)
    return "".join(parts).removeprefix(".") or "JSON"


class InputError(ValueError):
    """A refusal that names its cause and its mend. `where` is the path of the field at fault."""

    def __init__(self, code: str, where: tuple[str | int, ...] = (), /, **values: object) -> None:
        self.code, self.where, self.values = code, where, values
        super().__init__(self.message(Translator(variants=("python",))))

    def __reduce__(self) -> tuple[object, ...]:
        return partial(type(self), **self.values), (self.code, self.where)

    def inside(self, *where: str | int) -> "InputError":
        """The same refusal, for a field that lies within `where`."""
        return InputError(self.code, (*where, *self.where), **self.values)

    def message(self, say: Translator) -> str:
        values = {
            name: value.message(say) if isinstance(value, InputError) else value
            for name, value in self.values.items()
        }
        text = say(f"refusal.{self.code}", **{"field": path_text(self.where), **values})
        if hint := self.values.get("hint"):
            text += " " + say(f"refusal.hint.{hint}", **values)
        match self.where:
            case (*_, "program", int(line), int(column), int()):
                return say("refusal.in_program", line=line, column=column, text=text)
        return text


def translator_for(lang: object) -> Translator:
    """For a language that a user names."""
    if not isinstance(lang, str) or lang not in CATALOGUES:
        raise InputError(
            "unknown_language", ("lang",), name=excerpt(lang), known=", ".join(CATALOGUES)
        )
    return Translator(lang)
