"""Operations on each cell alone. `chain(i)` is upstream × local. Kinks follow PyTorch."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from backprop_explorer.engine.arrays import Array
from backprop_explorer.engine.graph import Tensor
from backprop_explorer.engine.operations.activations import Activation, LeakyReLU
from backprop_explorer.engine.operations.function import Function, Shape, broadcast, repeated_axes


class Elementwise(Function):
    def shape(self, shapes: Sequence[Shape]) -> Shape:
        return broadcast(shapes)

    def prepare(self) -> None:
        self.repeats = [repeated_axes(x.shape, self.Y.shape) for x in self.inputs]

    def chain(self, i: int) -> Any:
        raise NotImplementedError

    def back(self, i: int) -> Array:
        part: Array = self.chain(i)
        if axes := self.repeats[i]:  # a cell that a broadcast repeats is a fork
            part = np.add.reduce(part, axes).reshape(self.inputs[i].shape)
        return part


class Add(Elementwise, name="add"):
    def forward(self) -> None:
        np.add(self.A, self.B, self.Y)  # y = a + b

    def chain(self, i: int) -> Any:
        return self.dY  # da = db = dy


class Subtract(Elementwise, name="subtract"):
    def forward(self) -> None:
        np.subtract(self.A, self.B, self.Y)  # y = a − b

    def chain(self, i: int) -> Any:
        return -self.dY if i else self.dY  # da = dy, db = −dy


class Multiply(Elementwise, name="multiply"):
    def forward(self) -> None:
        np.multiply(self.A, self.B, self.Y)  # y = a b

    def chain(self, i: int) -> Any:
        return self.dY * (self.A if i else self.B)  # da = dy b, db = dy a


class Dropout(Multiply, name="dropout"):
    """B is the mask: 0 where a cell is dropped, and 1 / (1 − p) where it is kept."""

    fixed = (1,)


class Divide(Elementwise, name="divide"):
    def forward(self) -> None:
        np.divide(self.A, self.B, self.Y)  # y = a / b

    def chain(self, i: int) -> Any:
        share = self.dY / self.B  # da = dy / b
        return -share * self.Y if i else share  # db = −dy a / b²


class Power(Elementwise, name="power"):
    def forward(self) -> None:
        np.power(self.A, self.B, self.Y)  # y = aᵇ

    def chain(self, i: int) -> Any:
        if i:  # db = dy y ln a, but 0ᵇ stays 0
            return self.dY * self.Y * np.log(self.A + (self.A == 0))
        return self.dY * self.B * self.A ** (self.B - (self.B != 0))  # da = dy b aᵇ⁻¹


class Maximum(Elementwise, name="maximum"):
    def forward(self) -> None:
        np.maximum(self.A, self.B, out=self.Y)

    def chain(self, i: int) -> Any:
        return self.dY * (self.inputs[i] == self.Y) / (1 + (self.A == self.B))  # a tie is shared

    def branches(self) -> Array:
        return np.sign(self.A - self.B)

    def is_at_kink(self) -> bool:
        return bool((self.A == self.B).any())


class Minimum(Maximum, name="minimum"):
    def forward(self) -> None:
        np.minimum(self.A, self.B, out=self.Y)


class Where(Elementwise, name="where"):
    """A where the mask is 1, and B where it is 0. The mask is the middle input."""

    fixed = (1,)

    def forward(self) -> None:
        self.Y[...] = np.where(self.inputs[1], self.A, self.B)

    def chain(self, i: int) -> Any:
        return self.dY * (self.inputs[1] == (0 if i else 1))


class Negate(Elementwise, name="negate"):
    def forward(self) -> None:
        np.negative(self.A, self.Y)  # y = −a

    def chain(self, i: int) -> Any:
        return -self.dY


class Exp(Elementwise, name="exp"):
    def forward(self) -> None:
        np.exp(self.A, self.Y)

    def chain(self, i: int) -> Any:
        return self.dY * self.Y  # da = dy exp a


class Log(Elementwise, name="log"):
    def forward(self) -> None:
        np.log(self.A, self.Y)

    def chain(self, i: int) -> Any:
        return self.dY / self.A


class Sqrt(Elementwise, name="sqrt"):
    def forward(self) -> None:
        np.sqrt(self.A, self.Y)

    def chain(self, i: int) -> Any:
        return self.dY / (self.Y + self.Y)  # da = dy / (2 √a)


class Cos(Elementwise, name="cos"):
    def forward(self) -> None:
        np.cos(self.A, self.Y)

    def chain(self, i: int) -> Any:
        return -self.dY * np.sin(self.A)


class Abs(Elementwise, name="abs"):
    def forward(self) -> None:
        np.abs(self.A, self.Y)

    def chain(self, i: int) -> Any:
        return self.dY * np.sign(self.A)

    def branches(self) -> Array:
        return np.sign(self.A)

    def is_at_kink(self) -> bool:
        return bool((self.A == 0).any())


class Activate(Elementwise):
    """One of the activations that networks use."""

    def __init__(self, activation: type[Activation], leak: float = float(LeakyReLU.leak)) -> None:
        self.activation, self.leak = activation, leak
        vars(self)["name"] = activation.name

    def prepare(self) -> None:
        self.repeats = [()]
        self.g = self.activation(Tensor(self.A, np.empty_like(self.A)), Tensor(self.Y, self.dY))
        if isinstance(self.g, LeakyReLU):
            self.g.leak = np.array(self.leak)

    def forward(self) -> None:
        self.g.forward()

    def back(self, i: int) -> Array:
        self.g.backward()
        return self.g.dZ

    def branches(self) -> Array | None:
        return np.sign(self.A) if self.g.has_kink else None

    def is_at_kink(self) -> bool:
        return self.g.has_kink and bool((self.A == 0).any())
