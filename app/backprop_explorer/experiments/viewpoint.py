"""Where in the page an experiment is being looked at."""

from typing import Annotated, Literal, Self

from pydantic import Field

from backprop_explorer.experiments.limits import MAX_LAYERS
from backprop_explorer.experiments.validation import Index, Model
from backprop_explorer.notation.symbols import NotationName, SampleLayout

GRAPH_VIEWS = ("diagram", "sizes", "descent")


class Viewpoint(Model):
    page: Literal["step", "graph", "compare", "train"] = "step"
    step: Annotated[str, Field(max_length=40)] = "inputs:0"
    """The id of a step of the timeline."""
    view: Literal["diagram", "matrices", "blocks", "values", "sizes", "descent"] = "diagram"
    """A graph has `diagram`, `sizes` and `descent`; a network has the others, and `diagram`."""
    inside: Index = 0
    """The folded group of a graph that is looked into."""
    unfolded: bool = False
    by: Literal["unit", "layer"] = "unit"
    sample: Index = 0
    first_units: Annotated[list[Index], Field(max_length=MAX_LAYERS + 1)] = []
    quantity: Annotated[str, Field(max_length=100)] | None = None
    """The number whose explanation is open."""
    digits: Annotated[int, Field(ge=1, le=15)] | None = None
    """The reader's own choice when left out."""
    notation: NotationName | None = None
    """The reader's own choice when left out, as is `samples_as`."""
    samples_as: SampleLayout | None = None
    followed: Annotated[list[Index], Field(min_length=2, max_length=2)] | None = None
    """The layer and the unit whose error the comparison follows."""
    predicting: bool = False
    """Whether each step first shows with its results hidden."""
    answer_hidden: bool = False
    """Whether this step's results are still hidden."""
    example: Annotated[str, Field(max_length=100)] | None = None
    """The preset that the experiment came from."""
    edited: bool = False

    def of_a_graph(self) -> Self:
        return self.changed(page="graph", view=self.view if self.view in GRAPH_VIEWS else "diagram")

    def of_a_network(self) -> Self:
        page, view = self.page.replace("graph", "step"), self.view
        return self.changed(page=page, view="diagram" if view in GRAPH_VIEWS else view)
