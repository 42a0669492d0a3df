"""The page inside somebody else's, and as a file with no server."""

import re

import pytest
from playwright.sync_api import expect

from support.server import Server


@pytest.fixture
def framed(browser, server):
    """A frame far down a long page, of another origin."""
    page = browser.new_page(viewport={"width": 1100, "height": 800})

    def frame(address, width=1000):
        page.goto(f"http://localhost:{server.port}/api/health")
        tag = f'<iframe src="{server.url}/?embed={address}" width="{width}" height="640"></iframe>'
        page.set_content(
            f'<div style="height: 3000px"></div>{tag}<div style="height: 3000px"></div>'
        )
        return page, page.frame_locator("iframe")

    yield frame
    page.close()


def test_a_frame_never_scrolls_its_host_and_keeps_the_teachers_network(explorer, framed):
    explorer.preset("mazur")
    explorer.number("weights:1:0:0").click()
    explorer.press("Share")
    link = explorer.page.get_by_role("textbox", name="Link").input_value()
    page, inside = framed(f"header#{link.partition('#')[2]}")
    expect(inside.locator(".panel h2")).to_contain_text("Weight from")
    assert page.evaluate("scrollY") == 0

    page.evaluate("scrollTo(0, 2500)")  # so that only its top shows
    inside.locator('.numeral[data-q="weights:2:0:0"]').click()
    expect(inside.locator(".panel h2")).to_contain_text("to output 1")
    assert page.evaluate("scrollY") == 2500
    inside.locator(".in-place input").fill("2")
    page.keyboard.press("Enter")
    expect(undo := inside.get_by_role("button", name="Undo")).to_be_enabled()
    undo.click()
    expect(undo).to_be_disabled()
    expect(inside.locator('.numeral[data-q="weights:2:0:0"]')).to_have_text("0.4")


@pytest.mark.parametrize(
    "address", ["header#step", "header#graph", "header,toolbar#lessons/ratio/2"]
)
def test_in_a_narrow_column_the_steps_words_are_inside_the_frame(framed, address):
    for width in (800, 380):
        page, inside = framed(address, width)
        page.evaluate("scrollTo(0, 2950)")
        inside.locator(".transport").get_by_role("button", name=re.compile("Next|Reveal")).click()
        for part in (".diagram", ".panel h2", ".transport"):
            expect(inside.locator(part)).to_be_in_viewport(ratio=0.99)
        words, bar = (inside.locator(x).bounding_box() for x in (".panel header", ".transport"))
        assert words["y"] + words["height"] <= bar["y"]


def test_an_explanation_in_a_narrow_column_leaves_the_picture_as_it_was(framed):
    page, inside = framed("header#step", 700)
    page.evaluate("scrollTo(0, 2950)")
    before = [inside.locator(part).bounding_box() for part in (".stage", ".panel")]
    inside.locator('.numeral[data-q="weights:2:0:0"]').click()
    expect(inside.locator(".panel h2")).to_contain_text("to output 1")
    assert [inside.locator(part).bounding_box() for part in (".stage", ".panel")] == before


def test_a_train_frame_has_a_way_back_from_the_stepper(framed):
    _, inside = framed("header#train")
    inside.get_by_role("button", name="Step through").first.click()
    expect(inside.locator("main.stepper")).to_be_visible()
    inside.locator(".way-back button").click()
    expect(inside.locator("main.train")).to_be_visible()


def test_only_named_origins_may_call_the_api(client):
    def allowed(url, origin):
        asking = {
            "Origin": origin,
            "Access-Control-Request-Method": "POST",
            "Access-Control-Request-Headers": "content-type",
        }
        return client.options(f"{url}/api/trace", headers=asking).headers.get(
            "Access-Control-Allow-Origin"
        )

    assert allowed("", "https://course.example") is None
    with Server("--allow-origin", "https://Course.example:443/") as host:
        assert allowed(host.url, "https://course.example") == "https://course.example"
        assert allowed(host.url, "https://other.example") is None


def test_a_browser_that_is_too_old_is_told(browser, server):
    page = browser.new_page()
    page.add_init_script("delete window.CompressionStream")
    page.goto(server.url)
    expect(page.locator("body")).to_contain_text("It needs Safari 16.4", use_inner_text=True)
    page.close()


def test_the_offline_page_explains_every_number_that_it_shows(visit, explorer, tmp_path):
    explorer.preset("mazur")
    path = explorer.export("A page that plays offline (HTML)", tmp_path)
    assert "SIL OPEN FONT LICENSE" in path.read_text("utf-8")
    offline = visit(path.as_uri(), offline=True)
    offline.press("By layer")
    unexplained = """() => [...document.querySelectorAll("[data-q]")].map((x) => x.dataset.q)
      .filter((q) => !hosting.recordings[0].by_quantity[q])"""
    for step in range(offline.page.locator(".timeline i").count()):
        offline.seek(step)
        assert offline.page.evaluate(unexplained) == [], step
    offline.number("new_a:2:0:0").click()
    offline.page.locator(".terms button").first.click()
    offline.expect_title("Weighted sum of output 1 after the update")
    expect(offline.page.locator(".stepper input")).to_have_count(0)


@pytest.mark.parametrize("lesson", ["gradient", "nonlinear", "gates"])
def test_a_whole_lesson_plays_from_a_file(visit, server, client, tmp_path, lesson):
    teacher = visit(f"{server.url}/#lessons/{lesson}/1")
    path = teacher.export("The lesson as a page that plays offline (HTML)", tmp_path)
    offline = visit(path.as_uri(), offline=True)
    for scene in client.get(f"/api/lessons/{lesson}").json()["scenes"]:
        if scene["answer"]:
            offline.reload()  # which stays at the scene
            offline.press("Show the answer")
            expect(offline.page.locator(".scene .asking .note")).to_be_visible()
        if offline.page.locator(".stage .numeral[data-q]").count():
            offline.page.locator(".stage .numeral[data-q]").last.dispatch_event("click")
            expect(offline.page.locator(".headline")).to_be_visible()
        expect(offline.page.locator("[role=alert]:not(:empty)")).to_have_count(0)
        offline.page.locator(".scene .controls button").last.click()
        offline.settle()
    assert set(offline.requests) == {path.as_uri()}
