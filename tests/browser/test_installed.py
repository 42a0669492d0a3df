import subprocess
import sys
import zipfile
from pathlib import Path

from support.server import Server

ROOT = Path(__file__).parents[2]


def test_a_wheel_serves_the_page_away_from_the_checkout(visit, tmp_path, monkeypatch):
    # The page is built already, and building it again would pull it from under the other tests.
    monkeypatch.setenv("HATCH_BUILD_NO_HOOKS", "true")
    build = [
        sys.executable,
        "-m",
        "hatchling",
        "build",
        "--target",
        "wheel",
        "--directory",
        tmp_path,
    ]
    subprocess.run(build, cwd=ROOT, check=True)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(tmp_path)
    where = [
        sys.executable,
        "-c",
        "from backprop_explorer.exchange.assets import BUILT; print(BUILT)",
    ]
    assert subprocess.check_output(where, cwd=tmp_path, text=True).startswith(str(tmp_path))
    with Server(cwd=tmp_path) as server:
        explorer = visit(server.url)
        explorer.preset("digits")
        explorer.expect_title("The inputs go in")
        assert explorer.errors == []
