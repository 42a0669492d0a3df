import json
import re
from pathlib import Path

import pytest
from playwright.sync_api import expect

import backprop_explorer as bp
from backprop_explorer.notation.numbers import format_number
from support.explorer import unpacked
from support.tables import CLASS_LIST, SECRETS, workbook

OLD_TABLES = json.loads((Path(__file__).parents[1] / "saved/version-1-tables.json").read_bytes())


def train_on_the_class(explorer, target):
    explorer.open_file("class.csv", CLASS_LIST.encode())
    explorer.choose("Target: the column to predict", target)
    explorer.press("Train on this table")
    for _ in range(3):
        explorer.press("+1 epoch")


@pytest.mark.parametrize("target", ["mark", "passed"])
def test_from_an_upload_to_a_prediction_and_through_it(explorer, tmp_path, target):
    page, row = explorer.page, {"hours": 7.5, "course": "maths", "passed": "no", "mark": 70}
    train_on_the_class(explorer, target)
    expect(page.locator(".typical")).to_contain_text("guessing the")
    explorer.press("A new row")
    page.get_by_label("hours (h)").fill("7,5")
    explorer.choose("course", "maths")
    if target == "passed":
        page.get_by_role("textbox", name="mark").fill("70")

    saved = bp.load(explorer.export("Save the experiment as a file", tmp_path))
    (predicted,) = bp.predict(saved, [row]).tolist()
    shown = predicted if target == "passed" else format_number(predicted, 2, 3)
    expect(page.locator(".prediction b")).to_have_text(shown)
    exec(explorer.export("A NumPy script", tmp_path).read_text("utf-8"), script := {})
    assert script["predict"]([row]) == pytest.approx([predicted])

    explorer.press("Step through it")
    expect(page.locator(".table-row tbody tr").first).to_contain_text("hours7.5 h")
    expect(page.locator(".diagram .names")).to_contain_text("course=maths")
    page.keyboard.press("End")
    explorer.seek(page.locator(".timeline > div").first.locator("i").count())
    expect(page.locator(".panel")).to_contain_text(f"it predicts {shown} for “{target}”")
    page.go_back()
    explorer.press("A new row")
    expect(page.get_by_label("hours (h)")).to_have_value("7,5")


def test_a_click_that_ends_an_entry_trains_on_what_was_typed(explorer):
    page = explorer.page
    train_on_the_class(explorer, "mark")
    explorer.press("Columns and report…")
    page.get_by_label("Leave out lines").fill("9")
    page.get_by_role("button", name="Train on this table").click()
    expect(page.locator("dialog")).to_have_count(0)
    explorer.press("Columns and report…")
    expect(page.get_by_label("Leave out lines")).to_have_value("9")


def test_nothing_unused_leaves_the_page(visit, explorer, tmp_path):
    train_on_the_class(explorer, "mark")
    explorer.press("Share")
    expect(explorer.page.locator("dialog")).to_contain_text(
        "45 rows of hours, course, passed, mark."
    )
    tag = explorer.page.get_by_role("textbox", name="For a course site").input_value()
    explorer.press("Close")
    link = explorer.link()
    texts = [json.dumps(unpacked(text), ensure_ascii=False) for text in (link, tag.split('"')[1])]
    texts.append(explorer.export("Save the experiment as a file", tmp_path).read_text("utf-8"))
    explorer.from_file_menu("Add to my lesson")
    curves = explorer.page.inner_text(".curves")
    explorer.press("Lessons", "link")
    with explorer.page.expect_download() as download:
        explorer.press("Save the lesson as a file")
    texts.append(Path(download.value.path()).read_text("utf-8"))
    assert [re.findall(f'{SECRETS}|"content"', text) for text in texts] == [[]] * 4

    student = visit(link)
    student.press("Columns and report…")
    expect(student.page.locator(".preview th b")).to_have_text(
        ["hours", "course", "passed", "→ mark"]
    )
    student.press("Train on this table")
    assert student.page.inner_text(".curves") == curves


def test_a_version_1_file_says_that_it_may_be_misread_and_is_passed_on_clean(explorer):
    for name in ("thousands", "a class list"):
        explorer.open_file("old.json", json.dumps(OLD_TABLES[name]["file"]).encode())
        expect(explorer.page.locator(".notice")).to_contain_text("earlier version")
    assert not re.search('Student|"content"', json.dumps(explorer.linked()))


def test_questions_are_answered_in_the_dialog(explorer):
    page, train = explorer.page, explorer.page.get_by_role("button", name="Train on this table")
    explorer.open_file(
        "a.csv", "Month;temp °C\nJan;950\nFeb;1.200\nMar;990\nApr;870\nTotal;9".encode("cp1252")
    )
    for question, label, answer in [
        ("Choose the encoding", "Encoding", "Western (cp1252)"),
        ("Choose the decimal mark", "Decimal mark", "1.234,5"),
        ("Set one of them", "Month", "Category"),
    ]:
        expect(page.locator("dialog [role=alert]")).to_contain_text(question)
        expect(train).to_be_disabled()
        explorer.choose(label, answer)
    explorer.press("Use it")
    explorer.type(page.get_by_label("Leave out lines"), "2-3")
    expect(page.locator(".preview tbody td:first-child")).to_have_text(["4", "5", "6"])
    expect(train).to_be_enabled()

    book = workbook([["x", "y"], [1, 2.5], [2, 4.5]], hidden=[["u", "v"], [1, 2.5], [3, 4.5]])
    file = {"name": "a.xlsx", "mimeType": "text/plain", "buffer": book}
    page.locator("dialog input[type=file]").set_input_files(file)
    explorer.choose("Sheet", "Sheet")
    expect(page.locator(".preview th b")).to_have_text(["u", "→ v"])
