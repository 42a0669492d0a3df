"""Training, the exported script and imported models, each against PyTorch itself."""

from contextlib import redirect_stdout
from itertools import cycle, product

import numpy as np
import pytest
import torch
from torch import nn

import backprop_explorer as bp
from backprop_explorer.engine.rules import RULES
from support.experiments import HIDDEN, OUTPUTS, random_experiment

STEPS, TOLERANCE = 100, 1e-10
OPTIMIZERS = {
    "sgd": torch.optim.SGD,
    "momentum": lambda groups, lr: torch.optim.SGD(groups, lr, momentum=0.9),
    "adam": torch.optim.Adam,
}


def gap(training, tensors):
    network = training.experiment.network.built
    pairs = zip([*network.W.values(), *network.b.values()], tensors, strict=True)
    return max(np.abs(ours - theirs.detach().numpy()).max() for ours, theirs in pairs)


@pytest.mark.parametrize(("optimizer", "l1", "l2"), [*product(OPTIMIZERS, (0, 0.003), (0, 0.01))])
def test_optimisers_and_penalties_take_the_same_steps(optimizer, l1, l2):
    e = bp.experiment(
        bp.network([4, 6, 5, 3], ["tanh", "relu", "softmax"]),
        bp.dataset("iris"),
        loss="cross_entropy",
        learning_rate=0.02,
        batch_size=16,
        optimizer=optimizer,
        l1=l1,
        l2=l2,
    )
    start = e.network.built
    W, b = (
        [torch.tensor(v, requires_grad=True) for v in part.values()] for part in (start.W, start.b)
    )
    stepper = OPTIMIZERS[optimizer]([{"params": W, "weight_decay": l2}, {"params": b}], lr=0.02)
    for step in range(STEPS):
        batch = e.data.loaded.train.take(e.batches.at(e.batches.after(e.progress.position, step)))
        hidden = torch.relu(torch.tanh(torch.tensor(batch.inputs) @ W[0].T + b[0]) @ W[1].T + b[1])
        loss = nn.functional.cross_entropy(hidden @ W[2].T + b[2], torch.tensor(batch.targets))
        stepper.zero_grad()
        (loss + l1 * sum(w.abs().sum() for w in W)).backward()
        stepper.step()
    assert gap(bp.train(e, steps=STEPS), W + b) <= TOLERANCE


@pytest.mark.parametrize("rule", RULES)
def test_the_exported_script_takes_the_same_steps(rule):
    """For every activation, output and loss, from the start and from the middle of a run."""
    cases = zip(product(OUTPUTS, OPTIMIZERS), cycle(HIDDEN))
    for n, ((ending, optimizer), hidden) in enumerate(cases):
        settings = {"rule": rule, "optimizer": optimizer, "learning_rate": 0.002, "batch_size": 2}
        settings |= {"l1": 0.01 * (n % 2), "l2": 0.02, "train_biases": n % 4 > 0}
        settings |= {"reduction": "sum" if n % 5 == 1 else "mean"}
        # A lone hidden unit's share of softmax's errors is rounding residue, which Adam blows up.
        settings |= {"sizes": [2, 4, 3]} if ending[0] == "softmax" else {}
        start = bp.Experiment.read(random_experiment(n, hidden, *ending, samples=5, **settings))
        for experiment, steps in [(start, None), (bp.train(start, steps=4).experiment, 20)]:
            with redirect_stdout(None):
                exec(bp.export(experiment, "torch", steps=steps), names := {})
            ours = bp.train(experiment, steps=steps or 1)
            assert gap(ours, names["W"] + names["b"]) <= TOLERANCE, (hidden, ending, optimizer)


def test_an_imported_model_gives_the_same_outputs():
    torch.manual_seed(0)
    nested = nn.Sequential(nn.Linear(5, 4, bias=False), nn.LeakyReLU(), nn.Dropout())
    others = [nn.Tanh(), nn.GELU(), nn.Softplus(), nn.Sigmoid(), nn.Softmax(1)]
    model = nn.Sequential(
        nn.Flatten(),
        nn.Linear(3, 5),
        nn.ReLU(),
        nested,
        *(module for g in others for module in (nn.Linear(4, 4), g)),
    )
    inputs = torch.randn(50, 3, dtype=torch.float64)
    theirs = model.double().eval()(inputs).detach().numpy()
    assert np.abs(bp.predict(bp.from_torch(model), inputs) - theirs).max() <= TOLERANCE


@pytest.mark.parametrize(
    "layer",
    [nn.Conv1d(1, 1, 1), nn.BatchNorm1d(2), nn.GELU("tanh"), nn.Softplus(2)],
    ids=repr,
)
def test_a_layer_that_would_compute_something_else_is_refused_by_name(layer):
    with pytest.raises(bp.InputError, match=type(layer).__name__):
        bp.from_torch(nn.Sequential(nn.Linear(2, 2), layer))


TORCH_LOSSES = {
    "half_squared_error": lambda a, y: ((y - a) ** 2).sum(1) / 2,
    "squared_error": lambda a, y: ((y - a) ** 2).sum(1),
    "mean_squared_error": lambda a, y: ((y - a) ** 2).mean(1),
    "binary_cross_entropy": lambda a, y: -(y * a.log() + (1 - y) * (1 - a).log()).sum(1),
    "cross_entropy": lambda a, y: -(y * a.log()).sum(1),
}
TORCH_ACTIVATIONS = {"identity": lambda z: z + 0, "sin": torch.sin, "softmax": nn.Softmax(1)}


def forward(body, parameters, X):
    """Every layer's activations, with samples as rows."""
    a = [X]
    for layer, (W, b) in zip(body["network"]["layers"], parameters, strict=True):
        name = layer["activation"]
        a.append((TORCH_ACTIVATIONS.get(name) or getattr(nn.functional, name))(a[-1] @ W.T + b))
    return a


def tensors_of(body):
    def leaf(values):
        return torch.tensor(values, dtype=torch.float64, requires_grad=True)

    parameters = [(leaf(one["weights"]), leaf(one["biases"])) for one in body["network"]["layers"]]
    return parameters, leaf(body["data"]["inputs"]), leaf(body["data"]["targets"])


def test_da_agrees_with_autograd_for_every_activation_and_loss(api):
    cases = zip(product(HIDDEN, OUTPUTS), cycle([*RULES, "gradient"]), cycle(["mean", "sum"]))
    for n, ((hidden, ending), rule, reduction) in enumerate(cases):
        body = random_experiment(n, hidden, *ending, rule=rule, reduction=reduction)
        parameters, X, Y = tensors_of(body)
        a = forward(body, parameters, X)
        theirs = torch.autograd.grad(TORCH_LOSSES[body["loss"]](a[-1], Y).sum(), a)
        layers, ours = (
            api("trace", body, include=["layers"])["layers"],
            bp.trace(bp.Experiment.read(body)),
        )
        for l, da in enumerate(theirs):
            for found in (layers[l]["da"], ours.da[l]):
                np.testing.assert_allclose(found, da.T, rtol=1e-8, atol=1e-12, err_msg=str(body))


@pytest.mark.parametrize("reduction", ["mean", "sum"])
@pytest.mark.parametrize(("momentum", "batch_size"), [(0, 1), (0.37, 1), (0.99, 1), (0.5, 3)])
def test_training_in_the_given_order_takes_the_same_steps(api, momentum, batch_size, reduction):
    settings = {"optimizer": "momentum", "momentum": momentum, "learning_rate": 0.01}
    settings |= {"batch_size": batch_size, "shuffle": False, "reduction": reduction}
    body = random_experiment(3, "tanh", "sigmoid", "squared_error", samples=7, **settings)
    parameters, X, Y = tensors_of(body)
    W, b = zip(*parameters, strict=True)
    stepper = torch.optim.SGD([*W, *b], 0.01, momentum)

    def loss_on(rows):
        losses = TORCH_LOSSES["squared_error"](forward(body, parameters, X[rows])[-1], Y[rows])
        return getattr(losses, reduction)()

    for _, start in product(range(10), range(0, 7, batch_size)):
        stepper.zero_grad()
        loss_on(slice(start, start + batch_size)).backward()
        stepper.step()
    experiment = bp.Experiment.read(body)
    ours = bp.train(experiment, epochs=10)
    assert gap(ours, [*W, *b]) <= TOLERANCE
    assert ours.score.loss == pytest.approx(loss_on(slice(None)).item(), abs=TOLERANCE)
    assert api("train", body, steps=ours.score.step)["loss"] == ours.score.loss
    for form in ("torch", "numpy"):
        with redirect_stdout(None):
            exec(bp.export(experiment, form, steps=ours.score.step), names := {})
        assert float(names["loss_after"]) == pytest.approx(ours.score.loss, abs=TOLERANCE)
