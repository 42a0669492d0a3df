"""The notices that the licences of everything in the site require."""

import re
import sys
import sysconfig
import zipfile
from collections.abc import Iterator
from pathlib import Path

from backprop_explorer.exchange.assets import built
from backprop_explorer.site import fetching
from backprop_explorer.site.python import libraries

LICENCE = re.compile(r"\.dist-info/(licenses/.+|(LICEN[CS]E|COPYING|NOTICE)[^/]*)$")
RUNTIME = f"""{fetching.PYODIDE}, unchanged, is under the Mozilla Public License 2.0:
https://mozilla.org/MPL/2.0/
Its source is at https://github.com/pyodide/pyodide, with the notices of what it is built from.
It holds Emscripten (MIT; https://github.com/emscripten-core/emscripten/blob/main/LICENSE) and
Python, whose standard library is shortened and compiled here."""


def notices() -> str:
    parts = (f"{name}\n{'=' * len(name)}\n\n{text.strip()}" for name, text in _licences())
    return "\n\n\n".join([built("notices.txt").decode(), *parts])


def _licences() -> Iterator[tuple[str, str]]:
    yield "Pyodide", RUNTIME
    places = (Path(sysconfig.get_path("stdlib")), Path(sys.base_prefix))
    found = (file.read_text("utf-8") for place in places for file in place.glob("LICENSE*.txt"))
    yield "Python", next(found, "https://docs.python.org/3/license.html")
    for wheel in fetching.compiled_wheels():
        with zipfile.ZipFile(wheel) as archive:
            texts = [archive.read(x) for x in archive.namelist() if LICENCE.search(x)]
        yield " ".join(wheel.name.split("-")[:2]), b"\n\n".join(texts).decode(errors="replace")
    for library in libraries():
        files = [x for x in library.files or [] if LICENCE.search(x.as_posix())]
        text = "\n\n".join(file.read_text() for file in files) or library.metadata["License"]
        yield f"{library.name} {library.version}", text
