"""What one request may ask for. Each limit is checked before the memory it guards is taken."""

from collections.abc import Sequence
from itertools import pairwise

from backprop_explorer.data.limits import MAX_UNITS
from backprop_explorer.messages.errors import InputError

MAX_LAYERS = 64
MAX_PARAMETERS = 1_100_000  # room for a million weights and their biases
MAX_SHEETS = 300
MAX_ANSWER_ROWS = 1_000
MAX_BLANKS = 26
MAX_DECIMALS = 8
MAX_OWN_PROBLEMS = 20
MAX_KNOWN_HOMEWORKS = 250
MAX_GIVEN = 400  # numbers that a problem shows
MAX_WORKING_TERMS, MAX_WORKING_DEPTH = 8_000, 100  # on the way from those to its blanks
MAX_PROBLEM_ARRAY = MAX_VARIED = 2_500
MAX_SCENES = 200
MAX_LESSON_COST = 5_000_000  # of the passes behind the numbers in its text
MAX_PASS_VALUES = 2_000_000  # units × samples held in one pass
MAX_PASS_WORK = 2_000_000_000  # parameters × samples in one pass
MAX_EVALUATION_WORK = 20_000_000_000  # parameters × samples in the whole data
MAX_SLICE_COST = 200_000  # of one call to train or race, in the units of pass_cost
MAX_RACE_EPOCH_COST = 3_000_000
MAX_PROBING_COST = 500_000  # of the passes behind a loss curve or a gradient check
MAX_ANSWER_NUMBERS = 2_500_000
MAX_BODY_BYTES = 48 * 2**20
MAX_BODY_VALUES = 2_500_000
MAX_BODY_CONTAINERS = 400_000

EXTRA_UNIT_COSTS = {"gelu": 0.1, "softplus": 0.02, "sin": 0.02}  # beyond that of tanh


def count_parameters(sizes: Sequence[int]) -> int:
    return sum((inputs + 1) * units for inputs, units in pairwise(sizes))


def pass_cost(
    sizes: Sequence[int], activations: Sequence[str], samples: int, stack: int = 1
) -> float:
    """Roughly the microseconds of one forward and backward pass. A formula and not a clock, so
    that equal requests get equal answers."""
    dearer = sum(
        n * EXTRA_UNIT_COSTS.get(g, 0) for n, g in zip(sizes[1:], activations, strict=True)
    )
    weights = count_parameters(sizes) * (0.002 + 0.00012 * samples)
    return 3 + 4 * (len(sizes) - 1) + stack * ((0.006 * sum(sizes) + dearer) * samples + weights)


def slice_budget(sizes: Sequence[int]) -> float:
    """A large network takes long to send, so it gets longer slices to make up for that."""
    return min(15 * MAX_SLICE_COST, MAX_SLICE_COST + 30 * count_parameters(sizes))


def check_network(sizes: Sequence[int]) -> None:
    if len(sizes) - 1 > MAX_LAYERS:
        raise InputError("too_many_layers", (), count=len(sizes) - 1, limit=MAX_LAYERS)
    if max(sizes) > MAX_UNITS:
        raise InputError("too_many_units", (), count=max(sizes), limit=MAX_UNITS)
    if (count := count_parameters(sizes)) > MAX_PARAMETERS:
        raise InputError("too_many_parameters", (), count=count, limit=MAX_PARAMETERS)


def largest_batch(sizes: Sequence[int]) -> int:
    return min(MAX_PASS_VALUES // sum(sizes), MAX_PASS_WORK // count_parameters(sizes))


def check_batch(sizes: Sequence[int], samples: int) -> None:
    if samples > (limit := largest_batch(sizes)):
        raise InputError("batch_too_large", ("data",), count=samples, limit=limit)


def check_answer(numbers: int) -> None:
    if numbers > MAX_ANSWER_NUMBERS:
        raise InputError("answer_too_large", (), count=numbers, limit=MAX_ANSWER_NUMBERS)


def check_evaluation(sizes: Sequence[int], samples: int) -> None:
    most = min(MAX_EVALUATION_WORK // count_parameters(sizes), 100 * MAX_PASS_VALUES // sum(sizes))
    if samples > most:
        raise InputError("data_too_large", ("data",), count=samples, limit=most)


def check_race(shapes: Sequence[Sequence[int]], seeds: int, batch: int, epoch_cost: float) -> None:
    parameters = seeds * sum(map(count_parameters, shapes))
    is_held = parameters <= MAX_PARAMETERS and all(
        seeds * batch <= largest_batch(s) for s in shapes
    )
    if not is_held or epoch_cost > MAX_RACE_EPOCH_COST:
        raise InputError("race_too_large")
