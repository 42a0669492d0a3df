import json
import os
import runpy
import shutil
from pathlib import Path

import pytest

HOOK = Path(__file__).parents[2] / "scripts" / "build_page.py"


@pytest.mark.skipif(os.name == "nt", reason="the stand-ins are shell scripts")
@pytest.mark.parametrize("unusable", [[], ["node", "npm"]], ids=["no Node", "an unusable Node"])
def test_the_page_builds_whatever_node_is_on_the_path(tmp_path, monkeypatch, unusable):
    for folder in (programs := tmp_path / "bin", static := tmp_path / "static"):
        folder.mkdir()
    (programs / "sh").symlink_to(shutil.which("sh"))
    for name in unusable:
        (programs / name).write_text("#!/bin/sh\nexit 1\n")
        (programs / name).chmod(0o755)
    monkeypatch.setenv("PATH", str(programs))

    shutil.copy(HOOK.parents[1] / "static" / ".npmrc", static)
    (static / "package.json").write_text(json.dumps({"scripts": {"build": "node -v > built"}}))
    (static / "package-lock.json").write_text(json.dumps({"lockfileVersion": 3, "packages": {}}))
    hook = runpy.run_path(str(HOOK))["BuildPage"](str(tmp_path), {}, None, None, "", "wheel")
    hook.initialize("standard", {})
    assert (static / "built").read_text().startswith("v")
