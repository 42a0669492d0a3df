"""A problem from its kind and seed: one on which every usual mistake gives its own answer."""

from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import combinations
from string import ascii_lowercase
from typing import Annotated

import numpy as np

from backprop_explorer.course.practice.kinds import PROBLEM_TEMPLATES, ProblemTemplate
from backprop_explorer.engine.arrays import Array
from backprop_explorer.engine.randomness import seeded
from backprop_explorer.engine.trace import Trace
from backprop_explorer.experiments.experiment import Experiment
from backprop_explorer.experiments.validation import Seed, one_of
from backprop_explorer.messages.catalogues import Translator
from backprop_explorer.notation.names import layer_name, quantity_name
from backprop_explorer.notation.numbers import format_number
from backprop_explorer.notation.quantities import Q, Quantity, value_of
from backprop_explorer.notation.symbols import Notation, NotationName, SampleLayout
from backprop_explorer.stepping.options import NotationOptions
from backprop_explorer.stepping.timeline import step_that_makes

NAMES = ["forward", "shapes", *list(PROBLEM_TEMPLATES)[1:]]  # from the easiest
APART = 3  # in tolerances: answers this far from one another cannot be confused


class PosingOptions(NotationOptions):
    notation: NotationName = "error"
    """In every notation but `error`, the true gradient's problems ask for ∂L/∂a in place of e."""


class ProblemRequest(PosingOptions):
    kind: Annotated[str, one_of(NAMES)]
    seed: Seed = 0


@dataclass(frozen=True)
class Solved:
    """Each row of `right`, and of a mistake's arrays, is one blank's number, or its shape."""

    experiment: Experiment
    given: list[Quantity]
    blanks: list[Quantity]
    right: Array
    mistaken: dict[str, list[Array]]
    decimals: int
    tolerance: float
    notation: Notation

    def posed(self, options: NotationOptions) -> "Solved":
        """The same numbers, asked for in another notation. Under ½ (y − a)², da is −e."""
        notation = options.notation_of(self.notation.trace)
        turned = [q.what == "error" and not notation.has_errors for q in self.blanks]
        signs = np.where(turned, -1, 1)[:, None]

        def asked(answers: Array) -> Array:
            return np.asarray(signs * (answers[:, ::-1] if notation.is_mirrored else answers))

        return replace(
            self,
            blanks=[Q("da", *q.at) if t else q for q, t in zip(self.blanks, turned, strict=True)],
            right=asked(self.right),
            mistaken={name: [*map(asked, ways)] for name, ways in self.mistaken.items()},
            notation=notation,
        )

    @property
    def is_of_shapes(self) -> bool:
        return len(self.right[0]) == 2

    def answer_text(self, blank: int) -> str:
        return "×".join(
            format_number(round(value, self.decimals), self.decimals) for value in self.right[blank]
        )


@dataclass(frozen=True)
class Given:
    quantity: str
    symbol: str
    name: str
    text: str


@dataclass(frozen=True)
class Blank:
    """`step` is where the worked solution, a trace of the problem's experiment, finds it."""

    label: str
    quantity: str
    symbol: str
    name: str
    step: str


@dataclass(frozen=True)
class Problem:
    kind: str
    seed: int
    notation: NotationName
    samples_as: SampleLayout
    title: str
    text: str
    sizes: list[int]
    activations: list[str]
    samples: int
    decimals: int
    given: list[Given]
    blanks: list[Blank]
    experiment: Experiment


@lru_cache(maxsize=4096)
def solved(name: str, seed: int) -> Solved:
    if name == "shapes":
        return _shapes(seed)
    kind, random = PROBLEM_TEMPLATES[name], seeded(seed, *name.encode())
    while not (problem := _if_telling(kind, Experiment.read(kind.draw(random)))):
        pass
    return problem


def problem(name: str, seed: int, options: NotationOptions, say: Translator) -> Problem:
    it = solved(name, seed).posed(options)
    notation, trace, experiment = it.notation, it.notation.trace, it.experiment
    say = notation.translator(say)

    def named(q: Quantity) -> tuple[str, str, str]:
        if not it.is_of_shapes:
            return str(q), notation.symbol(q), quantity_name(say, trace, q)
        layer = layer_name(say, q.at[0], trace.network.depth)
        return (
            str(q),
            notation.matrix(q.what, q.at[0]),
            say(f"practice.shape.{q.what}", layer=layer),
        )

    facts = {
        "rate": format_number(experiment.learning_rate),
        "samples": trace.samples,
        "sizes": "-".join(map(str, trace.network.sizes)),
    }
    precision = say("practice.precision", count=it.decimals) if it.decimals else ""
    return Problem(
        kind=name,
        seed=seed,
        notation=notation.name,
        samples_as=notation.samples_as,
        title=say(f"practice.{name}"),
        text=f"{say(f'practice.{name}.text', **facts)} {precision}".strip(),
        sizes=experiment.network.sizes,
        activations=[say(f"activation.{g}") for g in experiment.network.activations],
        samples=trace.samples,
        decimals=it.decimals,
        given=[Given(*named(q), format_number(value_of(trace, q), it.decimals)) for q in it.given],
        blanks=[
            Blank(label, *named(q), step_that_makes(q, notation))
            for label, q in zip(ascii_lowercase, it.blanks, strict=False)
        ],
        experiment=experiment,
    )


def _if_telling(kind: ProblemTemplate, experiment: Experiment) -> Solved | None:
    def answers(trace: Trace) -> Array:
        return np.array([[value_of(trace, q)] for q in kind.blanks])

    trace, tolerance = experiment.traced(), kind.slack / 10**kind.decimals
    right = answers(trace)
    if np.abs(right).min() < APART * tolerance or np.abs(right).max() > 3:
        return None
    mistaken = {
        mistake.__name__: [answers(way) for way in mistake(trace)] for mistake in kind.mistakes
    }
    ways = [("", right), *((name, way) for name, all_ways in mistaken.items() for way in all_ways)]
    for (name, one), (other_name, other) in combinations(ways, 2):
        if name != other_name and np.abs(one - other).max() < APART * tolerance:
            return None
    weights = [
        Q("weights", l, *map(int, at))
        for l, W in trace.network.W.items()
        for at in np.ndindex(W.shape)
    ]
    return Solved(
        experiment,
        [*weights, *kind.given],
        list(kind.blanks),
        right,
        mistaken,
        kind.decimals,
        tolerance,
        Notation(trace, "error"),
    )


def _shapes(seed: int) -> Solved:
    random = seeded(seed, *b"shapes")
    *sizes, samples = (
        2 + random.permutation(8)[:5]
    ).tolist()  # all different, so none can be mixed up
    data = {
        "inputs": random.choice([0.0, 0.5, 1.0], (samples, sizes[0])).tolist(),
        "targets": [[0] * sizes[-1]] * samples,
    }
    experiment = Experiment.read({"network": {"sizes": sizes}, "data": data})
    first, second, third = (1 + random.permutation(3)).tolist()
    blanks = [
        Q("weights", first),
        Q("biases", first),
        Q("z", second),
        Q("dz", third),
        Q("dw", third),
    ]

    def shapes(m: int) -> Array:
        columns = [sizes[first - 1], 1, m, m, sizes[third - 1]]
        return np.array(
            [(sizes[q.at[0]], width) for q, width in zip(blanks, columns, strict=True)], float
        )

    mistaken = {"shape_transposed": [shapes(samples)[:, ::-1]], "one_sample": [shapes(1)]}
    notation = Notation(experiment.traced(), "error")
    return Solved(experiment, [], blanks, shapes(samples), mistaken, 0, 0.1, notation)
