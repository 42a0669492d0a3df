"""A textbook's notation and conventions, chosen in the page."""

import re
from xml.etree import ElementTree

from playwright.sync_api import expect


def write_in(explorer, label, option):
    explorer.page.locator("summary[aria-label=Notation]").click()
    explorer.choose(label, option)
    explorer.page.keyboard.press("Escape")


def words_in(svg):
    return ["".join(text.itertext()) for text in svg.iter("{http://www.w3.org/2000/svg}text")]


def test_the_notation_reaches_the_diagram_the_link_and_the_exports(visit, explorer, tmp_path):
    explorer.preset("mazur")
    explorer.seek(14)
    expect(explorer.number("da:1:0:0")).to_have_text("da +0.036")
    explorer.number("da:1:0:0").click()
    write_in(explorer, "The true gradient is written with", "the error e (Rashid)")
    expect(explorer.number("error:1:0:0")).to_have_text("e −0.036")
    write_in(explorer, "The true gradient is written with", "δ (Nielsen, Bishop)")
    expect(explorer.number("dz:2:0:0")).to_have_text("δ 0.138")
    assert r"\delta" in explorer.export("The worked solution (LaTeX)", tmp_path).read_text()
    assert visit(explorer.link()).number("dz:2:0:0").text_content() == "δ 0.138"
    explorer.press("Weight ratio")
    expect(explorer.number("error:2:0:0")).to_have_text("e −0.741")


def test_with_samples_as_rows_a_matrix_is_pasted_shown_and_lit_that_way(explorer):
    page = explorer.page
    write_in(explorer, "Samples are", "rows: X·W (Saito, Keras)")
    explorer.press("Edit")
    explorer.press("Paste: Weights")
    page.get_by_role("textbox", name="Paste").fill("1 2 3\n4 5 6")
    explorer.press("Use these numbers")
    explorer.press("Matrices")
    explorer.seek(3)
    weights = page.locator(".matrix-view .matrix").nth(2)
    expect(weights.locator(".number")).to_have_text([*"123456"])
    expect(weights.locator(".in-play")).to_have_text(["2", "5"])
    expect(page.locator(".matrix-view .matrix").nth(1).locator(".in-play")).to_have_count(2)


def test_samples_go_in_turn_and_a_pass_may_have_no_targets(explorer):
    page = explorer.page
    explorer.preset("xor")
    explorer.settings()
    explorer.choose("Batch", "1")
    explorer.choose("Order", "As given")
    seen = []
    for _ in range(5):
        seen.append(explorer.numbers()["a:0:0:0"] + explorer.numbers()["a:0:1:0"])
        page.locator(".timeline").press("End")
        explorer.press("Next iteration")
    assert seen == ["00", "01", "10", "11", "00"]

    explorer.settings()
    page.get_by_label("No targets").click()
    expect(page.locator(".timeline span")).to_have_text(["Forward"])
    page.locator(".timeline").press("End")
    for view in ("Matrices", "Blocks", "Edit", "Diagram"):
        explorer.press(view)
    assert not any(name.startswith(("targets", "d")) for name in explorer.numbers())
    explorer.press("Undo")
    expect(explorer.number("targets:2:0:0")).to_have_text("1")


def test_train_chooses_the_loss_and_a_race_marks_its_winner(explorer):
    explorer.press("Train", "link")
    explorer.choose("Loss", "squared error")
    explorer.choose("Optimiser", "Momentum")
    explorer.type(explorer.page.get_by_role("textbox", name="Momentum β"), "0,65")
    experiment = explorer.linked()["experiment"]
    assert (experiment["loss"], experiment["momentum"]) == ("squared_error", 0.65)
    explorer.press("Race")
    explorer.choose("Compare", "Loss")
    explorer.type(explorer.page.get_by_role("textbox", name="Epochs"), "3")
    explorer.press("Start the race")
    expect(explorer.page.locator(".curve:has(.winner) h2")).to_have_text("binary cross-entropy")


def test_any_view_is_a_picture_of_shapes_and_text_without_controls(explorer, tmp_path):
    explorer.seek(2)
    for view, role, shown in [
        ("Matrices", "button", "0.741"),
        ("Blocks", "button", "Forward 1"),
        ("Compare rules", "link", "Four rules, one network"),
        ("Train", "link", "Loss by epoch"),
    ]:
        explorer.press(view, role)
        file = explorer.export("A picture (SVG)", tmp_path)
        words = words_in(ElementTree.parse(file).getroot())
        assert shown in words
        assert not {"Diagram", "Run", "Log scale", "Settings"} & set(words)
        assert "foreignObject" not in file.read_text()


def test_slides_have_a_page_for_each_step_and_for_each_press(explorer, tmp_path):
    def slides(name):
        file = explorer.export(name, tmp_path)
        pages = re.findall(r"^(?:</style><body>)?(<svg.*?</svg>)$", file.read_text(), re.M | re.S)
        deck = explorer.context.new_page()
        deck.goto(file.as_uri())
        assert len(re.findall(rb"/Type /Page\b", deck.pdf(prefer_css_page_size=True))) == len(pages)
        deck.close()
        return [" ".join(words_in(ElementTree.fromstring(page))) for page in pages]

    explorer.seek(5)
    steps = slides("Slides, one for each step")
    assert len(steps) == explorer.page.locator(".timeline i").count()
    assert "Output 1 hands its error back" in steps[12]
    expect(explorer.page.locator(".timeline")).to_have_attribute("aria-valuenow", "6")
    explorer.go("#lessons/loss/1")
    asked, edited, answered, *_ = slides("The whole lesson as slides")
    assert ("0.00027" in asked, "0.00027" in edited) == (False, True)
    assert ("It falls to" in edited, "It falls to" in answered) == (False, True)
