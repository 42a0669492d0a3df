"""How a network does on a table, in the table's own units."""

from dataclasses import dataclass

import numpy as np

from backprop_explorer.data.dataset import Samples, spread_rows
from backprop_explorer.data.encoding import Encoding
from backprop_explorer.engine.arrays import Array
from backprop_explorer.engine.evaluation import classes_of
from backprop_explorer.experiments.serialising import to_json
from backprop_explorer.training.scores import Inspection

MOST_POINTS, MOST_WORST = 300, 5


@dataclass(frozen=True)
class MissedRow:
    """`inputs` and `targets` are scaled, as the network has them."""

    line: int | None
    true: float | str
    predicted: float | str
    is_test: bool
    inputs: list[float]
    targets: list[float]


@dataclass(frozen=True)
class Results:
    """`error` is the mean distance from the true value or, for classes, the share of wrong
    answers. `guessing_error` is that of always answering the training rows' mean, or their
    commonest class. Both, and the `true` and `predicted` numbers of an even spread of rows, are on
    the test split where there is one. `worst` are the largest misses among all rows."""

    is_test: bool
    error: float
    guessing_error: float
    true: list[float]
    predicted: list[float]
    worst: list[MissedRow]


def results_of(inspection: Inspection, encoding: Encoding) -> Results:
    data, target = inspection.data, encoding.target
    halves = [(data.train, inspection.train.outputs.T)]
    halves += [(data.test, inspection.test.outputs.T)] if inspection.test else []
    judged, outputs = halves[-1]
    guesses = np.broadcast_to(data.train.targets.mean(0), outputs.shape)
    error, guessing_error = (float(_misses(encoding, judged, a).mean()) for a in (outputs, guesses))

    candidates = []
    for is_test, (samples, answers) in enumerate(halves):
        # Of wrong classes, the surest is the worst.
        distances = np.abs(answers - samples.targets).max(1) * (
            _misses(encoding, samples, answers) > 0
        )
        candidates += [
            (
                distances[row],
                _missed(encoding, samples.take(np.array([row])), answers[[row]], bool(is_test)),
            )
            for row in np.argsort(-distances, kind="stable")[:MOST_WORST]
            if distances[row]
        ]
    worst = [row for _, row in sorted(candidates, key=lambda pair: -pair[0])[:MOST_WORST]]
    rows = spread_rows(len(judged), 0 if target.categories else MOST_POINTS)
    true, predicted = (
        to_json(target.mean + target.spread * a[rows, 0]) for a in (judged.targets, outputs)
    )
    return Results(len(halves) > 1, error, guessing_error, true, predicted, worst)


def _misses(encoding: Encoding, samples: Samples, outputs: Array) -> Array:
    if encoding.target.categories:
        return np.asarray(classes_of(outputs.T) != classes_of(samples.targets.T), dtype=float)
    return np.asarray(encoding.target.spread * np.abs(outputs - samples.targets)[:, 0])


def _missed(encoding: Encoding, one: Samples, outputs: Array, is_test: bool) -> MissedRow:
    (true,), (predicted,) = encoding.decoded(one.targets), encoding.decoded(outputs)
    line = None if one.lines is None else int(one.lines[0])
    return MissedRow(
        line, true, predicted, is_test, to_json(one.inputs[0]), to_json(one.targets[0])
    )
