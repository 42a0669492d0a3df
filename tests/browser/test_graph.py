"""The Graph page, as a student and a teacher use it."""

import re

import pytest
from playwright.sync_api import expect

import backprop_explorer as bp
from backprop_explorer.graphs.examples import EXAMPLES

# At the last step, where every number is there: what overlaps, leaves its card or is tiny.
FAULTS = """() => {
  const svg = document.querySelector(".graph-diagram svg");
  const scale = svg.width.baseVal.value / svg.viewBox.baseVal.width;
  const boxOf = (element) => {
    const box = (element.closest(".pill") ?? element).getBoundingClientRect();
    const leading = element.matches("text:not(.pill *)") ? 0.14 * box.height : 0;
    const { left, right, top, bottom } = box;
    return { left, right, top: top + leading, bottom: bottom - leading };
  };
  const meet = (a, b) =>
    a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
  const texts = [...svg.querySelectorAll("text")].filter((text) => text.textContent);
  const shapes = [...svg.querySelectorAll(".body, .frame")].map((s) => [s, boxOf(s)]);
  const boxes = texts.map(boxOf);
  return texts.flatMap((text, i) => {
    const [box, node] = [boxes[i], text.closest(".node")];
    const card = node?.querySelector(".blank") && boxOf(node.querySelector(".body"));
    const isWrong =
      scale * parseFloat(getComputedStyle(text).fontSize) < 8.5 ||
      (card && box.right > card.right) ||
      boxes.slice(0, i).some((other) => meet(box, other)) ||
      shapes.some(([shape, other]) => meet(box, other) &&
        (shape.closest(".node") !== node || (shape.matches(".frame") && !text.closest(".cells"))));
    return isWrong ? [text.textContent] : [];
  });
}"""


@pytest.fixture
def explorer(visit, server):
    return visit(f"{server.url}/#graph", reduced_motion="reduce")


def program(explorer):
    return explorer.page.get_by_role("textbox", name="The program")


def write(explorer, text):
    program(explorer).fill(text)
    explorer.settle()
    program(explorer).blur()


def to_the_end(explorer):
    explorer.page.keyboard.press("End")
    explorer.settle()


def test_every_example_is_readable_at_three_sizes(explorer):
    page = explorer.page
    for name in EXAMPLES:
        explorer.preset(name)
        to_the_end(explorer)
        for size in ((390, 844), (1280, 720), (1440, 900)):
            explorer.resize(size, presenting=False)
            assert page.evaluate(FAULTS) == [], (name, size)
            assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def test_values_go_forward_and_gradients_come_back_and_add_up(explorer):
    page = explorer.page
    assert explorer.numbers() == {"value:0": "−2", "value:1": "5", "value:2": "−4"}
    explorer.preset("fork")
    explorer.seek(7)
    assert "gradient:1" not in explorer.numbers()
    page.keyboard.press("ArrowRight")
    explorer.expect_title("b adds up what came back")
    expect(explorer.number("gradient:1")).to_have_text("+5")
    expect(page.locator(".edge-label .pill:not(.idle)")).to_have_text(["2 × 1", "3 × 1"])
    expect(page.locator(".code-lines .current")).to_have_text("b = 1")

    page.locator('.rule [data-q="gradient:4"], .working [data-q="gradient:4"]').first.hover()
    expect(page.locator(".code-lines .lit")).to_have_text("d = b + 1")
    expect(page.locator(".halo")).to_have_attribute("data-of", "4")
    page.locator("[data-line='3']").hover(force=True)
    expect(page.locator(".halo")).to_have_attribute("data-of", "2")


def test_a_mistake_is_marked_and_the_last_good_graph_stays_through_a_reload(explorer):
    page = explorer.page
    write(explorer, "a = 3\nf = a * a")
    page.wait_for_timeout(1300)  # so that undo takes the two apart
    write(explorer, "a = 3\nf = a * 속도")
    explorer.reload()
    expect(page.locator(".code-lines mark")).to_have_text("속도")
    expect(page.locator(".graph-diagram .node")).to_have_count(2)
    explorer.press("Add 속도 as a leaf")
    expect(program(explorer)).to_have_value("속도 = 1\na = 3\nf = a * 속도")
    expect(page.locator(".graph-diagram .node")).to_have_count(3)
    for _ in range(2):
        page.keyboard.press("Control+z")
    expect(program(explorer)).to_have_value("a = 3\nf = a * a")

    write(explorer, "x = 2\nu = x - 2\ny = log(u)")
    to_the_end(explorer)
    expect(page.locator(".panel .sentence")).to_contain_text("not a finite number at u = 0")
    assert explorer.numbers() == {"value:0": "2", "value:2": "0"}


def test_typing_survives_slow_answers_a_cut_and_a_reload(explorer):
    explorer.connect(150)
    program(explorer).press("Control+End")
    program(explorer).press_sequentially("\nfor t in range(2):\nf = f * x", delay=5)
    explorer.settle()
    typed = program(explorer).input_value()
    assert typed.endswith("f = q * z\nfor t in range(2):\n    f = f * x")
    explorer.connect("cut")
    program(explorer).press_sequentially(" + 1")
    explorer.reload()
    expect(program(explorer)).to_have_value(typed + " + 1")
    to_the_end(explorer)
    assert explorer.numbers()["gradient:0"] == "+33"  # of ((x + y) z x + 1) x + 1


def test_a_leaf_is_edited_and_nudged_in_place(explorer):
    page = explorer.page
    explorer.number("value:2").click()
    explorer.type(page.locator(".headline input"), "1/2")
    expect(program(explorer)).to_have_value(re.compile("\nz = 0.5\n"))
    explorer.press("+0.01")
    expect(page.locator(".nudges .note")).to_have_text(
        "The last nudge moved f by +0.03. The gradient foretold +0.03."
    )
    expect(program(explorer)).to_have_value(re.compile("\nz = 0.51\n"))
    explorer.press("Check all gradients")
    expect(page.locator("dialog tbody tr")).to_have_count(3)


def test_pointing_at_a_cell_lights_what_made_it_and_its_terms_lead_on(explorer):
    page = explorer.page
    explorer.preset("convolution")
    to_the_end(explorer)
    cells = page.get_by_role("button", name="The value of C")
    cells.hover(position={"x": 4, "y": cells.bounding_box()["height"] - 4})
    window = [f"value:0:{row}:{column}" for row in (3, 4) for column in (0, 1)]
    expect(page.locator(".lit-cell")).to_have_count(9)
    lit = page.locator(".lit-cell").evaluate_all("all => all.map((cell) => cell.dataset.cell)")
    assert [cell for cell in lit if cell.startswith("value:0:")] == window
    page.mouse.down(), page.mouse.up()
    explorer.expect_title("The value of C[3, 0]")
    page.locator(".terms button").nth(1).click()
    explorer.expect_title("The value of K[0, 0]")
    explorer.type(page.locator(".around input"), "1 0")
    explorer.expect_title("The value of K[1, 0]")


def test_a_transformer_opens_down_to_single_numbers(explorer):
    page = explorer.page
    explorer.preset("transformer")
    expect(page.locator(".graph-diagram .node")).to_have_count(10)
    to_the_end(explorer)
    page.get_by_role("button", name=re.compile("^Open attend")).click()
    expect(page.locator(".crumbs b")).to_have_text("attend(N)")
    page.get_by_role("button", name="The gradient of Wq").click(position={"x": 1, "y": 1})
    expected = bp.graph_example("transformer").gradients["Wq"][0, 0]
    explorer.expect_title("The gradient of Wq[0, 0]")
    shown = page.locator(".headline b").inner_text().replace("−", "-")
    assert float(shown) == pytest.approx(expected, rel=1e-5)
    explorer.press("Whole program")
    expect(page.locator(".graph-diagram .node")).to_have_count(10)


def test_descent_runs_goes_back_and_travels_in_a_link(explorer, visit):
    page = explorer.page
    explorer.preset("fork")
    to_the_end(explorer)
    explorer.press("Take a step downhill")
    expect(explorer.number("value:1")).to_have_text("0.9")
    explorer.press("Descent")
    explorer.press("Run 30 updates")
    expect(page.locator(".updates")).to_have_text("After 31 updates")
    expect(page.locator(".contours .walker")).to_have_count(3)
    page.locator(".descent input").fill("7")
    explorer.press("Step through this")
    expected = f"{bp.graph_example('fork').descend(7).values['b']:.3f}"
    expect(explorer.number("value:1")).to_have_text(expected)
    expect(visit(explorer.link()).number("value:1")).to_have_text(expected)
    explorer.press("Undo")
    expect(page.locator(".updates")).to_have_text("After 1 update")


def test_predict_hides_a_steps_results_until_asked(explorer):
    page = explorer.page
    explorer.settings()
    page.get_by_label("Predict, then reveal").check()
    page.keyboard.press("Escape")
    explorer.seek(3)
    page.keyboard.press("PageDown")
    assert page.locator(".graph-diagram").text_content().count("?") == 4
    expect(page.locator(".ribbon, .working")).to_have_count(0)
    page.keyboard.press("PageDown")
    expect(explorer.number("gradient:2")).to_have_text("+3")


def test_a_network_becomes_a_graph_and_a_graph_a_file_a_page_and_a_scene(visit, tmp_path):
    explorer = visit(reduced_motion="reduce")
    explorer.preset("mazur")
    explorer.settings()
    explorer.press("Show as a graph")
    expect(program(explorer)).to_have_value(re.compile(r"Z1 = W1 @ X \+ b1"))
    saved = explorer.export("Save the graph as a file", tmp_path)
    assert bp.load(saved).output == pytest.approx(0.298371109)
    assert b"<text" in explorer.export("A picture (SVG)", tmp_path).read_bytes()

    explorer.preset("lstm")
    offline = visit(explorer.export("A page that plays offline (HTML)", tmp_path).as_uri())
    offline.page.get_by_role("button", name=re.compile("^Open t = 1")).click()
    offline.settle()
    offline.page.keyboard.press("ArrowRight")
    offline.expect_title("Work out z₂")
    assert [url for url in offline.requests if url.startswith("http")] == []

    explorer.open_file("graph.json", saved.read_bytes())
    explorer.from_file_menu("Add to my lesson")
    explorer.go("#lessons/mine/1")
    expect(explorer.page.locator(".lesson .code")).to_contain_text("Z1 = W1 @ X + b1")
