"""Tables that once were misread without a word. In a table's text, " / " is a new line."""

import pytest

from support.tables import workbook

ROWS = [["x", "group", "y"], [1, "a", 2.5], [2, "a", 4.5], [3, "b", 6.25], [4, "b", 8.5]]
CLEAN = {"x": "1 2 3 4", "group": "0 0 1 1", "y": "2.5 4.5 6.25 8.5"}
TEXT = "x,group,y / 1,a,2.5 / 2,a,4.5 / 3,b,6.25 / 4,b,8.5"


@pytest.fixture
def ask(client):
    def post(content, path="parse", **options):
        content = content.replace(" / ", "\n") if isinstance(content, str) else content
        return client.post(f"/api/data/{path}", content=content, params=options).json()

    return post


@pytest.fixture
def read(ask, api):
    """Each used column's values, as they are stored."""

    def values(content, **options):
        answer = ask(content, **options)
        assert "data" in answer, answer
        stored = api("data/store", {"data": answer["data"]})["stored"]
        return {column["name"]: column["values"] for column in stored["columns"]}

    return values


def warnings_in(answer):
    return " ".join(line["message"] for line in answer["report"] if line["is_warning"])


@pytest.mark.parametrize(
    "content",
    [
        "Fläche;Miete / 60;950 € / 80;1.200 €",
        "Fläche\tMiete / 60\t950 / 80\t1.200",
        "Fläche,Miete / 60,950 € / 80,1.200 €",
    ],
)
def test_a_point_that_may_set_off_thousands_is_asked_about(ask, read, content):
    assert "Line 3 has “1.200" in ask(content)["message"]
    assert read(content, decimal="comma")["Miete"] == "950 1200"
    assert read(content, decimal="point")["Miete"] == "950 1.2"


def test_another_column_can_settle_the_mark(read):
    assert read("Fläche;Miete / 60,5;950 € / 80;1.200 €")["Miete"] == "950 1200"


@pytest.mark.parametrize(
    ("cells", "named"),
    [
        (["50%", "60", "70%"], "“60” (3)"),
        (["950", "1.5K", "12K"], "“950” (2)"),
        (["10²", "20", "30"], "“10²” (2)"),
        (["1½", "2", "3"], "“1½” (2)"),
        (["5 cm", "7 cm", "1 m"], "“1 m” (4)"),
        (["$5", "$7", "€9"], "“€9” (4)"),
        (["5 cm"] * 30 + ["1 m"], "“1 m” (32)"),
    ],
)
@pytest.mark.parametrize("row", ["{cell},{n},{n}.5", "{n},{n}.5,{cell}"], ids=["input", "last"])
def test_cells_in_another_unit_are_named(ask, cells, named, row):
    rows = (row.format(cell=cell, n=n % 4) for n, cell in enumerate(cells))
    assert named in warnings_in(ask(" / ".join(["a,b,c", *rows])))


@pytest.mark.parametrize(
    "content",
    [
        TEXT + " / Total,,21.75 / Average,,5.4",
        TEXT + " / Mean,,5.4 / SD,,2.2",
        TEXT + " / 합계,,21.75 / 표준편차,,2.2",
        TEXT.replace("3,b", "Subtotal,,7 / 3,b") + " / Subtotal,,14.75",
        TEXT.replace("3,b", ",a total,7 / 3,b") + " / ,b total,14.75",
        TEXT.replace("y / ", "y / cm,,kg / "),
        TEXT.replace("y / ", "y / (1),-,[m/s] / ").replace("(1)", "(s)"),
        " / ".join(",,," + line for line in TEXT.split(" / ")),
        TEXT.replace("4.5", "4.5,,check this one"),
        workbook(ROWS, hidden=[["u", "v"], [1, 2], [2, 4]]),
        workbook(ROWS, merged=["B2:B3", "B4:B5"]),
        workbook(ROWS, at=(1, 4)),
        workbook(ROWS, at=(3, 4), cells={"A1": "Trial"}),
        workbook(ROWS, at=(2, 1), cells={"A1": "Trial"}, merged=["A1:C1"]),
        workbook(ROWS, cells={"F3": "check this one"}),
        workbook(ROWS, cells={"D3": "check this one"}),
        workbook(ROWS, cells={"XFD2": "far away"}),
        workbook([*ROWS, ["Total", None, "=SUM(C2:C5)"]]),
    ],
    ids=range(18),
)
def test_what_is_no_sample_does_not_change_the_reading(read, content):
    assert read(content) == CLEAN


def test_units_of_one_are_no_sample(read):
    assert read("n,ratio,time,y / 1,1,s,m / 2,3,4,5.5 / 3,4,5,6.5")["n"] == "2 3"


def test_a_rating_of_average_is_a_sample(read):
    assert read("rating,y / good,1.5 / average,2.5 / good,3 / average,4")["y"] == "1.5 2.5 3 4"


@pytest.mark.parametrize(
    ("content", "names"),
    [
        ("0,1,2,label / 5,3,1,a / 4,2,2,b / 7,1,3,a", ["0", "1", "2", "label"]),
        ("0,1,2,label / 5,3,1,0 / 4,2,2,1 / 7,1,3,0", ["0", "1", "2", "label"]),
        ("country,2020,2021 / A,1.5,2.5 / B,3.5,4 / C,5,6.5", ["country", "2020", "2021"]),
        ("1990,2000,2010 / 1.5,2.5,3 / 3.5,4,5 / 5,6.5,7", ["1990", "2000", "2010"]),
        ("1,2,a / 2,1,b / 3,3,a / 0,2,b", ["1", "2", "3"]),  # no header
        ("20,40 / 21,42 / 22,44", ["1", "2"]),
    ],
)
def test_numbers_can_be_names(ask, content, names):
    answer = ask(content)
    assert [column["name"] for column in answer["columns"]] == names
    assert answer["rows"] == 3 + (names == ["1", "2", "3"])


@pytest.mark.parametrize(
    ("name", "is_kept"),
    [("Price paid", True), ("Humid", True), ("PassengerId", False), ("student id", False)],
)
def test_only_identifiers_are_dropped(read, name, is_kept):
    assert (name in read(f"x,{name},y / 1,100,1.5 / 2,230,2 / 2,310,3 / 3,450,4")) == is_kept


def test_plus_and_minus_are_two_classes(ask):
    assert ask("x,y / 1,+ / 2,- / 3,+ / 4,-")["target_names"] == ["+", "-"]
    assert ask("test,y / +,1.5 / -,2 / +,3 / -,4")["feature_names"] == ["test=+", "test=-"]


@pytest.mark.parametrize("name", ["temp °C", "Größe", "année", "µg"])
def test_western_letters_are_read_as_written_or_asked_about(ask, name):
    content = f"{name},y\n1,2.5\n3,4.5\n".encode("cp1252")
    answer = ask(content)
    assert answer.get("feature_names") == [name] or answer["code"] == "encoding_unclear"
    assert ask(content, encoding="cp1252")["feature_names"] == [name]


def test_a_merged_number_is_each_of_its_cells(read):
    rows = [["dose", "y"], [10, 2.5], [None, 4.5], [20, 6.5], [None, 8.5]]
    assert read(workbook(rows, merged=["A2:A3", "A4:A5"]))["dose"] == "10 10 20 20"


def test_formulas_without_values_are_named_as_the_cause(ask, read):
    content = workbook([["x", "twice", "y"], *([n, f"=A{n}*2", n + 0.5] for n in (2, 3, 4))])
    assert "Line 2 of “twice” holds a formula" in ask(content)["message"]
    assert list(read(content, skip="twice")) == ["x", "y"]


@pytest.mark.parametrize("code", ["PC {}", "A/5 {}", "{}B"])
def test_codes_that_are_mostly_digits_are_no_number(ask, code):
    rows = (f"{code.format(n) if n % 4 == 0 else 1700 + 7 * n},{n % 5},{n}.5" for n in range(40))
    answer = ask(" / ".join(["ticket,x,y", *rows]))
    assert (answer["feature_names"], "“ticket” was left out" in warnings_in(answer)) == (
        ["x"],
        True,
    )


def test_a_question_comes_with_the_columns_that_answer_it(ask):
    content = "Month,Visitors / Jan,120 / Feb,135 / Mar,160 / Apr,210"
    seen = ask(content, "preview")
    assert "Set one of them" in seen["question"]
    assert [column["name"] for column in seen["columns"]] == ["Month", "Visitors"]
    assert ask(content, "preview", category="Month")["question"] is None


def test_a_row_far_outside_the_rest_is_named(ask):
    rows = [f"{n % 4},{10 + n % 7}.5" for n in range(12)]
    assert warnings_in(ask(" / ".join(["x,y", *rows]))) == ""
    assert "y = 162 (14)" in warnings_in(ask(" / ".join(["x,y", *rows, "3,162"])))


def test_each_decision_can_be_overruled(read):
    hidden = workbook(ROWS, hidden=[["u", "v"], [1, 2.5], [2, 4.5]])
    assert read(hidden, sheet="Sheet") == {"u": "1 2", "v": "2.5 4.5"}
    assert list(read("a,b / c,d / 1,2.5 / 3,4.5", header_line=2)) == ["c", "d"]
    assert read(TEXT, leave_out=[2, 4])["y"] == "4.5 8.5"
    assert read("name,x,y / a,1,2.5 / a,2,3.5 / Total,3,4.5", keep=4)["y"] == "2.5 3.5 4.5"


def test_many_names_over_short_rows_are_refused_unpadded(ask):
    header = ",".join(f"c{n}" for n in range(2000))
    assert "Line 2 has 2 cells" in ask(f"{header}\n" + "1,2\n" * 10_000)["message"]


def test_one_slip_is_a_gap_and_several_in_the_only_input_are_the_cause(ask):
    assert "“#DIV/0!” (3)" in warnings_in(ask("x,y / 1,2.5 / #DIV/0!,3 / 3,4 / 4,5"))
    assert "“2b” (3), “3c” (4)" in ask("x,y / 1,2.5 / 2b,3 / 3c,4 / 4,5 / 5,7")["message"]


def pupils(header, row, *more):
    return " / ".join([header, *(row(n) for n in range(25)), *more])


@pytest.fixture
def stored(ask, api):
    def columns(content, **options):
        table = api("data/store", {"data": ask(content, **options)["data"]})["stored"]
        return {column["name"]: column for column in table["columns"]} | table

    return columns


@pytest.mark.parametrize(
    "labels", [["7A", "7B"], ["7a", "8a", "8b"], ["1", "1-", "2", "2+", "2-"], ["1", "2", "2-"]]
)
def test_classes_and_grades_are_labels(stored, labels):
    table = pupils("x,label,y", lambda n: f"{n % 7},{labels[n % len(labels)]},{n / 2}")
    assert stored(table)["label"]["categories"] == labels
    assert stored(table, target="label")["label"]["categories"] == labels


def test_a_number_with_a_unit_keeps_it_as_a_category(stored):
    table = pupils("x,class,y", lambda n: f"{n % 7},{7 + n % 2}B,{n / 2}")
    assert stored(table, category="class")["class"]["categories"] == ["7B", "8B"]


def test_marks_out_of_twenty_are_the_target(stored):
    table = stored(pupils("hours,age,mark", lambda n: f"{n % 7},{14 + n % 3},{n * 0.75}/20"))
    assert (table["target"], table["mark"]["unit"]) == ("mark", "/20")
    assert table["mark"]["values"].startswith("0 0.75 1.5 ")


def test_a_target_that_is_not_the_last_column_is_pointed_out(ask):
    table = pupils("hours,age,remark", lambda n: f"{n % 7},{14 + n % 3},well done {n}")
    assert "remark" in warnings_in(ask(table))
    assert not warnings_in(ask(table, target="age"))


@pytest.mark.parametrize(
    ("row", "is_a_pupil"),
    [
        *((f"{label},68,67", False) for label in ("Class average", "Durchschnitt", "반평균")),
        ("Max points,100,100", False),
        ("Max,74,88", False),
        ("Max,65,81", True),
        ("Min,65,81", True),
    ],
)
def test_a_class_summary_is_no_pupil(stored, row, is_a_pupil):
    table = pupils("Name,Test,Final", lambda n: f"P{n},{50 + n},{40 + 2 * n}", row)
    assert len(stored(table)["lines"].split()) == 25 + is_a_pupil


def test_a_summary_among_the_rows_is_left_out_and_a_rating_is_not(stored):
    rows = "7A,1,5.5 / 7A,3,6.5 / 7A average,2,6 / 7B,2,1.5 / 7B,4,2.5 / 7B average,3,2"
    assert stored(f"class,x,y / {rows}")["lines"] == "2 3 5 6"
    rows = "good,1,5.5 / below average,3,6.5 / good,2,6 / poor,2,1.5 / poor,4,2.5"
    assert stored(f"rating,x,y / {rows}")["lines"] == "2 3 4 5 6"


def test_uneven_years_are_a_header(read):
    table = pupils("country,2010,2015,2022", lambda n: f"C{n},{900 + 150 * n},{n * n},{5000 - n}")
    assert [*read(table)] == ["2010", "2015", "2022"]


def test_what_names_a_person_is_not_passed_on(read):
    table = pupils(
        "Surname,Matrikelnummer,Phone,h,y",
        lambda n: (
            f"{['Kim', 'Lee', 'Park'][n % 3]},{4780410 + 7 * n},0171{890584 - n},{n % 7},{n / 2}"
        ),
    )
    assert [*read(table)] == ["h", "y"]


def test_a_name_over_several_columns_gives_way_to_theirs(read):
    table = pupils(
        "x,Tests,Tests,y / x,Test 1,Test 2,y", lambda n: f"{n % 7},{n % 5},{n % 4},{n / 2}"
    )
    assert [*read(table)] == ["x", "Test 1", "Test 2", "y"]


def test_a_few_ordinary_marks_are_not_called_far(ask):
    assert not warnings_in(ask("x,y / 1,70 / 2,55 / 4,95 / 6,72 / 7,73"))


def test_an_only_input_in_mixed_units_is_named(ask):
    assert "“60”" in ask("x,y / 50%,1.5 / 60,2.5 / 70%,3.5 / 80,1.5")["message"]
