"""What was done to a table, for its report."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from backprop_explorer.messages.catalogues import Translator


@dataclass(frozen=True)
class Remark:
    code: str
    values: dict[str, object] = field(default_factory=dict)
    is_warning: bool = False

    def text(self, say: Translator) -> str:
        return say(f"table.{self.code}", **self.values)


def listing(parts: Sequence[object], most: int = 8) -> str:
    return ", ".join(map(str, parts[:most])) + ", …" * (len(parts) > most)
