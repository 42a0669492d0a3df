import numpy as np
import pytest

from backprop_explorer.engine.optimizers import OPTIMIZERS
from backprop_explorer.engine.rules import RULES
from support.experiments import preset

MOONS = {
    "network": {"sizes": [2, 5, 3, 1], "activations": ["tanh", "relu", "sigmoid"]},
    "data": {"name": "moons", "size": 53},
    "loss": "binary_cross_entropy",
    "learning_rate": 0.03,
    "l1": 0.001,
    "l2": 0.01,
    "seed": 7,
}
RUNAWAY = MOONS | {
    "network": {"sizes": [2, 1], "activations": ["identity"]},
    "loss": "half_squared_error",
}


def carried(answer):
    return {"network": answer["network"], "state": answer["state"]}


@pytest.mark.parametrize("batch_size", [None, 1, 10])
@pytest.mark.parametrize("optimizer", OPTIMIZERS)
def test_slices_of_any_length_give_the_same_bits(api, optimizer, batch_size):
    experiment = MOONS | {"optimizer": optimizer, "batch_size": batch_size}
    whole, history, going = api("train", experiment, steps=300), [], {}
    for steps in (1, 2, 0, 37, 4, 129, 127):
        answer = api("train", experiment | going, steps=steps)
        assert answer["steps_done"] == steps
        going, history = carried(answer), history + answer["history"]
    assert (going, answer["loss"], history) == (carried(whole), whole["loss"], whole["history"])


def test_frames_are_the_same_run_and_stop_where_it_stops(api):
    experiment = MOONS | {"optimizer": "adam", "batch_size": 10, "steps": 100}
    whole, frames = api("train", experiment), api("train/frames", experiment, frames=3)
    assert [frame["steps_done"] for frame in frames] == [34, 33, 33]
    assert carried(frames[-1]) == carried(whole)
    assert [score for frame in frames for score in frame["history"]] == whole["history"]
    stopped = api("train/frames", experiment, frames=3, until_epoch=10)
    assert [frame["reached"] for frame in stopped] == [False, True]
    assert carried(stopped[-1]) == carried(api("train", experiment, until_epoch=10))


@pytest.mark.parametrize("rule", RULES)
@pytest.mark.parametrize("optimizer", OPTIMIZERS)
def test_one_training_step_is_the_traces_update(api, optimizer, rule):
    experiment = MOONS | {"optimizer": optimizer, "rule": rule, "batch_size": 10}
    for steps in (0, 3, 4):  # the first batch, the short last one, and the next epoch's first
        going = experiment | carried(api("train", experiment, steps=steps))
        assert carried(api("trace", going)) == carried(api("train", going, steps=1))


def test_the_batch_size_and_the_optimiser_can_change_mid_epoch(api):
    going = carried(api("train", MOONS, steps=2, batch_size=7, optimizer="adam"))
    for batch_size, steps in [(10, 3), (None, 1)]:
        answer = api(
            "train",
            MOONS | going,
            steps=100,
            until_epoch=1,
            batch_size=batch_size,
            optimizer="momentum",
        )
        assert (answer["steps_done"], answer["reached"], answer["state"]["updates"]) == (
            steps,
            True,
            steps,
        )


def test_the_loss_is_that_of_the_network_returned(api):
    answer = api("train", preset("xor"), steps=50)
    assert answer["loss"] == pytest.approx(
        api("trace", preset("xor"), network=answer["network"])["loss"], 1e-14
    )


def test_running_to_a_loss(api):
    answer = api("train", preset("xor"), steps=5000, until_loss=0.05)
    assert answer["reached"]
    assert answer["history"][-2]["loss"] > 0.05 >= answer["loss"]


def test_a_long_request_is_cut_by_a_formula(api):
    first, again = (api("train", MOONS, steps=10**9) for _ in range(2))
    assert 100 < first["steps_done"] < 10**6
    assert first == again


@pytest.mark.parametrize("rate", [1, 50, 1e90])
def test_divergence_stops_at_the_last_finite_network(api, rate):
    experiment = RUNAWAY | {"learning_rate": rate}
    answer = api("train", experiment, steps=5000, pictures=20)
    assert answer["status"] == "diverged"
    assert np.isfinite(answer["loss"])
    assert answer["divergence"]["suggested_learning_rate"] < rate
    assert carried(api("train", experiment, steps=answer["steps_done"])) == carried(answer)
    further = api("train", experiment | carried(answer), steps=1)
    assert (further["status"], further["steps_done"]) == ("diverged", 0)


def test_a_state_from_another_network_is_refused(api, client):
    state = api("train", MOONS, optimizer="adam")["state"]
    response = client.post("/api/train", json=preset("xor", optimizer="adam", state=state))
    assert response.json()["code"] == "foreign_state"
