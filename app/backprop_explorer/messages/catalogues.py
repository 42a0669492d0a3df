"""The catalogues, and saying a message from one."""

import json
from dataclasses import dataclass
from pathlib import Path

CATALOGUES: dict[str, dict[str, str]] = {
    path.stem: json.loads(path.read_bytes())
    for path in sorted(Path(__file__).parent.glob("*.json"))
}


@dataclass(frozen=True)
class Translator:
    """Says messages in one language: `Translator("ko")("unit.output", unit=2)`.

    A message `key.variant` stands in for `key` under one of the `variants`, as `key.one` does
    for a count of 1. `constants` are values that any message may use."""

    lang: str = "en"
    variants: tuple[str, ...] = ()
    constants: tuple[tuple[str, str], ...] = ()

    def __call__(self, key: str, /, **values: object) -> str:
        catalogue = CATALOGUES[self.lang]
        for variant in (*self.variants, *["one"] * (values.get("count") == 1)):
            if f"{key}.{variant}" in catalogue:
                key = f"{key}.{variant}"
        return catalogue[key].format_map(dict(self.constants) | values)
