import re

from playwright.sync_api import expect

from backprop_explorer.notation.numbers import format_number
from support.server import Server


def weights_shown(explorer):
    explorer.page.get_by_role("img", name="unit 2 of layer 1").hover()
    expect(explorer.page.locator(".readout")).to_contain_text("weights")
    return re.search("weights (.*), (.*);", explorer.page.inner_text(".readout")).groups()


def test_train_restart_the_server_scrub_back_and_step_through(visit, api):
    with Server() as server:
        explorer = visit(f"{server.url}/#train")
        page = explorer.page
        explorer.choose("Optimiser", "Adam")
        explorer.choose("Learning rate", "0.01")
        explorer.choose("L2", "0.001")
        explorer.press("Run")
        explorer.run_past(150)
        server.stop()
        expect(page.locator(".scrubber")).to_contain_text("Waiting for the server")
        stopped_at = explorer.step()
        server.start()
        explorer.run_past(stopped_at + 150)
        explorer.press("Pause")

        # The run that crossed the restart is the one that a single call makes.
        settings = {"optimizer": "adam", "learning_rate": 0.01, "l2": 0.001}
        experiment = api("data/fit", {"data": {"name": "circles"}}) | settings

        def weights_after(steps):
            return api("train", experiment, steps=steps)["network"]["layers"][0]["weights"][1]

        assert weights_shown(explorer) == tuple(map(format_number, weights_after(explorer.step())))
        page.locator(".scrubber input").fill("101")
        explorer.settle()
        assert explorer.step() == 101
        at_101 = weights_shown(explorer)
        assert at_101 == tuple(map(format_number, weights_after(101)))

        explorer.press("Step through this")
        expect(page.locator(".stage-bar").first).to_contain_text("Sample 1 of 10")
        explorer.number("a:0:0:0").wait_for()
        page.locator('.diagram .edge[data-q="weights:1:1:0"]').dispatch_event("click")
        expect(page.locator(".headline input")).to_have_value(
            format_number(weights_after(101)[0], 6)
        )
        page.keyboard.press("Escape")
        page.keyboard.press("End")
        page.locator('.diagram .edge[data-q="new_weights:1:1:0"]').dispatch_event("click")
        expect(page.locator(".headline b")).to_have_text(format_number(weights_after(102)[0], 3, 6))


def test_a_setting_changed_mid_run_is_replayed_and_a_reload_keeps_the_run(visit, server):
    explorer = visit(f"{server.url}/#train")
    first = weights_shown(explorer)
    explorer.press("+1 epoch")
    explorer.choose("Learning rate", "1")
    explorer.press("+1 epoch")
    last = weights_shown(explorer)
    explorer.page.reload()
    explorer.settle()
    for step, weights in [("0", first), ("70", last)]:
        explorer.page.locator(".scrubber input").fill(step)
        explorer.settle()
        assert weights_shown(explorer) == weights
    explorer.press("Reset to the first weights")
    assert (explorer.step(), weights_shown(explorer)) == (0, first)
    explorer.press("Undo")
    assert weights_shown(explorer) == last != first


def test_running_to_an_epoch(visit, server):
    explorer = visit(f"{server.url}/#train")
    explorer.choose("Speed", "Flat out")
    explorer.page.locator(".run summary").click()
    explorer.type(explorer.page.get_by_label("Run to epoch"), "40")
    expect(explorer.page.locator(".scrubber")).to_contain_text("Epoch 40 · step 1,400")
    expect(explorer.page.get_by_role("button", name="Run", exact=True)).to_be_visible()


def test_a_hidden_tab_stops_asking(visit, server):
    explorer = visit(f"{server.url}/#train")
    set_hidden = """(value) => {
      Object.defineProperty(document, "hidden", { value, configurable: true });
      document.dispatchEvent(new Event("visibilitychange"));
    }"""
    explorer.press("Run")
    explorer.page.evaluate(set_hidden, True)
    explorer.page.wait_for_timeout(300)
    asked, step = len(explorer.requests), explorer.step()
    explorer.page.wait_for_timeout(500)
    assert len(explorer.requests) == asked
    explorer.page.evaluate(set_hidden, False)
    explorer.run_past(step)


def test_divergence_is_explained_and_can_be_retried(visit, server):
    explorer = visit(f"{server.url}/#train")
    page = explorer.page
    explorer.choose("Data", "Regression: slope")
    explorer.choose("Activation", "identity")
    explorer.choose("Learning rate", "3")
    explorer.press("Run")
    expect(page.get_by_role("alert")).to_contain_text("each step overshoots")
    assert not re.search("NaN|Infinity", page.inner_text("body"))
    explorer.press("Go back and try a rate of 0.03")
    explorer.run_past(200)
    expect(page.get_by_role("alert")).to_have_count(0)


def test_identical_units_are_named_and_marked(visit, server):
    explorer = visit(f"{server.url}/#train")
    explorer.choose("Initialiser", "All 0.5")
    expect(explorer.page.locator(".troubles")).to_contain_text(
        "6 of 6 hidden units have the same weights"
    )
    expect(explorer.page.locator(".tile.flagged")).to_have_count(6)


def test_points_are_drawn_and_stepped_through(visit, server):
    explorer = visit(f"{server.url}/#train")
    explorer.choose("Data", "Draw your own")
    surface = explorer.page.locator(".surface .drawable")
    side = surface.bounding_box()["width"]
    expect(surface.locator("circle")).to_have_count(0)
    surface.dblclick(position={"x": side / 4, "y": side / 4})
    expect(surface.locator("circle")).to_have_count(1)
    explorer.press("Clear")
    expect(explorer.page.locator(".surface circle, .chart")).to_have_count(0)
    explorer.press("Undo")
    surface.locator("circle").last.click()
    explorer.expect_title("The inputs go in")
    x, y, target = (
        explorer.numbers()[name].replace("−", "-")
        for name in ("a:0:0:0", "a:0:1:0", "targets:3:0:0")
    )
    assert (round(float(x), 1), round(float(y), 1), target) == (-1.5, 1.5, "1")


def test_a_drawn_digit_is_recognised(visit, server):
    explorer = visit(f"{server.url}/#train")
    page = explorer.page
    explorer.choose("Data", "Digits, 8×8")
    explorer.choose("Speed", "Flat out")
    page.locator(".run summary").click()
    explorer.type(page.get_by_label("Run to epoch"), "20")
    expect(page.locator(".scrubber")).to_contain_text("Epoch 20 ")
    box = page.locator(".pad").bounding_box()
    page.mouse.move(box["x"] + 30, box["y"] + 20)
    page.mouse.down()
    for x, y in [(90, 20), (50, 110)]:
        page.mouse.move(box["x"] + x, box["y"] + y)
    page.mouse.up()
    expect(page.locator(".guesses b").first).to_have_text("7")


def test_the_rules_race(visit, server):
    explorer = visit(f"{server.url}/#train")
    explorer.press("Race")
    explorer.press("Start the race")
    expect(explorer.page.locator(".lanes .curve").last).to_contain_text("10 of 10 reach 95%")
    expect(explorer.page.locator(".lanes h2")).to_have_count(4)
