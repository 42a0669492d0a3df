"""Models as people write them open as themselves, or are refused by name."""

import numpy as np
import pytest
import torch
from sklearn.decomposition import PCA
from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import (
    MaxAbsScaler,
    MinMaxScaler,
    PolynomialFeatures,
    RobustScaler,
    StandardScaler,
)
from torch import nn
from torch.nn import functional
from torch.nn.utils import parametrizations, prune

import backprop_explorer as bp

X = np.random.default_rng(0).standard_normal((6, 3))


class Net(nn.Module):
    def __init__(self, forward):
        super().__init__()
        torch.manual_seed(0)
        self.last, self.first, self.steps = nn.Linear(3, 2), nn.Linear(3, 3), forward

    def forward(self, x):
        return self.steps(self, x)


def plain(net, x):
    return net.last(functional.relu(net.first(x.view(x.size(0), -1))))


def outputs_of(model, inputs=X):
    return model.double()(torch.tensor(inputs)).detach().numpy()


def test_a_class_and_its_state_dict_open_as_a_network():
    model = Net(plain)
    assert repr(bp.from_torch(model)) == "<Network: 3-3-2 (relu, identity)>"
    assert bp.predict(bp.from_torch(model), X) == pytest.approx(outputs_of(model))
    stack = nn.Sequential(model.first, nn.ReLU(), model.last)
    network = bp.from_torch(stack.state_dict(), activations=["relu", "identity"])
    assert bp.predict(network, X) == pytest.approx(outputs_of(model))
    with pytest.raises(bp.InputError, match="holds no activations"):
        bp.from_torch(stack.state_dict())


def test_log_softmax_opens_as_probabilities_and_says_so():
    model = nn.Sequential(nn.Linear(3, 4), nn.LogSoftmax(1))
    with pytest.warns(UserWarning, match="LogSoftmax"):
        network = bp.from_torch(model)
    assert np.log(bp.predict(network, X)) == pytest.approx(outputs_of(model))


@pytest.mark.parametrize(
    "forward",
    [
        lambda net, x: net.last(x + torch.tanh(net.first(x))),
        lambda net, x: net.last(net.first(torch.relu(net.first(x)))),
        lambda net, x: functional.leaky_relu(net.first(x), 0.2),
        lambda net, x: net.last(x * torch.sigmoid(net.first(x))).sum(1) / 2,
    ],
    ids=["skip", "shared", "leak", "gate"],
)
def test_what_is_no_plain_stack_opens_as_a_graph_with_the_same_gradients(forward):
    model = Net(forward).double()
    graph = bp.from_torch(model, X)
    model(torch.tensor(X)).sum().backward()
    assert graph.output == pytest.approx(outputs_of(model))
    assert graph.gradients["weight_first"] == pytest.approx(model.first.weight.grad.numpy())


def test_a_small_convolution_opens_as_a_graph():
    layers = [nn.Conv2d(1, 2, 3, padding=1), nn.ReLU(), nn.MaxPool2d(2), nn.Flatten()]
    model = nn.Sequential(*layers, nn.Linear(8, 3), nn.LayerNorm(3))
    images = np.random.default_rng(1).standard_normal((2, 1, 4, 4))
    assert bp.from_torch(model, images).output == pytest.approx(outputs_of(model, images), abs=1e-5)


@pytest.mark.parametrize(
    ("forward", "cause"),
    [
        (lambda net, x: net.last((h := net.first(x), h.clamp_(max=60))[0]), "clamp_"),
        (lambda net, x: torch.cumsum(net.first(x), 1), "cumsum"),
        (lambda net, x: net.first(x) if x.sum() > 0 else x, "cannot be followed"),
        (lambda net, x: torch.softmax(net.first(x), 0), "other outputs"),
    ],
)
def test_anything_else_is_refused_by_name(forward, cause):
    with pytest.raises(bp.InputError, match=cause):
        bp.from_torch(Net(forward))


def test_a_hook_that_changes_the_outputs_is_noticed():
    model = Net(plain)
    model.first.register_forward_hook(lambda _module, _inputs, output: 2 * output)
    with pytest.raises(bp.InputError, match="forward hook"):
        bp.from_torch(model)


@pytest.mark.parametrize(
    "derive",
    [lambda layer: prune.l1_unstructured(layer, "weight", 0.5), parametrizations.weight_norm],
)
def test_pruned_and_normed_layers_are_read_as_they_now_are(derive):
    model = Net(plain)
    derive(model.first)
    with torch.no_grad():
        for parameter in model.parameters():
            parameter += 0.3
    with pytest.warns(UserWarning, match="first is worked out from others"):
        network = bp.from_torch(model)
    assert bp.predict(network, X) == pytest.approx(outputs_of(model), abs=1e-5)


def test_layers_without_biases_gain_none():
    network = bp.from_torch(nn.Sequential(nn.Linear(3, 2, bias=False), nn.Tanh()))
    trained = bp.train(bp.experiment(network, bp.samples(X, X[:, :2])), steps=5)
    assert not trained.experiment.network.layers[0].biases.any()


@pytest.mark.filterwarnings("ignore:Stochastic Optimizer")
def test_a_pipelines_scalers_go_into_the_first_layer():
    inputs, labels = 50 * X + 200, [0, 1, 2] * 2
    mlp = MLPClassifier((4,), max_iter=20, random_state=0)
    pipeline = make_pipeline(
        RobustScaler(), StandardScaler(), MinMaxScaler(), MaxAbsScaler(), PCA(2, whiten=True), mlp
    ).fit(inputs, labels)
    assert bp.predict(bp.from_sklearn(pipeline), inputs) == pytest.approx(
        pipeline.predict_proba(inputs)
    )
    with pytest.raises(bp.InputError, match="PolynomialFeatures"):
        bp.from_sklearn(make_pipeline(PolynomialFeatures(), mlp).fit(inputs, labels))


@pytest.mark.parametrize("dtype", [torch.float32, torch.float16, torch.bfloat16])
def test_rounding_is_not_taken_for_a_difference(dtype):
    for seed in range(10):
        torch.manual_seed(seed)
        with torch.inference_mode():
            model = nn.Sequential(nn.Linear(3, 8), nn.ReLU(), nn.Linear(8, 3), nn.Softmax(1))
            for parameter in model.to(dtype).parameters():
                parameter *= 20
            assert bp.from_torch(model).sizes == [3, 8, 3]
        assert (model.training, model[0].weight.dtype) == (True, dtype)


def test_a_forward_that_casts_opens_and_frozen_biases_stay_so():
    model = Net(lambda net, x: plain(net, x.float()))
    model.first.bias.requires_grad = model.last.bias.requires_grad = False
    assert not bp.experiment(bp.from_torch(model), bp.samples(X, X[:, :2])).train_biases
