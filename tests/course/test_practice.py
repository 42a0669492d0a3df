import csv
import io
import json
from collections import Counter
from pathlib import Path

import pytest
from pydantic import TypeAdapter

from backprop_explorer.course.homework.homework import Homework
from backprop_explorer.course.practice import built_in
from backprop_explorer.course.practice.built_in import NAMES, solved
from backprop_explorer.course.practice.graph_kinds import GRAPH_TEMPLATES
from backprop_explorer.course.practice.marking import marked
from backprop_explorer.course.practice.problems import Problem, problem
from backprop_explorer.course.practice.requests import PosingOptions
from backprop_explorer.messages.catalogues import Translator
from support import by_hand
from support.on_paper import Student

SEEDS = range(200)
AS_RELEASED = PosingOptions()
AS_JSON = TypeAdapter(Problem)


def posed(kind, seed, options=AS_RELEASED):
    return AS_JSON.dump_python(
        problem(built_in.posed(solved(kind, seed), options), kind, seed, Translator())
    )


@pytest.mark.parametrize(
    ("kind", "options"),
    [(kind, AS_RELEASED) for kind in NAMES if kind not in GRAPH_TEMPLATES]
    + [(kind, PosingOptions(notation="da")) for kind in ("output", "hidden")]
    + [("shapes", PosingOptions(samples_as="rows"))],
)
def test_right_answers_pass_and_planted_mistakes_are_named(kind, options):
    named = Counter()
    for seed in SEEDS:
        asked, solution = posed(kind, seed, options), built_in.posed(solved(kind, seed), options)
        result = marked(solution, by_hand.answers(asked), Translator())
        assert result.score == result.total, (seed, result)
        for mistake in solution.mistaken:
            marks = marked(solution, by_hand.answers(asked, mistake), Translator()).marks
            first_wrong = next((mark for mark in marks if mark.verdict != "right"), None)
            named[mistake] += bool(first_wrong and first_wrong.mistakes == [mistake])
    print(kind, dict(named))
    assert min(named.values()) >= 0.95 * len(SEEDS), named


@pytest.mark.parametrize("kind", GRAPH_TEMPLATES)
def test_a_graph_problem_takes_right_answers_and_carries_a_slip(kind):
    for seed in range(40):
        solution = solved(kind, seed)
        asked = problem(solution, kind, seed, Translator())
        for slips, lost in (({}, 0), ({asked.blanks[0].quantity: 0.5}, 1)):
            result = marked(solution, Student(asked, slips).answers(), Translator())
            assert result.score == result.total - lost


def test_a_seed_gives_the_problem_that_it_gave_before():
    pinned = json.loads((Path(__file__).parents[1] / "saved/problems.json").read_bytes())
    homework = Homework(seed=2027, kinds=list(pinned["1"]))
    for sheet, problems in pinned.items():
        for kind, seed in homework.drawn(int(sheet)):
            solution = solved(kind, seed)
            assert (
                " ".join(map(solution.answer_text, range(len(solution.blanks)))) == problems[kind]
            )


def test_every_blank_leads_to_a_step_of_its_solution(api):
    for kind in NAMES:
        asked = api("practice/problem", {"kind": kind})
        steps = {
            step["id"]
            for step in (
                api("graph/trace", asked["graph"])["picture"]
                if asked["graph"]
                else api("trace", asked["experiment"], by="layer" if kind == "shapes" else "unit")
            )["timeline"]
        }
        assert {blank["step"] for blank in asked["blanks"]} <= steps


def test_ways_to_answer_and_their_verdicts(api):
    assert solved("ratio", 0).answer_text(0) == "−0.27"
    for text, verdict in [
        ("−0,27", "right"),
        ("-27/100", "right"),
        ("(0.27)", "right"),
        (-0.27, "right"),
        ("-0.3", "rough"),
        ("low", "unreadable"),
        (" ", "empty"),
        ("5", "wrong"),
    ]:
        mark = api("practice/mark", {"kind": "ratio", "answers": {"a": text}})["marks"][0]
        assert (mark["verdict"], mark["mistakes"]) == (verdict, [])
    assert "none of the usual mistakes" in mark["message"]


def class_table(separator=","):
    homework = Homework(seed=5)
    rows = [["Name", "Sheet", *homework.headings()]]
    for sheet, (name, mistake) in enumerate(
        [("Ada", None), ("=1+1", "no_slope"), ("민수", "no_slope"), ("Bo", "no_rate")], 1
    ):
        cells = [
            a
            for drawn in homework.drawn(sheet)
            for a in by_hand.answers(posed(*drawn), mistake).values()
        ]
        rows.append(
            [name, sheet, *(cell.replace(".", ",") if separator == ";" else cell for cell in cells)]
        )
    return "\n".join(separator.join(map(str, row)) for row in [*rows, ["", 5], ["Total", 10]])


@pytest.mark.parametrize(
    "table", [class_table().encode(), class_table(";").encode("cp949")], ids=["clean", "excel"]
)
def test_a_class_is_marked_in_one_call(client, table):
    marks = client.post("/api/homework/mark?seed=5", content=table).json()
    assert [s["score"] == s["total"] for s in marks["students"]] == [True, False, False, False]
    assert [(m["mistake"], m["students"]) for m in marks["common_mistakes"]] == [
        ("no_slope", 2),
        ("no_rate", 1),
    ]
    assert marks["warnings"] == []


def test_a_name_stays_text_in_the_marks(client):
    text = client.post("/api/homework/mark?seed=5&form=csv", content=class_table()).text
    assert [row[0] for row in csv.reader(io.StringIO(text))][2] == "'=1+1"


def test_the_wrong_seed_is_pointed_out(client):
    assert (
        "homework number"
        in client.post("/api/homework/mark?seed=6", content=class_table()).json()["warnings"][0]
    )


def test_worksheets_differ_and_the_key_has_their_answers(client):
    body = {"seed": 5, "sheets": 20, "kinds": NAMES}
    sheets = client.post("/api/homework/worksheets", json=body).text.split('class="sheet"')[1:]
    assert len({sheet.partition("</header>")[2] for sheet in sheets}) == 20
    last = solved(*Homework(seed=5, kinds=NAMES).drawn(20)[7])
    assert (
        f"<b>8w</b> {last.answer_text(22)}<"
        in client.post("/api/homework/key", json=body).text.rpartition("<h2>")[2]
    )


def test_the_right_derivative_earns_its_mark_and_hints_speak_the_notation(api):
    body = {"kind": "hidden", "seed": 4, "notation": "delta"}
    asked = api("practice/problem", body)
    assert [blank["symbol"] for blank in asked["blanks"]][1:3] == [
        r"\delta^{[2]}_{2}",
        r"\frac{\partial \mathcal{L}}{\partial a^{[1]}_{1}}",
    ]
    da = api("trace", asked["experiment"])["layers"][1]["da"]
    marks = api("practice/mark", body, answers={"c": da[0][0], "d": -da[1][0]})["marks"]
    assert (marks[2]["verdict"], marks[3]["mistakes"]) == ("right", ["error_sign"])
    assert "δ = ∂L/∂a × g′(z)" in marks[3]["hint"]


def test_a_sheet_is_marked_in_the_notation_that_it_was_printed_in(client):
    homework = {"seed": 5, "kinds": ["shapes", "output"], "sheets": 1}
    rows = []
    for written in ({}, {"notation": "partial", "samples_as": "rows"}):
        table = client.post("/api/homework/table", json=homework | written).text
        headings, (_, sheet, *_) = csv.reader(io.StringIO(table))
        drawn = Homework(seed=5, kinds=homework["kinds"]).drawn(1)
        asked = [posed(*one, PosingOptions(**written)) for one in drawn]
        answers = [text for one in asked for text in by_hand.answers(one).values()]
        rows.append(",".join(["Ada", sheet.lower(), *answers]))
        assert (
            f"Sheet {sheet}<"
            in client.post("/api/homework/worksheets", json=homework | written).text
        )
    assert rows[0].split(",")[2:] != rows[1].split(",")[2:]
    table = "\n".join([",".join(headings), *rows])
    marks = client.post("/api/homework/mark?seed=5&kinds=shapes&kinds=output", content=table).json()
    assert [(student["score"], student["total"]) for student in marks["students"]] == [(11, 11)] * 2


def filled_in(client, homework, names):
    """The empty table, with a perfect row for each name."""
    table = client.post("/api/homework/table", json=homework | {"sheets": len(names)}).text
    headings, *rows = csv.reader(io.StringIO(table.removeprefix("\ufeff")))
    for sheet, (row, name) in enumerate(zip(rows, names, strict=True), 1):
        drawn = Homework(**homework).drawn(sheet)
        row[:-1] = (
            name,
            row[1],
            *(a for one in drawn for a in by_hand.answers(posed(*one)).values()),
        )
    return [headings, *rows]


def upload(client, rows, query="seed=5", encoding="utf-8"):
    csv.writer(text := io.StringIO()).writerows(rows)
    return client.post(f"/api/homework/mark?{query}", content=text.getvalue().encode(encoding))


def scores(reply):
    return {s["name"]: s["score"] / s["total"] for s in reply.json()["students"]}


def test_a_table_is_marked_by_its_own_settings_and_an_older_one_is_not_mismarked(client):
    rows = filled_in(client, {"seed": 5, "kinds": ["forward", "ratio"]}, ["Ada", "Bo"])
    reply = upload(client, rows, "seed=9&kinds=forward&kinds=transpose")
    assert scores(reply) == {"Ada": 1, "Bo": 1}
    assert "as the table says" in reply.json()["warnings"][0]
    older = [row[:-1] for row in rows]
    assert scores(upload(client, older, "seed=5&kinds=forward&kinds=ratio")) == {"Ada": 1, "Bo": 1}
    refusal = upload(client, older, "seed=5&kinds=forward&kinds=transpose")
    assert "problem 2 are those of “Sharing by weight ratio”" in refusal.text


def test_a_real_class_list_is_marked_whole(client):
    headings, *rows = filled_in(client, {"seed": 5}, ["Sum", "Mean", "Ada", "Ada"])
    total = [
        "Total",
        10,
        *(sum(float(row[i]) for row in rows) for i in range(2, len(headings) - 1)),
    ]
    rows[0].append("handed in late")
    reply = upload(
        client, [headings, *rows, total, ["Bo", "absent"], ["Cy"], ["Mean", "2.5", "0.4"]]
    )
    assert scores(reply) == {"Sum": 1, "Mean": 1, "Ada": 1}
    warnings = reply.json()["warnings"]
    assert [warning.split()[0] for warning in warnings] == ["Bo,", "Cy,", "Ada"]


@pytest.mark.parametrize(
    ("name", "encoding"),
    [("김민수", "cp949"), ("홍창호", "cp949"), ("Zoë Ağaoğlu", "utf-8"), ("üç", "utf-8")],
)
def test_a_single_name_is_read_as_it_was_saved(client, name, encoding):
    assert scores(upload(client, filled_in(client, {"seed": 5}, [name]), encoding=encoding)) == {
        name: 1
    }


@pytest.mark.parametrize(
    "date", ["04-Jan", "Jan-04", "1/4/2027", "2027-01-04 00:00:00", "01월 04일"]
)
def test_a_fraction_that_became_a_date_is_called_that(client, date):
    rows = filled_in(client, {"seed": 5}, ["Ada"])
    rows[1][2] = date
    assert "made into a date" in upload(client, rows).json()["warnings"][0]


def test_the_marks_keep_name_and_number_apart(client):
    headings, row = filled_in(client, {"seed": 5}, ["Ada"])
    text = upload(client, [["Number", *headings], ["0071", *row]], "seed=5&form=csv").text
    assert [*scores(upload(client, [["Group", *headings], ["B", *row]]))] == ["Ada"]
    assert [cells[:3] for cells in csv.reader(io.StringIO(text[1:]))] == [
        ["Number", "Name", "Sheet"],
        ["0071", "Ada", "1"],
    ]


def test_a_row_that_a_decimal_comma_has_shifted_is_refused_as_that(client):
    rows = filled_in(client, {"seed": 5}, ["Ada"])
    rows[1][2:3] = ["0", "5"]
    assert upload(client, rows).json()["code"] == "table_ragged"


def test_a_sheet_does_not_print_the_number_that_gives_the_key(client):
    body = {"seed": 987654, "sheets": 1}
    assert "987654" not in client.post("/api/homework/worksheets", json=body).text
    assert "987654" in client.post("/api/homework/key", json=body).text
