"""One tour of the page, in Firefox and in WebKit. Chromium has all the other tests."""

import socket

import pytest

from support.server import Server
from support.visitor import END, ENTER, ESCAPE, Visitor
from support.webdriver import firefox, webkit

DESKTOP, PHONE = (1280, 720), (390, 844)
PLACES = (
    "step",
    "graph",
    "compare",
    "train",
    "lessons",
    "lessons/gradient/6",
    "practice/deep",
    "practice/homework",
)
HANGUL = (("ㅎ", "하", "한"), ("ㄱ", "그", "글"))

LAYOUT_FAULTS = """() => {
  const all = (selector) =>
    [...document.querySelectorAll(selector)].filter((one) => one.checkVisibility());
  const box = (one) => one.getBoundingClientRect();
  const styled = (one) => getComputedStyle(one);
  const faults = {
    "sticks out": all(".masthead > *, .toolbar > :not(a), .transport > *, .card, dialog").filter(
      (one) => box(one).left < -1 || box(one).right > innerWidth + 1),
    "is wider than its place": all("svg[viewBox]:not(.katex *, .icon)").filter(
      (one) => box(one).right > box(one.parentElement).right + 1),
    "is stretched": all("button.primary, select").filter((one) => box(one).height > 60),
    "is not square": all(".gallery > *, .pad").filter(
      (one) => Math.abs(box(one).width - box(one).height) > 1),
    "is under its heading": all(".confusion tbody").filter(
      (one) => box(one).top < box(one.parentElement.querySelector("th")).bottom - 1),
    "looks like plain text": all("button.link").filter(
      (one) => styled(one).textDecorationLine === "none"),
  };
  return Object.entries(faults).flatMap(([fault, found]) =>
    found.map((one) => `${one.outerHTML.slice(0, 60)} ${fault}`));
}"""

# Where each number of the saved picture starts, and how wide its letters are for their size.
SAVED_NUMBERS = """async () => {
  const picture = new DOMParser().parseFromString(await saved["picture.svg"].text(), "text/xml");
  const { x, width } = picture.documentElement.viewBox.baseVal;
  const numbers = [...picture.querySelectorAll("text[textLength]")].filter(
    (text) => /^.?0\\.\\d+$/.test(text.textContent));
  const read = (text, name) => Number(text.getAttribute(name));
  return numbers.map((text) => ({
    left: (read(text, "x") - x) / width,
    letter: read(text, "textLength") / text.textContent.length / read(text, "font-size"),
  }));
}"""


def look_at_every_page(visitor):
    for size in (PHONE, DESKTOP):
        visitor.resize(*size)
        for place in PLACES:
            visitor.go(place)
            assert visitor.run(LAYOUT_FAULTS) == [], (size, place)


def step_and_save_a_picture(visitor):
    visitor.go("step")
    visitor.press("Next")
    assert visitor.text(".panel h2") != "The inputs go in"
    visitor.type(END)
    visitor.press("Matrices")
    for kind in ("svg", "png"):
        visitor.click(".masthead summary")
        visitor.click(".masthead .items button", f"A picture ({kind.upper()})")
        assert visitor.wait("(name) => saved[name]?.size", f"picture.{kind}") > 10_000
    numbers = visitor.run(SAVED_NUMBERS)
    assert numbers
    # The matrices are zoomed, which WebKit leaves out of what it measures.
    assert all(0 < one["left"] < 1 and 0.4 < one["letter"] < 0.7 for one in numbers), numbers


def type_korean(visitor):
    rate = ".rate input"
    for as_safari in (False, True):
        visitor.click(rate)
        visitor.run("() => document.activeElement.select()")
        visitor.compose(*HANGUL[: 1 + as_safari], as_safari=as_safari)
        assert visitor.text(rate) == "한글"[: 1 + as_safari]
        assert not visitor.count(".rate .problem"), "the syllable's Enter sent the field"
        visitor.type(ENTER)
        visitor.box(".rate .problem")
        visitor.type(ESCAPE)


def share_homework(visitor):
    """Returns the link."""
    visitor.go("practice/homework")
    visitor.click(".homework .wide input")
    visitor.compose(*HANGUL)
    visitor.press("Share")
    code, dialog = visitor.box(".qr"), visitor.box("dialog")
    assert code["width"] == pytest.approx(code["height"], abs=1)
    assert code["right"] < dialog["right"]
    assert code["bottom"] < dialog["bottom"]
    return visitor.text(".copyable input")


def draw_a_digit(visitor):
    visitor.resize(*PHONE)
    visitor.go("train")
    visitor.choose("Digits, 8×8")
    visitor.choose("Flat out")
    visitor.click(".run summary", pointer="touch")
    visitor.click(".run .sheet input")
    visitor.run("() => document.activeElement.select()")
    visitor.type(f"5{ENTER}")
    visitor.wait("() => document.querySelector('.scrubber').textContent.includes('Epoch 5 ')")
    visitor.type(ESCAPE)
    seven = [(0.2, 0.2), (0.5, 0.2), (0.8, 0.2), (0.6, 0.5), (0.4, 0.9)]
    visitor.drag(visitor.box(".pad"), seven, pointer="touch")
    visitor.wait("() => document.querySelector('.guesses b')?.textContent === '7'")
    assert visitor.box(".pad")["right"] < visitor.box(".guesses")["left"]
    assert visitor.run(LAYOUT_FAULTS) == []
    visitor.resize(*DESKTOP)
    assert visitor.run(LAYOUT_FAULTS) == []


def tour(visitor, base_url):
    visitor.open(base_url)
    look_at_every_page(visitor)
    step_and_save_a_picture(visitor)
    type_korean(visitor)
    visitor.open(share_homework(visitor))
    assert visitor.text(".begin h2") == "한글"
    draw_a_digit(visitor)


@pytest.fixture(params=[firefox, webkit])
def visitor(request, tmp_path):
    with request.param(tmp_path) as send:
        yield Visitor(send)


def test_the_tour_on_plain_http(visitor):
    """As in a classroom, where a browser withholds whatever needs a secure context."""
    name = socket.gethostname()
    with Server("--host", socket.gethostbyname(name)) as server:
        tour(visitor, f"http://{name}:{server.port}/")
    assert visitor.run("() => isSecureContext") is False
