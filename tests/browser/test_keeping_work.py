import json
from pathlib import Path

import pytest
from playwright.sync_api import expect

SAVED = Path(__file__).parents[1] / "saved"
TABLE = b"hours,passed\n2,no\n9,yes\n4,no\n7,yes\n"


@pytest.fixture
def trained(visit, server):
    explorer = visit(f"{server.url}/#train")
    explorer.press("+1 epoch")
    explorer.press("+1 epoch")
    return explorer


def run_of(explorer):
    return explorer.step(), explorer.chosen("Learning rate"), explorer.page.inner_text(".curves")


def change_the_past(explorer):
    explorer.page.locator(".scrubber input").fill("10")
    explorer.choose("Learning rate", "1")


@pytest.mark.parametrize(
    "replace",
    [
        lambda explorer: explorer.open_file("a.json", (SAVED / "version-1-run.json").read_bytes()),
        lambda explorer: explorer.press("Layer 1: One more"),
        lambda explorer: explorer.choose("Data", "Moons"),
        change_the_past,
    ],
    ids=["a file", "a unit", "the data", "the past"],
)
def test_a_replaced_run_comes_back_after_a_reload_and_a_cut(trained, replace):
    run = run_of(trained)
    replace(trained)
    assert trained.page.locator(".scrubber input").get_attribute("max") != "70"
    trained.reload()
    trained.connect("cut")
    trained.press("Undo")
    expect(trained.page.get_by_role("alert")).to_contain_text("Your work is kept")
    trained.connect()
    trained.press("Undo")
    trained.page.locator(".scrubber input").fill("70")
    trained.settle()
    assert run_of(trained) == run


def test_one_history_covers_every_page(trained):
    trained.choose("Learning rate", "1")
    trained.press("Step through", "link")
    trained.retype("weights:1:0:0", "7")
    trained.from_file_menu("Add to my lesson")
    trained.press("Undo")
    expect(trained.page.locator(".draft")).to_be_visible()
    expect(trained.page.locator(".draft li")).to_have_count(0)
    trained.press("Undo")
    assert trained.numbers()["weights:1:0:0"] == "0.9"
    trained.press("Undo")
    assert (trained.step(), trained.chosen("Learning rate")) == (70, "0.1")


def test_a_reload_while_running_keeps_the_steps_and_the_settings(trained):
    trained.press("Run")
    trained.choose("Learning rate", "0.3")
    trained.run_past(trained.step() + 100)
    trained.connect("hung")
    trained.page.wait_for_timeout(300)
    run = run_of(trained)
    trained.reload()
    assert run_of(trained) == run


def test_a_rewound_run_is_saved_with_its_later_part(visit, trained, tmp_path):
    run = run_of(trained)
    trained.page.locator(".scrubber input").fill("10")
    trained.settle()
    other = visit()
    other.open_file(
        "a.json", trained.export("Save the experiment as a file", tmp_path).read_bytes()
    )
    assert other.step() == 10
    other.page.locator(".scrubber input").fill("70")
    other.settle()
    assert run_of(other) == run


def test_the_table_dialog_with_nothing_changed_keeps_the_run(explorer):
    explorer.open_file("table.csv", TABLE)
    explorer.press("Train on this table")
    explorer.press("+1 step")
    explorer.press("Columns and report…")
    explorer.press("Train on this table")
    assert explorer.step() == 1


def test_a_double_click_does_one_thing(explorer):
    page = explorer.page
    for index in (1, 2, 22):
        explorer.seek(index)
        explorer.from_file_menu("Add to my lesson")
    page.get_by_role("button", name="Next", exact=True).dblclick()
    explorer.settle()
    explorer.expect_title("Did it help?")
    page.get_by_role("button", name="Back", exact=True).dblclick()  # this one counts both
    expect(page.locator(".timeline")).to_have_attribute("aria-valuenow", "22")

    explorer.press("Lessons", "link")
    page.get_by_role("button", name="Remove this scene").first.dblclick(delay=60)
    explorer.settle()
    expect(page.locator(".draft li")).to_have_count(2)
    explorer.reload()
    explorer.press("Undo")
    expect(page.locator(".draft li")).to_have_count(3)


def test_two_tabs_keep_their_own_networks_and_share_the_lesson(visit, explorer):
    explorer.retype("weights:1:0:0", "7")
    explorer.from_file_menu("Add to my lesson")
    with explorer.context.expect_page() as opened:  # like a duplicated tab, it copies the name
        explorer.page.evaluate("void open(location.href)")
    twin = visit(beside=explorer)
    twin.page = opened.value
    twin.settle()
    twin.retype("weights:1:0:0", "8")
    twin.from_file_menu("Add to my lesson")
    explorer.reload()
    assert explorer.numbers()["weights:1:0:0"] == "7"
    explorer.press("Undo")
    expect(explorer.page.locator(".draft li")).to_have_count(1)
    explorer.press("Play my lesson")
    assert explorer.numbers()["weights:1:0:0"] == "8"


def test_answers_are_kept_for_each_problem_and_from_each_tab(visit, server):
    one = visit(f"{server.url}/#practice/ratio")
    other = visit(f"{server.url}/#practice/forward", beside=one)
    blank = '[data-turn="0"]'
    one.page.fill(blank, "1/4")
    other.page.fill(blank, "2")
    one.press("New problem")
    one.page.fill(blank, "3")
    for address, text in [("ratio/1", "1/4"), ("ratio/2", "3"), ("forward/1", "2")]:
        other.go(f"practice/{address}")
        other.reload()
        expect(other.page.locator(blank)).to_have_value(text)


def test_received_lessons_are_listed_once_each(explorer):
    lesson = (SAVED / "version-1-lesson.json").read_bytes()
    for content in (lesson, lesson.replace(b"Two scenes", b"Another"), lesson):
        explorer.open_file("lesson.json", content)
    explorer.press("Lessons", "link")
    expect(explorer.page.locator(".received b")).to_have_text(["Two scenes", "Another"])


def test_a_lesson_leaves_the_speed_alone(trained):
    trained.choose("Speed", "1 step/s")
    trained.go("lessons/failures/1")
    assert trained.chosen("Speed") != "1 step/s"
    trained.reload()
    trained.press("Train", "link")
    assert (trained.chosen("Speed"), trained.step()) == ("1 step/s", 70)


@pytest.mark.parametrize("text", ["1\t0.5\t-2", "1, 0.5, -2", "W =\n\n    1.0    0.5   -2.0\n"])
def test_a_row_pasted_into_a_cell_fills_from_there(explorer, text):
    explorer.press("Edit")
    explorer.press("One more")
    explorer.page.locator('input[data-q="weights:1:1:0"]').evaluate(
        """(cell, text) => {
          const clipboardData = new DataTransfer();
          clipboardData.setData("text", text);
          cell.dispatchEvent(new ClipboardEvent("paste", { clipboardData, cancelable: true }));
        }""",
        text,
    )
    explorer.settle()
    first, second = explorer.linked()["experiment"]["network"]["layers"][0]["weights"]
    assert (first[:2], second) == ([0.9, 0.3], [1, 0.5, -2])


RESTORE = """async ({ local, session, databases }) => {
  Object.assign(localStorage, local);
  Object.assign(sessionStorage, session);
  for (const [name, { store, records }] of Object.entries(databases)) {
    const opening = indexedDB.open(name);
    opening.onupgradeneeded = () => opening.result.createObjectStore(store);
    await new Promise((done) => (opening.onsuccess = done));
    const writing = opening.result.transaction(store, "readwrite");
    for (const [key, value] of records) {
      if (value?.file?.blob) value.file = new Blob([value.file.blob]);
      writing.objectStore(store).put(value, key);
    }
    await new Promise((done) => (writing.oncomplete = done));
  }
}"""


@pytest.mark.parametrize("is_same_tab", [True, False])
def test_what_version_1_kept_in_a_browser_opens_whole(visit, server, is_same_tab):
    kept = json.loads((SAVED / "version-1-browser.json").read_bytes())
    explorer = visit(
        server.url.replace("127.0.0.1", "localhost")
    )  # another origin, so ours is still empty
    page = explorer.page
    page.goto(f"{server.url}/api/health")
    page.evaluate(RESTORE, kept if is_same_tab else kept | {"session": {}})
    page.goto(server.url)
    explorer.settle()
    expect(page.locator(".timeline")).to_have_attribute("aria-valuenow", "3")
    expect(page.get_by_role("button", name="By layer")).to_have_attribute("aria-pressed", "true")
    for button, weight in [("Redo", "3"), ("Undo", "2"), ("Undo", "0.9")]:
        explorer.press(button)
        assert explorer.numbers()["weights:1:0:0"] == weight

    explorer.press("Train", "link")
    assert (*run_of(explorer)[:2], explorer.chosen("Speed")) == (3, "0.1", "1 step/s")
    assert page.locator(".curves .keys").first.inner_text() == kept["shown"]["curves"]
    explorer.press("−1 step")
    explorer.press("Race")
    assert page.locator(".lanes .keys").all_inner_texts() == kept["shown"]["race"]

    explorer.press("Lessons", "link")
    expect(page.get_by_label("Caption").first).to_have_value("My caption")
    expect(page.locator(".received b")).to_have_text("Two scenes")
    expect(page.locator(".course .count .icon")).to_have_count(1)
    explorer.go("lessons/mine/2")
    assert explorer.step() == 3
    explorer.go("practice/ratio")
    expect(page.locator('[data-turn="0"]')).to_have_value("0.25")
    explorer.go("practice/homework")
    expect(page.get_by_label("Homework number")).to_have_value("77")
