import numpy as np
import pytest

from support.experiments import preset


@pytest.fixture
def edit(api):
    def apply(experiment, action, **fields):
        return api("edit", {"experiment": experiment, "edit": {"action": action, **fields}})

    return apply


def weights(edited):
    return [layer["weights"] for layer in edited["experiment"]["network"]["layers"]]


def test_typing_a_weight(edit):
    edited = edit(preset("mazur"), "set", quantity="weights:2:0:1", value="−1/4")
    assert weights(edited) == [[[0.15, 0.2], [0.25, 0.3]], [[0.4, -0.25], [0.5, 0.55]]]


def test_an_edit_brings_its_trace_written_out_around_one_step(api):
    change = {"action": "set", "quantity": "weights:2:0:1", "value": 2}
    body = {"experiment": preset("mazur"), "edit": change}
    whole = api("trace", api("edit", body)["experiment"])
    assert api("edit", body, trace={})["trace"] == whole
    part = api("edit", body, trace={"around": whole["timeline"][5]["id"]})["trace"]
    assert part["layers"] == whole["layers"]
    assert [step["id"] for step in part["timeline"]] == [step["id"] for step in whole["timeline"]]
    assert [step for step in part["timeline"] if step["title"]] == whole["timeline"][4:7]


def test_typing_an_output_error_moves_the_target(api, edit):
    edited = edit(preset("sharing"), "set", quantity="error:2:0", value=0.8)
    assert api("trace", edited["experiment"])["layers"][2]["error"][0][0] == pytest.approx(0.8)


def test_class_targets_stay_a_distribution(edit):
    edited = edit(preset("geoj_relu_softmax"), "set", quantity="targets:2:0", value=1)
    assert edited["experiment"]["data"]["targets"] == [[1, 0, 0]]


def test_resizing_keeps_the_weights_that_remain(edit):
    wider = edit(preset("mazur"), "resize", layer=1, units=3)
    assert [np.shape(W) for W in weights(wider)] == [(3, 2), (2, 3)]
    back = edit(wider["experiment"], "resize", layer=1, units=2)
    assert back["experiment"]["network"] == preset("mazur")["network"]


def test_resizing_the_ends_resizes_the_data(edit):
    edited = edit(
        edit(preset("mazur"), "resize", layer=0, units=3)["experiment"], "resize", layer=2, units=1
    )
    assert edited["experiment"]["data"] == {"inputs": [[0.05, 0.1, 0]], "targets": [[0.01]]}


def test_a_layer_added_and_removed_leaves_the_others_alone(edit):
    deeper = edit(preset("mazur"), "add_layer", layer=2)
    assert len(weights(deeper)) == 3
    back = edit(deeper["experiment"], "remove_layer", layer=2)
    assert back["experiment"]["network"] == preset("mazur")["network"]


def test_the_loss_and_the_output_follow_each_other(edit):
    entropy = edit(preset("rashid_ratio_2x2"), "loss", name="cross_entropy")
    assert entropy["experiment"]["network"]["layers"][1]["activation"] == "softmax"
    assert entropy["experiment"]["data"]["targets"] == [[0.5, 0.5]]
    assert len(entropy["notes"]) == 2
    squared = edit(entropy["experiment"], "activation", layer=2, name="tanh")
    assert squared["experiment"]["loss"] == "half_squared_error"


def test_a_larger_paste_resizes_the_network(edit):
    edited = edit(preset("mazur"), "paste", what="weights", layer=1, text="1 2 3\n4 5 6\n7 8 9")
    assert weights(edited)[0] == [[1, 2, 3], [4, 5, 6], [7, 8, 9]]
    assert np.array(weights(edited)[1])[:, :2].tolist() == [[0.4, 0.45], [0.5, 0.55]]


def test_pasted_inputs_make_a_batch(edit):
    data = edit(preset("mazur"), "paste", what="inputs", text="1\t2\n3\t4")["experiment"]["data"]
    assert data == {"inputs": [[1, 2], [3, 4]], "targets": [[0.01, 0.99]] * 2}


def test_a_recipe_stays_small_until_a_weight_is_typed(edit):
    edited = edit(preset("digits_28"), "activation", layer=1, name="relu")["experiment"]
    assert edited["network"]["activations"] == ["relu", "sigmoid"]
    assert edited["data"]["name"] == "digits_28"


def test_initialising(api):
    body = {
        "experiment": preset("mazur"),
        "edit": {"action": "initialise"},
        "initialiser": "constant",
    }
    assert api("trace", api("edit", body)["experiment"])["layers"][1]["weights"] == [[0.5, 0.5]] * 2


@pytest.mark.parametrize(
    ("change", "code"),
    [
        ({"action": "set", "quantity": "z:1:0", "value": 1}, "not_editable"),
        ({"action": "set", "quantity": "weights:1:9:0", "value": 1}, "no_such_index"),
        ({"action": "set", "quantity": "weights:1:0:0", "value": "x"}, "not_a_number"),
        ({"action": "set", "quantity": "targets:2:0", "value": 2}, "target_range"),
        ({"action": "set", "quantity": "error:2:0", "value": 2}, "error_out_of_reach"),
        ({"action": "paste", "what": "weights", "text": "1 2 3\n4 5 6"}, "pasted_transposed"),
        (
            {"action": "paste", "what": "inputs", "text": "0 0 1 1\n0 1 0 1"},
            "pasted_samples_across",
        ),
        ({"action": "paste", "what": "biases", "text": "1 2", "at": [9, 0]}, "no_such_index"),
        ({"action": "remove_layer", "layer": 2}, "hidden_only"),
        ({"action": "resize", "layer": 1, "units": 10**9}, "too_many_units"),
        ({"action": "grow"}, "union_tag_invalid"),
    ],
)
def test_a_bad_edit_is_refused(client, change, code):
    response = client.post("/api/edit", json={"experiment": preset("xor"), "edit": change})
    assert (response.status_code, response.json()["code"]) == (422, code)


@pytest.mark.parametrize(
    ("at", "text", "wanted"),
    [
        ([1, 0], "1\t2", [[0.15, 0.2], [1, 2]]),
        ([0, 1], "1\n2", [[0.15, 1], [0.25, 2]]),
        ([0, 0], "1, 2", [[1, 2], [0.25, 0.3]]),
        ([1, 0], "1 2\n3 4", [[0.15, 0.2], [1, 2], [3, 4]]),
    ],
)
def test_a_paste_into_a_cell_fills_from_there_and_deletes_nothing(edit, at, text, wanted):
    assert weights(edit(preset("mazur"), "paste", what="weights", text=text, at=at))[0] == wanted


@pytest.mark.parametrize("at", [None, [0, 0]])
@pytest.mark.parametrize("text", ["[0, 0, 0, 1]", "0\t0\t0\t1", "0\n0\n0\n1"])
def test_a_flat_list_is_one_target_for_each_sample(edit, text, at):
    data = edit(preset("xor"), "paste", what="targets", text=text, at=at)["experiment"]["data"]
    assert data == {"inputs": [[0, 0], [0, 1], [1, 0], [1, 1]], "targets": [[0], [0], [0], [1]]}


@pytest.mark.parametrize(
    "change",
    [
        {"action": "loss", "name": "cross_entropy"},
        {"action": "activation", "layer": 2, "name": "softmax"},
    ],
)
def test_one_output_gets_the_binary_loss_and_keeps_its_targets(api, edit, change):
    edited = edit(preset("xor"), **change)
    assert api("trace", edited["experiment"])["targets"] == [[0, 1, 1, 0]]
    assert edited["experiment"]["loss"] == "binary_cross_entropy"
    assert "binary cross-entropy" in edited["notes"][0]


def test_a_paste_that_makes_too_large_a_batch_is_refused_before_it_is_made(client):
    paste = {"action": "paste", "what": "targets", "text": "1\n" * 10_000}
    response = client.post("/api/edit", json={"experiment": preset("digits_28"), "edit": paste})
    assert response.json()["code"] == "batch_too_large"
