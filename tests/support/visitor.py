"""The page, as a test drives it in Firefox or WebKit."""

import time

from support.explorer import SETTLED

# WebDriver has no word for a page's errors, nor for its downloads.
WATCH = """() => {
  Object.assign(window, { errors: [], saved: {} });
  addEventListener("error", (event) => errors.push(event.message));
  addEventListener("unhandledrejection", (event) => errors.push(`${event.reason}`));
  addEventListener("securitypolicyviolation", (event) => errors.push(event.violatedDirective));
  console.error = (...parts) => errors.push(parts.join(" "));
  const [files, addressOf] = [new Map(), URL.createObjectURL];
  URL.createObjectURL = (file) => {
    const address = addressOf(file);
    files.set(address, file);
    return address;
  };
  HTMLAnchorElement.prototype.click = function () { saved[this.download] = files.get(this.href) };
}"""

BOX = """(selector, text) => {
  const element = [...document.querySelectorAll(selector)].find(
    (one) => one.getClientRects().length && (!text || one.textContent.trim() === text));
  element?.scrollIntoView({ block: "center" });
  return element?.getBoundingClientRect().toJSON();
}"""

CHOOSE = """(text) => {
  const option = [...document.querySelectorAll("option")].find((one) => one.text === text);
  option.selected = true;
  option.closest("select").dispatchEvent(new Event("change", { bubbles: true }));
}"""

# No driver has an input method, so these are the events of one. Safari ends the composition
# before the Enter that ends it, which then shows only by its key code.
COMPOSE = """async (syllables, asSafari) => {
  const field = document.activeElement;
  const fire = (Kind, type, more) =>
    field.dispatchEvent(new Kind(type, { bubbles: true, cancelable: true, ...more }));
  const key = (key, isComposing) =>
    fire(KeyboardEvent, "keydown", { key, isComposing, keyCode: 229 });
  for (const stages of syllables) {
    const start = field.selectionStart;
    fire(CompositionEvent, "compositionstart");
    for (const data of stages) {
      key("Process", true);
      fire(CompositionEvent, "compositionupdate", { data });
      field.setRangeText(data, start, field.selectionEnd, "end");
      fire(InputEvent, "input", { data, inputType: "insertCompositionText", isComposing: true });
      await new Promise((done) => setTimeout(done));
    }
    const isLast = stages === syllables.at(-1);
    if (isLast && !asSafari) key("Enter", true);
    fire(CompositionEvent, "compositionend", { data: stages.at(-1) });
    if (isLast && asSafari) key("Enter", false);
  }
}"""

ENTER, ESCAPE, END = "\ue007", "\ue00c", "\ue010"


class Visitor:
    def __init__(self, send):
        self.send = send

    def run(self, function, *arguments):
        script = f"return ({function})(...arguments)"
        return self.send("ExecuteScript", script=script, args=arguments)

    def wait(self, function, *arguments):
        """The function's first value that is not empty."""
        end = time.monotonic() + 20
        while not (value := self.run(function, *arguments)):
            assert time.monotonic() < end, (function, arguments, self.errors())
            time.sleep(0.03)
        return value

    def open(self, url):
        self.send("Navigate", url="about:blank")  # or a new fragment would load nothing
        self.send("Navigate", url=url)
        self.run(WATCH)
        self.settle()

    def errors(self):
        return self.run("() => errors")

    def settle(self):
        assert self.run(SETTLED), "the page is still waiting"
        assert self.errors() == []

    def resize(self, width, height):
        toolbar = self.run("() => outerHeight - innerHeight")
        self.send("SetWindowRect", width=width, height=height + toolbar)
        self.wait("(width) => innerWidth === width", width)
        self.settle()

    def go(self, place):
        self.run("(place) => { location.hash = place }", place)
        self.text(f"[aria-current=page][href='#{place.partition('/')[0]}']")
        self.settle()

    def box(self, selector, text=None):
        return self.wait(BOX, selector, text)

    def text(self, selector):
        script = "(s) => [...document.querySelectorAll(s)].map((x) => x.value ?? x.textContent)[0]"
        return self.wait(script, selector)

    def count(self, selector):
        return self.run("(selector) => document.querySelectorAll(selector).length", selector)

    def drag(self, box, points, pointer="mouse"):
        """Through points given as parts of the box. WebKitGTK makes a mouse of a finger."""
        first, *rest = [
            {
                "type": "pointerMove",
                "x": round(box["x"] + x * box["width"]),
                "y": round(box["y"] + y * box["height"]),
                "duration": 0,
            }
            for x, y in points
        ]
        down, up = ({"type": kind, "button": 0} for kind in ("pointerDown", "pointerUp"))
        source = {"type": "pointer", "id": pointer, "parameters": {"pointerType": pointer}}
        self.send("PerformActions", actions=[source | {"actions": [first, down, *rest, up]}])
        self.settle()

    def click(self, selector, text=None, pointer="mouse"):
        self.drag(self.box(selector, text), [(0.5, 0.5)], pointer)

    def press(self, name):
        self.click("button", name)

    def choose(self, option):
        self.run(CHOOSE, option)
        self.settle()

    def type(self, keys):
        actions = [{"type": kind, "value": key} for key in keys for kind in ("keyDown", "keyUp")]
        self.send("PerformActions", actions=[{"type": "key", "id": "keys", "actions": actions}])
        self.settle()

    def compose(self, *syllables, as_safari=False):
        """Types each syllable stage by stage, and ends the last with Enter."""
        self.run(COMPOSE, syllables, as_safari)
        self.settle()
