"""How fast the page answers and animates, in headless Chromium against a local server."""

import gzip
from statistics import median, quantiles

from playwright.sync_api import sync_playwright

from backprop_explorer.exchange.assets import BUILT
from support.browser import launch
from support.explorer import Explorer
from support.server import Server

# From an event to the end of the first frame that shows `selector` with `text` in it.
TIME_TO_SHOW = """([type, selector, text]) => {
  window.timed = new Promise((done) => addEventListener(type, (event) => {
    const poll = () => document.querySelector(selector)?.textContent.includes(text)
      ? setTimeout(() => done(performance.now() - event.timeStamp))
      : requestAnimationFrame(poll);
    requestAnimationFrame(poll);
  }, { once: true, capture: true }));
}"""
FRAME_TIMES = """(seconds) => new Promise((done) => {
  const times = [];
  const note = (now) => times.push(now) && now - times[0] > 1000 * seconds
    ? done(times.slice(1).map((time, i) => time - times[i]))
    : requestAnimationFrame(note);
  requestAnimationFrame(note);
})"""
TRAINING_RATES = """async (seconds) => {
  const epochs = () => document.querySelector(".scrubber input").max / 25;
  const { putImageData } = CanvasRenderingContext2D.prototype;
  let [pictures, first, start] = [0, epochs(), performance.now()];
  CanvasRenderingContext2D.prototype.putImageData = function (...args) {
    if (this.canvas.closest(".surface")) pictures++;
    putImageData.apply(this, args);
  };
  await new Promise((done) => setTimeout(done, 1000 * seconds));
  return [epochs() - first, pictures].map((count) => 1000 * count / (performance.now() - start));
}"""
FIRST_PICTURE = """new MutationObserver(() => {
  if (document.querySelector(".unit")) window.shownAt ??= performance.now();
}).observe(document, { childList: true, subtree: true })"""


def timed(explorer, event, selector, text, act):
    explorer.page.evaluate(TIME_TO_SHOW, [event, selector, text])
    act()
    return explorer.page.evaluate("window.timed")


def cold_load(browser, url):
    page = browser.new_context().new_page()
    page.add_init_script(FIRST_PICTURE)
    page.goto(url)
    page.wait_for_selector(".unit")
    shown_at = page.evaluate("window.shownAt")
    page.context.close()
    return shown_at


def edit(explorer, value):
    explorer.page.keyboard.press("Escape")
    explorer.number("a:0:0:0").click()
    explorer.page.locator(".in-place input").fill(value)
    explorer.settle()
    label = '.numeral[data-q="a:0:0:0"]'
    return timed(explorer, "keydown", label, value, lambda: explorer.page.keyboard.press("Enter"))


def explain(explorer, unit):
    explorer.page.keyboard.press("Escape")
    click = explorer.page.locator(f'.numeral[data-q^="a:0:{unit}"]').click
    return timed(explorer, "click", ".panel h2", f"Input {unit + 1}", click)


def first_picture(explorer):
    explorer.preset("sharing")
    return timed(explorer, "change", ".columns", "784", lambda: explorer.preset("digits_28"))


def frames(explorer, by, slowdown):
    explorer.preset("deep")
    explorer.press(by)
    explorer.seek(48 if by == "By unit" else 6)
    session = explorer.context.new_cdp_session(explorer.page)
    session.send("Emulation.setCPUThrottlingRate", {"rate": slowdown})
    explorer.press("Play")
    times = explorer.page.evaluate(FRAME_TIMES, 20)
    session.send("Emulation.setCPUThrottlingRate", {"rate": 1})
    rate, slow = 1000 * len(times) / sum(times), quantiles(times, n=20)[-1]
    return f"{rate:.0f} frames a second, 95% within {slow:.1f} ms"


def flat_out(browser, url, hidden):
    explorer = Explorer(browser, f"{url}/#train")
    page = explorer.page
    page.get_by_role("slider", name="Test split").fill("5")  # half of 500 points
    for _ in hidden[2:]:
        explorer.press("Add a layer")
    for l, units in enumerate(hidden, 1):
        explorer.type(page.get_by_label(f"Layer {l}: Units"), str(units))
    assert "250 for training" in page.inner_text(".set-up")
    explorer.choose("Speed", "Flat out")
    explorer.press("Run")
    epochs, pictures = page.evaluate(TRAINING_RATES, 10)
    explorer.context.close()
    return f"{epochs:.0f} epochs and {pictures:.0f} pictures a second"


def main():
    with Server() as server, sync_playwright() as playwright:
        browser = launch(playwright)
        print(f"Cold load: {median(cold_load(browser, server.url) for _ in range(5)):.0f} ms")
        explorer = Explorer(browser, server.url)
        scripts = {url.rpartition("/")[2] for url in explorer.requests if url.endswith(".js")}
        size = sum(len(gzip.compress((BUILT / name).read_bytes(), 1)) for name in scripts)
        print(f"Script for the first view: {size / 1000:.0f} KB gzipped")
        explorer.preset("deep")
        print(f"Edit, 5-6-6-8-4: {median(edit(explorer, f'0.{n}1') for n in range(9)):.0f} ms")
        print(f"Explain, 5-6-6-8-4: {median(explain(explorer, n) for n in range(5)):.0f} ms")
        print(f"First picture, 784-200-10: {max(first_picture(explorer) for _ in range(3)):.0f} ms")
        for slowdown in (1, 4):
            for by in ("By unit", "By layer"):
                print(
                    f"Playing 5-6-6-8-4, {by}, CPU ÷ {slowdown}: {frames(explorer, by, slowdown)}"
                )
        explorer.context.close()
        for hidden in ([4, 2], [8] * 6):
            print(f"Flat out, hidden layers {hidden}: {flat_out(browser, server.url, hidden)}")


if __name__ == "__main__":
    main()
