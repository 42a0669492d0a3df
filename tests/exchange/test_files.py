import json
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import backprop_explorer as bp
from backprop_explorer.exchange.files import read_file
from support.experiments import preset
from support.tables import NASTY_TABLE

SAVED = Path(__file__).parents[1] / "saved"
RUN = (SAVED / "version-1-run.json").read_bytes()


def test_a_run_saved_in_version_1_opens_whole_and_replays():
    file = read_file(json.loads(RUN))
    assert (file.experiment.optimizer, file.experiment.state.step, file.viewpoint.page) == (
        "adam",
        4,
        "train",
    )
    replayed = file.first_experiment()
    for change, end in zip(
        file.run.changes, [*(c.step for c in file.run.changes[1:]), 4], strict=True
    ):
        replayed = bp.train(replayed, steps=change.step - replayed.progress.step).experiment
        replayed = replayed.changed(**change.settings.model_dump(exclude_unset=True))
        replayed = bp.train(replayed, steps=end - change.step).experiment
    assert replayed.network.built.parameters == pytest.approx(
        file.experiment.network.built.parameters, abs=1e-12
    )
    assert bp.train(file.experiment, steps=0).score.loss == pytest.approx(
        file.run.history[-1].loss, 1e-12
    )


def test_seeds_give_what_they_gave_when_files_were_saved():
    pinned = json.loads((SAVED / "seeded-losses.json").read_bytes())
    for name, loss in pinned.items():
        assert bp.train(bp.experiment(None, bp.dataset(name)), steps=3).score.loss == pytest.approx(
            loss, 1e-10
        )


def test_a_file_with_a_table_opens_on_a_server_that_never_saw_it(client, tmp_path):
    (tmp_path / "table.csv").write_text(NASTY_TABLE + "\n9,9,9,9,9,'''", "utf-8")
    trained = bp.train(bp.experiment(None, bp.read_table(tmp_path / "table.csv")), steps=5)
    bp.save(trained.experiment, tmp_path / "file.json")
    assert bp.load(tmp_path / "file.json") == trained.experiment.changed(
        data=trained.experiment.data.as_read()
    )
    opened = client.post("/api/open", content=(tmp_path / "file.json").read_bytes()).json()
    assert (
        client.post("/api/train", json=opened["experiment"] | {"steps": 0}).json()["loss"]
        == trained.score.loss
    )


@pytest.mark.parametrize(
    ("content", "said"),
    [
        (RUN[:-40], "damaged or cut short"),
        (b'{"cells": []}', "not an experiment file"),
        (b'{"format": "backprop-explorer", "version": 4}', "format version 4"),
        (RUN.replace(b'"content": "', b'"content": "QUFB'), "table inside is damaged"),
    ],
    ids=["cut", "foreign", "newer", "table"],
)
def test_a_damaged_file_names_its_cause(client, content, said):
    assert said in client.post("/api/open", content=content).json()["message"]


def test_a_bare_experiment_opens(client):
    assert client.post("/api/open", json=preset("mazur")).json()["viewpoint"]["step"] == "inputs:0"


def paths_in(value, path=()):
    yield path
    for key, part in (
        value.items()
        if isinstance(value, dict)
        else enumerate(value[:2])
        if isinstance(value, list)
        else ()
    ):
        yield from paths_in(part, (*path, key))


@given(
    st.sampled_from(list(paths_in(json.loads(RUN)))[1:]),
    st.sampled_from([None, -1, 10**30, 0.5, "", "x", [], [[]], {}, True]),
)
def test_any_field_of_a_file_may_be_wrong(client, path, value):
    holder = file = json.loads(RUN)
    for key in path[:-1]:
        holder = holder[key]
    holder[path[-1]] = value
    response = client.post("/api/open", json=file)
    assert response.is_success or response.json()["message"]


def test_a_failed_save_leaves_the_old_file(tmp_path, monkeypatch):
    def fill_the_disk(path, *_):
        path.write_bytes(b"{")
        raise OSError("no space left")

    bp.save(bp.preset("mazur"), path := tmp_path / "file.json")
    monkeypatch.setattr(Path, "write_text", fill_the_disk)
    with pytest.raises(OSError, match="no space"):
        bp.save(bp.preset("xor"), path)
    assert (bp.load(path), list(tmp_path.iterdir())) == (bp.preset("mazur"), [path])


def test_whatever_is_saved_loads(tmp_path):
    data = bp.samples([[0.5] * 784] * 3300, [1] * 3300)
    bp.save(bp.experiment(bp.network([784, 1]), data), tmp_path / "file.json")
    assert len(bp.load(tmp_path / "file.json").data.inputs) == 3300


def test_a_runs_start_may_not_name_other_fields(client):
    file = {
        "format": "backprop-explorer",
        "experiment": preset("xor"),
        "run": {"start": {"self": 1}},
    }
    assert client.post("/api/open", json=file).json()["code"] == "unknown_field"
