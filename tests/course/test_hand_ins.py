"""Homework that is worked on screen, and comes back as files and lines."""

import csv
import io
import json
import textwrap
import zipfile
from base64 import b64encode
from pathlib import Path

import openpyxl
import pytest

from support.experiments import preset

SAVED = Path(__file__).parents[1] / "saved"
FORK = {"graph": {"program": "a = 2\nb = 3\nc = a * b"}, "blanks": ["value:c", "gradient:a"]}


def opened(client, **fields):
    file = {"format": "backprop-explorer-homework", "seed": 3, "problems": [FORK]} | fields
    return client.post("/api/homework/open", json=file).json()


@pytest.fixture(scope="module")
def homework(client):
    return opened(client)


@pytest.fixture(scope="module")
def hand_in(api, homework):
    def receipt(name, number, answers=None, homework=homework, sheet=None):
        sheet = sheet or api("homework/sheet", {"homework": homework, "number": number})["sheet"]
        who = {"name": name, "number": number, "sheet": sheet}
        return api(
            "homework/hand-in", who, homework=homework, answers=answers or {"1a": "6", "1b": "3"}
        )

    return receipt


def collected(client, homeworks, files):
    files = [
        {"name": name, "content": b64encode(x.encode() if isinstance(x, str) else x).decode()}
        for name, x in files.items()
    ]
    return client.post(
        "/api/homework/collect", json={"homeworks": homeworks, "files": files}
    ).json()


def marks(api, found):
    return api("homework/marks", {name: found[name] for name in ("homework", "hand_ins")})


def zipped(files):
    with zipfile.ZipFile(content := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return content.getvalue()


def test_a_hand_in_survives_mail_editors_and_a_schools_zip(client, api, homework, hand_in):
    lines = [hand_in(name, str(n))["line"] for n, name in enumerate("ABCDE")]
    files = {
        "mail.eml": "> " + "\r\n> ".join(textwrap.wrap(lines[0], 60)),
        "notepad.txt": f"숙제\n{lines[1]}.".encode("utf-16"),
        "chat": lines[2].lower(),
        "all.zip": zipped(
            {"D/onlinetext.html": f"<p>{lines[3]}</p>", "E/e.txt": lines[4], "__MACOSX/._e": "?"}
        ),
    }
    found = collected(client, [homework], files)
    assert found["warnings"] == []
    assert [(s["name"], s["score"]) for s in marks(api, found)["students"]] == [
        (f"{name} {n}", 2) for n, name in enumerate("ABCDE")
    ]


def test_what_cannot_be_marked_is_named_and_keeps_nobody_else_waiting(client, homework, hand_in):
    line, other = hand_in("Ada", "1")["line"], opened(client, seed=4)
    sheet = collected(client, [homework], {"a": line})["hand_ins"][0]["sheet"]
    files = {
        "ada.txt": line,
        "ada (1).txt": line,
        "again.txt": hand_in("Ada L", " 1 ")["line"],
        "cut.txt": line[:-20],
        "photo.jpg": b"\xff\xd8\xff\0\0",
        "torn.zip": zipped({"a": line})[:40],
        "old.txt": hand_in("Cy", "3", homework=other)["line"],
        "copied.txt": hand_in("Di", "4", sheet=sheet)["line"],
    }
    found = collected(client, [homework], files)
    assert [(one["is_replaced"], bool(one["note"])) for one in found["hand_ins"]] == [
        (True, True),
        (False, True),
        (False, True),
    ]
    causes = [
        "torn.zip: It is damaged",
        "cut.txt is cut short",
        "photo.jpg: It holds no",
        "Cy (old.txt)",
        "ada (1).txt, again.txt",
        "Di 4",
    ]
    assert [cause in text for cause, text in zip(causes, found["warnings"], strict=True)] == [
        True
    ] * 6


def test_a_file_whose_problems_are_changed_is_another_homework(client, homework):
    assert opened(client, **homework | {"title": "New"})["id"] == homework["id"]
    assert opened(client, **homework | {"seed": 9})["id"] != homework["id"]


def test_the_homework_can_come_along_as_its_file(client, homework, hand_in):
    files = {"ada.txt": hand_in("Ada", "1")["file"]}
    assert collected(client, [], files)["code"] == "homework_unknown"
    assert (
        collected(client, [], files | {"week.json": json.dumps(homework)})["homework"] == homework
    )


@pytest.mark.parametrize("name", ["form.csv", "form.xlsx"])
def test_a_forms_own_columns_stay_apart(client, api, homework, hand_in, name):
    rows = [
        ["Responses"],
        ["Name", "Group", "Paste the line that starts with BPX1- here"],
        ["Ada L.", "B", hand_in("Ada", "0071", {"1a": "5", "1b": "3"})["line"]],
        ["Bo", "A", "I was ill"],
    ]
    csv.writer(text := io.StringIO()).writerows(rows)
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    book.save(workbook := io.BytesIO())
    found = collected(
        client, [homework], {name: text.getvalue() if "csv" in name else workbook.getvalue()}
    )
    assert found["warnings"] == [f"There is no hand-in in {name}, line 4 (Bo A)."]
    result = marks(api, found)
    (row,) = csv.DictReader(io.StringIO(result["spreadsheet"][1:]))
    assert [row[x] for x in ("Name", "Student number", "Name (form)", "Group", "Score")] == [
        "Ada",
        "0071",
        "Ada L.",
        "B",
        "1",
    ]
    assert result["missed"] == {"1a": 1, "1b": 0}


def test_a_student_is_told_of_empty_and_unreadable_answers_but_not_of_marks(hand_in):
    receipt = hand_in("Ada", "1", {"1a": "six"})
    assert (receipt["empty"], receipt["unreadable"]) == (["1b"], ["1a"])


def test_own_problems_work_on_paper_too(client, api):
    own = {"experiment": preset("mazur"), "blanks": ["slope:2:0:0", "loss"], "varied": True}
    homework = opened(client, problems=[own | {"title": "<b>"}, FORK], kinds=["fork"])
    sheets, key, table = (
        client.post(f"/api/homework/{paper}", json=homework | {"sheets": 1}).text
        for paper in ("worksheets", "key", "table")
    )
    assert "&lt;b&gt;" in sheets
    assert "\\" not in sheets
    headings, row = csv.reader(io.StringIO(table[1:]))
    answers = [key.partition(f"<b>{blank}</b> ")[2].partition("<")[0] for blank in headings[2:-1]]
    text = "\n".join(map(",".join, (headings, ["Ada", "1", *answers, row[-1]])))
    (student,) = marks(api, collected(client, [homework], {"class.csv": text}))["students"]
    assert student["score"] == student["total"] == 11


def test_saved_homework_gives_the_same_numbers_and_its_hand_in_the_same_marks(client, api):
    files = {path.name: path.read_bytes() for path in SAVED.glob("homework-*")}
    (student,) = marks(api, collected(client, [], files))["students"]
    assert {mark["verdict"] for one in student["problems"] for mark in one["marks"]} == {"right"}
    assert len(student["problems"]) == 7
