"""The library takes what a Python user has, and answers in Python's terms."""

from typing import get_args

import numpy as np
import pandas as pd
import pytest
import torch

import backprop_explorer as bp
from backprop_explorer.course.checking.work import LAYOUTS
from backprop_explorer.data.builtin import BUILTINS
from backprop_explorer.engine.initialisers import INITIALISERS
from backprop_explorer.engine.operations.activations import ACTIVATIONS
from backprop_explorer.engine.operations.losses import LOSSES
from backprop_explorer.engine.optimizers import OPTIMIZERS
from backprop_explorer.engine.rules import RULES
from backprop_explorer.experiments.presets import ENTRIES
from backprop_explorer.graphs.examples import EXAMPLES
from backprop_explorer.library import names
from backprop_explorer.training import slices

X, Y = np.array([[0.0, 1], [1, 0], [1, 1]]), np.array([[1.0], [1], [0]])
NETWORK = bp.network([2, 3, 1])


def test_the_literal_types_have_every_name():
    registries = {
        names.ActivationName: ACTIVATIONS,
        names.LossName: LOSSES,
        names.RuleName: RULES,
        names.OptimizerName: OPTIMIZERS,
        names.InitialiserName: INITIALISERS,
        names.SetName: BUILTINS,
        names.PresetName: ENTRIES,
        names.GraphName: EXAMPLES,
        names.LayoutName: LAYOUTS,
    }
    for literal, registry in registries.items():
        assert set(get_args(literal)) == set(registry)


@pytest.mark.parametrize(
    "convert",
    [
        lambda x: x.astype(bool),
        lambda x: x.astype(bool).tolist(),
        lambda x: [[np.int64(cell) for cell in row] for row in x],
        lambda x: torch.tensor(x, requires_grad=True),
        lambda x: torch.tensor(x, dtype=torch.bfloat16),
        pd.DataFrame,
        lambda x: pd.DataFrame(x).astype({0: bool}),
    ],
)
def test_ordinary_values_give_the_same_loss(convert):
    theirs = bp.experiment(NETWORK, bp.samples(convert(X), convert(Y[:, 0:1])))
    assert bp.trace(theirs).loss == bp.trace(bp.experiment(NETWORK, bp.samples(X, Y))).loss


def test_flat_inputs_are_samples_unless_the_network_takes_them_all():
    line = bp.experiment(bp.network([1, np.int64(2), 1]), bp.samples([1, 2, 3], [2, 4, 6]))
    assert line.data.inputs.shape == (3, 1)
    assert bp.predict(line, [1, 2]).shape == (2, 1)
    one = bp.experiment(bp.network([2, 2]), bp.samples([0.05, 0.1], [0.01, 0.99]))
    assert one.data.inputs.shape == (1, 2)


@pytest.mark.parametrize(
    "labels", [np.arange(12) % 3, list("abc" * 4), pd.get_dummies(pd.Series(list("abc" * 4)))]
)
def test_class_labels_are_classes(labels):
    fitted = bp.experiment(None, bp.samples(np.arange(24).reshape(12, 2), labels))
    assert (fitted.network.sizes[-1], fitted.loss) == (3, "cross_entropy")


def test_a_data_frame_is_a_table():
    frame = pd.DataFrame({"size": range(20), "big": np.arange(20) > 9, "kind": list("ab" * 10)})
    fitted = bp.experiment(None, bp.read_table(frame, target="kind"))
    assert set(bp.predict(fitted, frame[["size", "big"]])) <= {"a", "b"}


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda: bp.samples(X.T, Y), "looks transposed"),
        (lambda: bp.network_of([np.ones((2, 3)), np.ones((3, 1))]), "look transposed"),
        (lambda: bp.network([2, 1], ["sigmod"]), "Did you mean sigmoid?"),
        (lambda: bp.preset("xor").changed(loss="mse"), "Did you mean mean_squared_error?"),
        (lambda: bp.preset("xor").changed(shuffle="no"), "True or False"),
        (lambda: bp.experiment([2, 1], bp.samples(X, Y)), "network()"),
    ],
)
def test_messages_speak_python(call, words):
    with pytest.raises(bp.InputError) as refusal:
        call()
    assert words in str(refusal.value)


def test_it_has_what_the_page_has_and_reprs_are_short():
    xor = bp.preset("xor")
    explained, trained = bp.explain(xor, "dw:1:0:1"), bp.train(xor, steps=50)
    race = bp.race(xor, "learning_rate", [1e-4, 2], seeds=3, epochs=300)
    shared = bp.redistribute([[[2, 3], [1, 4]]], [0.8, 0.5])
    assert explained.value == bp.trace(xor).dw[1][0, 1]
    assert race.winners == [2]
    assert shared.layers[0].error == pytest.approx([0.42, 0.88])
    assert "<polyline" in trained._repr_svg_()
    for value in (
        xor,
        xor.network,
        xor.data,
        explained,
        trained,
        race,
        shared,
        bp.gradient_check(xor),
    ):
        assert len(repr(value)) < 250, value


def test_interrupted_training_keeps_what_it_reached(monkeypatch):
    real, calls = slices.train, []

    def stopped(*arguments):
        calls.append(arguments)
        if len(calls) == 2:
            raise KeyboardInterrupt
        return real(*arguments)

    monkeypatch.setattr(slices, "train", stopped)
    reached = bp.train(bp.preset("xor"), steps=10**9)
    monkeypatch.undo()
    assert reached.interrupted
    assert reached.score.loss == bp.train(bp.preset("xor"), steps=reached.score.step).score.loss
