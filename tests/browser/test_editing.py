from playwright.sync_api import expect

MAZUR = {
    "a:0:0:0": "0.05",
    "a:0:1:0": "0,1",
    "weights:1:0:0": ".15",
    "weights:1:0:1": "1/5",
    "weights:1:1:0": "0.25",
    "weights:1:1:1": "0.3",
    "weights:2:0:0": "0.4",
    "weights:2:0:1": "0.45",
    "weights:2:1:0": "0.5",
    "weights:2:1:1": "0.55",
    "biases:1:0": "0.35",
    "biases:1:1": "0.35",
    "biases:2:0": "0.6",
    "biases:2:1": "0.6",
    "targets:2:0:0": "0.01",
    "targets:2:1:0": "0.99",
}


def test_mazurs_example_typed_into_a_blank_network(explorer):
    page = explorer.page
    explorer.preset("blank")
    for quantity, text in MAZUR.items():
        explorer.retype(quantity, text)
    explorer.number("weights:1:0:0").click()
    expect(page.locator(".factors b")).to_have_text(["0.0363503", "0.241301", "0.05"])
    expect(page.locator(".panel .formulas").first).to_contain_text("0.000438568")
    expect(page.locator(".edge.on-path")).to_have_count(3)

    page.locator(".factors button").nth(1).click()
    explorer.expect_title("Slope of the activation at hidden unit 1")
    for term in ("a:1:0:0", "z:1:0:0", "a:0:0:0"):
        page.locator(f'.terms [data-q="{term}"]').click()
    explorer.expect_title("Input 1")


def test_an_invalid_entry_is_marked_and_the_last_good_state_stays(explorer):
    explorer.number("weights:1:0:0").click()
    field = explorer.page.locator(".in-place input")
    explorer.type(field, "abc")
    expect(field).to_have_attribute("aria-invalid", "true")
    expect(explorer.page.locator(".in-place .problem")).to_contain_text("“abc” is not a number")
    assert explorer.numbers()["weights:1:0:0"] == "0.9"


def test_undo_redo_and_a_reload(explorer):
    explorer.retype("weights:1:0:0", "2")
    explorer.retype("weights:1:0:0", "3")
    explorer.seek(5)
    explorer.press("Undo")
    before = explorer.numbers()
    explorer.page.reload()
    explorer.settle()
    assert explorer.numbers() == before
    assert before["weights:1:0:0"] == "2"
    for button, weight in [("Redo", "3"), ("Undo", "2"), ("Undo", "0.9")]:
        explorer.press(button)
        assert explorer.numbers()["weights:1:0:0"] == weight


def test_a_slow_answer_does_not_overwrite_a_newer_edit(explorer):
    page, held = explorer.page, []
    explorer.press("Edit")
    page.route("**/api/edit*", lambda route: held.append(route), times=1)
    for quantity, text in [("weights:1:0:0", "5"), ("weights:1:0:1", "6"), ("weights:1:0:0", "7")]:
        page.locator(f'input[data-q="{quantity}"]').fill(text)
        page.keyboard.press("Enter")
    expect(page.locator(".waiting")).to_be_attached()
    held[0].continue_()
    explorer.settle()
    explorer.press("Diagram")
    assert [explorer.numbers()[f"weights:1:0:{j}"] for j in (0, 1)] == ["7", "6"]


def test_a_server_that_is_gone_loses_nothing(explorer):
    explorer.page.route("**/api/**", lambda route: route.abort())
    explorer.press("True gradient")
    expect(explorer.page.get_by_role("alert")).to_contain_text("The server does not answer")
    expect(explorer.page.get_by_role("button", name="Weight ratio")).to_have_attribute(
        "aria-pressed", "true"
    )


def test_a_pasted_matrix_and_a_changed_shape(explorer):
    page = explorer.page
    page.locator('[data-layer="1"]').click()
    explorer.press("Paste: Weights")
    page.locator("textarea").fill("array([[1., 2.],\n       [3., 4.]])")
    explorer.press("Use these numbers")
    explorer.press("One more")
    explorer.choose("Activation", "tanh")
    explorer.press("Add a layer after")
    expect(page.locator(".unit")).to_have_count(2 + 3 + 3 + 2)
    assert explorer.numbers()["weights:1:1:0"] == "3"


def test_a_typed_output_error_is_shared_out(explorer):
    explorer.seek(12)
    explorer.retype("error:2:0:0", "0.8")
    assert [explorer.numbers()[f"flows:2:0:{j}:0"] for j in (0, 1)] == ["+0.32", "+0.48"]


def test_a_number_is_explained_and_edited_by_keyboard_alone(explorer):
    page = explorer.page
    while page.evaluate("document.activeElement.dataset.q") != "a:0:0:0":
        page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    explorer.expect_title("Input 1")
    page.keyboard.type("4\n")
    expect(explorer.number("a:0:0:0")).to_have_text("4")


def test_all_gradients_are_checked(explorer):
    explorer.preset("goodfellow_xor")
    explorer.settings()
    explorer.press("Check all gradients")
    expect(explorer.page.locator("dialog [role=status]")).to_contain_text("5 agree, 4 at a kink")


def test_the_page_rides_out_an_overload(explorer):
    busy = {"status": 503, "headers": {"Retry-After": "1"}, "json": {"code": "overloaded"}}
    explorer.page.route("**/api/trace*", lambda route: route.fulfill(**busy), times=2)
    explorer.retype("weights:1:0:0", "5")
    assert explorer.numbers()["weights:1:0:0"] == "5"
