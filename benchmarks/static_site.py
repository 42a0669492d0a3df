"""The static site on a plain file server, with a cold cache, beside the served page."""

from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from page import FIRST_PICTURE, edit, flat_out
from playwright.sync_api import sync_playwright

from backprop_explorer.site.build import build
from support.browser import launch
from support.explorer import Explorer
from support.server import Server
from support.static_host import StaticHost

# From the start of the navigation, with the edit made as soon as there is a picture.
FIRST_EDIT = """async () => {
  const frame = () => new Promise(requestAnimationFrame);
  const number = () => document.querySelector('.numeral[data-q="a:0:0:0"]');
  number().dispatchEvent(new MouseEvent("click", { bubbles: true }));
  await frame();
  const field = document.querySelector(".in-place input");
  field.value = "0.77";
  field.dispatchEvent(new Event("input", { bubbles: true }));
  await frame();
  field.dispatchEvent(new KeyboardEvent("keydown", { key: "Enter", bubbles: true }));
  while (!number().textContent.includes("0.77")) await frame();
  return performance.now();
}"""


def first_visit(browser, host, address):
    """Times in ms and sizes in KB: to the first picture, the first edit, and all of it kept."""
    page = browser.new_context().new_page()
    page.add_init_script(FIRST_PICTURE)
    host.sent.clear()
    page.goto(f"{host.url}/{address}")
    page.wait_for_selector(".unit")
    edited = page.evaluate(FIRST_EDIT)
    page.evaluate("() => navigator.serviceWorker.ready.then(() => {})")
    paths, sizes = zip(*host.sent, strict=True)
    before_python = sum(sizes[: next(i for i, path in enumerate(paths) if "/worker-" in path)])
    figures = [page.evaluate("window.shownAt"), before_python / 1000, edited, sum(sizes) / 1000]
    host.sent.clear()
    page.reload()
    page.wait_for_selector(".unit")
    page.context.close()
    return [*figures, sum(size for _, size in host.sent) / 1000]


def main():
    with TemporaryDirectory() as folder:
        build(Path(folder))
        with StaticHost(folder) as host, Server() as server, sync_playwright() as playwright:
            browser = launch(playwright)
            for address in ("", "#lessons/gradient/1"):
                visits = zip(*(first_visit(browser, host, address) for _ in range(5)), strict=True)
                line = (
                    "picture {:.0f} ms, {:.0f} KB; edit {:.0f} ms; all {:.0f} KB; again {:.0f} KB"
                )
                print(f"{address or 'Opening'}:", line.format(*map(median, visits)))
            for name, url in (("Site", host.url), ("Served", server.url)):
                explorer = Explorer(browser, url)
                explorer.preset("deep")
                print(f"{name}, edit: {median(edit(explorer, f'0.{n}1') for n in range(9)):.0f} ms")
                explorer.context.close()
                for hidden in ([4, 2], [8] * 6):
                    print(f"{name}, flat out, {hidden}: {flat_out(browser, url, hidden)}")


if __name__ == "__main__":
    main()
