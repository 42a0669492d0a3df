"""The two ways to give a network: its numbers, or a recipe for drawing them."""

from functools import cached_property
from typing import Annotated, Self

import numpy as np
from pydantic import Discriminator, Field, Tag, model_validator

from backprop_explorer.engine.arrays import Array
from backprop_explorer.engine.initialisers import INITIALISERS, initialise
from backprop_explorer.engine.network import Network
from backprop_explorer.engine.operations.activations import ACTIVATIONS
from backprop_explorer.experiments.limits import check_network
from backprop_explorer.experiments.validation import Matrix, Model, Seed, Vector, one_of
from backprop_explorer.messages.errors import InputError

ActivationName = Annotated[str, one_of(ACTIVATIONS)]
InitialiserName = Annotated[str, one_of(INITIALISERS)]


class Layer(Model):
    weights: Matrix
    """One row for each unit, one column for each unit of the layer before."""
    biases: Vector | None = None
    """Zero when left out."""
    activation: ActivationName = "sigmoid"


class _Network(Model):
    _takes_scaled_rows: bool = False

    @property
    def takes_scaled_rows(self) -> bool:
        """Whether it comes out of an experiment on a table, whose raw rows it would misread."""
        return self._takes_scaled_rows

    def expect_scaled_rows(self) -> None:
        self._takes_scaled_rows = True


class Layers(_Network):
    layers: Annotated[list[Layer], Field(min_length=1, fail_fast=True)]

    @classmethod
    def of(cls, network: Network) -> Self:
        # Not checked again: the engine's results are finite.
        layers = [
            Layer.model_construct(
                weights=network.W[l].copy(), biases=network.b[l].copy(), activation=g.name
            )
            for l, g in network.g.items()
        ]
        return cls.model_construct(layers=layers)

    def __repr__(self) -> str:
        return f"<Network: {outline_of(self)}>"

    @property
    def sizes(self) -> list[int]:
        return sizes_of([layer.weights for layer in self.layers], ("layers",))

    @property
    def activations(self) -> list[str]:
        return [layer.activation for layer in self.layers]

    def with_activations(self, names: list[str]) -> Self:
        layers = zip(self.layers, names, strict=True)
        return self.changed(
            layers=[layer.model_copy(update={"activation": g}) for layer, g in layers]
        )

    @cached_property
    def built(self) -> Network:
        weights = [layer.weights for layer in self.layers]
        biases = [
            np.zeros(len(layer.weights)) if layer.biases is None else layer.biases
            for layer in self.layers
        ]
        return Network.of(weights, biases, [ACTIVATIONS[name] for name in self.activations])

    @model_validator(mode="after")
    def _fits_together(self) -> Self:
        _check(self.sizes, self.activations)
        for l, layer in enumerate(self.layers, 1):
            if layer.biases is not None and len(layer.biases) != len(layer.weights):
                counts = {"found": len(layer.biases), "units": len(layer.weights)}
                raise InputError("bias_count", ("layers", l - 1, "biases"), layer=l, **counts)
        return self


class Recipe(_Network):
    sizes: Annotated[
        list[Annotated[int, Field(ge=1, le=10**9)]], Field(min_length=2, fail_fast=True)
    ]
    """The number of inputs, then each layer's units."""
    activations: Annotated[list[ActivationName], Field(fail_fast=True)] = []
    """One for each layer. Sigmoid throughout when left out."""
    initialiser: InitialiserName = "xavier"
    seed: Seed = 0

    def with_activations(self, names: list[str]) -> Self:
        return self.changed(activations=names)

    @cached_property
    def built(self) -> Network:
        return self.drawn(self.seed)

    def drawn(self, seed: int) -> Network:
        activations = [ACTIVATIONS[name] for name in self.activations]
        return initialise(self.sizes, activations, self.initialiser, seed)

    @model_validator(mode="after")
    def _fits_together(self) -> Self:
        depth = len(self.sizes) - 1
        if self.activations and len(self.activations) != depth:
            found = len(self.activations)
            raise InputError("activation_count", ("activations",), found=found, layers=depth)
        _check(self.sizes, self.activations)
        if not self.activations:
            self.activations.extend(["sigmoid"] * depth)
        return self


def outline_of(network: Layers | Recipe) -> str:
    return f"{'-'.join(map(str, network.sizes))} ({', '.join(network.activations)})"


def sizes_of(weights: list[Array], where: tuple[str, ...]) -> list[int]:
    sizes = [len(weights[0][0])]
    for l, W in enumerate(weights, 1):
        if len(W[0]) != sizes[-1]:
            is_turned = len(W) in weights[l - 2].shape
            counts = {"found": len(W[0]), "before": l - 1, "units": sizes[-1]}
            raise InputError(
                "layers_disagree",
                (*where, l - 1),
                layer=l,
                **counts,
                hint="transposed_weights" * is_turned,
            )
        sizes.append(len(W))
    return sizes


def _check(sizes: list[int], activations: list[str]) -> None:
    check_network(sizes)
    for l, name in enumerate(activations[:-1], 1):
        if not ACTIVATIONS[name].elementwise:
            raise InputError("output_only", (), layer=l, name=name)


def _form(given: object) -> str:
    is_recipe = isinstance(given, Recipe) or (isinstance(given, dict) and "sizes" in given)
    return "<recipe>" if is_recipe else "<layers>"


NetworkSpec = Annotated[
    Annotated[Layers, Tag("<layers>")] | Annotated[Recipe, Tag("<recipe>")], Discriminator(_form)
]
