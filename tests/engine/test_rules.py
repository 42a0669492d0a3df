import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from backprop_explorer.engine.rules import RULES
from backprop_explorer.engine.trace import redistribute
from backprop_explorer.experiments.experiment import Experiment
from support.experiments import preset, random_experiment


@given(st.integers(0, 10**6), st.lists(st.integers(1, 6), min_size=2, max_size=5))
def test_ratio_conserves_the_error_with_cancelling_rows_too(seed, sizes):
    random = np.random.default_rng(seed)
    weights = [random.normal(size=shape) for shape in zip(sizes[1:], sizes, strict=False)]
    for W in weights:
        W[0, -1] -= W[0].sum()
    error = random.normal(size=sizes[-1])
    shared = redistribute(weights, error, RULES["ratio"])
    largest = max(np.abs(flows).max() for flows in shared.flows.values())
    for layer in shared.error.values():
        assert layer.sum() == pytest.approx(error.sum(), abs=1e-12 * largest)


@pytest.mark.parametrize(
    ("rule", "row", "shares"),
    [
        ("ratio", [1, -1], [0.5, 0.5]),
        ("ratio", [0.1, 0.2, -0.3], [1 / 3] * 3),
        ("ratio", [0, 0], [0.5, 0.5]),
        ("ratio", [1, -0.99], [100, -99]),
        ("ratio", [-2, -3], [0.4, 0.6]),
        ("ratio_abs_sum", [-2, 3], [-0.4, 0.6]),
        ("ratio_abs_sum", [0, 0], [0, 0]),
        ("transpose", [-2, 3], [-2, 3]),
    ],
)
def test_shares(rule, row, shares):
    assert RULES[rule].shares(np.array([row], dtype=float))[0] == pytest.approx(shares)


def test_transpose_can_point_against_the_gradient():
    errors = [
        Experiment.read(preset("wrong_way", rule=rule)).traced().error[1][0, 0]
        for rule in ("transpose", "gradient")
    ]
    assert errors == pytest.approx([-0.49, 0.115], abs=5e-4)


@pytest.mark.parametrize(
    "ending", [("sigmoid", "binary_cross_entropy"), ("softmax", "cross_entropy")]
)
def test_with_cross_entropy_and_one_hidden_layer_transpose_is_the_gradient(ending):
    one, other = (
        Experiment.read(random_experiment(0, "tanh", *ending, sizes=[3, 4, 2], rule=rule)).traced()
        for rule in ("transpose", "gradient")
    )
    assert np.array_equal(one.gradient.parameters, other.gradient.parameters)


@pytest.mark.parametrize("rule", ["ratio", "transpose", "ratio_abs_sum"])
def test_a_trace_shares_the_error_as_bare_weights_do(rule):
    trace = Experiment.read(preset("deep", rule=rule)).traced()
    shared = redistribute(list(trace.network.W.values()), trace.error[4][:, 0], RULES[rule])
    for l, error in shared.error.items():
        assert trace.error[l][:, 0] == pytest.approx(error)
