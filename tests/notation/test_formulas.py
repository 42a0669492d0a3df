import json
from itertools import product
from pathlib import Path

import numpy as np
import pytest

from backprop_explorer.api.stepping import ExplainRequest, TraceRequest
from backprop_explorer.engine.rules import RULES
from backprop_explorer.messages.catalogues import Translator
from backprop_explorer.notation.numbers import format_number
from backprop_explorer.notation.quantities import QUANTITY_KINDS
from backprop_explorer.stepping.explain import explain
from backprop_explorer.stepping.report import report
from support.experiments import HIDDEN, OUTPUTS, preset, random_experiment
from support.latex import assert_katex_renders, evaluate, evaluate_matrices

TESTS = Path(__file__).parents[1]
EXTRAS = [
    {},
    {"optimizer": "momentum", "momentum": 0.6, "l2": 0.1, "train_biases": False},
    {"optimizer": "adam", "l1": 0.02, "reduction": "sum"},
    {"scale": 4},
    {"sizes": [12, 11, 12], "samples": 11, "l1": 0.01, "l2": 0.03},
]
LAYOUTS = ["columns", "rows"]
WAYS = [(rule, "error") for rule in RULES] + [("gradient", n) for n in ("da", "delta", "partial")]


def experiments(rule, notation):
    """Every activation, and every output with every loss. Their pairings are spread over the ways
    of writing, and the other settings take turns."""
    way, turn = {"rule": rule, "notation": notation}, WAYS.index((rule, notation))
    for seed, (hidden, ending) in enumerate(product(HIDDEN, OUTPUTS)):
        extra = EXTRAS[(seed + turn) % len(EXTRAS)] | {"samples_as": LAYOUTS[seed // 7 % 2]}
        if (seed + turn) % 2 or ending[1].endswith("entropy"):
            yield random_experiment(seed, hidden, *ending, **way, **extra)
    yield from (preset(name, **way) for name in ("cancelling", "blank", "ng_logistic"))
    for ending in (("softmax", "cross_entropy"), ("sigmoid", "binary_cross_entropy")):
        scale = 300 if ending[0] == "softmax" else 4
        yield random_experiment(1, "relu", *ending, **way, scale=scale, learning_rate=1e-9)


def explanations(experiment, **options):
    """One of each kind of number, from a layer that varies."""
    request = ExplainRequest.read(experiment | options | {"quantity": "loss"})
    sizes, random = request.network.sizes, np.random.default_rng(len(str(experiment)))
    for what, kind in QUANTITY_KINDS.items():
        if "i" in kind.axes and request.optimizer == "sgd":
            continue
        l = len(sizes) - 1 if what == "targets" else random.integers(kind.first_layer, len(sizes))
        counts = {"k": sizes[l], "j": sizes[l - 1], "p": sizes[l - 1] + 1, "s": len(request.batch)}
        counts["i"] = len(request.settings.optimizer.moments)
        at = [l if axis == "l" else random.integers(counts[axis]) for axis in kind.axes]
        quantity = ":".join(map(str, [what, *at]))
        yield explain(request, request.model_copy(update={"quantity": quantity}), Translator())


def assert_sides_agree(line):
    sides = [evaluate(side) for side in line.split(" = ")[1:]]
    assert sides[0] == pytest.approx(sides[-1], rel=1e-7, abs=1e-10), line


@pytest.mark.parametrize(("rule", "notation"), WAYS)
def test_the_terms_of_every_explanation_give_its_value(rule, notation):
    for experiment in experiments(rule, notation):
        for explained in explanations(experiment, digits=15):
            if explained.value is None:
                assert "too large" in explained.sentence
                continue
            close = pytest.approx(explained.value, rel=1e-7, abs=1e-10)
            if explained.numbers:
                assert evaluate(explained.numbers.split(" = ")[1]) == close, explained.numbers
                # The formula in symbols gives it too, with each listed term put in.
                formula = explained.formula.split(" = ")[1]
                for term in sorted(explained.terms, key=lambda term: -len(term.symbol)):
                    formula = formula.replace(term.symbol, f"({term.value!r})")
                assert r"\cdots" in formula or evaluate(formula) == close, formula
            if chain := explained.chain:
                assert_sides_agree(chain.numbers)
                paths = sum(path.value for path in chain.paths) + (chain.other_paths or 0)
                factors = np.prod([factor.value for factor in chain.factors])
                assert [factors, paths] == pytest.approx([chain.product] * 2, rel=1e-7, abs=1e-12)
                total = getattr(np, experiment.get("reduction", "mean"))(chain.parts)
                assert total == pytest.approx(chain.value, rel=1e-7, abs=1e-12)


@pytest.mark.parametrize(("rule", "notation"), WAYS)
def test_every_line_of_every_step_adds_up(rule, notation):
    for experiment in experiments(rule, notation):
        request = TraceRequest.read(experiment | {"digits": 15})
        for step in report(request, request, Translator()).timeline:
            for line in step.numbers:
                if not line.endswith(r"\infty"):
                    assert_sides_agree(line)


@pytest.mark.parametrize(("rule", "notation"), WAYS)
def test_every_matrix_equation_holds_as_it_is_written(api, rule, notation):
    for experiment in list(experiments(rule, notation))[::3]:
        trace = api("trace", experiment, by="layer")
        for step in trace["timeline"]:
            for result, *operands in (equation["operands"] for equation in step["matrices"]):
                right = " ".join(f"{o['before']} M{i} {o['after']}" for i, o in enumerate(operands))
                names = {f"M{i}": shown(trace, operand) for i, operand in enumerate(operands)}
                names |= {"alpha": experiment.get("learning_rate", 0.1)}
                names |= {f"lambda_{n}": experiment.get(f"l{n}") for n in (1, 2)}
                if operands and "softmax" not in right and step["kind"] != "activate":
                    worked = evaluate_matrices(right, names, trace["samples_as"] == "rows")
                    expected = shown(trace, result)
                    is_held = np.isfinite(expected + worked) & (np.abs(expected) < 1e4)
                    assert worked[is_held] == pytest.approx(expected[is_held], 1e-6, 1e-9), right


def shown(trace, operand):
    holder = trace if operand["what"] == "targets" else trace["layers"][operand["layer"]]
    values = np.array(holder[operand["what"]], dtype=float)
    values = values.reshape(len(values), -1)
    values = values.T if operand["transposed"] else values
    assert list(values.shape) == operand["shape"]
    return values


def test_every_formula_renders_in_katex():
    formulas = set()
    for turn, way in enumerate(WAYS):
        for experiment in list(experiments(*way))[turn % 3 :: 3]:
            request = TraceRequest.read(experiment | {"links": True, "by": "layer"})
            for step in report(request, request, Translator()).timeline:
                formulas.update(step.formula, step.numbers[:2], (m.formula for m in step.matrices))
            for e in explanations(experiment, links=True):
                formulas.update([e.symbol, e.formula, e.numbers])
                formulas.update([e.chain.formula, e.chain.numbers] if e.chain else [])
    assert_katex_renders(formulas)


@pytest.mark.parametrize(
    ("value", "digits", "text"), json.loads((TESTS / "number_formats.json").read_bytes())
)
def test_how_a_number_is_written(value, digits, text):
    assert format_number(value, digits) == text
