from base64 import b64decode
from math import inf
from statistics import median

import numpy as np
import pytest

from backprop_explorer.api.training import RaceRequest, TrainRequest
from backprop_explorer.data.builtin import BUILTINS
from backprop_explorer.experiments.sources import NamedData
from backprop_explorer.messages.catalogues import Translator
from backprop_explorer.training.race import race
from backprop_explorer.training.setup import fit
from backprop_explorer.training.slices import train


def suggested(name, **data):
    return fit(NamedData.read({"name": name, **data})).model_dump()


def trained(experiment, epochs, **more):
    request = TrainRequest.read(experiment | {"steps": 10**9, "until_epoch": epochs} | more)
    return train(request, request, Translator(), inf)


def last_points(experiment, epochs, **more):
    request = RaceRequest.read(
        {"experiment": experiment, "epochs": epochs, "values": ["gradient"]} | more
    )
    return [runner.history[-1] for runner in race(request.experiment, request, None, inf).runners]


def test_xor_is_solved_with_the_suggested_settings():
    assert last_points(suggested("xor"), 500)[0].accuracies.count(1) >= 9


@pytest.mark.parametrize(
    ("name", "epochs", "least"),
    [("circles", 100, 0.95), ("spirals", 300, 0.95), ("digits", 30, 0.95), ("iris", 100, 0.93)],
)
def test_median_test_accuracy_with_the_suggested_settings(name, epochs, least):
    assert median(last_points(suggested(name), epochs)[0].accuracies) >= least


@pytest.mark.parametrize("name", BUILTINS)
def test_every_set_is_learned_and_pictured(api, name):
    experiment = suggested(name)
    answer = trained(experiment, 2 if "digits" in name else 200, pictures=40)
    assert answer.loss < answer.history[0].loss / 2
    assert api("data/describe", {"data": experiment["data"]})["examples"]
    for images in filter(None, [*answer.pictures.maps, answer.pictures.surface]):
        assert len(b64decode(images.pixels)) == images.count * images.width * images.height


def test_the_surface_has_the_top_row_first():
    pixels = b64decode(trained(suggested("blobs"), 20, pictures=10).pictures.surface.pixels)
    surface = np.frombuffer(pixels, np.int8).reshape(10, 10)
    assert surface[0, -1] > 100 > -100 > surface[-1, 0]


def test_the_confusion_matrix_agrees_with_the_accuracy():
    answer = trained(suggested("iris"), 1, pictures=1)
    confusion = np.array(answer.pictures.confusion)
    assert (confusion.sum(), confusion.trace() / 45) == (45, answer.now.test_accuracy)


def test_choosing_data_fits_the_ends_and_keeps_the_rest(api):
    fitted = api("data/fit", {"data": {"name": "iris"}, "experiment": suggested("spirals")})
    assert fitted["network"]["sizes"] == [4, 8, 8, 3]
    assert (fitted["network"]["activations"][-1], fitted["loss"], fitted["optimizer"]) == (
        "softmax",
        "cross_entropy",
        "adam",
    )
    assert (
        suggested("circles", features=["x1_squared", "x2_squared", "x1_x2"])["network"]["sizes"][0]
        == 3
    )


@pytest.mark.parametrize(
    ("kind", "name", "hidden", "activation", "initialiser", "rate", "epochs"),
    [
        (None, "circles", [4, 2], "tanh", "xavier", 0.1, 200),
        ("vanishing", "circles", [8] * 6, "sigmoid", "xavier", 0.1, 5),
        ("dead", "circles", [8, 8], "relu", "he", 5, 200),
        ("identical", "xor", [4], "tanh", "constant", 0.5, 200),
        ("saturated", "xor", [4], "tanh", "xavier", 10, 200),
    ],
)
def test_what_went_wrong_is_named(kind, name, hidden, activation, initialiser, rate, epochs):
    network = {
        "sizes": [2, *hidden, 1],
        "activations": [activation] * len(hidden) + ["sigmoid"],
        "initialiser": initialiser,
    }
    answer = trained(
        suggested(name), epochs, network=network, learning_rate=rate, batch_size=None, pictures=1
    )
    kinds = [diagnosis.kind for diagnosis in answer.diagnoses]
    assert kind in kinds if kind else kinds == []


def test_a_races_seeds_are_the_runs_of_those_seeds():
    experiment = suggested("moons") | {"optimizer": "adam", "learning_rate": 0.01}
    (point,) = last_points(experiment, 3, seeds=3, values=["ratio_abs_sum"])
    alone = [
        trained(
            experiment, 3, rule="ratio_abs_sum", network=experiment["network"] | {"seed": seed}
        ).now
        for seed in range(3)
    ]
    assert point.accuracies == [score.test_accuracy for score in alone]
    assert point.loss.median == pytest.approx(median(score.loss for score in alone), 1e-9)


def test_a_race_in_slices_is_the_same_race(api):
    body = {
        "experiment": suggested("spirals"),
        "vary": "batch_size",
        "values": [2, 64],
        "epochs": 61,
    }
    answers = [api("race", body)]
    while not answers[-1]["finished"]:
        answers.append(api("race", body, state=answers[-1]["state"]))
    request = RaceRequest.read(body)
    whole = race(request.experiment, request, None, inf)
    assert len(answers) > 1
    assert answers[-1]["state"] == whole.state.model_dump()
    medians = [
        point["loss"]["median"] for answer in answers for point in answer["runners"][1]["history"]
    ]
    assert medians == [point.loss.median for point in whole.runners[1].history]


def test_a_race_counts_the_seeds_that_diverge():
    network = {"sizes": [2, 2, 1], "activations": ["identity"] * 2}
    calm, wild = last_points(
        suggested("slope") | {"network": network}, 5, vary="learning_rate", values=[0.01, 9]
    )
    assert (calm.diverged, wild.diverged, wild.loss.median) == (0, 10, None)


@pytest.mark.parametrize(
    ("vary", "values"),
    [
        ("activation", ["relu", "tanh"]),
        ("initialiser", ["he", "constant"]),
        ("width", [1, 5]),
        ("depth", [0, 3]),
    ],
)
def test_a_race_can_vary_the_network(vary, values):
    one, other = last_points(suggested("circles"), 2, vary=vary, values=values)
    assert one.loss != other.loss
