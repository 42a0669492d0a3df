"""Points on a line or a plane, within ±EXTENT. Each function gives the places and their targets."""

from collections.abc import Callable

import numpy as np
from numpy.random import RandomState

from backprop_explorer.engine.arrays import Array

EXTENT = 3.0

Shape = Callable[[RandomState, int, float], tuple[Array, Array]]

FEATURES: dict[str, tuple[str, Callable[[Array], Array]]] = {
    "x1": ("x₁", lambda p: p[:, 0]),
    "x2": ("x₂", lambda p: p[:, -1]),
    "x1_squared": ("x₁²", lambda p: p[:, 0] ** 2),
    "x2_squared": ("x₂²", lambda p: p[:, -1] ** 2),
    "x1_x2": ("x₁x₂", lambda p: p[:, 0] * p[:, -1]),
    "sin_x1": ("sin 2x₁", lambda p: np.sin(2 * p[:, 0])),
    "sin_x2": ("sin 2x₂", lambda p: np.sin(2 * p[:, -1])),
}


def circles(random: RandomState, size: int, noise: float) -> tuple[Array, Array]:
    inner = _alternating(size)
    radius = np.where(inner, 1.2 * np.sqrt(random.random(size)), random.uniform(1.9, 2.6, size))
    return _shaken(_polar(radius, random.uniform(0, 2 * np.pi, size)), random, noise), inner


def moons(random: RandomState, size: int, noise: float) -> tuple[Array, Array]:
    upper = _alternating(size)
    arc = _polar(np.full(size, 1.7), random.uniform(0, np.pi, size)) - (0.85, 0.45)
    return _shaken(arc * (2 * upper[:, None] - 1), random, noise), upper


def spirals(random: RandomState, size: int, noise: float) -> tuple[Array, Array]:
    arm, along = _alternating(size), random.uniform(0.08, 1, size)
    return _shaken(_polar(2.7 * along, np.pi * (3 * along + arm)), random, noise / 2), arm


def blobs(random: RandomState, size: int, noise: float) -> tuple[Array, Array]:
    upper = _alternating(size)
    centres = np.outer(2 * upper - 1, (1.2, 1.2))
    return _shaken(centres, random, 0.45 + noise), upper


def quadrants(random: RandomState, size: int, noise: float) -> tuple[Array, Array]:
    places = random.uniform(0.2, 2.6, (size, 2)) * random.choice((-1, 1), (size, 2))
    return _shaken(places, random, noise), (places.prod(1) < 0).astype(float)


def wave(random: RandomState, size: int, noise: float) -> tuple[Array, Array]:
    places = random.uniform(-2.8, 2.8, (size, 1))
    return places, _shaken(np.sin(2 * places[:, 0]), random, noise)


def slope(random: RandomState, size: int, noise: float) -> tuple[Array, Array]:
    places = random.uniform(-2.8, 2.8, (size, 2))
    return places, _shaken(places.sum(1) / 5, random, noise)


def hills(random: RandomState, size: int, noise: float) -> tuple[Array, Array]:
    places = random.uniform(-2.8, 2.8, (size, 2))
    return places, _shaken(np.sin(1.5 * places[:, 0]) * np.cos(places[:, 1]), random, noise)


def _alternating(size: int) -> Array:
    return (np.arange(size) % 2).astype(float)


def _polar(radius: Array, angle: Array) -> Array:
    return np.column_stack([radius * np.cos(angle), radius * np.sin(angle)])


def _shaken(values: Array, random: RandomState, noise: float) -> Array:
    return values + random.normal(0, noise, values.shape)
