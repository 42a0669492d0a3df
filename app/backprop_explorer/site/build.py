"""Writes the site. Every file but two is named by its content, so that no update can mix them."""

import gzip
import hashlib
import json
import re
import unicodedata
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import deflate
from tqdm import tqdm

from backprop_explorer.course.homework.homework import FORMAT as HOMEWORK_FORMAT
from backprop_explorer.exchange.assets import BUILT, TEMPLATES, built, built_names
from backprop_explorer.exchange.offline import Json
from backprop_explorer.messages.catalogues import CATALOGUES, Translator
from backprop_explorer.site import fetching, python, recordings
from backprop_explorer.site.fetching import BuildError
from backprop_explorer.site.notices import notices

FOLDER = "backprop-files"
MARK = 'content="backprop-explorer site"'


@dataclass
class Site:
    files: dict[str, bytes] = field(default_factory=dict)
    optional: set[str] = field(default_factory=set)  # not needed once Python has started

    def add(self, name: str, content: bytes) -> str:
        stem, suffix = name.split(".")
        path = f"{FOLDER}/{stem}-{hashlib.sha256(content).hexdigest()[:12]}.{suffix}"
        self.files[path] = content
        return path

    def pack(self, name: str, content: bytes) -> str:
        """Compressed here, since a host need not. As .gz, some would unpack it on the way."""
        kept = fetching.CACHE / f"packed-{hashlib.sha256(content).hexdigest()[:20]}"
        if len(content) < 1_000_000:
            return self.add(f"{name}.bin", gzip.compress(content, mtime=0))
        if not kept.exists():
            with fetching.scratch_folder() as scratch:
                (written := Path(scratch, name)).write_bytes(deflate.gzip_compress(content, 12))
                written.replace(kept)
        return self.add(f"{name}.bin", kept.read_bytes())

    def pack_json(self, name: str, value: object) -> str:
        return self.pack(
            name, json.dumps(value, ensure_ascii=False, separators=(",", ":")).encode()
        )


def build(folder: Path, added: Sequence[Path] = ()) -> list[str]:
    """Gives the address, within the site, of each lesson and homework that was `added`."""
    _check_is_ours(folder)
    site = Site()
    hosting, addresses = _course(site, added)
    hosting["engine"] = _engine(site)
    page = _page(site, hosting)
    _write(folder, site, page)
    return addresses


def _check_is_ours(folder: Path) -> None:
    index = folder / "index.html"
    if folder.is_file() or (index.exists() and MARK not in index.read_text("utf-8", "replace")):
        raise BuildError(
            f"{index} is in the way. Choose a new folder, or one that holds an earlier site."
        )


def _course(site: Site, added: Sequence[Path]) -> tuple[Json, list[str]]:
    lists = {lang: recordings.recorded("lessons", lang) for lang in CATALOGUES}
    built_in = [entry["id"] for entry in lists["en"]["answer"]]
    homeworks, packs, addresses = [], dict[str, str](), []
    for path in added:
        name, content = lesson_name(path), _read(path)
        try:
            if f'"{HOMEWORK_FORMAT}"'.encode() in content:
                homeworks.append(recordings.asked("homework/open", "en", content))
                addresses.append(f"#practice/work/{homeworks[-1]['id']}")
                continue
            lessons = {lang: recordings.asked("lessons/open", lang, content) for lang in lists}
        except BuildError as error:
            raise BuildError(f"{path}: {error}") from None
        if f"en lessons/{name}" in packs:
            raise BuildError(f"{path} would have another lesson's address. Rename it.")
        for lang, lesson in lessons.items():
            pack = {
                "recordings": [*recordings.of_lesson(name, lesson, lang)],
                "tables": json.loads(content.decode("utf-8-sig")),
            }
            packs[f"{lang} lessons/{name}"] = site.pack_json("lesson", pack)
            entry = {"id": name, "title": lesson["title"], "scenes": len(lesson["scenes"])}
            entry |= {"summary": "", "part": Translator(lang)("course.part.own")}
            lists[lang]["answer"].insert(len(lists[lang]["answer"]) - len(built_in), entry)
        addresses.append(f"#lessons/{name}")
    course = [(lang, name) for lang in lists for name in built_in]
    for lang, name in _shown(course, "Working the lessons out"):
        lesson = recordings.asked(f"lessons/{name}", lang)
        pack = {"recordings": [*recordings.of_lesson(name, lesson, lang)]}
        packs[f"{lang} lessons/{name}"] = address = site.pack_json("lesson", pack)
        site.optional.add(address)
    opening = [one for lang in lists for one in (lists[lang], *recordings.opening(lang))]
    return {"recordings": opening, "packs": packs, "homeworks": homeworks}, addresses


def lesson_name(path: Path) -> str:
    """From the file's name alone, so that links outlast a change of the other files."""
    stem = unicodedata.normalize("NFC", path.stem).lower()
    digest = [] if stem.isascii() else [hashlib.sha256(stem.encode()).hexdigest()[:6]]
    return "-".join(["own", *re.findall("[a-z0-9]+", stem), *digest])


def _read(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError as error:
        raise BuildError(f"{path}: {error.strerror}") from None


def _shown(steps: Sequence[Any], title: str) -> Any:
    return tqdm(steps, title, leave=False, bar_format="{desc}: {n} of {total} {bar:20}")


def _engine(site: Site) -> Json:
    def of_pyodide(name: str) -> Callable[[], bytes]:
        return lambda: (fetching.pyodide() / name).read_bytes()

    makers: dict[str, Callable[[], bytes]] = {
        "loader": of_pyodide("pyodide.mjs"),
        "glue": of_pyodide("pyodide.asm.mjs"),
        "wasm": of_pyodide("pyodide.asm.wasm"),
        "standard": python.standard_library,
        "libraries": lambda: python.bundled(python.dependencies()),
        "package": lambda: python.bundled(python.own_package()),
    }
    steps = _shown(list(makers), "Fetching and compiling Python for the browser")
    files = {name: site.pack(name, makers[name]()) for name in steps}
    page_parts = {
        f"{python.DIST}/{built_names()[name]}": site.add(name, built(name))
        for name in ("packed-script.bin", "packed-style.bin")
    }
    return {
        "worker": site.add("worker.js", built("worker.js")),
        "files": files,
        "info": json.loads(of_pyodide("pyodide-lock.json")())["info"],
        "pageParts": page_parts,
        "size": sum(len(site.files[path]) for path in files.values()),
    }


def _page(site: Site, hosting: Json) -> str:
    style = built("main.css").decode()
    for font in BUILT.glob("*.woff2"):
        address = site.add(re.sub(r"-\w{8}\.", ".", font.name), font.read_bytes())
        style = style.replace(f"./{font.name}", address)
    parts = {name: site.add(f"{name}.js", built(f"{name}.js")) for name in ("supported", "unpack")}
    parts["notices"] = site.add("notices.txt", b"\xef\xbb\xbf" + notices().encode())
    site.optional.add(parts["notices"])
    return TEMPLATES.get_template("site.html").render(
        icon=site.add("icon.svg", built("icon.svg")),
        style=site.pack("style", style.encode()),
        script=site.add("packed-script.bin", built("packed-script.bin")),
        hosting=site.pack_json("hosting", hosting),
        **parts,
    )


def _write(folder: Path, site: Site, page: str) -> None:
    """The page goes in after its files. What else the folder holds is left alone."""
    kept = {"page": page, "files": sorted(set(site.files) - site.optional)}
    keeper = f"self.site = {json.dumps(kept)};\n".encode() + built("keeper.js")
    try:
        (folder / FOLDER).mkdir(parents=True, exist_ok=True)
        for path, content in (
            site.files | {"index.html": page.encode(), "keeper.js": keeper}
        ).items():
            (folder / path).write_bytes(content)
        for old in (folder / FOLDER).iterdir():
            if f"{FOLDER}/{old.name}" not in site.files and old.is_file():
                old.unlink()
    except OSError as error:
        raise BuildError(f"{error.filename}: {error.strerror}") from None
