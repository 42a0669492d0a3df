"""A fully connected layer's weighted sums.

A bias is the weight on an input that is always 1. With Wb = [W b], and A1 = A over a row of ones,
each equation here is one matrix product.
"""

from collections.abc import Callable

import numpy as np

from backprop_explorer.engine.arrays import Array
from backprop_explorer.engine.graph import Tensor


class Dense:
    """`dA` is None where nothing needs the inputs' gradient."""

    def __init__(self, parameters: Tensor, A1: Array, dA: Array | None, z: Tensor) -> None:
        self.Wb, dWb = parameters  # units × (inputs + 1)
        self.A1, self.dA = A1, dA  # (inputs + 1) × samples, and inputs × samples
        self.Z, self.dZ = z  # units × samples
        self.W_T, self.dZ_T, self.dWb_T = self.Wb[..., :-1].mT, self.dZ.mT, dWb.mT
        # The same product: `dot` starts three times faster, but only `matmul` takes stacks.
        self.product: Callable[[Array, Array, Array], object] = (
            np.matmul if A1.ndim > 2 else np.ndarray.dot
        )

    def forward(self) -> None:
        self.product(self.Wb, self.A1, self.Z)  # Z = W A + b

    def backward(self) -> None:
        self.product(self.A1, self.dZ_T, self.dWb_T)  # dWᵀ = A dZᵀ, so dW = dZ Aᵀ and db = Σ dZ
        if self.dA is not None:
            self.product(self.W_T, self.dZ, self.dA)  # dA = Wᵀ dZ


class SharingDense(Dense):
    """Under the other backward rules, what is `carried` goes back by shares S of the weights."""

    def __init__(
        self,
        parameters: Tensor,
        A1: Array,
        dA: Array | None,
        z: Tensor,
        shares: Callable[[Array], Array],
        carried: Array,
    ) -> None:
        super().__init__(parameters, A1, None, z)
        self.shares, self.carried, self.received = shares, carried, dA

    def backward(self) -> None:
        super().backward()
        if self.received is not None:
            self.product(self.shares(self.W_T.mT).mT, self.carried, self.received)  # E = Sᵀ C
