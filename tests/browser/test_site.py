"""The static site, under a path prefix on a plain file server."""

import io
import json
import shutil
import subprocess
import sys
from base64 import b64encode
from datetime import datetime
from pathlib import Path
from types import SimpleNamespace
from unicodedata import normalize

import openpyxl
import pytest
from playwright.sync_api import expect

from backprop_explorer.site.build import lesson_name
from browser import (
    test_course,
    test_editing,
    test_exchange,
    test_find_bug,
    test_graph,
    test_homework,
    test_keeping_work,
    test_stepping,
    test_tables,
    test_training,
)
from support.site_engine import SiteEngine
from support.static_host import StaticHost

# One worker builds the site, which takes long.
pytestmark = pytest.mark.xdist_group("site")

SAVED = Path(__file__).parents[1] / "saved"
OWN = [SAVED / "version-1-lesson.json", SAVED / "homework-1.json"]


def build(folder, *files):
    command = [sys.executable, "-m", "backprop_explorer", "site", folder, *files]
    return subprocess.run(command, capture_output=True, text=True)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    root = tmp_path_factory.mktemp("host")
    done = build(root / "course/backprop", *OWN)
    assert done.returncode == 0, done.stderr
    return root


def until_kept(explorer):
    explorer.page.evaluate("() => navigator.serviceWorker.ready.then(() => {})")


def take_tours(explorer, url, api, tmp_path):
    """One after another in one page, since each new page must start Python again."""
    site = SimpleNamespace(url=url)

    def visit(address, **_):
        explorer.go(address)
        return explorer

    test_exchange.test_the_diagram_as_svg_and_png(explorer, tmp_path)
    test_stepping.test_switching_the_rule_or_the_pace_keeps_the_place(explorer)
    test_editing.test_mazurs_example_typed_into_a_blank_network(explorer)
    test_editing.test_all_gradients_are_checked(explorer)
    explorer.press("Close")
    test_graph.test_values_go_forward_and_gradients_come_back_and_add_up(visit("#graph"))
    test_training.test_running_to_an_epoch(visit, site)
    test_tables.test_from_an_upload_to_a_prediction_and_through_it(explorer, tmp_path, "mark")
    test_course.test_practice_names_the_mistake_and_leads_to_the_solution(visit, site, api)
    test_find_bug.test_pasted_arrays_are_checked_and_lead_to_their_step(visit, site)
    test_homework.test_a_problem_in_a_lesson_is_checked_and_then_shows_its_solution(visit("#step"))


def test_the_main_tours_pass_and_again_with_the_host_gone(visit, folder, api, tmp_path):
    with StaticHost(folder) as host:
        explorer = visit(url := f"{host.url}/course/backprop/", reduced_motion="reduce")
        take_tours(explorer, url, api, tmp_path)
        until_kept(explorer)
        assert sum(size for _, size in host.sent) < 12_000_000
        assert len(host.sent) == len(set(host.sent))
        host.sent.clear()
        explorer.reload()
        assert host.sent == []
    assert [x for x in explorer.requests if not x.startswith((url, "blob:", "data:"))] == []
    explorer.page.goto("about:blank")
    explorer.context.new_cdp_session(explorer.page).send(
        "Storage.clearDataForOrigin",
        {"origin": host.url, "storageTypes": "indexeddb,local_storage"},
    )
    explorer.page.goto(url)
    explorer.settle()
    take_tours(explorer, url, api, tmp_path)
    explorer.go("#lessons/own-version-1-lesson")
    expect(explorer.page.locator(".scene .kicker")).to_contain_text("Two scenes")


def test_the_example_and_a_lesson_play_before_python_has_come_and_an_edit_waits(visit, folder):
    with StaticHost(folder, held="/worker-") as host:
        url = f"{host.url}/course/backprop/"
        for lesson in ("gradient/1", "gates/1", "own-version-1-lesson"):
            host.sent.clear()
            explorer = visit(f"{url}#lessons/{lesson}", locale="ko")
            expect(explorer.page.locator(".stage .numeral").first).to_be_visible()
            assert sum(size for _, size in host.sent) < 500_000
            explorer.page.close()  # or it would start a Python of its own
        explorer = visit(url)
        explorer.press("Next")
        explorer.page.select_option(".presets select", "mazur")
        expect(explorer.page.get_by_text("Starting the engine")).to_be_visible()
        host.release()
        expect(explorer.number("weights:1:0:0")).to_have_text("0.15")


def test_an_update_keeps_the_work_and_mixes_no_files(visit, folder, tmp_path):
    shutil.copytree(folder / "course/backprop", tmp_path, dirs_exist_ok=True)
    (tmp_path / "CNAME").write_text("example.org")
    with StaticHost(tmp_path) as host:
        explorer = visit(f"{host.url}/")
        explorer.preset("mazur")
        until_kept(explorer)
        assert build(tmp_path).returncode == 0
        explorer.go("#lessons")
        expect(explorer.page.get_by_text("From your teacher")).to_be_visible()
        host.sent.clear()
        explorer.page.goto(f"{host.url}/?again#lessons")
        explorer.settle()
        expect(explorer.page.get_by_text("From your teacher")).to_have_count(0)
        explorer.go("#step")
        expect(explorer.number("weights:1:0:0")).to_have_text("0.15")
        assert sum(size for _, size in host.sent) < 100_000
    assert (tmp_path / "CNAME").exists()


def test_a_folder_or_a_file_that_will_not_do_is_named(tmp_path):
    (tmp_path / "index.html").write_text("My course")
    assert "index.html is in the way" in build(tmp_path).stderr
    assert "not a lesson file" in build(tmp_path / "new", SAVED / "problems.json").stderr
    assert "another lesson's address" in build(tmp_path / "new", OWN[0], OWN[0]).stderr
    assert [path.name for path in tmp_path.iterdir()] == ["index.html"]


def test_a_lessons_address_comes_from_the_whole_of_its_files_name():
    one, other, on_a_mac = (
        "1주차 역전파.json",
        "1주차 경사하강.json",
        normalize("NFD", "1주차 역전파.json"),
    )
    assert lesson_name(Path(on_a_mac)) == lesson_name(Path(one)) != lesson_name(Path(other))
    assert lesson_name(Path("course/Week 1.json")) == "own-week-1"


def is_alike(one, other):
    if isinstance(one, dict):
        return one.keys() == other.keys() and all(is_alike(one[key], other[key]) for key in one)
    if isinstance(one, list):
        return len(one) == len(other) and all(map(is_alike, one, other))
    return one == pytest.approx(other, 1e-9, 1e-12) if isinstance(one, float) else one == other


def test_every_route_and_all_saved_work_gives_what_a_server_gives(browser, folder, client):
    with StaticHost(folder) as host:
        engine = SiteEngine(browser, f"{host.url}/course/backprop/")

        def both(method, path, body=b""):
            body = body if isinstance(body, bytes) else json.dumps(body).encode()
            status, text, _ = engine.ask(method, path, body)
            served = client.request(method, f"/api/{path}", content=body)
            assert (status, served.status_code) == (200, 200), (path, text[:300])
            return text, served

        def same(path, body, *fields):
            text, served = both("POST", path, body)
            ours, theirs = json.loads(text), served.json()
            assert all(is_alike(ours[name], theirs[name]) for name in fields or theirs), path
            return ours

        for path, methods in client.get("/openapi.json").json()["paths"].items():
            ((method, about),) = methods.items()
            path = path.removeprefix("/api/")
            (body,) = about.get("requestBody", {"content": {"": {}}})["content"].values()
            example = [*body.get("examples", {}).values(), {"value": body.get("example", "")}][0][
                "value"
            ]
            (named,) = [x for x in about.get("parameters", []) if x["in"] == "path"] or [{}]
            names = named.get("schema", {}).get("enum")
            for name in names or [x["value"] for x in named.get("examples", {}).values()] or [""]:
                filled = path.partition("{")[0] + name
                both(
                    method.upper(),
                    filled,
                    example.encode() if isinstance(example, str) else example,
                )

        for name, loss in json.loads((SAVED / "seeded-losses.json").read_bytes()).items():
            experiment = same("data/fit", {"data": {"name": name}})
            if name == "drawn":
                # Its two points mirror each other. Adam makes a step of the 1e-17 that is left of
                # a bias's gradient, so from the second step on, processors differ.
                same("train", experiment | {"steps": 1}, "loss")
                continue
            trained = json.loads(both("POST", "train", experiment | {"steps": 3})[0])
            assert trained["loss"] == pytest.approx(loss, 1e-10), name
        kinds = list(json.loads((SAVED / "problems.json").read_bytes())["1"])
        for seed in (2027, 2**53 - 1):
            text, served = both("POST", "homework/key", {"seed": seed, "kinds": kinds, "sheets": 3})
            assert text == served.text
        run = same("open", (SAVED / "version-1-run.json").read_bytes())
        same("train", run["experiment"] | {"steps": 20}, "network")
        for saved in json.loads((SAVED / "version-1-tables.json").read_bytes()).values():
            same("open", saved["file"])
        same("lessons/open", OWN[0].read_bytes())
        files = [
            {"name": x.name, "content": b64encode(x.read_bytes()).decode()}
            for x in SAVED.glob("homework-*")
        ]
        collected = same("homework/collect", {"files": files})
        same("homework/marks", {name: collected[name] for name in ("homework", "hand_ins")})
        same("data/preview", workbook())
        same("data/preview", "키,반\n1,가\n2,나\n3,가\n".encode("cp949"))
        engine.page.close()


def workbook():
    book = openpyxl.Workbook()
    for row in [["x", "when", "y"], *([n, datetime(2027, 1, n), n % 2] for n in range(1, 9))]:
        book.active.append(row)
    book.save(content := io.BytesIO())
    return content.getvalue()


def test_what_version_1_kept_in_a_browser_and_in_a_link_opens(visit, folder):
    with StaticHost(folder) as host:
        site = SimpleNamespace(url=f"{host.url}/course/backprop")
        test_exchange.test_a_link_of_version_1_opens(visit, site)
        test_keeping_work.test_what_version_1_kept_in_a_browser_opens_whole(visit, site, True)
