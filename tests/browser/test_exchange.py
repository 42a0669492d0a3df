import json
from pathlib import Path
from xml.etree import ElementTree

import pytest
from playwright.sync_api import expect

from support.server import Server
from support.tables import NASTY_NAMES, NASTY_TABLE

SAVED = Path(__file__).parents[1] / "saved"


def test_a_link_and_a_file_open_at_the_same_step_in_a_clean_profile(visit, explorer, tmp_path):
    explorer.preset("xor")
    explorer.retype("weights:1:0:0", "1/3")
    explorer.press("Weight ratio")
    explorer.press("Next sample")
    explorer.seek(15)
    title, numbers = explorer.page.inner_text(".panel h2"), explorer.numbers()
    linked, filed = visit(explorer.link()), visit()
    filed.open_file(
        "a.json", explorer.export("Save the experiment as a file", tmp_path).read_bytes()
    )
    for other in (linked, filed):
        other.expect_title(title)
        assert other.numbers() == numbers


def test_a_link_of_version_1_opens(visit, server):
    explorer = visit(f"{server.url}/{(SAVED / 'version-1-link.txt').read_text().strip()}")
    explorer.expect_title("Output 2 hands its error back")
    assert explorer.numbers()["flows:2:1:1:0"] == "−0.466"


def test_a_run_is_shared_with_its_past(visit, server):
    explorer = visit(f"{server.url}/#train")
    explorer.press("+1 epoch")
    explorer.choose("Optimiser", "Adam")
    explorer.press("+1 epoch")
    linked = visit(explorer.link())
    for step in ("50", "70"):
        for one in (explorer, linked):
            one.page.locator(".scrubber input").fill(step)
            one.press("+1 step")
        assert linked.page.inner_text(".curves") == explorer.page.inner_text(".curves")


def test_what_is_damaged_leaves_the_work_alone(explorer):
    link = explorer.link()
    explorer.retype("weights:1:0:0", "7")
    explorer.page.goto(link[:-9])
    expect(explorer.page.get_by_role("alert")).to_contain_text("This link is damaged")
    explorer.open_file("a.json", b'{"format": "backprop-explorer", "experim')
    expect(explorer.page.get_by_role("alert")).to_contain_text("damaged or cut short")
    assert explorer.numbers()["weights:1:0:0"] == "7"


def test_sharing_says_when_a_link_will_not_do(explorer):
    explorer.press("Share")
    expect(explorer.page.locator("dialog")).to_contain_text("--host 0.0.0.0")
    expect(explorer.page.locator(".qr")).to_be_visible()
    explorer.press("Close")
    explorer.preset("digits")
    explorer.retype(next(name for name in explorer.numbers() if name.startswith("a:0")), "1")
    explorer.page.keyboard.press("End")
    explorer.press("Next iteration")
    explorer.press("Share")
    expect(explorer.page.locator("dialog")).to_contain_text("too large for a link")


def test_an_embedded_page_hides_controls_and_keeps_off_the_readers_work(explorer, server):
    explorer.preset("mazur")
    fragment = explorer.link().partition("#")[2]
    explorer.preset("xor")
    explorer.page.goto(f"{server.url}/?embed=header,toolbar#{fragment}")
    expect(explorer.number("weights:1:0:0")).to_have_text("0.15")
    expect(explorer.page.locator(".masthead:visible, .toolbar:visible")).to_have_count(0)
    explorer.page.goto(server.url)
    expect(explorer.page.locator(".presets select")).to_have_value("xor")


def test_the_standalone_page_plays_from_a_file_with_the_network_cut(visit, explorer, tmp_path):
    explorer.seek(13)
    path = explorer.export("A page that plays offline (HTML)", tmp_path)
    offline = visit(path.as_uri(), offline=True)
    assert offline.numbers() == explorer.numbers()
    offline.choose("Speed", "8×")
    offline.press("Play")
    offline.expect_title("Did it help?")
    expect(offline.page.locator(".formulas .katex").first).to_be_visible()
    assert (offline.errors, offline.requests) == ([], [path.as_uri()])


def test_the_diagram_as_svg_and_png(explorer, tmp_path):
    explorer.seek(13)
    svg = ElementTree.parse(explorer.export("A picture (SVG)", tmp_path)).getroot()
    assert "−0.466" in set(svg.itertext())
    png = explorer.export("A picture (PNG)", tmp_path).read_bytes()
    assert (png[1:4], int.from_bytes(png[16:20])) == (b"PNG", 2 * int(svg.get("width")))


@pytest.mark.parametrize("name", ["A NumPy script", "The history (CSV)"])
def test_a_run_is_exported(visit, server, tmp_path, name):
    explorer = visit(f"{server.url}/#train")
    explorer.press("+1 step")
    explorer.choose("Learning rate", "0.3")
    explorer.press("+1 epoch")
    text = explorer.export(name, tmp_path).read_text()
    assert "RATE, STEPS = 0.3, 34" in text if "script" in name else "\n35,1.0," in text


def test_a_table_trains_across_a_restart_and_its_names_stay_text(visit, tmp_path):
    with Server() as server:
        explorer = visit(server.url)
        page, sent = explorer.page, []
        explorer.open_file("table.csv", NASTY_TABLE.encode())
        expect(page.locator(".preview th b")).to_have_text([*NASTY_NAMES, "→ y"])
        explorer.choose("=1+1", "Leave out")
        explorer.press("Train on this table")
        expect(page.locator(".tile .name").first).to_have_attribute("title", NASTY_NAMES[0])
        first_loss = float(page.locator(".keys b").first.inner_text())

        page.on("request", lambda request: sent.append('"stored"' in (request.post_data or "")))
        server.stop()
        server.start()
        page.reload()
        explorer.press("Run")
        explorer.run_past(15)
        explorer.press("Pause")
        assert float(page.locator(".keys b").first.inner_text()) < first_loss
        assert 1 <= sum(sent) <= 2 < len(sent) / 2

        saved = json.loads(explorer.export("Save the experiment as a file", tmp_path).read_bytes())
        assert len(saved["experiment"]["data"]["stored"]["columns"]) == len(NASTY_NAMES)
        explorer.press("Step through this")
        expect(page.locator(".table-row tbody th")).to_have_text(
            [NASTY_NAMES[0], *NASTY_NAMES[2:], "→ y"]
        )
