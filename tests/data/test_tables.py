import io
import zipfile
from base64 import b64encode
from hashlib import sha256

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from backprop_explorer.data import limits
from backprop_explorer.data.tables import cache
from backprop_explorer.data.tables.choices import Choices
from backprop_explorer.messages.errors import InputError
from support.tables import workbook

ROWS = [
    ["키", "arm span", "team", "result"],
    [171.5, 1.25, "red kite", "합격"],
    [-2.0, "NA", "blue", "불합격"],
    [1234.5, 0.125, "red kite", "합격"],
    [160.25, 3.5, "blue", "불합격"],
    [180.0, 2.75, "blue", "합격"],
]


def text(separator=",", rows=ROWS, cell=str, end="\n"):
    return "".join(separator.join(map(cell, row)) + end for row in rows)


def with_commas(cell):
    return str(cell).replace(".", ",")


def encoded(content, kinds=(), **choices):
    content = content.encode() if isinstance(content, str) else content
    return cache.prepared(cache.remember(content), Choices(kinds=kinds, **choices))


def codes(content, **choices):
    return [remark.code for remark in encoded(content, **choices).remarks]


SPELLINGS = {
    "tabs": text("\t"),
    "windows": "\ufeff" + text(end="\r\n"),
    "old mac": text(end="\r"),
    "utf-16": text("\t").encode("utf-16"),
    "korean excel": text().encode("cp949"),
    "decimal commas": text(";", cell=with_commas),
    "quoted decimal commas": text(cell=lambda cell: f'"{with_commas(cell)}"'),
    "thousands": text().replace("1234.5", '"1,234.5"'),
    "european thousands": text(";", cell=with_commas).replace("1234,5", "1.234,5"),
    "aligned": text("", cell=lambda cell: f"{cell:>14}"),
    "spaces and quotes": text(
        " ", cell=lambda cell: f'"{cell}"' if isinstance(cell, str) else str(cell)
    ),
    "spaces after commas": text(", "),
    "title": "Trial results, 2026\n\n" + text(),
    "padded title and a note": "Trial,,,\n,,,\n" + text() + "\nMeasured by the class\n",
    "blank rows": text(end="\n\n"),
    "total": text() + "Total,7.6,,\n",
    "separator ends the rows": text(end=",\n"),
    "question mark": text().replace("NA", "?"),
    "gap": text().replace("NA", ""),
    "true minus": text().replace("-", "−"),
    "units": text(rows=[ROWS[0], *([f"{row[0]} cm", *row[1:]] for row in ROWS[1:])]),
    "case": text().replace("3.5,blue", "3.5,Blue "),
    "row numbers": text(rows=[[index or "", *row] for index, row in enumerate(ROWS)]),
    "r row names": text(
        rows=[ROWS[0], *([f"r{index}", *row] for index, row in enumerate(ROWS[1:]))]
    ),
    "markdown": "".join(
        f"| {text(' | ', [row], end=' |')}\n" for row in [ROWS[0], ["---"] * 4, *ROWS[1:]]
    ),
    "xlsx": workbook(ROWS),
    "xlsx with a title": workbook([["Trial"], [], *ROWS], blank_sheet_first=True),
}


@pytest.mark.parametrize("spelling", SPELLINGS)
def test_a_file_as_people_save_it_reads_like_a_clean_one(spelling):
    clean, saved = encoded(text()).dataset, encoded(SPELLINGS[spelling]).dataset
    assert saved.feature_names == ("키", "arm span", "team=blue", "team=red kite")
    assert (saved.task, saved.target_names) == ("binary", ("불합격", "합격"))
    np.testing.assert_array_equal(saved.train.inputs, clean.train.inputs)
    np.testing.assert_array_equal(saved.train.targets, clean.train.targets)


def test_values_are_filled_and_scaled():
    inputs = encoded(text()).dataset.train.inputs
    span = np.array([1.25, 2.0, 0.125, 3.5, 2.75])
    np.testing.assert_allclose(inputs[:, 1], (span - span.mean()) / span.std())
    assert inputs[:, 2].tolist() == [0, 1, 0, 1, 1]


def test_scaling_is_fitted_on_the_training_rows_alone():
    data = encoded(text(rows=[[x**3, x / 7] for x in range(40)]), test_fraction=0.5).dataset
    np.testing.assert_allclose(
        [data.train.inputs.mean(), data.train.inputs.std()], [0, 1], atol=1e-12
    )
    assert abs(data.test.inputs.mean()) > 0.01


def test_without_a_header_no_row_is_lost():
    assert len(encoded(text(rows=ROWS[1:]), target="1").dataset.train) == 5


def test_accented_utf8_is_not_taken_for_korean():
    table = "x,team,y\n" + "1.5,Saë Gömü-Moçgévé,a\n2,blue,b\n" * 20
    assert "team=Saë Gömü-Moçgévé" in encoded(table).dataset.feature_names


def test_a_stray_word_is_pointed_out_and_the_column_stays_numbers(client):
    answer = client.post("/api/data/parse", content=text().replace("160.25", "tall")).json()
    (warning,) = (line["message"] for line in answer["report"] if line["is_warning"])
    assert "“tall” (5)" in warning
    assert answer["feature_names"][0] == "키"


def test_identifiers_and_free_text_are_left_out_unless_wanted():
    rows = [
        ["id", "x", "remark", "y"],
        *([100 + 3 * n, n % 7, f"note {n % 25}", n * 1.5] for n in range(30)),
    ]
    assert encoded(text(rows=rows)).dataset.feature_names == ("x",)
    assert {"left_out.identifier", "left_out.free_text"} <= set(codes(text(rows=rows)))
    assert encoded(
        text(rows=rows), kinds=(("id", "number"), ("2", "skip"))
    ).dataset.feature_names == ("id",)


def test_a_count_is_an_input_where_there_is_no_other():
    assert encoded(
        text(rows=[["x", "y"], *([n, n * 2.5] for n in range(12))])
    ).dataset.feature_names == ("x",)


@pytest.mark.parametrize(
    ("targets", "task"),
    [
        ([7, 2, 1, 1, 7, 2], "classes"),
        ([40, 42, 44, 46, 48, 50], "regression"),
        ([0, 1, 1, 0, 1, 1], "binary"),
    ],
)
def test_what_a_column_of_whole_numbers_is_a_target_for(targets, task):
    assert encoded(text(rows=[[n / 3, y] for n, y in enumerate(targets)])).dataset.task == task


def bomb():
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/sharedStrings.xml", b" " * (limits.MAX_TABLE_BYTES + 1))
    return file.getvalue()


@pytest.mark.parametrize(
    ("content", "said"),
    [
        (b"", "fewer than two rows"),
        (b"x\n1\n2\n", "one column"),
        (b"a,b\n1,2\n3,4\n5,6,7\n", "Line 4 has 3 cells"),
        (b'a,b\n1,"x\n3,y\n5,z\n', "Line 2 has a quotation mark"),
        (b"a;b\n1,234;x\n2,500;y\n", "Line 2 has “1,234”"),
        (b"a  b  c\n1  2  3\n4     6\n7  8  9\n", "Line 3 has 2 cells"),
        (b"\x89PNG\r\n\x1a\n\0\0\0", "not a table"),
        (workbook(ROWS)[:-50], "not a table"),
        (bomb(), "32 MB"),
        (b"1," * 2001 + b"\n", "2,000 columns"),
        (b"1,2\n" * 100_001, "100,000 rows"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_refusal_names_its_cause(client, content, said):
    response = client.post("/api/data/parse", content=content)
    assert response.is_client_error
    assert said in response.json()["message"]


def test_an_unknown_target_lists_the_columns(client):
    assert (
        "arm span"
        in client.post("/api/data/parse?target=armspan", content=text()).json()["message"]
    )


def test_training_names_the_table_and_resends_it_only_where_it_is_missing(client, api):
    content = text(rows=[*ROWS, [1, 2, "blue", "합격"]]).encode()
    data = {"table": sha256(content).hexdigest()}
    assert client.post("/api/data/fit", json={"data": data}).status_code == 409
    experiment = api("data/fit", {"data": data | {"content": b64encode(content).decode()}})
    assert "content" not in experiment["data"]
    answer = api("train", experiment)
    assert answer["loss"] < answer["history"][0]["loss"] / 2


PIECES = [
    "1",
    "2.5",
    "3,5",
    "-",
    "x",
    "NA",
    '"',
    ",",
    ";",
    "\t",
    " ",
    "  ",
    "\n",
    "\r",
    "#",
    "---",
    "1e99",
    "|",
    "é",
    "%",
]


@given(
    st.lists(
        st.tuples(st.integers(0, 150), st.sampled_from(PIECES), st.integers(0, 30)), max_size=6
    ),
    st.sampled_from(["tabs", "title", "aligned", "decimal commas"]),
)
def test_a_mangled_table_gives_finite_numbers_or_a_refusal(changes, spelling):
    content = SPELLINGS[spelling]
    for at, piece, removed in changes:
        content = content[:at] + piece + content[at + removed :]
    try:
        samples = encoded(content).dataset.train
    except InputError:
        return
    assert np.isfinite(np.hstack([samples.inputs, samples.targets])).all()


def test_rows_of_pixels_have_their_label_first():
    assert encoded(text(rows=[[n % 3, 0, 7 * n, 0] for n in range(9)])).dataset.task == "classes"
