"""Published figures, PyTorch, and a reader's own arithmetic on each explanation."""

import contextlib
import io
import json
import re
from functools import cache
from pathlib import Path

import numpy as np
import pytest
import torch
from pytest import approx  # noqa: PT013

import backprop_explorer as bp
from backprop_explorer.graphs.examples import EXAMPLES, example_named
from backprop_explorer.graphs.notation.derivations import derive
from backprop_explorer.graphs.notation.pen import Cell, Pen
from backprop_explorer.graphs.notation.spellings import SPELLINGS
from backprop_explorer.graphs.report import GraphOptions, graph_report
from backprop_explorer.graphs.trace import GraphTrace
from backprop_explorer.messages.catalogues import CATALOGUES, Translator
from support.latex import assert_katex_renders, evaluate
from support.programs import random_program
from support.torch_programs import TorchProgram

PUBLISHED = json.loads(Path(__file__).with_name("published.json").read_bytes())
SEEDS = range(120)
CASES = [*EXAMPLES, *SEEDS]


@cache
def traced(case):
    if case in EXAMPLES:
        return GraphTrace(example_named(case))
    return GraphTrace(bp.graph(random_program(case)).computation)


def close(expected):
    return approx(np.asarray(expected), rel=1e-9, abs=1e-9)


@pytest.mark.parametrize("example", PUBLISHED, ids=lambda example: example["source"][:30])
def test_published_figures_hold_over_rest_and_in_python(api, example):
    over_rest, in_python = (
        api("graph/trace", {"program": example["program"]}),
        bp.graph(example["program"]),
    )
    for kind in ("values", "gradients"):
        for name, printed in example[kind].items():
            expected = approx(np.array(printed), abs=example["tolerance"])
            assert np.array(over_rest[kind][name]) == expected
            assert getattr(in_python, kind)[name] == expected
    assert example["program"] in [example_named(name).program for name in EXAMPLES]


def test_the_random_programs_use_every_operation():
    used = {op.name for seed in SEEDS for op in traced(seed).circuit.operations.values()}
    assert used == set(SPELLINGS)
    assert all(f"does.{name}" in CATALOGUES["en"] for name in used)


def test_every_value_and_gradient_agrees_with_pytorch():
    for case in CASES:
        trace = traced(case)
        oracle = TorchProgram(trace.program)
        names = oracle.run()
        kept = {name: names[name] for name in trace.program.names if names[name].requires_grad}
        for values in kept.values():
            values.retain_grad()
        names[oracle.output].backward()
        for name, node in trace.program.names.items():
            assert trace.value(node) == close(names[name].detach()), (case, name)
        pairs = [(trace.program.names[name], values) for name, values in kept.items()]
        for node, values in pairs + [pair for pair in oracle.leaves if pair[1].requires_grad]:
            expected = torch.zeros_like(values) if values.grad is None else values.grad
            assert trace.gradient(node) == close(expected), (case, node.name)


@pytest.mark.parametrize("most", [2, 25])
def test_the_terms_of_every_explanation_come_to_its_value(most):
    for case in CASES[most % 2 :: 2]:
        trace = traced(case)
        for node in (node for node in trace.program.nodes if node.role != "constant"):
            for at in {0, node.size * 2 // 3}:
                for cell in (Cell("value", node, at), Cell("gradient", node, at)):
                    if worked := derive(Pen(trace, 15, most=most, significant=15), cell):
                        assert evaluate(worked) == close(cell.number_in(trace)), (case, worked)


def test_each_line_of_each_step_comes_to_what_it_says():
    for case in CASES[:60]:
        for is_unfolded in (False, True):
            options = GraphOptions(digits=15, unfolded=is_unfolded, include=["picture"])
            picture = graph_report(traced(case).computation, options, Translator()).picture
            for line in (line for step in picture.timeline for line in step.numbers):
                _, *sides = re.split(r" (?::?=|\\mathrel\{\{\+\}\{=\}\}) (?![^\[]*\])", line)
                assert evaluate(sides[0]) == approx(evaluate(sides[-1]), rel=1e-2, abs=1e-9), line
            for edge in picture.edges:
                if edge.local is not None:
                    assert edge.upstream * edge.local == close(edge.part)


def test_every_formula_renders_in_katex():
    formulas, options = set(), GraphOptions(links=True, unfolded=True)
    odd_names = bp.graph("__α_1 = 2\n속도λ = [1, 2]\né_ = __α_1 * 속도λ[0] ** __α_1").computation
    for computation in (odd_names, *(traced(case).computation for case in CASES[::3])):
        for step in graph_report(computation, options, Translator()).picture.timeline:
            formulas.update(step.formula, step.numbers)
    assert_katex_renders(formulas)


@pytest.mark.parametrize("library", ["numpy", "torch"])
def test_exported_scripts_print_the_same_numbers(library):
    for case in CASES:
        trace, printed = traced(case), []
        script = bp.Graph(trace.computation).export(library)
        with contextlib.redirect_stdout(io.StringIO()):
            exec(script, {"print": lambda _, value, to=printed: to.append(value)})
        torch.set_default_dtype(torch.float32)
        output, *gradients = printed
        assert np.asarray(output) == close(trace.value(trace.program.output)), case
        for leaf, gradient in zip(trace.program.leaves, gradients, strict=True):
            found = np.zeros(leaf.shape) if gradient is None else np.asarray(gradient)
            assert (found.shape, found) == (leaf.shape, close(trace.gradient(leaf))), (
                case,
                leaf.name,
            )


def test_finite_differences_agree_with_every_example():
    for name in EXAMPLES:
        assert set(bp.graph_example(name).gradient_check().verdicts) <= {"agrees", "kink"}, name
    assert bp.graph("x = 0\ny = relu(x)").gradient_check().verdicts == {"kink": 1}
    assert bp.graph("x = 1\ny = exp(x)").gradient_check(h=1).verdicts != {"agrees": 1}
    (cut,) = bp.graph("x = 2\ny = x * detach(x)").gradient_check().checks
    assert (cut.value, cut.finite_difference, "detach" in cut.message) == (2, approx(4), True)


@pytest.mark.parametrize("optimizer", ["sgd", "momentum", "adam"])
@pytest.mark.parametrize("name", ["lstm", "transformer"])
def test_descent_agrees_with_pytorch_however_it_is_cut(name, optimizer):
    start, settings = bp.graph_example(name), {"optimizer": optimizer, "learning_rate": 0.02}
    oracle = TorchProgram(start.computation.parsed)
    leaves = {node.name: values for node, values in oracle.leaves if values.requires_grad}
    kind = torch.optim.Adam if optimizer == "adam" else torch.optim.SGD
    stepper = kind(
        leaves.values(), lr=0.02, **({"momentum": 0.9} if optimizer == "momentum" else {})
    )
    for _ in range(12):
        stepper.zero_grad()
        oracle.run()[oracle.output].backward()
        stepper.step()
    whole, cut = start.descend(12, **settings), start.descend(5, **settings).descend(0).descend(7)
    assert whole.computation.state == cut.computation.state
    assert all(whole.values[name] == close(values.detach()) for name, values in leaves.items())


def test_the_convolution_and_the_transformer_learn_their_tasks():
    convolution = bp.graph_example("convolution").descend(300).values
    assert convolution["P"] == approx(convolution["edges"], abs=0.01)
    transformer = bp.graph_example("transformer").descend(200).values
    assert (transformer["Z"].argmax(1).reshape(5, 3) == transformer["tokens"][:, ::-1]).all()


def test_descent_stops_before_it_diverges_and_its_curve_stays_short():
    wild = bp.graph("x = 2\ny = x ** 4").descend(100, learning_rate=1)
    assert wild.divergence.startswith(f"Update {max(wild.curve) + 1} would")
    curve = bp.graph("x = 2\ny = x * x").descend(700).descend(4300).curve
    assert 200 < len(curve) < 402
    assert [curve[step] for step in (0, 16, 5000)] == approx([4, 4 * 0.98**32, 4 * 0.98**10000])


def test_a_landscape_holds_the_outputs_and_each_optimisers_path():
    valley = bp.graph_example("rosenbrock")
    drawn = valley.landscape(50)
    (x, _), (_, y) = drawn.high, drawn.low
    assert drawn.heights[0][-1] == approx((1 - x) ** 2 + 100 * (y - x * x) ** 2)
    for path in drawn.paths:
        end = valley.descend(50, optimizer=path.optimizer).values
        assert (path.points[0], path.points[-1]) == ([-1.2, 1], [end["x"], end["y"]])


@pytest.mark.parametrize("samples_as", ["columns", "rows"])
def test_a_network_as_a_graph_has_the_networks_gradients(api, client, samples_as):
    presets = [preset["experiment"] for preset in client.get("/api/presets").json()]
    presets, largest = presets[:-1], presets[-1]
    refusal = client.post("/api/graph/of-network", json=largest).json()
    assert refusal["code"] == "network_too_large_for_graph"
    sure = {
        "network": {"layers": [{"weights": [[90]]}]},
        "data": {"inputs": [[1]], "targets": [[0]]},
    }
    variants = [{"l1": 0.01, "l2": 0.1, "reduction": "sum"}, {"loss": "mean_squared_error"}]
    for body in [
        *presets,
        sure | {"loss": "binary_cross_entropy"},
        *(presets[0] | v for v in variants),
    ]:
        body = body | {"rule": "gradient"}
        trace = bp.trace(bp.Experiment.read(body))
        graph = bp.graph(api("graph/of-network", body, samples_as=samples_as)["graph"]["program"])
        assert graph.output == close(trace.loss + trace.penalty)
        for l, dw in (trace.penalised or trace.dw).items():
            assert graph.gradients[f"W{l}"] == close(dw.T if samples_as == "rows" else dw)
            assert graph.gradients[f"b{l}"].ravel() == close(trace.db[l])
