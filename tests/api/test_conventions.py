"""The textbooks' notations and conventions, through REST and Python."""

import numpy as np
import pytest
from pytest import approx  # noqa: PT013

import backprop_explorer as bp
from support.experiments import preset

IN_TURN = {
    "network": {
        "layers": [
            {"weights": [[0.5, 0.4], [0.9, 1.0]], "biases": [-0.8, 0.1]},
            {"weights": [[-1.2, 1.1]], "biases": [-0.3]},
        ]
    },
    "data": {"inputs": [[1, 1], [0, 1], [1, 0], [0, 0]], "targets": [[0], [1], [1], [0]]},
    "batch_size": 1,
    "shuffle": False,
}


def formulas(trace, *steps):
    by_id = {step["id"]: step for step in trace["timeline"]}
    return [" ".join(m["formula"].split()) for step in steps for m in by_id[step]["matrices"]]


def test_the_true_gradient_is_written_in_the_courses_four_equations(api):
    assert formulas(api("trace", preset("deep")), "delta:2", "gradient:2", "gather:2") == [
        r"dZ^{[2]} = dA^{[2]} \ast g'(Z^{[2]})",
        r"dW^{[2]} = \frac{1}{m} dZ^{[2]} \cdot A^{[1]\top}",
        r"db^{[2]} = \frac{1}{m} \sum_s dZ^{[2]}",
        r"dA^{[1]} = W^{[2]\top} \cdot dZ^{[2]}",
    ]


def test_delta_goes_from_layer_to_layer_and_rows_turn_the_products(api):
    assert formulas(api("trace", preset("deep"), notation="delta"), "delta:2") == [
        r"\delta^{[2]} = ( W^{[3]\top} \cdot \delta^{[3]}) \odot g'(Z^{[2]})"
    ]
    rows, columns = (api("trace", preset("deep"), samples_as=way) for way in ("rows", "columns"))
    assert formulas(rows, "sum:1:0", "gather:2") == [
        r"Z^{[1]} = X \cdot W^{[1]} + b^{[1]}",
        r"dA^{[1]} = dZ^{[2]} \cdot W^{[2]\top}",
    ]
    assert (rows["layers"], rows["network"]) == (columns["layers"], columns["network"])


def test_the_weight_ratio_keeps_its_error_in_every_notation(api):
    traces = [api("trace", preset("sharing"), notation=name) for name in ("partial", "error")]
    assert traces[0] == traces[1]
    assert formulas(traces[0], "gather:2") == [r"E^{[1]} = S^{[2]\top} \cdot E^{[2]}"]


def test_with_samples_as_rows_a_pasted_2_by_3_matrix_has_two_inputs(api):
    paste = {"action": "paste", "what": "weights", "text": "1 2 3\n4 5 6", "samples_as": "rows"}
    edited = api("edit", {"experiment": preset("mazur"), "edit": paste})["experiment"]
    assert edited["network"]["layers"][0]["weights"] == [[1, 4], [2, 5], [3, 6]]
    cell = paste | {"text": "8 9", "at": [1, 1]}
    edited = api("edit", {"experiment": edited, "edit": cell})["experiment"]
    assert edited["network"]["layers"][0]["weights"] == [[1, 4], [2, 8], [3, 9]]
    assert bp.network_of([[[1, 2, 3], [4, 5, 6]]], samples_as="rows").sizes == [2, 3]


def test_a_da_that_overflows_says_so_and_the_pass_goes_on(api):
    body = {
        "network": {"layers": [{"weights": [[40], [800]]}]},
        "data": {"inputs": [[1]], "targets": [[0, 0]]},
        "loss": "binary_cross_entropy",
    }
    trace = api("trace", body)
    assert trace["layers"][1]["da"] == [[approx(np.exp(40))], [None]]
    assert trace["layers"][1]["dz"] == [[1], [1]]
    assert "too large" in next(s for s in trace["timeline"] if s["kind"] == "error")["sentence"]
    explained = api("explain", body, quantity="da:1:1")
    assert (explained["value"], explained["numbers"][-6:]) == (None, r"\infty")


def test_samples_are_presented_in_turn(api):
    first = api("trace", IN_TURN)
    assert first["layers"][2]["a"][0][0] == approx(0.5097, abs=5e-5)
    assert first["layers"][2]["new_weights"][0][0] == approx(-1.2067, abs=5e-5)
    body, seen = IN_TURN, []
    for _ in range(6):
        trace = api("trace", body)
        seen.append(np.ravel(trace["layers"][0]["a"]).tolist())
        body = body | {"network": trace["network"], "state": trace["state"]}
    assert seen == (IN_TURN["data"]["inputs"] * 2)[:6]


def test_editing_the_sample_in_view_keeps_the_others(api):
    second = IN_TURN | {"state": api("trace", IN_TURN)["state"]}
    typed = {"action": "set", "quantity": "a:0:0", "value": 0.5}
    edited = api("edit", {"experiment": second, "edit": typed})["experiment"]
    assert edited["data"]["inputs"] == [[1, 1], [0.5, 1], [1, 0], [0, 0]]
    assert (edited["batch_size"], edited["state"]["row"]) == (1, 1)


def test_a_sum_is_m_times_the_mean_and_the_unhalved_error_twice_the_halved():
    xor = bp.preset("xor").changed(loss="half_squared_error")
    usual = bp.trace(xor)
    for changes, factor in [({"reduction": "sum"}, 4), ({"loss": "squared_error"}, 2)]:
        other = xor.changed(**changes)
        assert bp.trace(other).loss == approx(factor * usual.loss)
        assert bp.trace(other).dw[1] == approx(factor * usual.dw[1])
        assert set(bp.gradient_check(other).verdicts) == {"agrees"}


def test_a_forward_pass_needs_no_targets(api, client):
    body = preset("mazur")
    del body["data"]["targets"]
    trace = api("trace", body)
    assert {step["phase"] for step in trace["timeline"]} == {"forward"}
    assert trace["layers"][2]["a"] == api("trace", preset("mazur"))["layers"][2]["a"]
    assert (trace["loss"], "dw" in trace["layers"][1]) == (None, False)
    assert api("explain", body, quantity="weights:1:0:0")["chain"] is None
    needing = {"train": {}, "compare": {}, "gradient-check": {}, "explain": {"quantity": "dz:1:0"}}
    for path, more in needing.items():
        assert client.post(f"/api/{path}", json=body | more).json()["code"] == "no_targets"

    alone = bp.experiment(bp.preset("mazur").network, bp.samples([[0.05, 0.1]]))
    assert (bp.trace(alone).a[2].tolist(), bp.trace(alone).dw) == (trace["layers"][2]["a"], {})
    assert "0.751" in bp.export(alone, "markdown")
    exec(bp.export(alone, "numpy"), names := {})
    assert names["A"][-1] == approx(bp.trace(alone).a[2])
    exec(bp.export(alone, "torch"), names)
    assert approx(bp.trace(alone).a[2]) == names["outputs"].numpy().T


@pytest.mark.parametrize(
    ("h", "verdict"), [(1e-6, "agrees"), (1, "coarse"), (1e-14, "unmeasurable")]
)
def test_the_gradient_check_takes_its_step(api, h, verdict):
    (check,) = api("gradient-check", preset("mazur"), quantity="weights:2:0:0", h=h)["checks"]
    assert (check["h"], check["verdict"]) == (h, verdict)
    assert check["finite_difference"] == (check["loss_above"] - check["loss_below"]) / (2 * h)


def test_the_penalty_has_its_part_in_the_loss_and_in_the_gradient(api):
    trace = api("trace", preset("mazur"), l1=0.1, l2=0.5)
    W = np.array([layer["weights"] for layer in trace["layers"][1:]])
    assert trace["penalty"] == approx(0.1 * W.sum() + 0.25 * (W**2).sum())
    first = trace["layers"][1]
    assert np.array(first["penalised"]) == approx(0.1 + 0.5 * W[0] + first["dw"])
    steps = {step["id"]: step for step in trace["timeline"]}
    assert steps["loss:2"]["numbers"][-1].endswith("= 0.298 + 0.563 = 0.861")
    assert steps["gradient:1"]["numbers"][1].startswith("g^{[1]}_{11} = 0.00044 + ")
    # The loss alone may rise, and the step still be a good one.
    trace = api("trace", preset("goodfellow_xor"), l2=0.1)
    assert trace["loss_after"] > trace["loss"]
    assert "lower loss with the penalty" in trace["timeline"][-1]["sentence"]


def test_a_race_varies_the_loss_and_names_its_winner(api):
    experiment = {
        "network": {"sizes": [4, 6, 3], "activations": ["tanh", "sigmoid"]},
        "data": {"name": "iris"},
    }
    plan = {"vary": "loss", "values": ["half_squared_error", "cross_entropy"], "epochs": 40}
    race = api("race", {"experiment": experiment} | plan)
    squared, entropy = (runner["history"][-1] for runner in race["runners"])
    # Its own loss is no measure of a runner here: the two are on different scales.
    assert entropy["accuracy"]["median"] > squared["accuracy"]["median"]
    assert entropy["loss"]["median"] > squared["loss"]["median"]
    assert (race["finished"], race["winners"]) == (True, [1])


def test_a_built_in_set_is_named_in_the_readers_language_and_predicts_in_either(client):
    iris = bp.experiment(None, bp.dataset("iris")).model_dump()
    names = client.post("/api/trace?lang=ko", json=iris).json()["feature_names"]
    assert names == ["꽃받침 길이", "꽃받침 너비", "꽃잎 길이", "꽃잎 너비"]
    ko, en = (
        client.post("/api/predict?lang=ko", json={"experiment": iris, "rows": [row]}).json()
        for row in (dict.fromkeys(names, 3), [3] * 4)
    )
    assert (ko["outputs"], en["predictions"][0].isascii()) == (en["outputs"], True)
    assert not ko["predictions"][0].isascii()


XOR_IN_PAIRS = {
    "network": {"sizes": [2, 1]},
    "data": {"inputs": [[1, 1], [0, 1], [1, 0], [0, 0]], "targets": [[0], [1], [1], [0]]},
    "batch_size": 2,
}


@pytest.mark.parametrize("seed", range(4))
def test_a_paste_into_a_shuffled_batch_changes_only_the_samples_in_view(api, seed):
    experiment = XOR_IN_PAIRS | {"seed": seed}
    paste = {"action": "paste", "what": "inputs", "text": "7 7\n8 8", "at": [0, 0]}
    edited = api("edit", {"experiment": experiment, "edit": paste})["experiment"]
    assert api("trace", edited)["layers"][0]["a"] == [[7, 8], [7, 8]]
    assert len(edited["data"]["inputs"]) == 4


def test_targets_come_back_if_they_still_fit(api):
    off = api("edit", {"experiment": XOR_IN_PAIRS, "edit": {"action": "targets", "given": False}})
    for earlier, expected in (([[0], [1], [1], [0]],) * 2, ([[1]], [[0]] * 4)):
        change = {"action": "targets", "given": True, "earlier": earlier}
        on = api("edit", {"experiment": off["experiment"], "edit": change})
        assert on["experiment"]["data"]["targets"] == expected
        assert bool(on["notes"]) == (earlier != expected)


def test_summed_training_and_test_losses_are_on_one_scale():
    start = bp.experiment(bp.network([2, 3, 1]), bp.dataset("circles"), learning_rate=0)
    mean, summed = (bp.train(start.changed(reduction=r), steps=1).score for r in ("mean", "sum"))
    assert summed.test_loss / summed.loss == pytest.approx(mean.test_loss / mean.loss)
