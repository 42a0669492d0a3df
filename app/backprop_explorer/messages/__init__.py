"""Every sentence that a user reads, in one catalogue per language. The page bundles them too."""

import json
from dataclasses import dataclass
from functools import partial
from pathlib import Path

CATALOGUES: dict[str, dict[str, str]] = {
    path.stem: json.loads(path.read_bytes())
    for path in sorted(Path(__file__).parent.glob("*.json"))
}


@dataclass(frozen=True)
class Voice:
    """Says messages in one language: `Voice("ko")("unit.output", unit=2)`."""

    lang: str = "en"

    @classmethod
    def of(cls, lang: object) -> "Voice":
        """For a language that a user names."""
        if not isinstance(lang, str) or lang not in CATALOGUES:
            known = ", ".join(CATALOGUES)
            raise InputError("unknown_language", ("lang",), name=shown(lang), known=known)
        return cls(lang)

    def __call__(self, key: str, /, **values: object) -> str:
        catalogue = CATALOGUES[self.lang]
        if values.get("count") == 1 and f"{key}.one" in catalogue:
            key = f"{key}.one"
        return catalogue[key].format_map(values)


def shown(text: object) -> str:
    """A user's text, short and printable enough to quote in a message."""
    short = str(text) if len(str(text)) <= 40 else str(text)[:40] + "…"
    return "".join(letter if letter.isprintable() else "�" for letter in short)


def path_text(where: tuple[str | int, ...]) -> str:
    """As a program would write it: network.layers[1].weights."""
    parts = (f"[{part}]" if isinstance(part, int) else f".{part}" for part in where)
    return "".join(parts).removeprefix(".") or "JSON"


class InputError(ValueError):
    """A refusal that names its cause and its mend. `where` is the path of the field at fault."""

    def __init__(self, code: str, where: tuple[str | int, ...] = (), /, **values: object) -> None:
        self.code, self.where, self.values = code, where, values
        super().__init__(self.message(Voice()))

    def __reduce__(self) -> tuple[object, ...]:
        return partial(type(self), **self.values), (self.code, self.where)

    def inside(self, *where: str | int) -> "InputError":
        """The same refusal, for a field that lies within `where`."""
        return InputError(self.code, (*where, *self.where), **self.values)

    def message(self, say: Voice) -> str:
        values = {
            name: value.message(say) if isinstance(value, InputError) else value
            for name, value in self.values.items()
        }
        return say(f"refusal.{self.code}", **{"field": path_text(self.where), **values})
