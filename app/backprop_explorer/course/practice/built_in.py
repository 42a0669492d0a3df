"""A problem from its kind and seed: one on which every usual mistake gives its own answer."""

from dataclasses import replace
from functools import lru_cache
from itertools import combinations

import numpy as np
from numpy.random import RandomState

from backprop_explorer.course.practice.graph_kinds import GRAPH_TEMPLATES, GraphTemplate
from backprop_explorer.course.practice.graph_subject import GraphSubject
from backprop_explorer.course.practice.kinds import PROBLEM_TEMPLATES, ProblemTemplate
from backprop_explorer.course.practice.network_subject import NetworkSubject
from backprop_explorer.course.practice.own import solved_on
from backprop_explorer.course.practice.solved import Solved
from backprop_explorer.engine.arrays import Array
from backprop_explorer.engine.randomness import seeded
from backprop_explorer.engine.trace import Trace
from backprop_explorer.experiments.experiment import Experiment
from backprop_explorer.graphs.computation import Computation
from backprop_explorer.notation.quantities import Q, value_of
from backprop_explorer.notation.symbols import Notation
from backprop_explorer.stepping.options import NotationOptions

NAMES = ["forward", "shapes", *list(PROBLEM_TEMPLATES)[1:], *GRAPH_TEMPLATES]
APART = 3  # in tolerances: answers this far from one another cannot be confused


@lru_cache(maxsize=4096)
def solved(name: str, seed: int) -> Solved:
    if name == "shapes":
        return _shapes(seed)
    random, problem = seeded(seed, *name.encode()), None
    while not problem:
        if kind := PROBLEM_TEMPLATES.get(name):
            problem = _if_telling(kind, Experiment.read(kind.draw(random)))
        else:
            problem = _graph_if_telling(GRAPH_TEMPLATES[name], random)
    return problem


def posed(problem: Solved, options: NotationOptions) -> Solved:
    """The same numbers, asked for in another notation. Under ½ (y − a)², da is −e."""
    if not isinstance(subject := problem.subject, NetworkSubject):
        return problem
    notation = options.notation_of(subject.trace)
    turned = [q.what == "error" and not notation.has_errors for q in problem.blanks]
    signs = np.where(turned, -1, 1)[:, None]

    def asked(answers: Array) -> Array:
        return np.asarray(signs * (answers[:, ::-1] if notation.is_mirrored else answers))

    return replace(
        problem,
        subject=NetworkSubject(subject.source, notation),
        blanks=[Q("da", *q.at) if t else q for q, t in zip(problem.blanks, turned, strict=True)],
        right=asked(problem.right),
        known_mistakes={name: [*map(asked, ways)] for name, ways in problem.mistaken.items()},
    )


def _graph_if_telling(kind: GraphTemplate, random: RandomState) -> Solved | None:
    subject = GraphSubject(Computation(program=kind.draw(random)))
    blanks = [*map(subject.parse, kind.blanks)]
    if min(abs(subject.value(q)) for q in blanks) < kind.least:
        return None
    return solved_on(subject, blanks, kind.decimals, given="start")


def _if_telling(kind: ProblemTemplate, experiment: Experiment) -> Solved | None:
    def answers(trace: Trace) -> Array:
        return np.array([[value_of(trace, q)] for q in kind.blanks])

    trace, tolerance = experiment.traced(), kind.slack / 10**kind.decimals
    right = answers(trace)
    sizes = np.abs(right[right != 0] if kind.has_zeros else right)
    if not kind.accepts(trace) or sizes.min() < APART * tolerance or sizes.max() > 3:
        return None
    mistaken = {
        mistake.__name__: [answers(way) for way in mistake(trace)] for mistake in kind.mistakes
    }
    ways = [("", right), *((name, way) for name, all_ways in mistaken.items() for way in all_ways)]
    for (name, one), (other_name, other) in combinations(ways, 2):
        if name != other_name and np.abs(one - other).max() < APART * tolerance:
            return None
    subject = NetworkSubject(experiment, Notation(trace, "error"))
    given, tolerances = [*subject.always_shown, *kind.given], [tolerance] * len(right)
    return Solved(subject, given, list(kind.blanks), right, kind.decimals, tolerances, (), mistaken)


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
    subject = NetworkSubject(experiment, Notation(experiment.traced(), "error"))
    return Solved(subject, [], blanks, shapes(samples), 0, [0.1] * len(blanks), (), mistaken)
