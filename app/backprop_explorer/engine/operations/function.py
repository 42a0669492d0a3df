"""An operation of a typed program: Y = f(inputs), on arrays of any shape.

`back(i)` is the gradient that it sends to input i. Where a value is used once, that is the value's
gradient. Where it forks, the uses add theirs up.
"""

from collections.abc import Callable, Sequence
from copy import copy
from functools import partial
from math import prod
from typing import ClassVar, Self

import numpy as np

from backprop_explorer.engine.arrays import Array
from backprop_explorer.engine.graph import Tensor

Shape = tuple[int, ...]


class MisfitError(ValueError):
    """The inputs' shapes do not suit the operation. Its argument names the rule that they break."""


class Function:
    """It is made with its options alone, and `on` gives a copy that works on arrays."""

    name: ClassVar[str]
    fixed: ClassVar[tuple[int, ...]] = ()  # the inputs that get no gradient

    def __init_subclass__(cls, name: str = "") -> None:
        if name:
            cls.name = name

    def shape(self, shapes: Sequence[Shape]) -> Shape:
        """Of Y, worked out without making any array."""
        return shapes[0]

    def room(self, shapes: Sequence[Shape]) -> int:
        """How many numbers it holds at once."""
        return prod(self.shape(shapes))

    def products(self, shapes: Sequence[Shape]) -> int:
        """How many multiplications it makes, where that is far more than its numbers."""
        return 0

    def on(self, y: Tensor, inputs: Sequence[Array]) -> Self:
        bound = copy(self)
        bound._bind(y, inputs)
        return bound

    def _bind(self, y: Tensor, inputs: Sequence[Array]) -> None:
        (self.Y, self.dY), self.inputs = y, inputs
        self.A, self.B = inputs[0], inputs[-1]
        self.receivers: list[tuple[int, Callable[[Array], object]]] = []
        self.prepare()

    def prepare(self) -> None:
        """Whatever is the same in every pass."""

    def forward(self) -> None:
        raise NotImplementedError

    def back(self, i: int) -> Array:
        raise NotImplementedError

    def branches(self) -> Array | None:
        """Where it has kinks: which side of each the inputs are on."""
        return None

    def is_at_kink(self) -> bool:
        return False

    def send(self, i: int, gradient: Array, *, is_fork: bool) -> None:
        """At a fork, a later use has written the gradient already, and this one adds to it."""
        receive = gradient.__iadd__ if is_fork else partial(gradient.__setitem__, ...)
        self.receivers.append((i, receive))

    def backward(self) -> None:
        for i, receive in self.receivers:
            receive(self.back(i))

    def at(self, inputs: Sequence[Array], upstream: Array | None = None) -> Self:
        """Run forward on arrays of its own."""
        Y = np.empty(self.shape([x.shape for x in inputs]))
        bound = self.on(Tensor(Y, np.ones_like(Y) if upstream is None else upstream), inputs)
        bound.forward()
        return bound

    def part(self, i: int) -> Array:
        """`back(i)` as an array of its own, in the input's full shape."""
        return self.back(i) + np.zeros(self.inputs[i].shape)


def broadcast(shapes: Sequence[Shape]) -> Shape:
    """NumPy's rule: from the last axis back, sizes are equal, or one is 1 and is repeated."""
    if len(set(shapes)) == 1:
        return shapes[0]
    try:
        return np.broadcast_shapes(*shapes)
    except ValueError:
        raise MisfitError("broadcast") from None


def repeated_axes(small: Shape, large: Shape) -> tuple[int, ...]:
    """The axes of `large` along which a broadcast repeats `small`."""
    extra = len(large) - len(small)
    return tuple(i for i, n in enumerate(large) if i < extra or small[i - extra] != n)
