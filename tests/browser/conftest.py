import pytest
from playwright.sync_api import expect, sync_playwright

from support.browser import launch
from support.explorer import Explorer

expect.set_options(timeout=20_000)


# Not for the whole session: while Playwright runs, no other test can start an event loop.
@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield launch(playwright)


@pytest.fixture
def visit(browser, server):
    """Opens the page in a clean profile. Any console error fails the test, but for a refusal's."""
    opened = []

    def open_page(url=server.url, **options):
        opened.append(Explorer(browser, url, **options))
        return opened[-1]

    yield open_page
    for explorer in opened:
        explorer.context.close()
        assert [error for error in explorer.errors if "Failed to load resource" not in error] == []


@pytest.fixture
def explorer(visit):
    return visit()
