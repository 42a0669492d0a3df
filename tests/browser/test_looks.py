import re
from pathlib import Path

import pytest
from playwright.sync_api import expect

from backprop_explorer.experiments.presets import ENTRIES

AXE = Path(__file__).parents[2] / "static/node_modules/axe-core/axe.min.js"
PHONE = (390, 844)

SMALLEST_FIELD = """() => Math.min(...[...document.querySelectorAll("input, select, textarea")]
  .map((field) => parseFloat(getComputedStyle(field).fontSize)))"""

# Goes through every step, and lists the labels that overlap, leave the picture or are tiny.
LABEL_FAULTS = """async () => {
  const faults = [];
  for (const _ of document.querySelectorAll(".timeline i")) {
    await new Promise((done) => queueMicrotask(() => queueMicrotask(done)));
    const step = document.querySelector(".timeline").getAttribute("aria-valuenow");
    const frame = document.querySelector(".diagram").getBoundingClientRect();
    const labels = [...document.querySelectorAll(".diagram text")].map((text) => {
      const box = (text.closest(".pill") ?? text).getBoundingClientRect();
      const leading = text.closest(".pill") ? 0 : box.height * 0.12;
      const size = parseFloat(getComputedStyle(text).fontSize);
      const [top, bottom] = [box.top + leading, box.bottom - leading];
      return { name: text.textContent, size, left: box.left, right: box.right, top, bottom };
    });
    labels.forEach((a, i) => {
      const isOut = a.left < frame.left || a.right > frame.right;
      if (isOut || a.top < frame.top || a.bottom > frame.bottom || a.size < 10)
        faults.push([step, a.name]);
      for (const b of labels.slice(0, i)) {
        if (a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom)
          faults.push([step, a.name, b.name]);
      }
    });
    document.body.dispatchEvent(new KeyboardEvent("keydown", { key: "ArrowRight", bubbles: true }));
  }
  return faults;
}"""


@pytest.mark.parametrize(("size", "locale"), [((1440, 900), "ko"), ((1280, 720), "en")])
def test_no_labels_overlap_at_any_step_of_any_preset(visit, size, locale):
    explorer = visit(size=size, locale=locale, reduced_motion="reduce")
    for name in ENTRIES:
        explorer.preset(name)
        assert explorer.page.evaluate(LABEL_FAULTS) == [], name
        expect(explorer.page.locator(".timeline i").last).to_have_class("current")
        expect(explorer.page.locator(".katex-error")).to_have_count(0)


def screens(explorer):
    """Each kind of screen in turn, in either language."""
    page = explorer.page
    for name in ("xor", "deep"):
        explorer.preset(name)
        explorer.seek(16)
        for view in (3, 2, 1, 0):
            page.locator(".stage .segmented button").nth(view).dispatch_event("click")
            yield
    page.locator(".unit .numeral").nth(6).click()
    yield
    page.keyboard.press("Escape")
    explorer.settings()
    yield
    for link in page.locator(".masthead nav a").all()[1:]:
        link.click()
        yield
        for button in page.locator(".method .segmented button").all()[1:]:
            button.click()
            yield
    for place in (
        "lessons/forward/1",
        "lessons/shapes/4",
        "lessons/failures/1",
        "lessons/gradient/6",
        "practice/deep",
        "practice/homework",
        "practice/check",
    ):
        page.evaluate(f"location.hash = '{place}'")
        yield


def test_every_tab_is_in_view_at_any_width(explorer):
    explorer.page.add_style_tag(content="#app { overflow: visible !important }")
    for width in (360, 390, 600, 821, 961, 1010, 1101):
        explorer.resize((width, 800), presenting=False)
        for part in (".masthead", ".masthead nav"):
            assert explorer.page.locator(part).evaluate("(x) => x.scrollWidth <= x.clientWidth"), (
                width
            )
        assert explorer.page.evaluate("document.documentElement.scrollWidth") == width


def test_a_phone_never_scrolls_sideways_or_zooms(visit):
    explorer = visit(size=PHONE, has_touch=True)
    # The page clips what sticks out, which would hide the fault from this test.
    explorer.page.add_style_tag(content="#app { overflow: visible !important }")
    for _ in screens(explorer):
        explorer.settle()
        assert explorer.page.evaluate("document.documentElement.scrollWidth") == PHONE[0]
        assert explorer.page.evaluate(SMALLEST_FIELD) >= 16  # or an iPhone zooms in on it


@pytest.mark.parametrize(
    "options",
    [{"size": (1280, 720)}, {"size": PHONE, "locale": "ko-KR", "color_scheme": "dark"}],
    ids=str,
)
def test_axe_finds_nothing_serious_and_no_message_is_missing(visit, options):
    explorer = visit(**options)
    explorer.page.evaluate(AXE.read_text("utf-8"))
    for _ in screens(explorer):
        explorer.settle()
        found = explorer.page.evaluate(
            "axe.run({resultTypes: ['violations']}).then((r) => r.violations)"
        )
        serious = [
            (v["id"], v["nodes"][0]["html"])
            for v in found
            if v["impact"] in ("serious", "critical")
        ]
        assert serious == []
        assert not re.search(r"undefined|NaN|\bui\.\w", explorer.page.inner_text("body"))


def test_the_language_comes_from_the_browser_and_can_be_switched(visit):
    explorer = visit(locale="ko-KR")
    explorer.expect_title("입력이 들어갑니다")
    explorer.press("English")
    explorer.expect_title("The inputs go in")
    explorer.page.reload()
    explorer.expect_title("The inputs go in")
    expect(explorer.page.locator("html")).to_have_attribute("lang", "en")


def test_a_chosen_theme_overrules_the_systems(explorer):
    grounds = {"light": "rgb(243, 244, 247)", "dark": "rgb(18, 21, 28)"}
    root = explorer.page.locator("html")
    for system in grounds:
        explorer.page.emulate_media(color_scheme=system)
        for theme in ("system", *grounds):
            root.evaluate("(root, theme) => { root.dataset.theme = theme }", theme)
            expect(root).to_have_css("background-color", grounds.get(theme, grounds[system]))


def test_the_docs_page_runs_an_example_offline(browser, server):
    page = browser.new_page()
    page.route(lambda url: not url.startswith(server.url), lambda route: route.abort())
    page.goto(f"{server.url}/docs")
    page.get_by_text("/api/redistribute").first.click()
    page.get_by_role("button", name="Execute").click()
    expect(page.locator(".live-responses-table")).to_contain_text("0.42")
    page.close()
