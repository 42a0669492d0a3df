"""The page's heap over ten minutes of training flat out."""

from playwright.sync_api import sync_playwright

from support.browser import launch
from support.explorer import Explorer
from support.server import Server


def main():
    with Server() as server, sync_playwright() as playwright:
        explorer = Explorer(launch(playwright), f"{server.url}/#train")
        session, sizes = explorer.context.new_cdp_session(explorer.page), []
        explorer.choose("Speed", "Flat out")
        explorer.press("Run")
        for _ in range(10):
            explorer.page.wait_for_timeout(60_000)
            session.send("HeapProfiler.collectGarbage")
            sizes.append(session.send("Runtime.getHeapUsage")["usedSize"] / 1e6)
        print("Heap in MB, by minute:", *(f"{size:.1f}" for size in sizes))
        print("Ended at", explorer.page.inner_text(".scrubber"))


if __name__ == "__main__":
    main()
