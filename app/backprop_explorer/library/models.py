"""Models from PyTorch."""

from collections.abc import Mapping, Sequence
from typing import Any

from numpy.typing import ArrayLike

from backprop_explorer.exchange.models import of_state_dict, of_torch
from backprop_explorer.graphs.computation import Computation
from backprop_explorer.library.graphs import Graph
from backprop_explorer.library.names import ActivationName
from backprop_explorer.library.values import arrays_in, numbers


def from_torch(
    model: Any, inputs: ArrayLike | None = None, *, activations: Sequence[ActivationName] = ()
) -> Any:
    """A network, from a module that is a plain stack of Linear layers, or from a `state_dict` with
    its `activations`. Any other small module gives a Graph from X to Y, on those `inputs`."""
    if isinstance(model, Mapping):
        return of_state_dict(arrays_in(model), list(activations))
    imported = of_torch(model, numbers(inputs))
    return Graph(imported) if isinstance(imported, Computation) else imported
