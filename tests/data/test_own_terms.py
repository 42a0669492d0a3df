import gzip
import json
import re
from base64 import b64decode
from contextlib import nullcontext
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import backprop_explorer as bp
from backprop_explorer.exchange.exports import EXPORTS
from support.tables import CLASS_LIST, SECRETS

OLD_TABLES = json.loads((Path(__file__).parents[1] / "saved/version-1-tables.json").read_bytes())
READ_AS_TODAY = ["korean", "units", "chosen", "a class list"]
NEW_ROWS = [
    {"hours": 7.5, "course": "maths", "passed": "yes", "mark": 70},
    {"hours": None, "course": "art", "passed": "no", "mark": 40},
]


@pytest.fixture
def train(tmp_path):
    def trained(text, target=None, epochs=300, **options):
        (tmp_path / "table.csv").write_text(text, "utf-8")
        data = bp.read_table(tmp_path / "table.csv", target, **options)
        return bp.train(bp.experiment(None, data), epochs=epochs)

    return trained


def test_a_prediction_is_in_the_tables_units_or_refused(train):
    trained = train("x,y\n" + "".join(f"{x},{2 * x}\n" for x in range(20, 26))).experiment
    for rows in ([[20], [25]], [{"x": 20}, {"x": "25"}], np.array([20, 25])):
        assert bp.predict(trained, rows) == pytest.approx([40, 50], abs=0.3)
    with pytest.raises(bp.InputError, match=r"bp.predict\(experiment, rows\)"):
        bp.predict(trained.network, [[20], [25]])
    assert bp.predict(trained.network, [[0]], scaled=True) == pytest.approx(0, abs=0.1)


def test_iris_takes_centimetres():
    iris = bp.train(bp.experiment(None, bp.dataset("iris")), epochs=50).experiment
    flowers = [[5.1, 3.5, 1.4, 0.2], [7.1, 3.0, 5.9, 2.1]]
    assert bp.predict(iris, flowers).tolist() == ["setosa", "virginica"]


@pytest.mark.parametrize("target", ["mark", "passed", "course"])
def test_rest_python_and_a_script_agree(api, train, tmp_path, target):
    start = train(CLASS_LIST, target, epochs=0, test_fraction=0.2).experiment
    trained = bp.train(start, steps=30).experiment
    wanted = pytest.approx(bp.predict(trained, NEW_ROWS).tolist())
    bp.save(trained, tmp_path / "file.json")
    experiment = json.loads((tmp_path / "file.json").read_bytes())["experiment"]
    assert api("predict", {"experiment": experiment, "rows": NEW_ROWS})["predictions"] == wanted
    exec(bp.export(start, "numpy", steps=30), script := {})
    assert script["predict"](NEW_ROWS) == wanted


def test_a_data_frame_is_read_by_its_names(train):
    class Frame(dict):
        columns = property(list)

    trained = train(CLASS_LIST, "mark", epochs=5).experiment
    frame = Frame(
        passed=["yes", "no"], course=np.array(["maths", "art"]), hours=np.array([7.5, np.nan])
    )
    assert bp.predict(trained, frame).tolist() == bp.predict(trained, NEW_ROWS).tolist()


@pytest.mark.parametrize(
    ("row", "said"),
    [
        ({"hours": 1, "passed": "no"}, "Row 1 has no “course”"),
        ([1, "art"], "Row 1 has 2 values, but the table has 3 inputs: hours, course, passed"),
        ([1, "law", "no"], "no category “law”. It has: art, history, maths"),
        (["many", "art", "no"], "“hours”, row 1: “many” is not a number"),
        (["5 min", "art", "no"], "Write it with h"),
    ],
)
def test_a_bad_row_names_its_cause(train, row, said):
    with pytest.raises(bp.InputError, match=said):
        bp.predict(train(CLASS_LIST, "mark", epochs=0).experiment, [row])


def test_results_are_those_worked_out_from_the_file(train):
    text = "Marks\n\nx,y\n" + "".join(
        f"{x},{100 + 3 * x + 9 * (x == 4)}\n" for x in range(20, 0, -1)
    )
    training = train(text, epochs=100)
    xs = np.arange(20, 0, -1)
    true = 100 + 3 * xs + 9 * (xs == 4)
    misses, results = np.abs(bp.predict(training.experiment, xs) - true), training.results
    assert results.error == pytest.approx(misses.mean())
    assert results.guessing_error == pytest.approx(np.abs(true - true.mean()).mean())
    assert [row.line for row in results.worst] == (4 + np.argsort(-misses)[:5]).tolist()
    assert (results.worst[0].line, results.worst[0].true) == (20, pytest.approx(121))


def recordings_in(page):
    return gzip.decompress(b64decode(re.search(r'data-hosting="(.*?)"', page)[1])).decode()


def test_nothing_unused_is_in_a_file_or_an_export(train, tmp_path):
    experiment = train(CLASS_LIST, "mark", epochs=1).experiment
    bp.save(experiment, tmp_path / "file.json")
    texts = [bp.export(experiment, form, steps=2) for form in EXPORTS if form != "html"]
    texts += [(tmp_path / "file.json").read_text(), recordings_in(bp.export(experiment, "html"))]
    assert "content" not in json.loads(texts[-2])["experiment"]["data"]
    assert [re.findall(SECRETS, text) for text in texts] == [[]] * len(texts)


@pytest.mark.parametrize("name", OLD_TABLES)
def test_a_version_1_table_opens_with_its_columns_and_numbers(client, tmp_path, name):
    old = OLD_TABLES[name]
    opened = client.post("/api/open", json=old["file"]).json()
    assert bool(opened["notes"]) == (name not in READ_AS_TODAY)

    (path := tmp_path / "file.json").write_text(json.dumps(old["file"]))
    for is_saved_again in (False, True):
        with (
            pytest.warns(match="earlier version")
            if opened["notes"] and not is_saved_again
            else nullcontext()
        ):
            experiment = bp.load(path)
        data = experiment.data.loaded
        assert [list(data.feature_names), list(data.target_names)] == [
            old["inputs"],
            old["targets"],
        ]
        assert bp.train(experiment, steps=0).score.loss == pytest.approx(old["loss"], 1e-12)
        bp.save(experiment, path)


def test_a_version_1_lesson_with_a_table_opens(client):
    scenes = [{"experiment": OLD_TABLES["price paid"]["file"]["experiment"]}]
    lesson = {"format": "backprop-explorer-lesson", "version": 1, "title": "", "scenes": scenes}
    assert "earlier version" in client.post("/api/lessons/open", json=lesson).json()["notes"][0]


@given(
    st.sampled_from(["name", "values", "categories", "unit", "other"]),
    st.sampled_from([None, 1, "", "x", "1 2", "inf 1 2", "9 0 1", [], [1], ["a"], {}, "y"]),
    st.integers(0, 1),
)
def test_a_mangled_stored_table_is_read_or_refused(client, field, value, column):
    columns = [
        {"name": "x", "values": "1 2 ?"},
        {"name": "y", "values": "0 1 0", "categories": ["a", "b"]},
    ]
    columns[column][field] = value
    stored = {"columns": columns, "lines": "2 3 4", "target": "y"}
    response = client.post("/api/data/parse", content=json.dumps(stored, separators=(",", ":")))
    assert response.status_code in (200, 422)


def test_a_data_frame_without_a_header_is_not_shifted(train):
    class Frame(dict):
        columns = property(list)

    trained = train("".join(f"{x},{x % 3},{2 * x + 0.5}\n" for x in range(2, 20))).experiment
    frame = Frame({0: [4, 11], 1: [1, 2], 2: [8.5, 22.5]})
    assert bp.predict(trained, frame) == pytest.approx(bp.predict(trained, [[4, 1], [11, 2]]))


def test_a_new_row_has_the_tables_decimal_mark(api, train, tmp_path):
    rows = "".join(f"{area};1.{area}0 €\n" for area in range(40, 90, 5))
    bp.save(train(f"area;rent\n{rows}", decimal="comma", epochs=1).experiment, tmp_path / "saved")
    saved = bp.load(tmp_path / "saved")
    sent = json.loads((tmp_path / "saved").read_bytes())["experiment"]
    typed, plain = (
        api("predict", {"experiment": sent, "rows": [{"area": area, "rent": rent}]})
        for area, rent in [("61,250", "1.200 €"), (61.25, 1200)]
    )
    assert typed == plain
    with pytest.raises(bp.InputError, match="1200 or 1,200"):
        bp.predict(saved, [{"area": "1.200"}])


def test_a_percentage_given_as_a_whole_number_is_refused(train):
    trained = train("there,y\n" + "".join(f"{x}%,{x / 4}\n" for x in range(60, 99, 3))).experiment
    assert bp.predict(trained, [["80%"]]) == bp.predict(trained, [[0.8]])
    with pytest.raises(bp.InputError, match=r"0\.8"):
        bp.predict(trained, [[80]])
    exec(bp.export(trained, "numpy"), script := {})
    with pytest.raises(ValueError, match="there takes a number"):
        script["predict"]([{"there": "80%"}])


def test_a_mark_is_typed_as_the_table_has_it(train):
    trained = train("mark,y\n" + "".join(f"{x}/20,{x / 4}\n" for x in range(5, 19))).experiment
    assert len({*bp.predict(trained, [["12/20"], ["12"], [12]]).round(9)}) == 1
    with pytest.raises(bp.InputError, match="/20"):
        bp.predict(trained, [["3/4"]])
