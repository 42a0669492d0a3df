"""Where in the page an experiment is being looked at."""

from typing import Annotated, Literal

from pydantic import Field

from backprop_explorer.limits import MAX_LAYERS
from backprop_explorer.teaching.validation import Index, Model


class Viewpoint(Model):
    page: Literal["step", "compare", "train"] = "step"
    step: Annotated[str, Field(max_length=40)] = "inputs:0"
    """The id of a step of the timeline."""
    view: Literal["diagram", "matrices", "blocks", "values"] = "diagram"
    by: Literal["unit", "layer"] = "unit"
    sample: Index = 0
    first_units: Annotated[list[Index], Field(max_length=MAX_LAYERS + 1)] = []
    quantity: Annotated[str, Field(max_length=100)] | None = None
    """The number whose explanation is open."""
