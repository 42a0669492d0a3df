import json
import math
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from backprop_explorer.engine.rules import RULES
from backprop_explorer.experiments.presets import ENTRIES
from support.experiments import HIDDEN, OUTPUTS, preset, random_experiment

EXAMPLES = sorted((Path(__file__).parents[1] / "worked_examples").glob("*.json"))


def test_every_published_preset_has_its_figures():
    published = {name for name, entry in ENTRIES.items() if entry["group"] == "published"}
    assert {path.stem for path in EXAMPLES} == published


@pytest.mark.parametrize("path", EXAMPLES, ids=lambda path: path.stem)
def test_a_worked_example_holds(api, path):
    trace = api("trace", preset(path.stem))
    for figure in json.loads(path.read_bytes())["expected"]:
        holder = trace["layers"][figure["layer"]] if "layer" in figure else trace
        found = np.array(holder[figure["what"]])[tuple(figure.get("index", ()))]
        assert abs(found - figure["value"]) <= figure["tolerance"], figure


def test_matrices_have_the_shapes_of_the_notation(api):
    trace = api(
        "trace",
        random_experiment(0, "tanh", "sigmoid", "half_squared_error", sizes=[5, 6, 4], samples=3),
    )
    assert set(trace["layers"][0]) == {"a", "da", "error", "first", "shown"}
    shapes = {name: np.shape(value) for name, value in trace["layers"][1].items()}
    assert {shapes[name] for name in ("z", "a", "dz", "error", "slope")} == {(6, 3)}
    assert {shapes[name] for name in ("dw", "shares", "flows", "new_weights")} == {(6, 5)}
    assert shapes["db"] == shapes["new_biases"] == (6,)


def test_the_next_iteration_starts_at_the_loss_after(api):
    first = api("trace", preset("xor"))
    assert api("trace", preset("xor"), network=first["network"])["loss"] == first["loss_after"]


def test_flows_are_for_the_chosen_sample(api):
    layers = api("trace", preset("xor"), sample=2)["layers"]
    assert np.sum(layers[2]["flows"], 0) == pytest.approx(np.array(layers[1]["error"])[:, 2])


@pytest.mark.parametrize("by", ["unit", "layer"])
def test_every_rule_has_the_same_steps(api, by):
    timelines = [api("trace", preset("deep"), rule=rule, by=by)["timeline"] for rule in RULES]
    assert len({tuple(step["id"] for step in timeline) for timeline in timelines}) == 1
    assert all(
        s["title"] and s["sentence"] and s["formula"] and s["numbers"] for t in timelines for s in t
    )


@pytest.mark.parametrize(("rule", "conserved"), [("ratio", True), ("transpose", False)])
def test_gathering_checks_the_total(api, rule, conserved):
    checks = [
        s["check"] for s in api("trace", preset("sharing"), rule=rule)["timeline"] if s["check"]
    ]
    assert [check["conserved"] for check in checks] == [conserved] * 2


@pytest.mark.parametrize(
    ("name", "kinds"),
    [
        ("sharing", []),
        ("cancelling", ["cancelling_row"]),
        ("nearly_cancelling", ["share_beyond_100"]),
        ("negative", ["negative_sum"]),
    ],
)
def test_findings(api, name, kinds):
    assert [finding["kind"] for finding in api("trace", preset(name))["findings"]] == kinds


def test_a_window_cuts_the_edge_matrices(api):
    whole = api("trace", preset("digits"))
    part = api("trace", preset("digits"), window=5, first_units=[20, 99, 0], include=["layers"])
    assert (part["timeline"], part["network"]) == ([], None)
    assert [layer["first"] for layer in part["layers"]] == [20, 27, 0]
    assert part["layers"][1]["dw"] == np.array(whole["layers"][1]["dw"])[27:, 20:25].tolist()


def test_redistribute(api):
    answer = api(
        "redistribute", {"weights": [[[3, 2], [1, 7]], [[2, 3], [1, 4]]], "error": [0.8, 0.5]}
    )
    errors = [layer["error"] for layer in answer["layers"]]
    np.testing.assert_allclose(errors, [[0.362, 0.938], [0.42, 0.88], [0.8, 0.5]])
    np.testing.assert_allclose(answer["layers"][2]["flows"], [[0.32, 0.48], [0.1, 0.4]])


def numbers_in(value):
    if isinstance(value, dict | list):
        for part in value.values() if isinstance(value, dict) else value:
            yield from numbers_in(part)
    elif not isinstance(value, str):
        yield value


@given(
    st.integers(0, 10**6),
    st.sampled_from(HIDDEN),
    st.sampled_from(OUTPUTS),
    st.sampled_from(list(RULES)),
    st.sampled_from([1e-320, 1e-160, 1e3, 1e30, 1e70, 1e99]),
)
def test_extreme_inputs_give_finite_numbers_or_a_refusal(client, seed, hidden, ending, rule, scale):
    experiment = random_experiment(seed, hidden, *ending, scale=scale, rule=rule)
    for endpoint, more in [
        ("trace", {}),
        ("compare", {}),
        ("gradient-check", {}),
        ("explain", {"quantity": "dw:1:0:0"}),
    ]:
        response = client.post(f"/api/{endpoint}", json=experiment | more)
        if response.status_code != 200:
            assert response.json()["code"].startswith("overflow")
        elif endpoint == "trace":
            trace = response.json()
            for layer in trace["layers"]:
                layer["da"] = [[value or 0 for value in row] for row in layer["da"]]
                layer.update(
                    {name: [] for name in ("da_parts", "penalised") if not layer.get(name)}
                )
            assert all(map(math.isfinite, numbers_in([trace["layers"], trace["loss_after"]])))
        elif endpoint != "compare":
            answer = response.json()
            checks = answer.get("checks") or [answer["check"], answer["chain"]["paths"]]
            assert all(map(math.isfinite, numbers_in(checks)))
