"""Practice on screen, and worksheets on paper."""

import re

import pytest
from playwright.sync_api import expect


def test_back_from_the_solution_returns_to_the_problem_and_its_letters(visit, server):
    explorer = visit(f"{server.url}/#practice/output/3")
    page = explorer.page
    blank = page.locator(".slot.entry:has([data-turn='0'])")
    blank.locator("input").fill("7")
    assert blank.evaluate("(x) => getComputedStyle(x, '::after').content") == '"a"'
    for go_back in (page.go_back, page.locator(".solution .toolbar .primary").first.click):
        page.locator(".panel > button.link").click()
        expect(page.locator(".solution")).to_be_visible()
        go_back()
        expect(blank.locator("input")).to_have_value("7")
        page.wait_for_function("() => history.state === null")
        assert page.url.endswith("#practice/output/3")


@pytest.mark.parametrize("paper", ["A4", "Letter"])
def test_each_usual_sheet_takes_one_page(client, browser, paper):
    page = browser.new_page()
    for lang, notation in [("en", "error"), ("en", "da"), ("ko", "error"), ("ko", "partial")]:
        body = {"seed": 1, "sheets": 6, "notation": notation}
        page.set_content(client.post(f"/api/homework/worksheets?lang={lang}", json=body).text)
        assert len(re.findall(rb"/Type /Page\b", page.pdf(format=paper))) == 6, (lang, notation)
    page.close()
