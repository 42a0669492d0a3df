import csv
import html
import io
import re

import numpy as np
import pytest
from markdown_it import MarkdownIt

import backprop_explorer as bp
from backprop_explorer.engine.optimizers import OPTIMIZERS
from backprop_explorer.engine.rules import RULES
from support.experiments import HIDDEN, OUTPUTS, preset, random_experiment
from support.tables import NASTY_NAMES, NASTY_TABLE


def run(script):
    names = {}
    exec(script, names)
    return names


def assert_same_network(names, experiment):
    network = experiment.network.built
    for ours, theirs in zip(
        [*network.W.values(), *network.b.values()], names["W"] + names["b"], strict=True
    ):
        np.testing.assert_allclose(theirs, ours, rtol=0, atol=1e-10)


@pytest.mark.parametrize("rule", RULES)
def test_the_numpy_script_repeats_a_step(rule):
    experiments = [
        random_experiment(n, HIDDEN[n % 5], *ending, rule=rule) for n, ending in enumerate(OUTPUTS)
    ]
    for body in [
        *experiments,
        preset("cancelling", rule=rule),
        preset("blank", rule=rule),
        preset("mazur", rule=rule),
    ]:
        experiment = bp.Experiment.read(body)
        names = run(bp.export(experiment, "numpy"))
        assert_same_network(names, bp.train(experiment, steps=1).experiment)
        assert names["loss"] == pytest.approx(bp.trace(experiment).loss, abs=1e-10)


@pytest.mark.parametrize("optimizer", OPTIMIZERS)
@pytest.mark.parametrize("rule", RULES)
def test_the_numpy_script_repeats_a_run_from_its_middle(rule, optimizer):
    network = bp.network([4, 5, 4, 3], ["tanh", "sigmoid", "softmax"], initialiser="positive")
    settings = {
        "rule": rule,
        "optimizer": optimizer,
        "learning_rate": 0.003,
        "l1": 0.001,
        "l2": 0.01,
    }
    start = bp.experiment(
        network, bp.dataset("iris"), loss="cross_entropy", batch_size=16, seed=3, **settings
    )
    for experiment in (start, bp.train(start, steps=10).experiment):
        assert_same_network(
            run(bp.export(experiment, "numpy", steps=60)), bp.train(experiment, steps=60).experiment
        )


@pytest.fixture
def nasty(tmp_path):
    (tmp_path / "table.csv").write_text(NASTY_TABLE, "utf-8")
    return bp.experiment(None, bp.read_table(tmp_path / "table.csv"), batch_size=2)


def test_names_stay_text_in_scripts(nasty):
    assert run(bp.export(nasty, "numpy"))["FEATURE_NAMES"] == NASTY_NAMES
    torch_script = bp.export(nasty, "torch")
    compile(torch_script, "script", "exec")
    assert f"FEATURE_NAMES = {NASTY_NAMES!r}\n" in torch_script


def test_names_stay_text_in_documents(nasty):
    latex, markdown = (bp.export(nasty, form) for form in ("latex", "markdown"))
    (inputs,) = (line for line in latex.splitlines() if line.startswith("Inputs:"))
    assert r"{\textbackslash}end\{x\}" in inputs
    assert r"\$a\_b\$ \& [U+6F22]" in inputs
    (inputs,) = (line for line in markdown.splitlines() if "Inputs:" in line)
    assert not re.search(r"[<>\\$_*]", inputs)
    assert bp.export(nasty, "html").count("</script>") == 1


@pytest.mark.parametrize("form", ["latex", "markdown"])
def test_a_worked_solution_has_every_new_weight(client, form):
    solution = client.post(f"/api/export/{form}?lang=ko", json=preset("mazur", digits=9)).text
    assert all(value in solution for value in ("0.149780716", "0.561370121", "역전파 풀이"))


def test_the_history_as_csv(api, client):
    history = api("train", preset("xor"), steps=5)["history"]
    rows = list(
        csv.DictReader(
            io.StringIO(client.post("/api/export/history", json={"history": history}).text)
        )
    )
    assert [float(row["loss"]) for row in rows] == [score["loss"] for score in history]
    assert float(rows[-1]["gradient_size_2"]) == history[-1]["gradient_sizes"][1]


@pytest.mark.parametrize("rule", RULES)
@pytest.mark.parametrize(
    ("notation", "variable"), [("da", "dA"), ("delta", "delta"), ("error", "E")]
)
def test_the_numpy_script_speaks_the_notation_with_samples_as_rows(rule, notation, variable):
    settings = {
        "rule": rule,
        "optimizer": "adam",
        "batch_size": 2,
        "samples": 5,
        "sizes": [2, 4, 3],
    }
    for n, ending in enumerate(OUTPUTS[::4] + OUTPUTS[-2:]):
        start = bp.Experiment.read(random_experiment(n, "tanh", *ending, **settings))
        start = bp.train(start, steps=2).experiment
        names = run(bp.export(start, "numpy", steps=5, notation=notation, samples_as="rows"))
        assert (variable if rule == "gradient" else "E") in names
        names["W"] = [W.T for W in names["W"]]
        assert_same_network(names, bp.train(start, steps=5).experiment)


def test_a_script_prints_the_loss_that_the_page_shows(capsys):
    experiment = bp.experiment(None, bp.dataset("iris"))
    run(bp.export(experiment, "numpy", steps=25))
    printed = float(re.search(r"loss.*: (.*)", capsys.readouterr().out)[1])
    assert printed == pytest.approx(bp.train(experiment, steps=25).score.loss, abs=1e-10)


@pytest.mark.parametrize("notation", ["da", "partial"])
def test_markdown_leaves_every_formula_as_it_is(notation):
    """GitHub reads a formula as Markdown before it reads it as mathematics."""
    for name in ("xor", "geoj_relu_softmax", "sharing"):
        solution = bp.export(bp.preset(name), "markdown", notation=notation)
        for formula in re.findall(r"\$\$\n(.*)\n\$\$", solution):
            assert html.unescape(MarkdownIt().renderInline(formula)) == formula
        assert r"\cr" in solution


def test_a_currency_sign_prints_as_itself(tmp_path):
    (tmp_path / "table.csv").write_text("price €,Łódź,y\n1,2,3\n2,5,4\n4,1,9\n", "utf-8")
    latex = bp.export(bp.experiment(None, bp.read_table(tmp_path / "table.csv")), "latex")
    assert r"price {\texteuro}, {\L}\'od\'z" in latex
