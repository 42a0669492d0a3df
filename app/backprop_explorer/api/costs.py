"""About how many microseconds each request takes. A route announces that once, before it starts,
which is what keeps long jobs out of the way of short ones. Reading data announces its own."""

from backprop_explorer.data.dataset import Dataset
from backprop_explorer.data.limits import MAX_SAMPLES, MAX_UNITS
from backprop_explorer.engine.arrays import Array
from backprop_explorer.engine.rules import RULES
from backprop_explorer.exchange.exports import ExportOptions
from backprop_explorer.experiments.edits.editing import Edit
from backprop_explorer.experiments.edits.shape import AddLayer, RemoveLayer, Resize
from backprop_explorer.experiments.edits.values import Paste
from backprop_explorer.experiments.experiment import Experiment
from backprop_explorer.experiments.limits import (
    MAX_ANSWER_NUMBERS,
    MAX_PROBING_COST,
    count_parameters,
    pass_cost,
    slice_budget,
)
from backprop_explorer.experiments.networks import NetworkSpec
from backprop_explorer.experiments.sources import InlineData
from backprop_explorer.stepping.report import TraceOptions, numbers_in
from backprop_explorer.stepping.timeline import MOST_UNITS_BY_UNIT, WIDEST_BY_UNIT
from backprop_explorer.training.race import Heat
from backprop_explorer.training.slices import Schedule, TrainOptions

NUMBER = 0.4  # to write it into an answer
STEP = 300  # to write one step of a timeline
FINDING = 30  # for a unit whose shares are odd


def of_a_pass(experiment: Experiment) -> float:
    return (
        300 + 6 * experiment.pass_cost(experiment.batches.size) + 0.05 * experiment.carried_numbers
    )


def of_a_trace(experiment: Experiment, options: TraceOptions) -> float:
    sizes, has_shares = experiment.network.sizes, experiment.rule.startswith("ratio")
    by_unit = min(MOST_UNITS_BY_UNIT, sum(n for n in sizes[1:] if n <= WIDEST_BY_UNIT))
    steps = (3 * by_unit * (options.by == "unit") + 7 * len(sizes)) * (
        "timeline" in options.include
    )
    numbers = numbers_in(experiment, options) + experiment.carried_numbers * (
        "network" in options.include
    )
    text = STEP * steps + sum(sizes) * (5 + FINDING * has_shares)
    return of_a_pass(experiment) + text + NUMBER * min(numbers, 2 * MAX_ANSWER_NUMBERS)


def of_probes(experiment: Experiment, count: int) -> float:
    """Forward passes, each with one parameter moved."""
    each = experiment.pass_cost(experiment.batches.size)
    return 2 * of_a_pass(experiment) + min(count, MAX_PROBING_COST / each) * (20 + each / 2)


def of_a_comparison(experiment: Experiment) -> float:
    return len(RULES) * of_a_pass(experiment) + FINDING * sum(experiment.network.sizes)


def of_a_redistribution(weights: list[Array]) -> float:
    return sum(2 * NUMBER * W.size + FINDING * len(W) for W in weights)


def of_an_edit(experiment: Experiment, change: Edit) -> float:
    """It reads and writes the whole experiment, which may have grown."""
    sizes, samples = experiment.network.sizes, experiment.batches.size
    samples = len(experiment.data.inputs) if isinstance(experiment.data, InlineData) else samples
    numbers = count_parameters(sizes) + sum(sizes) * samples
    if isinstance(change, Paste):
        numbers += len(change.text) * 3 + min(
            change.text.count("\n") + change.text.count(","), MAX_SAMPLES
        ) * (sizes[0] + sizes[-1])
    elif isinstance(change, Resize | AddLayer | RemoveLayer):
        units = getattr(change, "units", None) or max(sizes)
        numbers += min(units, MAX_UNITS) * (2 * max(sizes) + samples)
    return of_a_pass(experiment) + 3 * NUMBER * numbers


def of_a_slice(experiment: Experiment, options: TrainOptions) -> float:
    schedule, plane = Schedule(experiment), experiment.data.loaded.plane
    training = schedule.cost(experiment.progress.step, options.last_step(experiment))
    pictures = experiment.pass_cost(options.pictures ** len(plane.low)) if plane else 0
    most = slice_budget(experiment.network.sizes)
    return (
        min(most, training) + schedule.score_cost + pictures + NUMBER * experiment.carried_numbers
    )


def of_a_heat(heat: Heat, seeds: int) -> float:
    return heat.cost + NUMBER * seeds * sum(variant.carried_numbers for variant in heat.variants)


def of_predictions(network: NetworkSpec, rows: int) -> float:
    sizes = network.sizes
    numbers = rows * (sizes[0] + sizes[-1]) + count_parameters(sizes) / 8
    return pass_cost(sizes, network.activations, rows) + NUMBER * numbers


def of_samples(data: Dataset, most: int = MAX_SAMPLES) -> float:
    return NUMBER * min(most, len(data.train) + len(data.test)) * (20 + sum(data.widths))


def of_an_export(experiment: Experiment, options: ExportOptions) -> float:
    samples = of_samples(
        experiment.data.loaded, MAX_SAMPLES if options.steps else experiment.batches.size
    )
    drawn = options.model_copy(update={"window": WIDEST_BY_UNIT})
    return 3 * of_a_trace(experiment, drawn) + 3 * samples


def of_a_collapse(experiment: Experiment) -> float:
    inputs, *_, outputs = experiment.network.sizes
    return of_a_pass(experiment) + experiment.pass_cost(outputs) + NUMBER * inputs * outputs
