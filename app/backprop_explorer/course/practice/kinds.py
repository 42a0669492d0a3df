"""The kinds of problem. A seed must give the same problem in every release, so change neither
what is drawn here nor its order: add a new kind instead."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import pairwise, product
from typing import Any

import numpy as np
from numpy.random import RandomState

from backprop_explorer.course.practice import mistakes as m
from backprop_explorer.engine.arrays import Array
from backprop_explorer.engine.trace import Trace
from backprop_explorer.notation.quantities import Q, Quantity

TENTHS = np.array([*range(-9, 0), *range(1, 10)]) / 10
INPUTS = np.array([-1.5, -1, -0.5, 0.5, 1, 1.5, 2])
ROUND_RATIOS = np.array(
    [(1, 3), (3, 1), (1, 4), (4, 1), (2, 3), (3, 2), (3, 7), (7, 3), (1, 9), (6, 4)]
)


@dataclass(frozen=True)
class ProblemTemplate:
    """Beside `given`, the learner sees every weight. Values are worked to `decimals` places, and
    may be off by `slack` in the last of them."""

    draw: Callable[[RandomState], dict[str, Any]]
    given: Sequence[Quantity]
    blanks: Sequence[Quantity]
    mistakes: Sequence[m.Mistake]
    decimals: int = 4
    slack: int = 5
    has_zeros: bool = False
    accepts: Callable[[Trace], bool] = lambda _: True


def _each(what: str, l: int, *counts: int) -> list[Quantity]:
    return [Q(what, l, *index) for index in product(*map(range, counts))]


def _experiment(
    random: RandomState, sizes: list[int], activations: list[str], samples: int = 1
) -> dict[str, Any]:
    layers = [
        {
            "weights": random.choice(TENTHS, (units, inputs)).tolist(),
            "biases": (random.choice([-3, -2, -1, 1, 2, 3], units) / 10).tolist(),
            "activation": activation,
        }
        for (inputs, units), activation in zip(pairwise(sizes), activations, strict=True)
    ]
    data = {
        "inputs": random.choice(INPUTS, (samples, sizes[0])).tolist(),
        "targets": random.choice([0.0, 1.0], (samples, sizes[-1])).tolist(),
    }
    return {
        "network": {"layers": layers},
        "data": data,
        "learning_rate": float(random.choice([0.2, 0.4, 0.5])),
    }


def _sharing(random: RandomState, rule: str) -> dict[str, Any]:
    """With no input, every output is 0, and so each target is that output's error."""

    def weights() -> Array:
        is_ratio = rule == "ratio"
        return (
            ROUND_RATIOS[random.randint(10, size=2)] / 1
            if is_ratio
            else random.choice(TENTHS, (2, 2))
        )

    layers = [{"weights": weights().tolist(), "activation": "identity"} for _ in range(2)]
    data = {"inputs": [[0, 0]], "targets": [random.choice(TENTHS, 2).tolist()]}
    return {"network": {"layers": layers}, "data": data, "rule": rule}


def _classifier(random: RandomState) -> dict[str, Any]:
    experiment = _experiment(random, [2, 3], ["softmax"])
    experiment["data"]["targets"] = [np.eye(3)[random.randint(3)].tolist()]
    return experiment | {"loss": "cross_entropy"}


def _has_one_unit_off(trace: Trace) -> bool:
    z = trace.before.z[1]
    return bool(z.min() < -0.04 and z.max() > 0.04 and abs(trace.dz[2][0, 0]) > 0.04)


_X, _RATE = _each("a", 0, 2, 1), [Q("learning_rate")]
_SHARED = _each("error", 1, 2, 1) + _each("error", 0, 2, 1)
_SLOPES = (m.no_slope, m.slope_of_a, m.error_sign)
_UPDATES = (m.update_sign, m.no_rate)
_DEPTHS = (m.no_transpose, m.one_edge, m.updated_weights)

PROBLEM_TEMPLATES = {
    "forward": ProblemTemplate(
        lambda random: _experiment(random, [2, 2, 1], ["sigmoid", "identity"]),
        given=_X + _each("biases", 1, 2) + _each("biases", 2, 1),
        blanks=_each("z", 1, 2, 1) + _each("a", 1, 2, 1) + _each("a", 2, 1, 1),
        mistakes=(m.no_bias, m.columns_for_rows),
        decimals=3,
        slack=3,
    ),
    "ratio": ProblemTemplate(
        lambda random: _sharing(random, "ratio"),
        given=_each("error", 2, 2, 1),
        blanks=_SHARED,
        mistakes=(m.column_sum, m.no_transpose, m.one_edge, m.no_denominator),
        decimals=3,
        slack=3,
    ),
    "transpose": ProblemTemplate(
        lambda random: _sharing(random, "transpose"),
        given=_each("error", 2, 2, 1),
        blanks=_SHARED,
        mistakes=(m.no_transpose, m.one_edge),
        decimals=3,
        slack=2,
    ),
    "output": ProblemTemplate(
        lambda random: _experiment(random, [2, 1], ["sigmoid"]),
        given=[*_X, Q("z", 1, 0, 0), Q("a", 1, 0, 0), Q("targets", 1, 0, 0), *_RATE],
        blanks=[
            Q("error", 1, 0, 0),
            Q("dz", 1, 0, 0),
            *_each("dw", 1, 1, 2),
            *_each("new_weights", 1, 1, 2),
        ],
        mistakes=(*_SLOPES, *_UPDATES),
    ),
    "hidden": ProblemTemplate(
        lambda random: _experiment(random, [2, 2, 2], ["tanh", "tanh"]),
        given=[
            *_X,
            *(q for l in (1, 2) for what in "za" for q in _each(what, l, 2, 1)),
            *_each("targets", 2, 2, 1),
            *_RATE,
        ],
        blanks=[
            *_each("dz", 2, 2, 1),
            *_each("error", 1, 2, 1),
            *_each("dz", 1, 2, 1),
            Q("new_weights", 1, 0, 0),
        ],
        mistakes=(*_SLOPES, *_DEPTHS, *_UPDATES),
    ),
    "batch": ProblemTemplate(
        lambda random: _experiment(random, [2, 1], ["identity"], samples=4),
        given=[*_each("a", 0, 2, 4), *_each("a", 1, 1, 4), *_each("targets", 1, 1, 4), *_RATE],
        blanks=[
            *_each("dz", 1, 1, 4),
            *_each("dw", 1, 1, 2),
            Q("db", 1, 0),
            Q("new_weights", 1, 0, 0),
        ],
        mistakes=(m.no_mean, m.mean_twice, m.error_sign, *_UPDATES),
        slack=3,
    ),
    "deep": ProblemTemplate(
        lambda random: _experiment(random, [1, 2, 2, 1], ["tanh", "tanh", "identity"]),
        given=[
            Q("a", 0, 0, 0),
            *_each("biases", 1, 2),
            *_each("biases", 2, 2),
            Q("biases", 3, 0),
            Q("targets", 3, 0, 0),
            *_RATE,
        ],
        blanks=[
            *(q for l, units in ((1, 2), (2, 2), (3, 1)) for q in _each("a", l, units, 1)),
            *(q for l, units in ((3, 1), (2, 2), (1, 2)) for q in _each("dz", l, units, 1)),
            *(
                q
                for l, *shape in ((3, 1, 2), (2, 2, 2), (1, 2, 1))
                for q in _each("new_weights", l, *shape)
            ),
            *(q for l, units in ((3, 1), (2, 2), (1, 2)) for q in _each("new_biases", l, units)),
        ],
        mistakes=(m.no_bias, *_SLOPES, *_DEPTHS, *_UPDATES),
        slack=10,
    ),
    "relu": ProblemTemplate(
        lambda random: _experiment(random, [2, 2, 1], ["relu", "identity"]),
        given=[*_X, *_each("biases", 1, 2), Q("biases", 2, 0), Q("targets", 2, 0, 0)],
        blanks=[
            *_each("z", 1, 2, 1),
            *_each("a", 1, 2, 1),
            Q("a", 2, 0, 0),
            Q("dz", 2, 0, 0),
            *_each("dz", 1, 2, 1),
            *_each("dw", 1, 2, 1),
        ],
        mistakes=(m.no_bias, m.no_slope, m.error_sign),
        decimals=3,
        slack=3,
        has_zeros=True,
        accepts=_has_one_unit_off,
    ),
    "softmax": ProblemTemplate(
        _classifier,
        given=[*_X, *_each("biases", 1, 3), *_each("z", 1, 3, 1), *_each("targets", 1, 3, 1)],
        blanks=[*_each("a", 1, 3, 1), Q("loss"), *_each("dz", 1, 3, 1), *_each("dw", 1, 1, 2)],
        mistakes=(m.error_sign, m.slope_twice),
        slack=10,
        accepts=lambda trace: trace.before.a[1].min() > 0.15 and trace.before.z[1].min() > -1,
    ),
}
