"""The page, as a test drives it."""

import json
import zlib
from base64 import urlsafe_b64decode

from playwright.sync_api import expect

FRAME = "() => new Promise((done) => requestAnimationFrame(() => setTimeout(done)))"

# Idle for two frames running, since one answer may lead to another request.
SETTLED = f"""async () => {{
  const [frame, end] = [{FRAME}, performance.now() + 20000];
  for (let idle = 0; performance.now() < end; await frame()) {{
    const [main, bar] = ["main:not(.blank)", ".waiting"].map((s) => document.querySelector(s));
    idle = main && !bar ? idle + 1 : 0;
    if (idle > 2) return true;
  }}
}}"""

# While `connection` is "cut" every request fails, "dropping" fails the next one, "hung" holds them
# all, and a number delays each answer by that many milliseconds.
CONNECTION = """
const realFetch = fetch;
const pause = (ms) => new Promise((wake) => setTimeout(wake, ms));
window.fetch = async (...request) => {
  const state = window.connection;
  if (state === "dropping") window.connection = "";
  if (state === "dropping" || state === "cut") throw new TypeError("Failed to fetch");
  while (window.connection === "hung") await pause(20);
  const response = await realFetch(...request);
  if (state > 0) await pause(state);
  return response;
};"""


class Explorer:
    def __init__(self, browser, url, size=(1440, 900), beside=None, **options):
        """With `beside`, it is another tab of that explorer's browser."""
        viewport = {"width": size[0], "height": size[1]}
        self.context = (
            beside.context if beside else browser.new_context(viewport=viewport, **options)
        )
        self.page, self.errors, self.requests = self.context.new_page(), [], []
        self.page.set_default_timeout(20_000)
        self.page.add_init_script(CONNECTION)
        self.page.on("console", lambda m: m.type == "error" and self.errors.append(m.text))
        self.page.on("pageerror", lambda error: self.errors.append(str(error)))
        self.page.on("request", lambda request: self.requests.append(request.url))
        self.page.goto(url)
        self.settle()

    def connect(self, state=""):
        self.page.evaluate("(state) => { window.connection = state }", state)

    def reload(self):
        self.page.reload()
        self.settle()

    def go(self, address):
        self.page.evaluate("(hash) => { location.hash = hash }", address.rpartition("#")[2])
        self.page.evaluate(FRAME)
        self.settle()

    def resize(self, size, *, presenting):
        self.page.set_viewport_size({"width": size[0], "height": size[1]})
        if presenting != bool(self.page.locator(".presenter").count()):
            button = ".masthead .not-on-phone" if presenting else ".presenter .link"
            self.page.locator(button).dispatch_event("click")
        self.page.evaluate(f"async () => {{ await ({FRAME})(); await ({FRAME})() }}")

    def link(self):
        self.press("Share")
        link = self.page.get_by_role("textbox", name="Link").input_value()
        self.press("Close")
        return link

    def linked(self):
        """What the page's link holds."""
        return unpacked(self.link())

    def from_file_menu(self, name):
        self.page.locator(".masthead summary").click()
        self.press(name)

    def export(self, name, folder):
        with self.page.expect_download() as download:
            self.from_file_menu(name)
        download.value.save_as(path := folder / download.value.suggested_filename)
        return path

    def open_file(self, name, content):
        file = {"name": name, "mimeType": "text/plain", "buffer": content}
        self.page.locator(".masthead input[type=file]").set_input_files(file)
        self.page.evaluate(FRAME)
        self.settle()

    def chosen(self, label):
        menu = self.page.get_by_role("combobox", name=label, exact=True, include_hidden=True)
        return menu.first.evaluate("(menu) => menu.selectedOptions[0]?.textContent")

    def step(self):
        """Where the training run stands."""
        text = self.page.locator(".scrubber input").get_attribute("aria-valuetext")
        return int(text.rpartition(" ")[2].replace(",", ""))

    def settle(self):
        assert self.page.evaluate(SETTLED), "the page is still waiting"

    def press(self, name, role="button"):
        self.page.get_by_role(role, name=name, exact=True).first.click()
        self.settle()

    def choose(self, label, option):
        self.page.get_by_role("combobox", name=label, exact=True).select_option(label=option)
        self.settle()

    def preset(self, name):
        self.page.select_option(".presets select", name)
        self.settle()

    def settings(self):
        self.page.locator(".toolbar summary").last.click()

    def seek(self, index):
        self.page.locator(".timeline i").nth(index).click()
        self.settle()

    def number(self, quantity):
        return self.page.locator(f'.diagram .numeral[data-q="{quantity}"]')

    def type(self, field, text):
        field.fill(text)
        field.press("Enter")
        self.settle()

    def retype(self, quantity, text):
        self.number(quantity).click()
        self.type(self.page.locator(".in-place input"), text)
        self.page.keyboard.press("Escape")

    def run_past(self, step):
        script = """async (step) => {
          for (let tries = 0; tries < 1000; tries++) {
            if (document.querySelector(".scrubber input").max > step) return true;
            await new Promise((done) => setTimeout(done, 20));
          }
        }"""
        assert self.page.evaluate(script, step)

    def numbers(self):
        """Every number on the diagram, by its name."""
        script = "all => all.map((m) => [m.dataset.q, m.lastChild.lastChild.textContent])"
        return dict(self.page.eval_on_selector_all(".diagram .numeral[data-q]", script))

    def expect_title(self, text):
        expect(self.page.locator(".panel h2")).to_have_text(text)


def unpacked(link):
    return json.loads(zlib.decompress(urlsafe_b64decode(link.partition("#x=")[2] + "===")))
