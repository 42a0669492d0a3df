"""Lessons in a hall and on a small phone: what is in view, and what a clicker does."""

import json
import re

import pytest
from playwright.sync_api import expect

from backprop_explorer.course.lessons.lesson import COURSE

HALLS, SMALL_PHONE = [(1024, 768), (1280, 720)], (360, 640)
SCENES = {
    f"{name}/{number}": scene
    for name, path in COURSE.items()
    for number, scene in enumerate(json.loads(path.read_bytes())["scenes"], 1)
}

# What a scene's English words point at, on each kind of page.
REFERENTS = {
    "step": {
        "": ".diagram .unit.subject .body, .equations, .block.current",
        "the curve": ".panel .plot svg",
        r"(the|Its) rule,? (uses|Σ)": ".panel .rule .formulas",
        "change the rule": ".rules, .rule-menu",
        "Press (Play|Next)": ".transport .onward",
        "change the sample": ".stage-bar .counter",
        "Layer 1": '.head[data-layer="1"]',
        "the lit (z|row)": ".in-play",
        "single layer shown": ".collapse .formulas",
    },
    "graph": {
        "": ".node.subject .body, .graph-diagram:not(:has(.subject)), .descent, .gradient-sizes",
        "bars": ".gradient-sizes ol",
        "Run the updates": ".descent .primary, .updates",
        "line \\d": ".listing",
    },
    "compare": {"angle": ".angle"},
    "train": {
        "Press Run": ".transport .play",
        "Start the race": ".race .primary",
        "tile": ".network-map",
        "boundary|corners": ".surface",
        "test loss|The loss starts": "[data-pane=loss]",
        "gradient sizes": "[data-pane=gradients]",
    },
    "tool": {"": ".tool :is(table, svg, input)"},
}

# For each selector: nothing drawn, or each match that is cut by the window, by a box that
# scrolls, or by the buttons that stay at the foot of a phone.
OUT_OF_VIEW = """(selectors) => selectors.flatMap((selector) => {
  const drawn = [...document.querySelectorAll(selector)].filter((e) => e.getClientRects().length);
  const isCut = (element) => {
    const box = element.getBoundingClientRect();
    const foot = element.closest(".transport") ? null : document.querySelector(".transport");
    const bottom = Math.min(innerHeight, foot?.getBoundingClientRect().top ?? Infinity);
    const frames = [{ left: 0, top: 0, right: innerWidth, bottom }];
    for (let up = element.parentElement; up; up = up.parentElement)
      if (getComputedStyle(up).overflowY !== "visible") frames.push(up.getBoundingClientRect());
    return frames.some((frame) =>
      box.left < frame.left - 2 || box.right > frame.right + 2 ||
      box.top < frame.top - 2 || box.bottom > frame.bottom + 2);
  };
  return !drawn.length ? [`no ${selector}`] : drawn.some(isCut) ? [selector] : [];
})"""

# The address, the words, the step, the run and every number in the picture.
ON_SCREEN = """() => [location.hash, ...[".scene .words", ".panel h2", ".scrubber span",
  ".stage", ".tool", ".lanes .keys"].map((part) => document.querySelector(part)?.textContent)]"""


def referents(scene, *, in_hall):
    viewpoint, tool = scene.get("viewpoint", {}), scene.get("tool")
    page = "tool" if tool not in (None, "collapse") else viewpoint.get("page", "step")
    words = " ".join(scene[part]["en"] for part in ("text", "task") if part in scene)
    named = [part for pattern, part in REFERENTS[page].items() if re.search(pattern, words)]
    if in_hall and page == "step":
        return [*named, ".scene .words p", ".panel .formulas p", ".diagram .unit, .room > *"]
    if in_hall and page == "graph":
        return [*named, ".scene .words p", ".panel h2, .panel .formulas p, .descent"]
    return [*named, ".scene .words p"]


def click(explorer, key):
    explorer.page.keyboard.press(key)
    explorer.settle()


def walk(explorer):
    """Each scene's name, as it opens and after each press of the clicker."""
    while (name := explorer.page.url.partition("#lessons/")[2]) in SCENES:
        yield name
        click(explorer, "PageDown")


@pytest.mark.parametrize("locale", ["en", "ko"])
def test_a_hall_and_a_phone_see_what_each_scene_refers_to(visit, server, locale):
    """As it opens, and with its answer."""
    explorer = visit(f"{server.url}/#lessons/forward/1", locale=locale, reduced_motion="reduce")
    sizes = [*HALLS, SMALL_PHONE]
    page, faults, seen = explorer.page, set(), set()
    page.evaluate("Element.prototype.requestFullscreen = undefined")  # which would fix the size
    for name in walk(explorer):
        is_answered = page.locator(".scene .answered").count()
        if name in seen and not is_answered:
            continue
        seen.add(name)
        sizes.reverse()  # to start with the size that it has
        for size in sizes:
            explorer.resize(size, presenting=size in HALLS)
            wanted = referents(SCENES[name], in_hall=size in HALLS)
            if size == SMALL_PHONE and is_answered:
                wanted[-1] = ".scene .asking p"
            wanted += [".lanes .chart"] * bool(page.locator(".winner").count())
            faults |= {(name, size, fault) for fault in page.evaluate(OUT_OF_VIEW, wanted)}
        assert page.locator(".katex-error, .notice").count() == 0
    assert (sorted(faults), seen) == ([], set(SCENES))
    expect(page.locator(".course .icon")).to_have_count(len(COURSE))


def test_page_up_undoes_page_down_and_no_answer_shows_early(visit, server):
    explorer = visit(f"{server.url}/#lessons/forward/1", reduced_motion="reduce")
    page, screens = explorer.page, []
    explorer.connect(15)
    # Whenever an answer appears, note what the page had got to.
    page.evaluate("""() => new MutationObserver(() => {
      if (document.querySelector(".scene .answered"))
        (window.answered ??= {})[location.hash] ??= {
          question: /\\?/.test(document.querySelector(".stage")?.textContent),
          run: document.querySelector(".scrubber span")?.textContent,
          winner: Boolean(document.querySelector(".winner")),
        };
    }).observe(document.body, { subtree: true, childList: true, attributes: true })""")
    presses = dict.fromkeys(SCENES, 0)
    for name in walk(explorer):
        presses[name] += 1
        is_running = page.get_by_role("button", name=re.compile("^(Pause|Stop)$")).count()
        screens.append(None if is_running else page.evaluate(ON_SCREEN))
        if page.locator(".scene .answered").count():
            assert presses[name] > 1 + len(SCENES[name].get("moves", [])), name

    for name, at in page.evaluate("window.answered").items():
        scene = SCENES[name.removeprefix("#lessons/")]
        assert (at["question"], at["winner"]) == (False, "race" in scene), name
        assert "epochs" not in scene or at["run"].startswith(f"Epoch {scene['epochs']} "), name
    for screen in reversed(screens):
        click(explorer, "PageUp")
        assert screen in (None, page.evaluate(ON_SCREEN))


def test_quick_presses_each_count_and_the_edit_comes_before_the_answer(visit, server):
    explorer = visit(f"{server.url}/#lessons/forward/2")
    page = explorer.page
    explorer.connect(300)
    for key in ("PageDown", "PageDown", "PageDown", "PageUp", "PageUp"):
        page.keyboard.press(key)
    explorer.settle()
    expect(explorer.number("weights:1:0:0")).to_have_text("4")
    expect(page.locator(".scene .note")).to_have_count(0)
    click(explorer, "PageUp")
    expect(explorer.number("weights:1:0:0")).to_have_text("0.9")
    explorer.press("Show the answer")
    expect(page.locator(".scene .note")).to_contain_text("To 0.980")
    expect(explorer.number("a:1:0:0")).to_have_text("a 0.980")

    explorer.go("#lessons/shapes/1")
    click(explorer, "PageUp")
    expect(page.locator(".scene .note")).to_contain_text("row 1, column 2")


def test_a_lesson_goes_on_from_where_it_was_left(visit, server):
    explorer = visit(f"{server.url}/#lessons/ratio/3")
    explorer.press("Lessons", "link")
    explorer.reload()
    explorer.page.get_by_role("link", name="Go on from scene 3").click()
    expect(explorer.page.locator(".scene h2")).to_have_text("Nothing is lost")

    explorer.go("#lessons/loss/4")
    while "loss" in explorer.page.url:
        click(explorer, "PageDown")
    click(explorer, "PageUp")
    explorer.press("Lessons", "link")
    expect(explorer.page.get_by_role("link", name="Go on from scene 3")).to_have_count(1)
    expect(explorer.page.locator(".course .icon")).to_have_count(0)


@pytest.mark.parametrize("locale", ["en", "ko"])
def test_a_small_phone_shows_each_steps_numbers_with_its_sentence(visit, locale):
    explorer = visit(size=SMALL_PHONE, locale=locale, has_touch=True, reduced_motion="reduce")
    page = explorer.page
    for preset in ("sharing", "mazur", "han_kamber"):
        explorer.preset(preset)
        for number in range(2, page.locator(".timeline i").count() + 1):
            page.locator(".transport .onward").click()
            wanted = [
                ".panel .sentence",
                ".working .formulas p:first-of-type",
                ".diagram .numeral.fresh, .unit.subject",
            ]
            assert page.evaluate(OUT_OF_VIEW, wanted) == [], (preset, number)
            shown = {name.rpartition(":")[0] for name in explorer.numbers()}
            if (preset, number) == ("sharing", 13):
                assert {"weights:2:0", "flows:2:0:0", "flows:2:0:1"} <= shown
            if (preset, number) == ("sharing", 21):
                assert {"dw:1:0", "dw:1:1"} <= shown


def test_escape_puts_the_focus_back_where_it_was(explorer):
    page = explorer.page
    explorer.seek(4)
    for quantity in ("weights:1:0:0", "z:1:0:0"):
        page.keyboard.press("Tab")
        explorer.number(quantity).focus()
        page.keyboard.press("Enter")
        page.locator(".panel :is(.terms, .factors) button").first.focus()
        page.keyboard.press("Enter")
        explorer.settle()
        page.keyboard.press("Escape")
        expect(explorer.number(quantity)).to_be_focused()
    explorer.settings()
    explorer.press("Check all gradients")
    page.keyboard.press("Escape")
    expect(page.locator("summary[aria-label=Settings]")).to_be_focused()
