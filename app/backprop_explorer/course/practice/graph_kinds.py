"""The kinds of problem that are programs. As with the others, what a seed draws must not change."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.random import RandomState

WHOLE = [-5, -4, -3, -2, 2, 3, 4, 5]  # no 0 or 1, which would hide a missing factor
CHAINS = [
    "p = x * y\nq = p + z\nf = q ** 2",
    "p = x + y\nq = p * z\nf = q ** 2",
    "p = x * y\nq = z - p\nf = 3 * q",
    "p = x - y\nq = p * z\nf = 2 * q",
]
FORKS = [
    "c = a + b\nd = b ** 2\ne = c * d",
    "c = a * b\nd = b + 1\ne = c * d",
    "c = a - b\nd = 3 * b\ne = c * d",
]


@dataclass(frozen=True)
class GraphTemplate:
    """No blank is smaller than `least`."""

    draw: Callable[[RandomState], str]
    blanks: Sequence[str]
    least: float = 2
    decimals: int = 2


def _scalars(random: RandomState, names: str, forms: list[str]) -> str:
    numbers = random.choice(WHOLE, len(names), replace=False)
    lines = [f"{name} = {number}" for name, number in zip(names, numbers, strict=True)]
    return "\n".join([*lines, forms[random.randint(len(forms))]])


def _convolution(random: RandomState) -> str:
    image = random.choice([0, 1, 1, 2, 3], (3, 3))
    kernel, upstream = (random.permutation([-2, -1, 1, 2, 3])[:4].reshape(2, 2) for _ in range(2))
    return (
        f"X = const({image.tolist()})\nK = {kernel.tolist()}\n"
        f"C = conv2d(X, K)\nC.backward({upstream.tolist()})"
    )


def _named(values: str, gradients: str) -> list[str]:
    return [f"value:{name}" for name in values] + [f"gradient:{name}" for name in gradients]


GRAPH_TEMPLATES = {
    "graph": GraphTemplate(lambda random: _scalars(random, "xyz", CHAINS), _named("pqf", "qpzxy")),
    "fork": GraphTemplate(lambda random: _scalars(random, "ab", FORKS), _named("cde", "cdab")),
    "convolution": GraphTemplate(
        _convolution,
        [f"{array}:{i}:{j}" for array in _named("C", "K") for i, j in np.ndindex(2, 2)],
        least=1,
    ),
}
