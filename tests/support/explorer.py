"""The page, as a test drives it."""

from playwright.sync_api import expect

FRAME = "() => new Promise((done) => requestAnimationFrame(() => setTimeout(done)))"


class Explorer:
    def __init__(self, browser, url, size=(1440, 900), **options):
        self.context = browser.new_context(
            viewport={"width": size[0], "height": size[1]}, **options
        )
        self.page, self.errors, self.requests = self.context.new_page(), [], []
        self.page.set_default_timeout(20_000)
        self.page.on("console", lambda m: m.type == "error" and self.errors.append(m.text))
        self.page.on("pageerror", lambda error: self.errors.append(str(error)))
        self.page.on("request", lambda request: self.requests.append(request.url))
        self.page.goto(url)
        self.settle()

    def settle(self):
        self.page.wait_for_selector("main:not(.blank)")
        self.page.evaluate(FRAME)
        self.page.wait_for_selector(".waiting", state="detached")
        self.page.evaluate(FRAME)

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
        self.page.locator(".toolbar summary").click()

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
        return dict(self.page.eval_on_selector_all(".diagram .numeral", script))

    def expect_title(self, text):
        expect(self.page.locator(".panel h2")).to_have_text(text)
