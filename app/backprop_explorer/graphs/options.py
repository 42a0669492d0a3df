"""How a pass through a program is asked for."""

from typing import Annotated

from pydantic import Field

from backprop_explorer.experiments.validation import Index, Model
from backprop_explorer.graphs.program import Group
from backprop_explorer.graphs.trace import GraphTrace
from backprop_explorer.graphs.view import View


class WritingOptions(Model):
    digits: Annotated[int, Field(ge=1, le=15)] = 3
    """Decimals in sentences and formulas. JSON numbers are never rounded."""
    links: bool = False
    """Tag each term of a formula with KaTeX's \\htmlData."""


class ViewOptions(WritingOptions):
    inside: Index = 0
    """The folded group to look into, by its number. 0 is the whole program."""
    unfolded: bool = False
    """Draw each operation of that group, where they are few enough."""

    def view_of(self, trace: GraphTrace) -> View:
        """Of the whole program, where there is no such group or a fault lies outside it."""
        groups = trace.program.groups
        group: Group = groups[self.inside] if self.inside < len(groups) else groups[0]
        if trace.fault and trace.fault.node not in group.operations:
            group = groups[0]
        return View(trace.program, group, is_unfolded=self.unfolded)
