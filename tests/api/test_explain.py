import pytest

from support.experiments import preset


def test_a_hidden_weight_of_mazurs_example(api):
    answer = api("explain", preset("mazur"), quantity="weights:1:0:0")
    chain, curve = answer["chain"], answer["loss_curve"]
    assert [f["value"] for f in chain["factors"]] == pytest.approx([0.036350306, 0.241300709, 0.05])
    assert chain["numbers"].endswith("= 0.000438568")
    assert [path["units"] for path in chain["paths"]] == [[0, 0], [0, 1]]
    assert (curve["slope"], curve["new_value"]) == pytest.approx((0.000438568, 0.149780716), 1e-6)
    assert curve["losses"][len(curve["losses"]) // 2] == pytest.approx(0.298371109)


def test_terms_lead_back_to_what_is_given(api):
    waiting, seen, given = ["new_weights:1:0:0"], set(), set()
    while waiting:
        answer = api("explain", preset("mazur"), quantity=waiting.pop())
        terms = {term["quantity"] for term in answer["terms"]}
        waiting += terms - seen
        seen |= terms
        if not answer["formula"]:
            given.add(answer["quantity"].split(":")[0])
    assert given == {"a", "weights", "biases", "targets", "learning_rate"}


def test_the_tangent_is_the_true_slope_under_every_rule(api):
    answer = api("explain", preset("sharing"), quantity="dw:1:0:0")
    assert answer["loss_curve"]["slope"] == pytest.approx(
        answer["check"]["finite_difference"], 1e-6
    )
    assert answer["check"]["verdict"] == "differs"
    assert "direction" in answer["name"]


def test_a_unit_has_its_point_on_the_curve(api):
    curve = api("explain", preset("mazur"), quantity="a:1:0")["activation_curve"]
    assert (curve["z"], curve["a"], curve["slope"]) == pytest.approx(
        (0.3775, 0.593269992, 0.241300709)
    )


@pytest.mark.parametrize(
    ("name", "verdicts"),
    [("deep", {"agrees": 170}), ("sharing", {"agrees": 6, "differs": 6})],
)
def test_checking_every_gradient(api, name, verdicts):
    assert api("gradient-check", preset(name))["verdicts"] == verdicts


def test_a_kink_is_no_failure(api):
    assert set(api("gradient-check", preset("goodfellow_xor"))["verdicts"]) == {"agrees", "kink"}


def test_a_large_network_is_checked_in_part_and_says_so(api):
    answer = api("gradient-check", preset("digits_28"))
    assert f"{len(answer['checks'])} of 159010" in answer["message"]
    assert {check["quantity"].split(":")[1] for check in answer["checks"]} == {"1", "2"}


def test_comparing_rules(api):
    answer = api("compare", preset("wrong_way"))
    rules = {rule["rule"]: rule for rule in answer["rules"]}
    assert rules["transpose"]["layers"][1]["wrong_signs"] == [0]
    assert [layer["angle"] for layer in rules["transpose"]["layers"]] == [None, 180, 0]
    assert rules["gradient"]["angle"] == 0
    assert [step["error"] for step in answer["path"]] == pytest.approx(
        [-0.49, -0.49, 0.115], abs=5e-4
    )
    for name, rule in rules.items():
        assert rule["loss_after"] == api("trace", preset("wrong_way"), rule=name)["loss_after"]
