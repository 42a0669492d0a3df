from math import inf

import pytest

from backprop_explorer.api.training import TrainRequest
from backprop_explorer.data.builtin import BUILTINS
from backprop_explorer.experiments.sources import NamedData
from backprop_explorer.messages.catalogues import Translator
from backprop_explorer.training.setup import fit
from backprop_explorer.training.slices import TrainOptions, train

EPOCHS = {"digits": 12, "digits_28": 4, "spirals": 120, "circles": 40, "moons": 40, "blobs": 10}
CLASSIFICATION = [name for name in BUILTINS if name not in ("wave", "slope", "hills")]


def suggested(name, seed=0):
    experiment = fit(NamedData(name=name))
    return experiment.changed(network=experiment.network.changed(seed=seed))


def go(experiment, epochs, stretches=(), **changes):
    """The answer, and the experiment where it stops."""
    experiment = experiment.changed(**changes)
    goal = {"steps": 10**9, "until_epoch": experiment.progress.epoch + epochs}
    request = TrainOptions.read(goal | {"stretches": list(stretches)})
    answer = train(experiment, request, Translator(), inf)
    return answer, experiment.changed(network=answer.network, state=answer.state)


def stretch(experiment, rate, scores):
    return {
        "step": scores[0].step,
        "optimizer": experiment.optimizer,
        "learning_rate": rate,
        "loss": scores[0].loss,
        "highest_loss": max(score.loss for score in scores),
    }


@pytest.mark.parametrize("name", CLASSIFICATION)
def test_a_spoiled_run_reaches_its_usual_accuracy_after_the_mend(name):
    epochs, spoiled_seeds, mended_seeds = EPOCHS.get(name, 100), 0, 0
    for seed in range(10):
        start = suggested(name, seed)
        usual, _ = go(start, epochs)
        assert usual.mend is None
        spoiled, _ = go(start, max(2, epochs // 4), learning_rate=30)
        if spoiled.now.accuracy < usual.now.accuracy - 0.1:
            spoiled_seeds += 1
            assert spoiled.mend.step == 0
            mended, _ = go(start, epochs, learning_rate=spoiled.mend.learning_rate)
            mended_seeds += mended.now.accuracy >= usual.now.accuracy
    assert mended_seeds == spoiled_seeds
    assert spoiled_seeds or name in ("blobs", "drawn", "and", "or", "nand")  # a line parts these


@pytest.mark.parametrize(("name", "rate"), [("digits", 30), ("circles", 10), ("spirals", 3)])
@pytest.mark.parametrize("lowered_by_hand", [False, True])
def test_a_good_run_goes_back_to_where_its_rate_was_raised(name, rate, lowered_by_hand):
    start = suggested(name)
    good, there = go(start, EPOCHS[name])
    past = [stretch(start, start.learning_rate, good.history), stretch(start, rate, [good.now])]
    spoiled, later = go(there, 5, past, learning_rate=rate)
    if lowered_by_hand:
        past[1:] = [
            stretch(start, rate, [good.now, *spoiled.history, spoiled.now]),
            stretch(start, start.learning_rate, [spoiled.now]),
        ]
        spoiled, _ = go(later, 5, past, learning_rate=start.learning_rate)
    assert spoiled.now.accuracy < 0.9
    assert (spoiled.mend.step, spoiled.mend.learning_rate) == (good.now.step, start.learning_rate)


def test_a_high_rate_that_does_no_harm_gets_no_offer():
    network = {"sizes": [2, 4, 1]}
    slow = suggested("xor").changed(network=network, loss="half_squared_error", learning_rate=5)
    assert [go(slow, epochs)[0].mend for epochs in (25, 100, 2000)] == [None] * 3


def test_no_advice_names_the_activation_that_is_in_use():
    request = suggested("spirals").as_dict() | {"learning_rate": 3, "steps": 700, "pictures": 1}
    request = TrainRequest.read(request)
    diagnoses = train(request, request, Translator(), inf).diagnoses
    assert "vanishing" in [diagnosis.kind for diagnosis in diagnoses]
    assert not any("tanh" in diagnosis.message for diagnosis in diagnoses)
