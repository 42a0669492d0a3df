import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from backprop_explorer.engine.initialisers import INITIALISERS, initialise
from backprop_explorer.engine.operations.activations import ACTIVATIONS
from backprop_explorer.engine.propagation import Pass
from backprop_explorer.engine.rules import RULES
from backprop_explorer.experiments.experiment import Experiment
from support import oracle
from support.experiments import HIDDEN, OUTPUTS, preset, random_experiment


def traced(experiment):
    return Experiment.read(experiment).traced()


@pytest.mark.parametrize("hidden", HIDDEN)
@pytest.mark.parametrize(("output", "loss"), OUTPUTS)
def test_the_gradient_rule_agrees_with_finite_differences(hidden, output, loss):
    for seed in range(3):
        experiment = random_experiment(seed, hidden, output, loss)
        trace = traced(experiment)
        for l, Wb in trace.gradient.Wb.items():
            for (k, p), value in np.ndenumerate(Wb):
                parameter = (l - 1, k, p if p < Wb.shape[1] - 1 else None)
                assert value == pytest.approx(
                    oracle.finite_difference(experiment, parameter), 1e-9, 1e-13
                )


@given(
    st.integers(0, 10**6),
    st.sampled_from(HIDDEN),
    st.sampled_from(OUTPUTS),
    st.sampled_from([1e-8, 8, 25]),
)
def test_the_loss_is_right_far_into_saturation(seed, hidden, ending, scale):
    experiment = random_experiment(seed, hidden, *ending, scale=scale, learning_rate=0)
    with oracle.precise():
        assert traced(experiment).before.loss == pytest.approx(float(oracle.loss(experiment)), 1e-9)


@pytest.mark.parametrize(
    ("z", "target", "loss"), [(40, 0, 40), (-800, 1, 800), (40, 1, np.exp(-40))]
)
def test_cross_entropy_has_no_epsilon(z, target, loss):
    data = {"inputs": [[z]], "targets": [[target]]}
    experiment = {"network": {"layers": [{"weights": [[1]]}]}, "data": data}
    assert traced(experiment | {"loss": "binary_cross_entropy"}).before.loss == pytest.approx(
        loss, 1e-12, 0
    )


def test_relu_has_slope_zero_at_zero():
    assert ACTIVATIONS["relu"].slope(np.array([[-1.0, 0.0, 1.0]])).tolist() == [[0, 0, 1]]


def test_frozen_biases_stay():
    trace = traced(preset("mazur"))
    assert trace.after.network.b[1].tolist() == [0.35, 0.35]
    assert trace.gradient.b[1].all()


@pytest.mark.parametrize("name", INITIALISERS)
def test_an_initialiser_follows_its_seed(name):
    first, again, other = (
        initialise([3, 4, 2], [ACTIVATIONS["tanh"]] * 2, name, seed).parameters
        for seed in (1, 1, 2)
    )
    assert np.array_equal(first, again)
    assert np.array_equal(first, other) == (name == "constant")


@pytest.mark.parametrize(("name", "variance"), [("xavier", 1 / 400), ("he", 2 / 400)])
def test_an_initialiser_scales_with_fan_in(name, variance):
    W = initialise([400, 100], [ACTIVATIONS["tanh"]], name, 0).W[1]
    assert W.var() == pytest.approx(variance, 0.03)


@pytest.mark.parametrize("rule", RULES)
def test_a_stack_of_networks_gives_each_ones_own_gradient(rule):
    experiments = [
        Experiment.read(
            random_experiment(
                seed, "tanh", "softmax", "cross_entropy", sizes=[2, 3, 2], samples=4, rule=rule
            )
        )
        for seed in range(3)
    ]
    networks, first = [e.network.built for e in experiments], experiments[0]
    stack = networks[0].with_parameters(np.stack([n.parameters for n in networks]))
    run = Pass(stack, 4, first.settings.loss, first.settings.rule)
    run.forward(first.batch.inputs.T)
    stacked = run.backward(first.batch.targets.T)
    alone = [first.changed(network=e.network).traced().gradient.parameters for e in experiments]
    np.testing.assert_allclose(stacked, alone, rtol=1e-11)
