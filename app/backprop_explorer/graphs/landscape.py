"""The output over two scalar leaves, with each optimiser's path across it."""

from dataclasses import dataclass

import numpy as np

from backprop_explorer.effort import spend
from backprop_explorer.engine.arrays import Array, ignore_overflow
from backprop_explorer.engine.optimizers import OPTIMIZERS
from backprop_explorer.experiments.serialising import finite_or_null
from backprop_explorer.graphs.computation import Computation
from backprop_explorer.graphs.descent import Descent, update_cost
from backprop_explorer.graphs.program import Program
from backprop_explorer.graphs.trace import GraphTrace
from backprop_explorer.messages.errors import InputError

BUDGET = 400_000  # microseconds for the heights, and as many for each path
FINEST, COARSEST, PATH_POINTS = 56, 8, 500
FURTHEST = 8  # in sizes of the start: a path that goes further leaves the picture


@dataclass(frozen=True)
class Path:
    optimizer: str
    steps: list[int]
    points: list[list[float]]
    output: float
    has_diverged: bool


@dataclass(frozen=True, repr=False)
class Landscape:
    """`heights` has a row for each value of the second leaf, from `low` to `high`."""

    names: list[str]
    low: list[float]
    high: list[float]
    heights: list[list[float | None]]
    paths: list[Path]

    def __repr__(self) -> str:
        ends = ", ".join(f"{path.optimizer} ends at {path.output:.4g}" for path in self.paths)
        return f"<Landscape over {' and '.join(self.names)}: {ends}>"


def has_landscape(program: Program) -> bool:
    is_affordable = program.cost * COARSEST**2 <= BUDGET
    return is_affordable and [leaf.size for leaf in program.leaves] == [1, 1]


@ignore_overflow
def landscape(computation: Computation) -> Landscape:
    """The paths start from the program's own leaves, and are `steps` long."""
    if not has_landscape(computation.parsed):
        raise InputError("no_landscape", ("program",))
    start = computation.changed(state=None)
    trace, each = GraphTrace(start).require_finite(), update_cost(computation)
    if not Descent(start).is_finite:
        raise InputError("too_steep_to_descend", ("program",))
    side, steps = min(FINEST, int((BUDGET / each) ** 0.5) + 1), int(min(start.steps, BUDGET / each))
    spend(each * (side**2 / 3 + len(OPTIMIZERS) * steps))
    paths = [_path(start.changed(optimizer=name), steps) for name in OPTIMIZERS]
    low, high = _frame(np.concatenate([path.points for path in paths]))

    circuit, heights = start.circuit(), np.empty((side, side))
    across, down = np.linspace(low, high, side).T
    for row, column in np.ndindex(side, side):
        circuit.parameters[...] = across[column], down[row]
        heights[row, column] = circuit.forward()
    names = [trace.names.label(leaf) for leaf in start.parsed.leaves]
    return Landscape(names, low.tolist(), high.tolist(), finite_or_null(heights), paths)


def _path(computation: Computation, steps: int) -> Path:
    descent = Descent(computation)
    points, output = [descent.circuit.parameters.tolist()], descent.output
    while len(points) <= steps and descent.is_finite:
        descent.update()
        if descent.is_finite:
            points.append(descent.circuit.parameters.tolist())
            output = descent.output
    # Closely at first, where a path turns most.
    kept = np.unique((np.linspace(0, 1, PATH_POINTS) ** 2 * (len(points) - 1)).round().astype(int))
    shown = kept.tolist() if len(points) > PATH_POINTS else list(range(len(points)))
    return Path(
        computation.optimizer, shown, [points[i] for i in shown], output, not descent.is_finite
    )


def _frame(points: Array) -> tuple[Array, Array]:
    """A square round the start and what stays near it."""
    size = max(1.0, float(np.abs(points[0]).max()))
    near = points[np.abs(points - points[0]).max(1) <= FURTHEST * size]
    middle = (near.min(0) + near.max(0)) / 2
    reach = max(0.62 * float(np.ptp(near, axis=0).max()), 0.5 * size)
    return middle - reach, middle + reach
