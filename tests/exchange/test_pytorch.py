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
    [nn.Conv1d(1, 1, 1), nn.LeakyReLU(0.2), nn.BatchNorm1d(2), nn.GELU("tanh"), nn.Softplus(2)],
    ids=repr,
)
def test_a_layer_that_would_compute_something_else_is_refused_by_name(layer):
    with pytest.raises(bp.InputError, match=type(layer).__name__):
        bp.from_torch(nn.Sequential(nn.Linear(2, 2), layer))
