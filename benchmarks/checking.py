"""Checking a learner's gradients, through Python and REST."""

from contextlib import suppress
from functools import partial
from itertools import pairwise
from timeit import repeat

import httpx
import numpy as np

import backprop_explorer as bp
from support.learners import Problem, backward, in_style
from support.server import Server

CASES = {
    "4-5-3, 7 samples": ([4, 5, 3], 7),
    "20-16-16-8-3, 50": ([20, 16, 16, 8, 3], 50),
    "784-50-10, 100": ([784, 50, 10], 100),
}
BUGS = {
    "right": None,
    "a known bug": "no_slope",
    "an unknown one": lambda dA, slope: dA * slope + 0.01,
}


def problem_of(sizes, m):
    random = np.random.default_rng(0)
    W = [random.standard_normal((n, k)) / k**0.5 for k, n in pairwise(sizes)]
    X, Y = random.standard_normal((sizes[0], m)), np.eye(sizes[-1])[:, random.choice(sizes[-1], m)]
    activations = ["tanh"] * (len(W) - 1) + ["softmax"]
    return Problem(W, [np.zeros((len(w), 1)) for w in W], X, Y, activations, "cross_entropy", 0)


def guessing(arguments):
    with suppress(bp.InputError):  # it asks for the activations where nothing is right
        bp.check(*arguments)


def milliseconds(call):
    return f"{1000 * min(repeat(call, number=1, repeat=3)):.0f}"


with Server() as server, httpx.Client(base_url=server.url, timeout=60) as client:
    print("| Network | Gradients | Python, ms | With nothing named | REST |")
    for name, case in CASES.items():
        problem = problem_of(*case)
        for kind, bug in BUGS.items():
            arguments, _ = in_style("ng", problem, backward(problem, bug))
            named = {"activations": problem.activations, "loss": problem.loss}
            parameters, grads = ({k: x.tolist() for k, x in arguments[i].items()} for i in (0, 3))
            body = {
                "parameters": parameters,
                "grads": grads,
                "X": problem.X.tolist(),
                "Y": problem.Y.tolist(),
            }
            calls = (
                partial(bp.check, *arguments, **named),
                partial(guessing, arguments),
                lambda body=body | named: client.post("/api/check", json=body).raise_for_status(),
            )
            print(f"| {name} | {kind} | {' | '.join(map(milliseconds, calls))} |")
