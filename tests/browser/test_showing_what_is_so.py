import pytest
from playwright.sync_api import expect


@pytest.mark.parametrize(
    ("label", "option"), [("Learning rate", "0.3"), ("Data", "Moons"), ("Activation", "ReLU")]
)
def test_a_menu_shows_what_is_in_force_after_a_failure(visit, server, label, option):
    explorer = visit(f"{server.url}/#train")
    in_force = explorer.chosen(label)
    explorer.connect("cut")
    explorer.choose(label, option)
    expect(explorer.page.get_by_role("alert")).to_contain_text("does not answer")
    assert explorer.chosen(label) == in_force

    explorer.connect("dropping")
    explorer.choose(label, option)
    assert explorer.chosen(label) == option
    expect(explorer.page.locator(".notice")).to_have_count(0)


def test_the_banner_goes_when_the_server_is_back(explorer):
    explorer.connect("cut")
    explorer.press("True gradient")
    expect(explorer.page.locator(".notice")).to_be_visible()
    explorer.connect()
    expect(explorer.page.locator(".notice")).to_have_count(0)


def test_a_hung_server_shows_a_wait_during_a_run(visit, server):
    explorer = visit(f"{server.url}/#train")
    explorer.press("Run")
    explorer.connect("hung")
    expect(explorer.page.locator(".overdue")).to_have_text("Waiting for the server…")
    explorer.connect()
    expect(explorer.page.locator(".overdue")).to_have_count(0)


@pytest.mark.parametrize("address", ["train", "lessons/ratio/1", "practice", "link"])
def test_a_page_opened_during_a_cut_says_so_and_then_opens(visit, explorer, address):
    if address == "link":
        (other := visit()).preset("mazur")
        address = other.link().partition("#")[2]
    explorer.connect("cut")
    explorer.page.evaluate("(hash) => { location.hash = hash }", address)
    expect(explorer.page.locator("main.blank")).to_contain_text("does not answer")
    explorer.connect()
    expect(explorer.page.locator("main.blank, .notice")).to_have_count(0)


def test_ctrl_z_in_a_cell_undoes_the_network(explorer):
    explorer.press("Edit")
    cell = explorer.page.locator('input[data-q="weights:1:0:0"]')
    explorer.type(cell, "5")
    cell.press("Control+z")
    expect(cell).to_have_value("0.9")
    assert explorer.linked()["experiment"]["network"]["layers"][0]["weights"][0][0] == 0.9


def test_a_refused_value_is_named_after_a_click_elsewhere(explorer):
    explorer.number("weights:1:0:0").click()
    explorer.page.locator(".in-place input").fill("abc")
    explorer.press("By layer")
    expect(explorer.page.locator(".notice")).to_contain_text("“abc” is not a number")


def test_the_next_scene_never_shows_its_answer_early(visit, server):
    explorer = visit(f"{server.url}/#lessons/forward/1")
    scene = explorer.page.locator(".scene")
    explorer.press("Show the answer")
    words = scene.inner_text()
    explorer.connect("hung")
    explorer.page.get_by_role("button", name="Next scene").click()
    expect(explorer.page.locator(".waiting")).to_be_attached()
    assert scene.inner_text() == words
    explorer.connect()
    expect(scene.locator(".kicker")).to_contain_text("2/")
    expect(scene.locator(".note")).to_have_count(0)


def test_practice_shares_and_exports_its_problem(visit, server, api, tmp_path):
    explorer = visit(f"{server.url}/#practice/output/3")
    assert explorer.link() == f"{server.url}/#practice/output/3"
    (layer,) = api("practice/problem", {"kind": "output", "seed": 3})["experiment"]["network"][
        "layers"
    ]
    assert str(layer["weights"]) in explorer.export("A NumPy script", tmp_path).read_text()
    explorer.go("practice/homework")
    expect(explorer.page.locator(".masthead .items button")).to_have_count(0)


def test_a_run_and_a_race_arrive_in_a_lesson_as_they_were(visit, server):
    explorer = visit(f"{server.url}/#train")
    explorer.press("+1 epoch")
    explorer.from_file_menu("Add to my lesson")
    explorer.press("Race")
    explorer.choose("Seeds", "1")
    explorer.from_file_menu("Add to my lesson")
    explorer.press("Lessons", "link")
    explorer.press("Share the lesson")
    student = visit(explorer.page.get_by_role("textbox", name="Link").input_value())
    expect(student.page.locator(".scrubber input")).to_have_attribute("min", "0")
    assert len(student.linked()["run"]["history"]) > 5
    student.press("Next scene")
    expect(student.page.locator(".lanes h2")).to_have_count(4)


def test_a_link_keeps_how_it_was_looked_at(visit, explorer):
    explorer.preset("mazur")
    explorer.page.locator("summary[aria-label=Notation]").click()
    explorer.choose("Decimals", "6")
    explorer.settings()
    explorer.page.get_by_label("Predict, then reveal").click()
    explorer.press("Next")
    other = visit(explorer.link())
    assert other.numbers() == explorer.numbers()
    assert (other.numbers()["z:1:0:0"], other.chosen("Decimals")) == ("?", "6")
    expect(other.page.locator(".presets select")).to_have_value("mazur")
    other.preset("xor")
    assert other.chosen("Decimals") == "3"  # the reader's own choice is still theirs

    explorer.press("Compare rules", "link")
    explorer.press("Input 2")
    expect(visit(explorer.link()).page.locator("tr.followed th")).to_have_text("Input 2")


def test_a_race_says_what_it_ignores_and_that_it_was_stopped(explorer):
    page = explorer.page
    explorer.settings()
    explorer.press("Train this network")
    explorer.press("Race")
    expect(page.locator(".race")).to_contain_text("not your own weights")
    explorer.type(page.get_by_label("Epochs"), "100000")
    explorer.press("Start the race")
    explorer.press("Stop")
    explorer.reload()
    expect(page.locator(".race")).to_contain_text("not finished")
    explorer.press("Go on")
    expect(page.get_by_role("button", name="Stop", exact=True)).to_be_visible()


def test_the_explanation_follows_the_sample(explorer):
    explorer.preset("xor")
    explorer.seek(2)
    explorer.number("z:1:0:0").click()
    explorer.press("Next sample")
    expect(explorer.page.locator(".panel h2")).to_contain_text("sample 2")


def test_the_mend_and_its_reason_are_in_view_on_a_phone(visit, server):
    explorer = visit(f"{server.url}/#train", size=(390, 844))
    explorer.choose("Speed", "Flat out")
    explorer.choose("Learning rate", "10")
    explorer.press("Run")
    explorer.run_past(300)
    explorer.press("Pause")
    expect(explorer.page.locator(".mend .note")).to_be_in_viewport(ratio=1)
    explorer.press("Go back and try a rate of 0.1")
    expect(explorer.page.locator(".curve .keys").nth(1)).to_contain_text("train 100%")
    expect(explorer.page.locator(".mend")).to_have_count(0)
