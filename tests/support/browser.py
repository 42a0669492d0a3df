"""Finds a Chromium. Run as a script, it fails where none starts."""

import shutil
import sys

from playwright.sync_api import Error, sync_playwright

QUIET = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
    "--no-first-run",
]


def launch(playwright):
    # The shell opens a page in half the time.
    names = ("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome")
    installed = next(filter(None, map(shutil.which, names)), None)
    try:
        return playwright.chromium.launch(args=QUIET)
    except Error:
        return playwright.chromium.launch(args=QUIET, executable_path=installed)


if __name__ == "__main__":
    with sync_playwright() as playwright:
        try:
            launch(playwright).close()
        except Error:
            sys.exit(1)
