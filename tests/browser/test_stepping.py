import numpy as np
from playwright.sync_api import expect

from backprop_explorer.notation.numbers import format_number
from support.experiments import preset


def assert_shows_the_apis_numbers(shown, trace):
    for quantity, text in shown.items():
        what, layer, *index = quantity.split(":")
        matrix = np.array(
            trace["targets"] if what == "targets" else trace["layers"][int(layer)][what]
        )
        value = matrix[tuple(map(int, index[: matrix.ndim]))]
        assert text.split(" (")[0].lstrip("+") == format_number(value), quantity


def test_a_whole_pass_plays_and_rewinds_with_the_apis_numbers(explorer, api, server):
    page, trace = explorer.page, api("trace", preset("sharing"))
    assert not {"z:1:0:0", "error:2:0:0"} & set(explorer.numbers())
    explorer.choose("Speed", "8×")
    explorer.press("Play")
    expect(page.get_by_role("button", name="Replay")).to_be_visible()
    expect(page.locator(".loss")).to_have_text(
        f"Loss{format_number(trace['loss'])}→{format_number(trace['loss_after'])}"
    )

    seen = set()
    for step in reversed(trace["timeline"]):
        explorer.expect_title(step["title"])
        assert_shows_the_apis_numbers(shown := explorer.numbers(), trace)
        seen |= set(shown)
        page.keyboard.press("ArrowLeft")
    assert {
        "z:1:0:0",
        "a:2:1:0",
        "error:0:1:0",
        "flows:2:1:0:0",
        "dw:1:1:1",
        "new_weights:2:0:0",
    } <= seen
    assert "z:1:0:0" not in explorer.numbers()
    assert explorer.errors == []
    assert all(url.startswith(server.url) for url in explorer.requests)


def test_keys_and_a_clicker_work_even_after_a_click_on_a_control(explorer):
    page, timeline = explorer.page, explorer.page.get_by_role("slider", name="Timeline")
    explorer.press("True gradient")
    for key, step in [("PageDown", 2), ("ArrowRight", 3), ("PageUp", 2), ("End", 24), ("Home", 1)]:
        page.keyboard.press(key)
        expect(timeline).to_have_attribute("aria-valuenow", str(step))
    page.keyboard.press("Space")
    expect(page.get_by_role("button", name="Pause")).to_be_visible()
    expect(page.locator(".transport [aria-live]")).to_contain_text(
        "Hidden unit 1 adds up its inputs"
    )


def test_switching_the_rule_or_the_pace_keeps_the_place(explorer):
    explorer.seek(13)
    assert explorer.numbers()["flows:2:1:1:0"] == "−0.466"
    explorer.press("Wᵀ·E")
    explorer.expect_title("Output 2 hands its error back")
    assert explorer.numbers()["flows:2:1:1:0"] == "−0.233"
    explorer.press("By layer")
    explorer.expect_title("The output layer hands its error back")


def test_the_next_iteration_goes_on_from_the_new_weights(explorer):
    explorer.seek(23)
    new_weight = explorer.numbers()["new_weights:2:0:0"]
    explorer.press("Next iteration")
    explorer.expect_title("The inputs go in")
    assert explorer.numbers()["weights:2:0:0"] == new_weight != "0.2"


def test_diagram_formula_and_matrix_light_one_another(explorer):
    explorer.seek(1)
    places = [".diagram .numeral", ".formulas .katex-html span", ".matrix button"]
    for pointed in places:
        explorer.page.mouse.move(0, 0)
        explorer.page.locator(f'{pointed}[data-q="weights:1:0:1"]').hover()
        for place in places:
            expect(
                explorer.page.locator(f'{place}[data-q="weights:1:0:1"][data-lit]')
            ).to_have_count(1)


def test_the_matrix_view_lights_the_row_and_column_of_a_product(explorer):
    explorer.preset("xor")
    explorer.press("By layer")
    explorer.seek(1)
    explorer.press("Matrices")
    explorer.page.locator('.matrix-view [data-q="z:1:1:2"]').hover()
    explorer.settle()
    lit = explorer.page.eval_on_selector_all(
        ".matrix-view .in-play", "cells => cells.map((c) => c.dataset.q)"
    )
    assert lit == ["z:1:1:2", "weights:1:1:0", "weights:1:1:1", "a:0:0:2", "a:0:1:2", "biases:1:1"]


def test_a_block_leads_to_its_step(explorer):
    explorer.press("Blocks")
    explorer.page.get_by_role("button", name="Backward 1").click()
    explorer.expect_title("The hidden layer turns error into dz")


def test_a_wide_layers_window_follows_the_map(explorer):
    explorer.preset("digits_28")
    explorer.page.locator(".map").first.click()
    explorer.settle()
    units = [int(name.split(":")[2]) for name in explorer.numbers() if name.startswith("a:0")]
    assert len(units) == 10
    assert 350 < units[0] < 430


def test_the_counter_examples_are_one_click_each(explorer):
    explorer.press("Compare rules", "link")
    explorer.press("Wᵀ·E points the wrong way")
    cells = explorer.page.locator("tr.followed td")
    expect(cells).to_have_text(["−0.49wrong sign"] * 3 + ["+0.115"])
    expect(explorer.page.locator(".path li")).to_have_count(3)
