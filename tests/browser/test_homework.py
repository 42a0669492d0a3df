"""Problems and homework on screen, and worksheets on paper."""

import csv
import math
import re

import pytest
from playwright.sync_api import expect


def test_back_from_the_solution_returns_to_the_problem_and_its_letters(visit, server):
    explorer = visit(f"{server.url}/#practice/output/3")
    page = explorer.page
    blank = page.locator(".slot.entry:has([data-turn='0'])")
    blank.locator("input").fill("7")
    assert blank.evaluate("(x) => getComputedStyle(x, '::after').content") == '"a"'
    for go_back in (page.go_back, page.locator(".solution .toolbar .primary").first.click):
        page.locator(".panel > button.link").click()
        expect(page.locator(".solution")).to_be_visible()
        go_back()
        expect(blank.locator("input")).to_have_value("7")
        page.wait_for_function("() => history.state === null")
        assert page.url.endswith("#practice/output/3")


def make_a_problem(teacher, *quantities):
    teacher.preset("mazur")
    teacher.from_file_menu("Make this a problem")
    for quantity in quantities:
        teacher.number(quantity).click()
        teacher.settle()


def given(student, name):
    return float(student.page.locator(f'.slot[title="{name}"] b').inner_text().replace("−", "-"))


def worked_by_hand(student, slip=0, slope=True):
    """The first output's a and dz, and the da that gathers it, from the numbers on their screen."""

    def r(value):
        return round(value, 4)

    a = r(1 / (1 + math.exp(-given(student, "Weighted sum of output 1"))) + slip)
    dz = r((a - given(student, "Target of output 1")) * (r(a * (1 - a)) if slope else 1))
    first, second = (given(student, f"Weight from hidden unit 1 to output {k}") for k in (1, 2))
    return [a, dz, r(r(first * dz) + r(second * given(student, "Gradient at the sum of output 2")))]


def test_a_teachers_own_problem_goes_to_three_students_and_comes_back_marked(visit, tmp_path):
    teacher = visit()
    make_a_problem(teacher, "da:1:0:0", "a:2:0:0", "weights:2:0:0", "dz:2:0:0")
    teacher.reload()  # which loses no blank
    expect(teacher.page.locator(".picked button")).to_have_count(3)
    teacher.choose("Decimals", "4")
    teacher.page.get_by_label("Other numbers for each student").click()
    teacher.press("Add to homework")
    for _ in range(4):
        teacher.page.locator(".homework .chips [aria-pressed=true]").first.click()
    link = teacher.link()

    handed_in, answers = [], []
    for name, number, how in [
        ("Ada", "0071", {}),
        ("김민수", "2027-15", {"slip": 0.05}),
        ("=Bo", "9", {"slope": False}),
    ]:
        student = visit(link)
        student.page.get_by_label("Name").fill(name)
        student.page.get_by_label("Student number").fill(number)
        student.press("Begin")
        answers.append(worked_by_hand(student, **how))
        for turn, answer in enumerate(answers[-1]):
            student.page.locator(f'[data-turn="{turn}"]').fill(str(answer))
        expect(student.page.get_by_role("button", name="Check")).to_have_count(0)
        student.reload()
        student.press("Hand in")
        with student.page.expect_download() as download:
            student.press("Save my answers as a file")
        download.value.save_as(path := tmp_path / download.value.suggested_filename)
        handed_in.append(path)
    assert len({first for first, *_ in answers}) == 3

    # The teacher has gone on to next week's homework.
    teacher.press("A fork")
    teacher.page.locator(".homework input[type=file]").set_input_files(handed_in[:2])
    expect(teacher.page.locator(".students > button")).to_have_count(2)
    teacher.page.get_by_label("Or paste their lines here").fill(handed_in[2].read_text("utf-8"))
    teacher.press("Mark these")
    expect(teacher.page.locator(".students > button")).to_have_count(3)
    teacher.reload()
    expect(teacher.page.locator(".students > button b")).to_have_text(["3 / 3", "2 / 3", "2 / 3"])
    with teacher.page.expect_download() as download:
        teacher.press("Save the marks (CSV)")
    rows = csv.DictReader(download.value.path().read_text("utf-8-sig").splitlines())
    assert [
        (row["Name"], row["Student number"], row["Score"], row["Mistakes"]) for row in rows
    ] == [
        ("Ada", "0071", "3", ""),
        ("김민수", "2027-15", "2", ""),
        ("'=Bo", "9", "2", "Leaving out g′(z)"),
    ]

    teacher.page.locator(".students > button").last.click()
    missed = teacher.page.locator(".blanks-of .missed td")
    expect(missed.first).to_have_text(str(answers[2][1]).replace("-", "−"))
    expect(missed.last).to_contain_text("without g′(z)")
    teacher.page.locator(".hardest button").first.click()
    teacher.expect_title("Activation of output 1")
    teacher.press("Back to the marks")
    expect(missed.last).to_be_visible()


def test_a_problem_in_a_lesson_is_checked_and_then_shows_its_solution(explorer):
    make_a_problem(explorer, "a:2:0:0")
    explorer.page.locator(".maker").get_by_label("Title").fill("The output")
    explorer.press("Add to my lesson")
    explorer.go("#lessons/mine/1")
    expect(explorer.page.locator(".scene h2")).to_have_text("The output")
    explorer.page.locator("[data-turn]").fill("0.751")
    explorer.press("Check")
    expect(explorer.page.locator(".verdicts")).to_contain_text("Solved")
    explorer.page.keyboard.press("PageDown")
    expect(explorer.page.locator(".lesson .transport")).to_be_visible()
    explorer.press("Back to the problem")
    expect(explorer.page.locator("[data-turn]")).to_have_value("0.751")


@pytest.mark.parametrize(
    ("page", "typed", "verdict"), [("step", "0.0275", "without the bias"), ("graph", "3", "Right")]
)
def test_a_prediction_can_be_typed(explorer, page, typed, verdict):
    explorer.preset("mazur")
    explorer.go(f"#{page}")
    explorer.resize((1280, 720), presenting=True)
    explorer.page.locator(".presenter").get_by_label("Predict, then reveal").click()
    explorer.press("Next")
    explorer.type(explorer.page.get_by_placeholder("Your answer"), typed)
    expect(explorer.page.locator(".predicted")).to_contain_text(verdict)
    expect(explorer.page.locator(".working")).to_be_visible()


def test_no_problem_scrolls_sideways_on_a_phone_or_hides_a_number(visit, server, client):
    explorer = visit(f"{server.url}/#practice", size=(360, 640))
    flaws = """() => {
      const slots = [...document.querySelectorAll(".slot")].map((x) => x.getBoundingClientRect());
      const overlap = (a, b) => Math.min(a.right, b.right) - Math.max(a.left, b.left) > 2
        && Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > 2;
      return slots.filter((a, i) => a.left < 0 || a.right > innerWidth
        || slots.slice(0, i).some((b) => overlap(a, b))).length + !slots.length;
    }"""
    for kind in client.get("/api/practice").json():
        explorer.go(f"#practice/{kind['kind']}/1")
        for size in ((1280, 720), (360, 640)):
            explorer.resize(size, presenting=False)
            assert explorer.page.evaluate(flaws) == 0, (kind, size)


@pytest.mark.parametrize("paper", ["A4", "Letter"])
def test_each_usual_sheet_takes_one_page(client, browser, paper):
    page = browser.new_page()
    for lang, notation in [("en", "error"), ("en", "da"), ("ko", "error"), ("ko", "partial")]:
        body = {"seed": 1, "sheets": 6, "notation": notation}
        page.set_content(client.post(f"/api/homework/worksheets?lang={lang}", json=body).text)
        assert len(re.findall(rb"/Type /Page\b", page.pdf(format=paper))) == 6, (lang, notation)
    page.close()
