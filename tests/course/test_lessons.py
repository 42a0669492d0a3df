"""Each claim that a lesson makes about an outcome, checked on that scene's own experiment."""

import json
import re
from itertools import product
from math import inf, log
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx  # noqa: PT013

import backprop_explorer as bp
from backprop_explorer.api.stepping import EditRequest
from backprop_explorer.course.lessons import tools
from backprop_explorer.course.lessons.lesson import COURSE, course_lesson
from backprop_explorer.experiments.edits.editing import edit
from backprop_explorer.messages.catalogues import CATALOGUES, Translator
from backprop_explorer.training.race import race
from backprop_explorer.training.slices import TrainOptions, train

SAVED = (Path(__file__).parents[1] / "saved/version-1-lesson.json").read_bytes()
CLAIMS = {}


def claim(*scenes):
    def register(check):
        CLAIMS.update(dict.fromkeys(scenes, check))
        return check

    return register


def edited(experiment, **change):
    request = EditRequest.read({"experiment": experiment, "edit": change})
    return edit(request.experiment, request.edit, request, Translator()).experiment


def typed(experiment, values):
    for quantity, value in values.items():
        experiment = edited(experiment, action="set", quantity=quantity, value=value)
    return experiment


def run(scene, recipe=None, **changes):
    experiment = scene.experiment.changed(
        network=scene.experiment.network.changed(**recipe or {}), **changes
    )
    goal = {"steps": 10**9, "until_epoch": scene.epochs, "pictures": 1}
    return train(experiment, TrainOptions.read(goal), Translator(), inf)


def ill(trained, kind):
    return sum(
        len(place.units) or 1 for d in trained.diagnoses if d.kind == kind for place in d.places
    )


def raced(scene):
    runners = race(scene.experiment, scene.race, None, inf).runners
    return [runner.history[-1] for runner in runners]


def moved(scene):
    return scene.moves[-1].experiment


@claim("forward 1")
def _(scene, e, t):
    assert t.z[1][0, 0] == approx(0.9 - 0.4 * 0.5 + 0.1)


@claim("forward 2")
def _(scene, e, t):
    assert moved(scene) == typed(e, {"weights:1:0:0": 4})
    assert 0.98 < bp.trace(moved(scene)).a[1][0, 0] < 1


@claim("forward 3", "forward 4", "loss 1", "loss 2", "loss 4")
def _(scene, e, t):
    assert t.error[2][0, 0] > 0.4 > -0.4 > t.error[2][1, 0]
    assert (e.network.built.W[2] > 0).all()
    assert e.network.built.W[1][0, 1] == 0.3
    assert bp.trace(typed(e, {"targets:2:0": 0.6, "targets:2:1": 0.6})).loss < t.loss / 500


@claim("shapes 1", "shapes 2", "shapes 4", "transpose 3")
def _(scene, e, t):
    m = len(e.batch)
    assert (t.dw[3].shape, t.db[3].shape, t.error[2].shape, t.z[1].shape) == (
        (8, 6),
        (8,),
        (6, m),
        (6, m),
    )
    first, second = tools.shapes(tools.ShapesRequest(sizes=[784, 200, 10], samples=100)).layers
    assert (first.weights, first.values) == ((200, 784), (200, 100))
    assert first.parameters > 50 * second.parameters


@claim("loss 3")
def _(scene, e, t):
    assert t.loss == approx(-log(t.a[1][0, 0]))
    assert t.loss > 0.5


@claim("ratio 1", "ratio 2", "ratio 3")
def _(scene, e, t):
    assert t.shares[2].sum(1) == approx([1, 1])
    assert 0 < t.error[1][0, 0] < 0.1
    assert [error.sum() for error in t.error.values()] == approx([t.error[2].sum()] * 3)


@claim("ratio 4")
def _(scene, e, t):
    larger = bp.trace(typed(e, {"weights:2:0:0": 4, "weights:2:0:1": 6}))
    assert larger.shares[2] == approx(t.shares[2])
    assert 0 < np.abs(larger.error[1] - t.error[1]).max() < 0.03


@claim("transpose 2")
def _(scene, e, t):
    assert e.network.built.W[2].sum(1) == approx([0.5, 0.5])
    assert t.error[1] == approx(bp.trace(e.changed(rule="ratio")).error[1] / 2)


@claim("gradient 1")
def _(scene, e, t):
    assert t.shares[2][0] == approx([100, -99])


@claim("gradient 2")
def _(scene, e, t):
    assert t.error[2][0, 0] > 0
    wrong = {name: rule.layers[1].wrong_signs for name, rule in bp.compare(e).items()}
    assert wrong == {"ratio": [0, 1], "transpose": [], "ratio_abs_sum": [], "gradient": []}


@claim("gradient 3", "gradient 4")
def _(scene, e, t):
    assert (np.abs(t.error[2]).argmax(), np.abs(t.dz[2]).argmax()) == (0, 1)
    assert t.error[1][0, 0] > 0 > bp.trace(e.changed(rule="transpose")).error[1][0, 0]
    assert t.da[1][0, 0] < 0 < -t.da[2][1, 0] < t.da[2][0, 0]
    assert bp.trace(typed(e, {"biases:1:0": -0.9})).loss < t.loss


@claim("gradient 5")
def _(scene, e, t):
    assert max(bp.compare(e).values(), key=lambda rule: rule.angle).rule == "ratio"
    assert bp.compare(e)["transpose"].loss_after < t.loss_after
    assert bp.compare(bp.preset("deep_sigmoid"))["transpose"].layers[1].size_ratio > 20


@claim("gradient 6")
def _(scene, e, t):
    ratio, *others = (sum(share >= 0.95 for share in point.accuracies) for point in raced(scene))
    assert ratio < 5 < min(others)


@claim("update 1", "update 4")
def _(scene, e, t):
    assert t.dw[1][0, 1] == approx(2 * t.dw[1][0, 0])
    assert (np.diff([score.loss for score in bp.train(e, steps=60).history]) < 0).all()


@claim("update 3")
def _(scene, e, t):
    twice = e.changed(data={"inputs": [*e.data.inputs] * 2, "targets": [*e.data.targets] * 2})
    assert bp.trace(twice).dw[2] == approx(t.dw[2])


@claim("nonlinear 1")
def _(scene, e, t):
    assert tools.collapse(typed(e, {"weights:2:0:0": 3}), Translator()).gap < 1e-12
    assert (
        tools.collapse(edited(e, action="activation", layer=1, name="relu"), Translator()).gap > 0.1
    )
    # With no negative sum the outputs agree, and the tool must not say that they always do.
    positive = tools.collapse(typed(moved(scene), {"weights:1:1:0": 1}), Translator())
    assert (positive.gap, positive.message[:27]) == (approx(0), "The two agree at this input")


@claim("softmax 1", "softmax 3")
def _(scene, e, t):
    assert t.a[1][0, 0] / t.a[1][1, 0] == approx(np.e)
    assert t.dz[1] == approx(t.a[1] - e.batch.targets.T)
    assert t.dz[1].sum() == approx(0)


@claim("softmax 2")
def _(scene, e, t):
    assert bp.trace(moved(scene)).loss < t.loss == approx(-log(t.a[1][1, 0]))


@claim("softmax 4")
def _(scene, e, t):
    assert bp.trace(moved(scene)).dz[1][1, 0] < -0.99 < -0.02 < t.dz[1][1, 0] < 0


@claim("softmax 5")
def _(scene, e, t):
    squared, entropy = (point.accuracy.median for point in raced(scene))
    assert entropy > squared + 0.15


@claim("overfitting 1")
def _(scene, e, t):
    trained = run(scene)
    assert (len(e.data.loaded.train), len(e.data.loaded.test), trained.now.accuracy) == (50, 50, 1)
    lowest = min(score.test_loss for score in trained.history)
    assert lowest < 0.6 * trained.history[0].test_loss < trained.now.test_loss / 3


@claim("overfitting 2")
def _(scene, e, t):
    doubled = bp.trace(moved(scene))
    assert 0 < t.loss - doubled.loss < doubled.penalty - t.penalty


@claim("overfitting 3")
def _(scene, e, t):
    assert (t.dw[1][0, 1], t.new_weights[1][0, 1]) == (0, approx(-0.95))


@claim("overfitting 4")
def _(scene, e, t):
    held, free = run(scene).now, run(scene, l2=0).now
    assert (held.loss > free.loss, held.test_loss < free.test_loss / 5) == (True, True)
    assert held.accuracy < 1


@claim("overfitting 5")
def _(scene, e, t):
    result = race(e, scene.race, None, inf)
    assert (result.winners, result.runners[2].history[-1].loss.median) == (
        [1],
        approx(log(2), 0.01),
    )


@claim("nonlinear 2")
def _(scene, e, t):
    assert run(scene).loss == approx(log(2), abs=1e-3)


@claim("nonlinear 3")
def _(scene, e, t):
    assert run(scene).now.accuracy == 1


@claim("depth 1")
def _(scene, e, t):
    trained, samples = run(scene), e.data.loaded.train
    inputs, targets = samples.inputs, samples.targets
    a = bp.trace(e.changed(network=trained.network, batch_size=None)).a
    digits = (targets.T @ inputs) / targets.sum(0)[:, None]
    assert np.corrcoef(trained.network.built.W[1], digits)[:10, 10:].max() < 0.5
    assert ((a[1] @ targets > 0).sum(1) >= 2).all()
    assert trained.now.test_accuracy > 0.9


@claim("depth 2")
def _(scene, e, t):
    n, figures = 8, tools.depth(tools.DepthRequest(depth=3))
    bits = np.array(list(product([0, 1], repeat=n)))
    zigzag = [1, *(2 * (-1) ** k for k in range(1, n))]
    counter = bp.network_of([np.ones((n, n)), [zigzag]], [-np.arange(n), [0]], ["relu", "identity"])
    assert (bp.predict(counter, bits)[:, 0] == bits.sum(1) % 2).all()
    assert (figures.tree_gates, figures.two_level_gates) == (n - 1, (bits.sum(1) % 2).sum() + 1)


@claim("depth 3")
def _(scene, e, t):
    figures = [tools.depth(tools.DepthRequest(depth=k)) for k in range(1, 9)]
    assert [(f.units, f.pieces) for f in figures] == [(2 * k, 2**k) for k in range(1, 9)]


@claim("hyperparameters 1")
def _(scene, e, t):
    narrow = e.changed(network=e.network.changed(sizes=[2, 2, 2, 1]))
    assert run(scene).now.test_accuracy > 0.98 > 0.93 > bp.train(narrow, epochs=600).score.accuracy


@claim("hyperparameters 2")
def _(scene, e, t):
    smallest, *between, largest = (point.loss.median for point in raced(scene))
    assert min(between) < min(smallest, largest) / 10


@claim("hyperparameters 3")
def _(scene, e, t):
    assert t.error[1] == approx(e.network.built.W[2].T @ -t.dz[2])


@claim("failures 1")
def _(scene, e, t):
    stuck = run(scene)
    assert ill(stuck, "vanishing")
    assert stuck.loss > 0.68
    assert run(scene, {"activations": ["tanh"] * 6 + ["sigmoid"]}).now.test_accuracy > 0.95


@claim("failures 2")
def _(scene, e, t):
    gentle = run(scene, learning_rate=0.3)
    assert ill(run(scene), "dead") >= 8
    assert (ill(gentle, "dead"), gentle.now.test_accuracy) == (0, approx(1, abs=0.02))


@claim("failures 3")
def _(scene, e, t):
    assert ill(run(scene), "identical") == 4
    assert run(scene).now.accuracy < run(scene, {"initialiser": "xavier"}).now.accuracy


@claim("failures 4")
def _(scene, e, t):
    assert run(scene).loss > t.loss
    assert run(scene, learning_rate=1).now.accuracy == 1


def ended(scene):
    return bp.Graph(scene.moves[-1].graph)


@claim("chain 1", "chain 2", "chain 3", "chain 4", "chain 5")
def _(scene, g):
    assert g.gradients == {"x": -4, "y": -4, "z": 3, "q": -4, "f": 1}
    assert g.edited("value:z", -3).output - g.output == 3
    lower = g.descend()
    assert (lower.values["x"] > -2, lower.values["z"] < -4, lower.gradients["x"] != -4) == (
        True,
    ) * 3


@claim("gates 1", "gates 2", "gates 3")
def _(scene, g):
    d, turned = g.gradients, g.edited("value:w", 5).gradients
    assert d["p"] == d["m"] == d["s"] == d["z"] == turned["w"] == 2
    assert (d["w"], turned["z"], d["x"], d["y"], g.values["p"]) == (0, 0, -8, 6, -12)


@claim("gates 4")
def _(scene, g):
    assert (g.gradients["c"], g.gradients["d"]) == (2, 3)


@claim("gates 5")
def _(scene, g):
    ends = {path.optimizer: path.output for path in g.landscape(scene.graph.steps).paths}
    assert ended(scene).output == ends["momentum"] < ends["sgd"] / 100 < ends["adam"]
    assert g.descend(1000, optimizer="adam", learning_rate=0.1).output < ends["sgd"]


@claim("matrices 1", "matrices 2")
def _(scene, g):
    v, d = g.values, g.gradients
    assert (d["W"][0, 1], d["x"][0]) == approx((d["q"][0] * v["x"][1], d["q"] @ v["W"][:, 0]))


@claim("matrices 3")
def _(scene, g):
    assert (len(g.values["P"]), g.gradients["b"]) == (3, approx(g.gradients["Z"].sum(0)))


@claim("matrices 4")
def _(scene, g):
    assert ended(scene).gradients["z"] == approx(g.gradients["z"])
    assert g.gradients["z"] == approx(g.values["p"] - [0, 1, 0])


@claim("time 1", "time 2", "time 3", "time 4")
def _(scene, g):
    first, *_, last = g.gradient_sizes()["h"]
    assert first < last / 50
    if scene.moves and (text := ended(scene).program) != g.program:
        typed = g.program.replace("h = tanh(W @ h)", "h = h + tanh(W @ h)").replace("0.15", "0.9")
        first, *_, last = ended(scene).gradient_sizes()["h"]
        assert (text, first > last) == (typed, True)


@claim("time 5")
def _(scene, g):
    assert ended(scene).output == approx(g.output, abs=1e-4)
    assert ended(scene).gradients["x"] == approx(g.gradients["x"] / 10, rel=1e-4)


@claim("attention 1", "attention 2", "attention 3")
def _(scene, g):
    assert (g.values["C"].size, np.count_nonzero(g.gradients["C"]) <= 4) == (16, True)
    assert g.descend(300).values["K"] == approx(np.array([[-0.5, 0.5]] * 2), abs=1e-3)


@claim("attention 4", "attention 5")
def _(scene, g):
    v, d = g.values, g.gradients
    assert (v["A"][2].argmax(), v["K"][1] @ v["Q"][2] > 0) == (1, True)
    assert d["V"][1, 1] == approx(v["A"][:, 1] @ d["Y"][:, 1])


@claim("attention 6")
def _(scene, g):
    assert ended(scene).output < 0.01 < 1 < g.output


@pytest.mark.parametrize("name", COURSE)
def test_every_answer_of_a_lesson_holds(name):
    for number, scene in enumerate(course_lesson(name, Translator()).scenes, 1):
        if scene.graph:
            CLAIMS[f"{name} {number}"](scene, bp.Graph(scene.graph))
        elif scene.answer:
            CLAIMS[f"{name} {number}"](scene, scene.experiment, bp.trace(scene.experiment))


@pytest.mark.parametrize("name", COURSE)
def test_a_lesson_is_whole_in_every_language_and_its_steps_exist(client, api, name):
    for scene in json.loads(COURSE[name].read_bytes())["scenes"]:
        for words in (scene[part] for part in ("title", "text", "task", "answer") if part in scene):
            assert set(words) == set(CATALOGUES)
            assert (
                len({frozenset(re.findall(r"\{\{.*?\}\}", text)) for text in words.values()}) == 1
            )
    lesson = client.get(f"/api/lessons/{name}")
    assert "{{" not in lesson.text
    for scene in lesson.json()["scenes"]:
        for stage in (scene, *scene["moves"]):
            traced = (
                api("graph/trace", stage["graph"])["picture"]
                if scene["graph"]
                else api("trace", scene["experiment"], by=scene["viewpoint"]["by"])
            )
            steps = {step["id"] for step in traced["timeline"]}
            assert {stage["viewpoint"]["step"], scene["until"] or "inputs:0"} <= steps


def test_a_lesson_saved_in_version_1_opens(client):
    scenes = client.post("/api/lessons/open", content=SAVED).json()["scenes"]
    assert [scene["text"] for scene in scenes] == ["<b>The loss</b> is 0.298, {{not this}}.", ""]
    assert {scene["viewpoint"]["notation"] for scene in scenes} == {"error"}


def test_a_move_that_cannot_be_made_is_refused_by_its_place(client):
    move = {"edits": [{"action": "set", "quantity": "weights:7:0:0", "value": 1}]}
    lesson = json.loads(SAVED) | {"scenes": [{"preset": "mazur", "moves": [{}, move]}]}
    assert "scenes[0].moves[1]" in client.post("/api/lessons/open", json=lesson).json()["message"]


@given(
    st.integers(0, len(SAVED)),
    st.sampled_from([b"", b"0", b'"', b"[]", b"null", b"9" * 30, b"{{z:9:9}}", b"{{total:}}"]),
    st.integers(0, 9),
)
def test_a_mangled_lesson_opens_or_is_refused(client, at, piece, removed):
    response = client.post("/api/lessons/open", content=SAVED[:at] + piece + SAVED[at + removed :])
    assert response.is_success or response.json()["message"]
