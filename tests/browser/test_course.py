from playwright.sync_api import expect

from support import by_hand


def test_a_clicker_predicts_reveals_and_goes_on_and_own_work_comes_back(explorer):
    page = explorer.page
    explorer.retype("weights:1:0:0", "7")
    page.evaluate("location.hash = 'lessons/ratio/1'")
    expect(explorer.number("flows:2:0:0:0")).to_have_text("?")
    assert "0.166" not in page.inner_text("#app")
    explorer.press("Present")
    page.keyboard.press("PageDown")
    expect(explorer.number("flows:2:0:0:0")).to_have_text("+0.166")
    page.keyboard.press("PageDown")
    expect(page.locator(".scene h2")).to_have_text("Gathering")
    explorer.press("Stop presenting")
    explorer.press("Step through", "link")
    expect(explorer.number("weights:1:0:0")).to_have_text("7")
    page.reload()
    expect(explorer.number("weights:1:0:0")).to_have_text("7")


def test_a_teacher_collects_captions_orders_and_shares_scenes(visit, explorer):
    page = explorer.page
    for index in (1, 13):
        explorer.seek(index)
        page.locator(".masthead summary").click()
        explorer.press("Add to my lesson")
    explorer.press("Lessons", "link")
    page.get_by_label("Caption").last.fill("<b>Look</b> at {{error:2:1}}")
    page.get_by_role("button", name="Move up").last.click()
    explorer.press("Share the lesson")
    student = visit(page.get_by_role("textbox", name="Link").input_value())
    expect(student.page.locator(".scene")).to_contain_text("<b>Look</b> at −0.582")
    assert student.numbers()["flows:2:1:1:0"] == "−0.466"


def test_practice_names_the_mistake_and_leads_to_the_solution(visit, server, api):
    explorer = visit(f"{server.url}/#practice/output/3")
    page, problem = (
        explorer.page,
        api("practice/problem", {"kind": "output", "seed": 3}, notation="da"),
    )

    def answer(mistake):
        page.locator('[data-turn="0"]').click()
        for text in by_hand.answers(problem, mistake).values():
            page.keyboard.press("Control+a")
            page.keyboard.type(text + "\n")

    answer("no_slope")
    expect(page.locator(".miss").first).to_contain_text("This is what you get without g′(z).")
    explorer.press("Give me a hint")
    explorer.press("Show this step of the solution")
    explorer.expect_title("Gradient at the sum of output 1")
    explorer.press("Back to the problem")
    answer(None)
    expect(page.locator(".verdicts")).to_contain_text("Solved")
    page.reload()
    expect(page.locator(".kinds [aria-current=page]")).to_contain_text("✓1")
