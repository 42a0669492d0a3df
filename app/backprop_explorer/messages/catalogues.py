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
    """Says messages in one language: `Translator("ko")("unit.output", unit=2)`."""

    lang: str = "en"

    def __call__(self, key: str, /, **values: object) -> str:
        catalogue = CATALOGUES[self.lang]
        if values.get("count") == 1 and f"{key}.one" in catalogue:
            key = f"{key}.one"
        return catalogue[key].format_map(values)
