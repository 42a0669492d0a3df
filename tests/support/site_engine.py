"""Asks a static site's own worker, as its page does."""

from base64 import b64encode

NOTE_WORKER = """window.Worker = class extends Worker {
  constructor(...options) { super(...options); window.engine = this; }
}"""
ASK = """async ([method, path, query, base64]) => {
  const [id, body] = [-Math.random(), Uint8Array.from(atob(base64), (x) => x.charCodeAt(0)).buffer];
  const start = performance.now();
  engine.postMessage({ id, method, path, query, body });
  const told = await new Promise((done) => engine.addEventListener("message", ({ data }) => {
    if (data.id === id || data.failure) done(data);
  }));
  return [told.status, new TextDecoder().decode(told.body), performance.now() - start];
}"""


class SiteEngine:
    def __init__(self, browser, url):
        self.page = browser.new_page()
        self.page.add_init_script(NOTE_WORKER)
        self.page.goto(url)
        self.page.wait_for_function("() => window.engine")

    def ask(self, method, path, body):
        """The status, the text, and the milliseconds that it took."""
        address, _, query = f"/api/{path}".partition("?")
        return self.page.evaluate(ASK, [method, address, query, b64encode(body).decode()])
