import pickle
import re
import subprocess
import sys
from contextlib import redirect_stdout
from io import StringIO
from pathlib import Path

import nbformat
import numpy as np
import pytest
from nbclient import NotebookClient
from sklearn.neural_network import MLPClassifier, MLPRegressor

import backprop_explorer as bp

ROOT = Path(__file__).parents[2]
X = np.random.default_rng(0).normal(size=(30, 3))


def test_arrays_and_tuples_go_in():
    network = bp.network_of(
        [np.array([[0.15, 0.2], [0.25, 0.3]]), ((0.4, 0.45), (0.5, 0.55))],
        [np.full((2, 1), 0.35), [0.6, 0.6]],
    )
    experiment = bp.experiment(
        network, bp.samples(np.array([[0.05, 0.1]]), [(0.01, 0.99)]), learning_rate=np.float32(0.5)
    )
    assert bp.trace(experiment).dw[1][0, 0] == pytest.approx(0.000438568, abs=1e-9)
    assert bp.compare(experiment)["gradient"].angle == 0


def test_training_goes_on_where_it_stopped():
    start = bp.experiment(None, bp.dataset("moons"), optimizer="adam")
    twice = bp.train(bp.train(start, epochs=2).experiment, epochs=3)
    assert twice.score == bp.train(start, epochs=5).score
    assert twice.score.epoch == 5


def test_bad_input_is_a_value_error_with_the_apis_message():
    with pytest.raises(ValueError, match="Each sample has 3 inputs, but layer 1 takes 2"):
        bp.experiment(bp.network([2, 1]), bp.samples(X, X[:, 0] > 0))


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
@pytest.mark.parametrize("activation", ["logistic", "tanh", "relu", "identity"])
def test_a_scikit_learn_model_predicts_as_its_original(activation):
    options = {
        "hidden_layer_sizes": (4, 3),
        "activation": activation,
        "max_iter": 5,
        "random_state": 0,
    }
    for model, y, original in [
        (MLPRegressor(**options), X[:, :2], lambda m: m.predict(X)),
        (MLPClassifier(**options), X.argmax(1), lambda m: m.predict_proba(X)),
        (MLPClassifier(**options), X[:, 0] > 0, lambda m: m.predict_proba(X)[:, 1:]),
    ]:
        np.testing.assert_allclose(
            bp.predict(bp.from_sklearn(model.fit(X, y)), X), original(model), atol=1e-12
        )


def test_what_is_no_supported_model_is_refused_by_name():
    with pytest.raises(bp.InputError, match="MLPRegressor is not a fitted"):
        bp.from_sklearn(MLPRegressor())
    with pytest.raises(bp.InputError, match=r"model\.pt.* is no nn.Module"):
        bp.from_torch("model.pt")


def test_importing_needs_no_server_and_no_other_library():
    code = (
        "import sys, backprop_explorer; print({'fastapi', 'torch', 'sklearn'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"


def test_the_notebook_runs_and_shows_the_player():
    notebook = NotebookClient(nbformat.read(ROOT / "examples/tour.ipynb", 4)).execute()
    shown = [
        output.get("data", {}).get("text/html", "")
        for cell in notebook.cells
        for output in cell.get("outputs", [])
    ]
    assert sum(html.startswith("<iframe") for html in shown) == 2


def test_the_lab_fails_until_it_is_done():
    lab = nbformat.read(ROOT / "examples/lab.ipynb", 4)
    shown = str([cell.get("outputs") for cell in NotebookClient(lab).execute().cells])
    for cause in ("in place of g′(z)", "by the output's slope", "already updated"):
        assert cause in shown.replace("\\'", "'")
    assert shown.count("failed at") == 4

    code = "\n".join(cell.source for cell in lab.cells if cell.cell_type == "code")
    for wrong, right in {
        "np.zeros_like(A1)": 'parameters["W2"].T @ dZ2 * (1 - A1**2)',
        'np.zeros_like(parameters["W1"])': "dZ1 @ X.T / m",
        'np.zeros_like(parameters["b1"])': "dZ1.mean(1, keepdims=True)",
        "np.tanh(A1)": "A1",
        " * A2 * (1 - A2)": "",
        "W2 -= 0.5 * dW2": "",
    }.items():
        code = code.replace(wrong, right)
    with redirect_stdout(printed := StringIO()):
        exec(code, {})
    assert printed.getvalue().count("passed") == 4


@pytest.mark.parametrize(
    ("page", "language", "least"),
    [
        ("recipes", "sh", 5),
        ("recipes", "python", 3),
        ("python", "python", 1),
        ("graphs", "python", 1),
        ("checking", "python", 2),
    ],
)
def test_the_docs_code_runs(server, tmp_path, page, language, least):
    text = (
        (ROOT / f"docs/{page}.md").read_text("utf-8").replace("http://127.0.0.1:8000", server.url)
    )
    blocks = re.findall(rf"```{language}\n(.*?)```", text, re.DOTALL)
    assert len(blocks) >= least
    command = ["bash", "-ec"] if language == "sh" else [sys.executable, "-c"]
    subprocess.run([*command, "\n".join(blocks)], cwd=tmp_path, check=True, timeout=100)


def test_the_history_ends_where_training_does():
    assert bp.train(bp.preset("xor"), steps=1001).history[-1].step == 1001


def test_even_costly_scores_follow_the_first_fall_of_the_loss():
    history = bp.train(bp.experiment(None, bp.dataset("digits_28")), steps=128).history
    assert {0, 1, 2, 4, 8, 16, 32, 64, 128} <= {score.step for score in history}


def test_an_array_edited_in_place_is_read_again():
    experiment = bp.preset("mazur")
    bp.trace(experiment)
    experiment.network.layers[0].weights[0][0] = 2.0
    experiment.data.inputs[0][1] = 0.0
    assert bp.trace(experiment).z[1][0, 0] == 2 * 0.05 + 0.35
    experiment.network.layers[0].weights[0][1] = np.nan
    with pytest.raises(bp.InputError, match="finite"):
        bp.train(experiment, steps=1)


def test_frozen_biases_gather_no_momentum():
    frozen = bp.preset("xor").changed(optimizer="momentum", train_biases=False)
    thawed = bp.trace(bp.train(frozen, steps=20).experiment.changed(train_biases=True))
    biases = thawed.experiment.network.layers[0].biases
    assert thawed.new_biases[1] == pytest.approx(biases - frozen.learning_rate * thawed.db[1])


def test_another_network_starts_without_the_old_moments():
    start = bp.preset("xor").changed(optimizer="adam")
    again = bp.train(start, steps=20).experiment.changed(network=start.network)
    assert (bp.trace(again).new_weights[1] == bp.trace(start).new_weights[1]).all()


def test_a_refusal_can_be_pickled():
    with pytest.raises(bp.InputError) as raised:
        bp.network([2, 5000, 1])
    copy = pickle.loads(pickle.dumps(raised.value))
    assert (str(copy), copy.code) == (str(raised.value), "too_many_units")


def test_a_report_in_an_unknown_language_is_refused(tmp_path):
    (tmp_path / "table.csv").write_text("x,y\n1,2\n3,4\n")
    with pytest.raises(bp.InputError, match="en, ko"):
        bp.read_table(tmp_path / "table.csv").report("fr")


def test_an_experiment_has_arrays_of_its_own():
    inputs, network = np.ones((1, 2)), bp.network_of([np.ones((1, 2))])
    one, other = (bp.experiment(network, bp.samples([[0, 0]], [0])) for _ in range(2))
    one = one.changed(data={"inputs": inputs, "targets": [[0]]})
    before = bp.trace(one)
    inputs *= -5
    other.network.layers[0].weights[0][0] = network.layers[0].weights[0][1] = 9
    assert bp.trace(one).loss == before.loss
    one.data.inputs[0][0] = 7
    assert bp.trace(before.experiment).loss == before.loss


def test_an_export_takes_an_experiments_settings_too():
    mazur = bp.preset("mazur")
    assert bp.export(mazur, "numpy", rule="ratio") == bp.export(
        mazur.changed(rule="ratio"), "numpy"
    )
