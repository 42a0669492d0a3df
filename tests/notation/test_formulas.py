import json
import subprocess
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
from support.latex import evaluate

TESTS = Path(__file__).parents[1]
EXTRAS = [
    {},
    {"optimizer": "momentum", "l2": 0.1, "train_biases": False},
    {"optimizer": "adam", "l1": 0.02},
    {"scale": 4},
    {"sizes": [12, 11, 12], "samples": 11},
]


def experiments(rule):
    """Every activation with every output and loss. The other settings take turns."""
    for seed, (hidden, ending) in enumerate(product(HIDDEN, OUTPUTS)):
        extra = EXTRAS[(seed + list(RULES).index(rule)) % len(EXTRAS)]
        yield random_experiment(seed, hidden, *ending, rule=rule, **extra)
    yield from (preset(name, rule=rule) for name in ("cancelling", "blank", "ng_logistic"))
    yield random_experiment(
        1, "relu", "softmax", "cross_entropy", rule=rule, scale=300, learning_rate=1e-9
    )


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


@pytest.mark.parametrize("rule", RULES)
def test_the_terms_of_every_explanation_give_its_value(rule):
    for experiment in experiments(rule):
        for explained in explanations(experiment, digits=15):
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
                assert np.mean(chain.parts) == pytest.approx(chain.value, rel=1e-7, abs=1e-12)


@pytest.mark.parametrize("rule", RULES)
def test_every_line_of_every_step_adds_up(rule):
    for experiment in experiments(rule):
        request = TraceRequest.read(experiment | {"digits": 15})
        for step in report(request, request, Translator()).timeline:
            for line in step.numbers:
                assert_sides_agree(line)


def test_every_formula_renders_in_katex():
    formulas = set()
    for rule in RULES:
        for experiment in list(experiments(rule))[list(RULES).index(rule) :: 2]:
            request = TraceRequest.read(experiment | {"links": True, "by": "layer"})
            for step in report(request, request, Translator()).timeline:
                formulas.update(step.formula, step.numbers[:2], (m.formula for m in step.matrices))
            for e in explanations(experiment, links=True):
                formulas.update([e.symbol, e.formula, e.numbers])
                formulas.update([e.chain.formula, e.chain.numbers] if e.chain else [])
    script = """
        const strict = (code) => (code === "htmlExtension" ? "ignore" : "error");
        const formulas = JSON.parse(require("fs").readFileSync(0));
        const katex = require("katex");
        for (const formula of formulas) katex.renderToString(formula, {trust: true, strict});
        console.log(formulas.length);
    """
    lines = sorted(formulas - {None})
    node = subprocess.run(
        ["node", "-e", script],
        input=json.dumps(lines),
        cwd=TESTS.parent / "static",
        capture_output=True,
        text=True,
    )
    assert node.stdout.strip() == str(len(lines)), node.stderr


@pytest.mark.parametrize(
    ("value", "digits", "text"), json.loads((TESTS / "number_formats.json").read_bytes())
)
def test_how_a_number_is_written(value, digits, text):
    assert format_number(value, digits) == text
