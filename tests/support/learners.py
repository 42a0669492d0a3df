"""Backward passes as learners write them, with mistakes to plant. None of it uses the engine."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

VALUES = {
    "sigmoid": lambda z: 1 / (1 + np.exp(-z)),
    "tanh": np.tanh,
    "relu": lambda z: np.maximum(z, 0),
    "identity": lambda z: z,
    "softmax": lambda z: np.exp(z) / np.exp(z).sum(0),
}
SLOPES = {
    "sigmoid": lambda z: VALUES["sigmoid"](z) * (1 - VALUES["sigmoid"](z)),
    "tanh": lambda z: 1 - np.tanh(z) ** 2,
    "relu": lambda z: 1.0 * (z > 0),
    "identity": np.ones_like,
}
ENDS = {
    "binary_cross_entropy": "sigmoid",
    "cross_entropy": "softmax",
    "half_squared_error": "sigmoid",
}
STYLES = ("ng", "ng with dZ", "saito", "lists", "pytorch")


class Problem(NamedTuple):
    W: list
    b: list
    X: np.ndarray
    Y: np.ndarray
    activations: list
    loss: str
    l2: float


def draw(seed, *, hidden=("sigmoid", "tanh", "relu"), losses=tuple(ENDS), square=False, l2=0.0):
    random = np.random.default_rng(seed)
    depth, m, loss = random.integers(2, 5), random.integers(3, 9), str(random.choice(losses))
    sizes = random.integers(3, 7, depth + 1)
    sizes[-1] = sizes[-2] if square else sizes[-1]
    W = [random.standard_normal((n, k)) / k**0.5 for k, n in pairwise(sizes)]
    b = [random.uniform(0, 0.6, (n, 1)) for n in sizes[1:]]
    X, Y = random.standard_normal((sizes[0], m)), np.eye(sizes[-1])[:, random.choice(sizes[-1], m)]
    return Problem(W, b, X, Y, [str(random.choice(hidden))] * (depth - 1) + [ENDS[loss]], loss, l2)


def backward(problem, *bugs):
    """Ng's gradients. A bug is in every layer, as a line in a loop is, unless it names one."""
    W, b, X, Y, g, loss, l2 = problem
    L, m, A, Z = len(W), X.shape[1], [X], [None]
    for l in range(L):
        Z.append(W[l] @ A[-1] + b[l])
        A.append(VALUES[g[l]](Z[-1]))
    if "softmax_over_batch" in bugs:
        A[L] = np.exp(Z[L]) / np.exp(Z[L]).sum()
    dZ = Y - A[L] if "error_sign" in bugs else A[L] - Y
    if (loss == "half_squared_error" and "no_output_slope" not in bugs) or "slope_twice" in bugs:
        dZ = dZ * A[L] * (1 - A[L])
    grads = {}
    for l in range(L, 0, -1):
        k = 1 if "no_mean" in bugs else 1 / m**2 if "mean_twice" in bugs else 1 / m
        inputs = A[l] if "wrong_layer" in bugs and l == L else A[l - 1]
        penalty = (
            l2 * W[l - 1] / (m if "penalty_averaged" in bugs else 1) * ("no_penalty" not in bugs)
        )
        dW = k * dZ @ inputs.T + penalty
        db = k * dZ.sum(0 if "db_axis" in bugs else 1).reshape(-1, 1)
        grads |= {
            f"dZ{l}": dZ,
            f"dW{l}": 2.5 * dW if "scaled" in bugs and l == L else dW,
            f"db{l}": db,
        }
        if l == 1:
            return grads
        back = W[l - 1] - 0.5 * dW if "updated_weights" in bugs else W[l - 1]
        if "one_edge" in bugs:
            dA = back[:1].T @ dZ[:1]
        else:
            dA = (back if "no_transpose" in bugs and l == L else back.T) @ dZ
        name = {"sigmoid": "tanh"}.get(g[l - 2], "sigmoid") if "other_slope" in bugs else g[l - 2]
        slope = SLOPES[name](A[l - 1] if "slope_of_a" in bugs else Z[l - 1])
        if "slope_of_z" in bugs:
            slope = Z[l - 1] * (1 - Z[l - 1]) if name == "sigmoid" else 1 - Z[l - 1] ** 2
        dZ = dA if "no_slope" in bugs else dA * slope
        for bug in filter(callable, bugs):
            dZ = bug(dA, slope)
    return grads


def in_style(style, problem, grads):
    """The arguments of a check, and the caller's key for each of Ng's."""
    W, b, X, Y, *_ = problem
    layers, parameters, theirs, keys = range(1, len(W) + 1), {}, {}, {}
    for l in layers:
        for letter, value in (("W", W[l - 1]), ("b", b[l - 1])):
            own = f"d{letter}{l}"
            laid = (
                np.asarray
                if style.startswith("ng")
                else np.ravel
                if letter == "b"
                else np.asarray
                if style == "pytorch"
                else np.transpose
            )
            name = (
                f"fc{l}.{'weight' if letter == 'W' else 'bias'}" if style == "pytorch" else own[1:]
            )
            keys[own] = own if style.startswith("ng") else len(keys) if style == "lists" else name
            parameters[name], theirs[keys[own]] = laid(value), laid(grads[own])
        if style == "ng with dZ":
            theirs[f"dZ{l}"], keys[f"dZ{l}"] = grads[f"dZ{l}"], f"dZ{l}"
    if style == "lists":
        parameters, theirs = list(parameters.values()), list(theirs.values())
    data = (X, Y) if style.startswith("ng") else (X.T, Y.T)
    return (parameters, *data, theirs), keys
