"""The Python that the browser's worker loads, as bytecode: the standard library and the rest."""

import hashlib
import io
import json
import re
import zipfile
from collections.abc import Iterator
from importlib.metadata import Distribution, distribution
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from backprop_explorer.exchange.assets import BUILT, TEMPLATE_FOLDER, built_names
from backprop_explorer.site import fetching

Files = dict[str, bytes]  # by path

PACKAGE = Path(__file__).parents[1]
DIST = f"{PACKAGE.name}/static/dist"
# What the API imports, beside NumPy. The rest of the dependencies are the server's.
LIBRARIES = ["cachetools", "fastapi", "jinja2", "lazy-loader", "openpyxl", "pylatexenc"]
# What is never imported there is left out, to keep the download small.
UNUSED = re.compile(
    r"(^|/)(tests?|__pycache__|_examples)/|\.(pyi|pxd|pyx|h|c|a|pyc|typed|pc|ini|md)$|_tests\.|"
    r"^numpy/(f2py|testing|distutils|_pyinstaller|polynomial|fft|ctypeslib|_core/include|core)/|"
    r"^numpy/(_core/_simd|linalg/lapack_lite)|^pydantic/(v1/|mypy|experimental/)|^(idna|packaging)/|"
    r"^pylatexenc/(latex2text|latexwalker|macrospec)/|^anyio/(_backends/_trio|pytest_plugin)|"
    r"^starlette/testclient|\.dist-info/|^\.\./"
)
UNUSED_STANDARD = re.compile(
    r"^(unittest|xmlrpc|wsgiref|dbm|sqlite3|_pyrepl|pydoc|doctest|pdb|bdb|multiprocessing|mailbox|"
    r"tarfile|argparse|optparse|_pyio|_pydatetime|_pydecimal|pickletools|imaplib|smtplib|ftplib|"
    r"poplib|ctypes|plistlib|pstats|trace|profile|modulefinder|wave|socketserver|http/server|"
    r"http/cookiejar|urllib/request|logging/(config|handlers)|configparser|xml/(dom|sax))\b"
)
READS_ITS_SOURCE = re.compile(r"^anyio/(\w+/)?__init__\.py$")


def libraries() -> list[Distribution]:
    """As they are installed here, so that the site runs what the server does."""
    found: dict[str, Distribution] = {}
    waiting = list(LIBRARIES)
    for name in waiting:
        if (name := canonicalize_name(name)) not in found and name != "pydantic-core":
            found[name] = distribution(name)
            needs = map(Requirement, found[name].requires or [])
            waiting += [x.name for x in needs if not x.marker or x.marker.evaluate({"extra": ""})]
    return list(found.values())


def standard_library() -> bytes:
    """As the ZIP that Pyodide imports from. It is compressed as a whole, later."""
    files = _in_zip(fetching.pyodide() / "python_stdlib.zip")
    used = {path: content for path, content in files if not UNUSED_STANDARD.search(path)}
    return _zipped(_compiled(used))


def dependencies() -> Files:
    installed = [
        (path.as_posix(), Path(str(path.locate())))
        for library in libraries()
        for path in library.files or []
        if path.suffix not in (".so", ".pyd")  # built for this machine; each has a pure twin
    ]
    files = {name: path.read_bytes() for name, path in installed if not UNUSED.search(name)}
    for wheel in fetching.compiled_wheels():
        files |= {path: content for path, content in _in_zip(wheel) if not UNUSED.search(path)}
    return _compiled(files)


def own_package() -> Files:
    sources = [
        (path.relative_to(PACKAGE.parent).as_posix(), path)
        for path in PACKAGE.rglob("*.*")
        if path.suffix in (".py", ".pyi", ".json", ".toml", ".csv")
        and path.relative_to(PACKAGE).parts[0] not in ("server", "library", "static", "templates")
    ]
    sources += [(f"{PACKAGE.name}/templates/{x.name}", x) for x in TEMPLATE_FOLDER.iterdir()]
    # With these, it can export an offline page. The worker adds the two that the page has loaded.
    names = [
        "names.json",
        *map(built_names().__getitem__, ("unpack.js", "supported.js", "notices.txt")),
    ]
    sources += [(f"{DIST}/{name}", BUILT / name) for name in names]
    metadata = f"Name: backprop-explorer\nVersion: {distribution('backprop-explorer').version}\n"
    files = {name: path.read_bytes() for name, path in sources}
    return _compiled(files) | {"backprop_explorer.dist-info/METADATA": metadata.encode()}


def _compiled(files: Files) -> Files:
    """Compiling takes long, so its result is kept for as long as the files stay the same."""
    source = _zipped(files)
    key = hashlib.sha256(source + fetching.PYODIDE.encode()).hexdigest()[:20]
    if not (kept := fetching.CACHE / f"compiled-{key}.zip").exists():
        with fetching.scratch_folder() as scratch:
            zipfile.ZipFile(io.BytesIO(source)).extractall(folder := Path(scratch, "files"))
            script = Path(__file__).with_name("compile.mjs")
            fetching.node([script, fetching.pyodide(), folder], scratch)
            code = {x.relative_to(folder).as_posix(): x.read_bytes() for x in folder.rglob("*.pyc")}
            (written := Path(scratch, "compiled.zip")).write_bytes(_zipped(code))
            written.replace(kept)
    others = {p: x for p, x in files.items() if not p.endswith(".py") or READS_ITS_SOURCE.search(p)}
    return dict(_in_zip(kept)) | others


def _in_zip(path: Path) -> Iterator[tuple[str, bytes]]:
    with zipfile.ZipFile(path) as archive:
        yield from ((x.filename, archive.read(x)) for x in archive.infolist() if not x.is_dir())


def _zipped(files: Files) -> bytes:
    """With no dates, so that the same files give the same bytes."""
    with zipfile.ZipFile(content := io.BytesIO(), "w") as archive:
        for path in sorted(files):
            archive.writestr(zipfile.ZipInfo(path), files[path])
    return content.getvalue()


def bundled(files: Files) -> bytes:
    """A line of JSON that lists each path and size, and then their contents. The worker can write
    these out far sooner than Python could unpack an archive."""
    paths = sorted(files)
    listing = json.dumps([(path, len(files[path])) for path in paths])
    return b"".join([listing.encode(), b"\n", *(files[path] for path in paths)])
