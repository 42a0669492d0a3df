"""A network: its shape, and its parameters in one flat array so that an update is one call."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise

import numpy as np

from backprop_explorer.engine.arrays import Array
from backprop_explorer.engine.operations.activations import Activation

ByLayer = dict[int, Array]  # keyed by l, so that code can say W[l] as the equations do


@dataclass(frozen=True)
class Network:
    sizes: tuple[int, ...]  # n[0] … n[L]
    activations: tuple[type[Activation], ...]  # g[1] … g[L]
    parameters: Array  # each layer's [W b], column by column; a leading axis stacks networks

    @classmethod
    def of(
        cls,
        weights: Sequence[Array],
        biases: Sequence[Array],
        activations: Sequence[type[Activation]],
    ) -> "Network":
        sizes = (weights[0].shape[1], *(len(W) for W in weights))
        parts = [part.T.ravel() for layer in zip(weights, biases, strict=True) for part in layer]
        return cls(sizes, tuple(activations), np.concatenate(parts))

    @property
    def depth(self) -> int:
        return len(self.activations)

    @property
    def layers(self) -> range:
        return range(1, self.depth + 1)

    @cached_property
    def g(self) -> dict[int, type[Activation]]:
        return dict(enumerate(self.activations, 1))

    @cached_property
    def Wb(self) -> ByLayer:
        """Views of the weights with the biases as one more column: n[l] × (n[l−1] + 1)."""
        views, start, stack = {}, 0, self.parameters.shape[:-1]
        for l, (inputs, units) in enumerate(pairwise(self.sizes), 1):
            end = start + (inputs + 1) * units
            views[l] = self.parameters[..., start:end].reshape(*stack, inputs + 1, units).mT
            start = end
        return views

    @cached_property
    def W(self) -> ByLayer:
        return {l: Wb[..., :-1] for l, Wb in self.Wb.items()}

    @cached_property
    def b(self) -> ByLayer:
        return {l: Wb[..., -1] for l, Wb in self.Wb.items()}

    @cached_property
    def is_weight(self) -> Array:
        """1 for each parameter that is a weight, and 0 for each bias."""
        mask = self.with_parameters(np.ones_like(self.parameters))
        for b in mask.b.values():
            b[...] = 0
        return mask.parameters

    def with_parameters(self, parameters: Array) -> "Network":
        """The same shape around other numbers: new weights, a gradient, a momentum."""
        return replace(self, parameters=parameters)

    def copy(self) -> "Network":
        return self.with_parameters(self.parameters.copy())
