import numpy as np
import pytest
import torch

import backprop_explorer as bp
from support.learners import STYLES, backward, draw, in_style

SEEDS = range(200)
SMOOTH, ENTROPIES = ("sigmoid", "tanh"), ("binary_cross_entropy", "cross_entropy")
# Each bug, and the networks in which it can be made.
PLANTED = {
    "no_slope": {},
    "no_output_slope": {"losses": ["half_squared_error"]},
    "slope_of_a": {"hidden": SMOOTH},
    "slope_of_z": {"hidden": SMOOTH},
    "other_slope": {},
    "slope_twice": {"losses": ENTROPIES},
    "no_transpose": {"square": True},
    "error_sign": {},
    "no_mean": {},
    "mean_twice": {},
    "updated_weights": {},
    "one_edge": {},
    "scaled": {},
    "db_axis": {"losses": ["binary_cross_entropy", "half_squared_error"]},
    "softmax_over_batch": {"losses": ["cross_entropy"]},
    "wrong_layer": {"square": True},
    "no_penalty": {"l2": 0.1},
    "penalty_averaged": {"l2": 0.1},
}


def checked(problem, grads, style="ng", **settings):
    arguments, keys = in_style(style, problem, grads)
    named = {"activations": problem.activations, "loss": problem.loss, "l2": problem.l2}
    return bp.check(*arguments, **named | settings), keys


def differing(problem, grads, keys):
    right = backward(problem)
    is_same = lambda x, y: x.shape == y.shape and np.abs(x - y).max() <= 1e-6 * np.abs(x).max()  # noqa: E731
    return {key for own, key in keys.items() if not is_same(grads[own], right[own])}


@pytest.mark.parametrize("style", STYLES)
def test_a_right_pass_is_never_faulted(style):
    for seed in SEEDS:
        problem = draw(seed, square=seed % 3 == 0, l2=0.1 * (seed % 2))
        report, keys = checked(problem, backward(problem), style)
        assert (report.ok, set(report.right), report.conventions) == (True, {*keys.values()}, []), (
            seed
        )


@pytest.mark.parametrize("bug", PLANTED)
def test_a_planted_bug_is_found_and_named(bug):
    named = 0
    for seed in SEEDS:
        problem = draw(seed, **PLANTED[bug])
        grads = backward(problem, bug)
        report, keys = checked(problem, grads, STYLES[seed % 5], strict=bug == "no_mean")
        if "or_mean_twice" in report.conventions:  # the report says that it cannot tell
            report, keys = checked(problem, grads, STYLES[seed % 5], strict=True)
        assert set(report.wrong) == differing(problem, grads, keys), seed
        named += [found.mistake for found in report.bugs] == [bug.replace("output_", "")]
    assert named >= 0.95 * len(SEEDS)


@pytest.mark.parametrize(
    "bug",
    [
        lambda dA, slope: dA * slope**2,
        lambda dA, slope: np.abs(dA) * slope,
        lambda dA, slope: dA + slope,
        lambda dA, slope: np.roll(dA, 1, axis=1) * slope,
        lambda dA, slope: dA * slope + 0.01,
        lambda dA, slope: dA[::-1] * slope,
    ],
)
def test_no_cause_is_invented(bug):
    for seed in range(25):
        problem = draw(seed, hidden=SMOOTH)
        report, _ = checked(problem, backward(problem, bug), STYLES[seed % 5])
        assert {found.mistake for found in report.bugs} == {None}, (seed, report)
        assert "No mistake that we know" in repr(report)


@pytest.mark.parametrize("bugs", [("scaled", "no_slope"), ("slope_twice", "updated_weights")])
def test_two_independent_bugs_are_each_told_once(bugs):
    for seed in range(20):
        problem = draw(seed, hidden=SMOOTH, losses=ENTROPIES)
        report, _ = checked(problem, backward(problem, *bugs), STYLES[seed % 5])
        assert tuple(found.mistake for found in report.bugs) == bugs, seed


def test_the_report_is_a_few_lines_in_the_learners_own_names():
    problem = draw(11)
    grads = backward(problem)
    assert len(problem.W) == 2
    report, _ = checked(problem, grads | {"dW2": 2 * grads["dW2"]})
    assert report.lines[0] == "Right: db2, dW1, db1."
    assert report.lines[1].startswith("dW2 is exactly twice the right value.")
    assert not report
    assert len(report.lines) == 3
    assert "Your dW2" in report._repr_html_()
    assert "<iframe" in report._repr_html_()


@pytest.mark.parametrize(
    ("convention", "change"),
    [
        ("sum", lambda g, m: g * m),
        ("squared_error", lambda g, m: g * 2),
        ("float32", lambda g, m: (g * (1 + 3e-6)).astype(np.float32)),
        ("rounded", lambda g, m: g.round(4)),
    ],
)
def test_another_convention_is_no_bug(convention, change):
    for seed in range(30):
        problem = draw(seed, losses=["half_squared_error"])
        grads = {key: change(g, problem.X.shape[1]) for key, g in backward(problem).items()}
        report, _ = checked(problem, grads)
        assert report.ok, seed
        assert convention in report.conventions, seed


@pytest.mark.parametrize(("slope", "conventions"), [(0, []), (1, ["kink"])])
def test_either_slope_at_a_kink_is_right(slope, conventions):
    parameters = {"W1": [[1.0, -1.0]], "W2": [[2.0]]}
    grads = {"dW2": [[0.0]], "dW1": [[-2.0 * slope] * 2]}
    report = bp.check(
        parameters, [[1], [1]], [[1]], grads, ["relu", "identity"], "half_squared_error"
    )
    assert (report.ok, report.conventions) == (True, conventions)


def test_activations_and_loss_are_worked_out_when_left_out():
    for seed in range(15):
        problem = draw(seed)
        arguments, _ = in_style(STYLES[seed % 5], problem, backward(problem, "no_slope"))
        report = bp.check(*arguments)
        assert report.mistake == "no_slope", seed
        assert problem.loss in report.lines[-1], seed


@pytest.mark.parametrize("bug", [None, "slope_of_a", "db_axis", "no_transpose", "one_edge"])
def test_a_function_is_called_on_cases_that_expose_it(bug):
    def theirs(parameters, X, Y):
        W, b = ([parameters[f"{letter}{l}"] for l in (1, 2)] for letter in "Wb")
        return backward((W, b, X, Y, ["tanh", "sigmoid"], "binary_cross_entropy", 0), bug)

    report = bp.check(theirs, activations=["tanh", "sigmoid"], loss="binary_cross_entropy")
    assert (report.ok, report.mistake) == (bug is None, bug)


def test_gradients_that_are_never_cleared_are_found():
    kept = {}

    def theirs(p, X, Y):
        kept["W1"] = kept.get("W1", 0) + X.T @ (X @ p["W1"] + p["b1"] - Y) / len(X)
        return {"W1": kept["W1"].copy()}

    assert bp.check(theirs, activations="identity", sizes=[4, 3]).mistake == "not_cleared"


def test_a_module_is_checked_by_its_own_grads():
    torch.manual_seed(0)
    model = torch.nn.Sequential(torch.nn.Linear(3, 4), torch.nn.Tanh(), torch.nn.Linear(4, 3))
    X, y = torch.randn(5, 3), torch.tensor([0, 1, 2, 1, 0])
    torch.nn.functional.cross_entropy(model(X), y).backward()
    assert bp.check(model, X, y).ok
    model[0].weight.grad *= 2
    assert bp.check(model, X, y, loss="cross_entropy").wrong == ["0.weight"]


@pytest.mark.parametrize(
    ("grads", "mistake", "wrong"),
    [
        ({"dx": 8, "dy": 3, "dq": 3}, None, []),
        ({"dx": 3, "dy": 3}, "fork_overwritten", ["dx"]),
        ({"df/dq": 5, "df/dy": 5}, "not_swapped", ["df/dq", "df/dy"]),
        ({"x": 8, "y": 0.77}, None, ["y"]),
    ],
)
def test_a_programs_gradients(grads, mistake, wrong):
    report = bp.check("x = 3\ny = 2\nq = x + y\nf = q * x", grads)
    assert (report.mistake, report.wrong) == (mistake, wrong)


@pytest.mark.parametrize("show", [str, repr, lambda x: repr(torch.tensor(x)), np.ndarray.tolist])
@pytest.mark.parametrize("style", ["ng", "saito"])
def test_printed_arrays_are_checked_over_rest(client, show, style):
    for seed in range(10):
        problem = draw(seed, hidden=SMOOTH)
        for bug in (None, "no_slope"):
            (parameters, X, Y, grads), _ = in_style(style, problem, backward(problem, bug))
            given, worked = (
                "\r\n".join(
                    f"{name} {x.shape if seed % 2 else '='} {show(x)}" for name, x in arrays.items()
                )
                for arrays in (parameters | {"X": X, "Y": Y}, grads)
            )
            named = {"activations": problem.activations, "loss": problem.loss}
            reply = client.post("/api/check", json={"parameters": given, "grads": worked, **named})
            assert (reply.json()["ok"], reply.json()["mistake"]) == (not bug, bug), (
                seed,
                reply.text,
            )


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"grads": "1 2 3"}, "Put a name before each array"),
        ({"grads": "dW1 = [[1, 2]]\ndW1 = [[1, 2]]"}, "dW1 is given twice"),
        ({"grads": "dW1 = [[1, ..., 2]]"}, "In dW1"),
        ({"grads": {"other": 1}}, "None of the gradients"),
        ({"X": [[1, 2, 3]]}, "These shapes fit no network"),
        ({"X": [[1], [2, 3]]}, "rows of one length"),
        ({"grads": {"dW1": [[1, 2]], "dw1": [[1, 2]]}}, "name the same gradient"),
        ({"parameters": {"W1": [[1]] * 999}, "X": [[1] * 999], "Y": [0] * 999}, "a few samples"),
        ({"parameters": {f"l{i}.weight": 1 for i in range(9999)}}, "The limit is"),
        ({"parameters": {"1" * 5000 + ".weight": [1]}}, "no layer's"),
        ({"Y": None}, "Y is missing"),
        ({"parameters": {"gamma": [1]}}, "“gamma” is no layer's"),
        ({"program": "__import__('os').getcwd()"}, "Line 1"),
    ],
)
def test_refusals_name_their_cause(client, change, cause):
    body = {"parameters": {"W1": [[1, 2]]}, "X": [[1], [2]], "Y": [[1]], "grads": {"dW1": [[1, 2]]}}
    reply = client.post("/api/check", json=body | change)
    assert reply.status_code == 422
    assert cause in reply.text


@pytest.mark.parametrize(
    ("program", "grads", "ok"),
    [
        ("x = 0.002\nf = x * x", {"dx": -0.01}, False),
        ("x = 0.1\ny = 0.1\nf = x * x * y", {"dx": 0.01, "dy": 0.01}, False),
        ("x = 1\nf = sigmoid(x)", {"dx": 0.2}, True),
        ("x = 0.06\nf = x * x", {"dx": 0.1}, False),
        ("x = 2\nf = x * x", {"dx": 99, "x": 4}, False),
        ("x = 2\nf = x * x", "dx = 4\nx = 2", True),
    ],
)
def test_rounding_and_a_value_beside_its_gradient_hide_nothing(program, grads, ok):
    assert bp.check(program, grads).ok == ok


@pytest.mark.parametrize("decimals", [2, 3])
def test_a_short_printout_of_a_right_pass_is_right(decimals):
    for seed in range(40):
        problem = draw(seed, hidden=SMOOTH)
        (parameters, X, Y, grads), _ = in_style("ng with dZ", problem, backward(problem))
        parameters, grads = (
            {k: x.round(decimals) for k, x in d.items()} for d in (parameters, grads)
        )
        assert bp.check(
            parameters, X.round(decimals), Y, grads, problem.activations, problem.loss
        ), seed


def test_a_mistake_in_the_biases_alone_is_not_laid_on_the_weights():
    for seed in range(30):
        problem = draw(seed, hidden=SMOOTH, losses=["binary_cross_entropy"])
        problem = problem._replace(
            W=[*problem.W[:-1], problem.W[-1][:1]],
            b=[*problem.b[:-1], problem.b[-1][:1]],
            Y=problem.Y[:1],
        )
        right = backward(problem)
        for wrong, mistake in ((lambda dZ: dZ.sum(1), "no_mean"), (lambda dZ: dZ[:, -1] / 9, None)):
            biases = {f"db{k[2:]}": wrong(x)[:, None] for k, x in right.items() if "Z" in k}
            report, _ = checked(problem, right | biases)
            assert (set(report.wrong), report.mistake) == (set(biases), mistake), seed


def test_a_missing_gradient_is_named_and_fails_a_strict_check():
    problem = draw(11)
    (parameters, X, Y, grads), _ = in_style("ng", problem, backward(problem))
    for strict in (False, True):
        report = bp.check(parameters, X, Y, grads | {"dW1": None}, strict=strict)
        assert (report.ok, report.lines[1]) == (not strict, "No gradient was given for: W1.")


def test_nielsens_lists_in_either_order():
    problem = draw(11)
    grads = backward(problem)
    dW, db = ([grads[f"d{letter}{l}"] for l in (1, 2)] for letter in "Wb")
    for theirs in ((dW, db), (db, dW)):
        assert bp.check({"weights": problem.W, "biases": problem.b}, problem.X, problem.Y, theirs)


def test_a_function_may_take_class_numbers():
    def theirs(p, X, y):
        H = np.maximum(X @ p["W1"] + p["b1"], 0)
        dZ = np.exp(H @ p["W2"] + p["b2"])
        dZ /= dZ.sum(1, keepdims=True)
        dZ[np.arange(len(X)), y] -= 1
        return 0.0, {"W2": H.T @ dZ / len(X), "W1": X.T @ (dZ @ p["W2"].T * (H > 0)) / len(X)}

    assert bp.check(theirs, activations="relu").right == ["W2", "W1"]


@pytest.mark.parametrize("dtype", [torch.float16, torch.bfloat16])
def test_autograd_is_right_in_16_bits_and_dropout_is_named(dtype):
    torch.manual_seed(0)
    layers = [torch.nn.Linear(3, 5), torch.nn.Tanh(), torch.nn.Dropout(), torch.nn.Linear(5, 3)]
    model, X, y = (
        torch.nn.Sequential(*layers).to(dtype),
        torch.randn(6, 3).to(dtype),
        torch.arange(6) % 3,
    )
    torch.nn.functional.cross_entropy(model(X), y).backward()
    with pytest.raises(bp.InputError, match="dropout is on"):
        bp.check(model, X, y)
    model.eval().zero_grad()
    torch.nn.functional.cross_entropy(model(X), y).backward()
    assert bp.check(model, X, y).conventions == ["float16"]
