import json

import pytest

from backprop_explorer.experiments import limits
from support.experiments import preset

MAZUR = json.dumps(preset("mazur"))


def refusal(client, content, status=422, path="/api/trace"):
    response = client.post(path, content=content)
    assert response.status_code == status, response.text
    assert len(response.content) < 1000
    return response.json()


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ("0.15", "NaN", "network.layers[0].weights[0][0] must be a finite number"),
        ("0.15", "1e999", "must be a finite number"),
        ("0.15", "1e200", "must be at most 1e+100"),
        ("0.15", "true", "must be a number"),
        ("0.15", '"1_0"', "must be a number"),
        ("0.15", "null", "must be a number"),
        ("0.15", "9" * 400, "weights[0][0] must be"),
        ("0.25, 0.3", "0.25", "row 2 has length 1, but row 1 has length 2"),
        (
            "[[0.4, 0.45], [0.5, 0.55]]",
            "[[1, 2, 3], [1, 2, 3]]",
            "Layer 2 has 3 weights per unit, but layer 1 has 2",
        ),
        ("[0.35, 0.35]", "[0.35]", "Layer 1 has 2 units, but 1 biases"),
        ("[[0.05, 0.1]]", "[0.05, 0.1]", "data.inputs[0] must be a list"),
        ("[[0.05, 0.1]]", "[[0.05]]", "Each sample has 1 inputs, but layer 1 takes 2"),
        ("[[0.05, 0.1]]", "[]", "data.inputs has too few items"),
        ("learning_rate", "lerning_rate", "Did you mean learning_rate?"),
        ('"sigmoid"', '"softmax"', "only for the output layer"),
        ('"sigmoid"', '"swish"', "network.layers[0].activation must be 'sigmoid'"),
        ("half_squared_error", "cross_entropy", "needs a softmax output layer"),
        ('"rule"', '"sample": 1, "rule"', "index 1 is too high"),
        ('"rule"', '"lang": "fr", "rule"', "en, ko"),
        ('"rule"', f'"{"x" * 100_000}": 1, "rule"', "is not a known field"),
    ],
    ids=lambda text: text[:20],
)
def test_a_refusal_names_the_place_and_the_mend(client, old, new, said):
    assert said in refusal(client, MAZUR.replace(old, new, 1))["message"]


@pytest.mark.parametrize(
    "body", [b"", b"{", b"\xff\xfe", b"[" * 960 + b"]" * 960, b'{"rule": "\\ud800"}'], ids=len
)
def test_a_body_that_is_no_json(client, body):
    assert refusal(client, body, 400)["code"] == "not_json"


@pytest.mark.parametrize("body", [b"null", b"[]", b"3", b"{}"])
def test_json_that_is_no_experiment(client, body):
    assert refusal(client, body)["code"] in ("missing", "model_attributes_type", "model_type")


def test_a_body_is_json_whatever_it_is_called(client):
    headers = {"content-type": "application/x-www-form-urlencoded"}
    assert client.post("/api/trace", content="\ufeff" + MAZUR, headers=headers).status_code == 200


def test_too_much_is_refused_unread(client):
    def chunks():
        yield from [b" " * 2**20] * (limits.MAX_BODY_BYTES // 2**20) + [b" "]

    assert refusal(client, chunks(), 413)["code"] == "body_too_large"
    assert refusal(client, b"[" + b"0," * 3_000_000 + b"0]", 413)["code"] == "body_too_full"


@pytest.mark.parametrize(
    ("sizes", "code"),
    [
        ([2] * 66, "too_many_layers"),
        ([2, 10**9, 2], "too_many_units"),
        ([2, 4096, 4096, 2], "too_many_parameters"),
        ([2, 1000, 1000, 2], "answer_too_large"),
    ],
)
def test_limits(client, sizes, code):
    assert refusal(client, json.dumps(preset("mazur", network={"sizes": sizes})))["code"] == code


def test_redistribute_refuses_the_gradient_rule(client):
    body = json.dumps({"weights": [[[1]]], "error": [1], "rule": "gradient"})
    assert "/api/trace" in refusal(client, body, path="/api/redistribute")["message"]


@pytest.mark.parametrize(
    ("path", "more"), [("/api/trace?lang=ko", ""), ("/api/trace", ', "lang": "ko"')]
)
def test_a_refusal_speaks_korean(client, path, more):
    answer = refusal(client, MAZUR.replace("[0.35, 0.35]", "[1]")[:-1] + more + "}", path=path)
    assert "편향" in answer["message"]
    assert answer["where"] == ["network", "layers", 0, "biases"]
