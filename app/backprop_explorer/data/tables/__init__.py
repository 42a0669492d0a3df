"""A user's table: from bytes to cells, from cells to columns, and from columns to samples."""

from dataclasses import dataclass, field

from backprop_explorer.messages import Voice


@dataclass(frozen=True)
class Remark:
    """One thing that was done to a table, for its report."""

    code: str
    values: dict[str, object] = field(default_factory=dict)
    is_warning: bool = False

    def text(self, say: Voice) -> str:
        return say(f"table.{self.code}", **self.values)
