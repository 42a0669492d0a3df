"""The built page and the templates. A wheel holds them inside the package; a checkout, above it."""

import json
from functools import cache
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined, select_autoescape

from backprop_explorer.messages.catalogues import CATALOGUES

_PACKAGE = Path(__file__).parents[1]
_ROOT = _PACKAGE if (_PACKAGE / "templates").is_dir() else _PACKAGE.parents[1]

BUILT = _ROOT / "static" / "dist"
TEMPLATE_FOLDER = _ROOT / "templates"
TEMPLATES = Environment(
    loader=FileSystemLoader(TEMPLATE_FOLDER),
    autoescape=select_autoescape(),
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    keep_trailing_newline=True,
)
# For what is said before the page can know its reader's language.
TEMPLATES.globals["in_all"] = lambda key: "\n\n".join(words[key] for words in CATALOGUES.values())


@cache
def built_names() -> dict[str, str]:
    """From `main.js` to the built file, whose name has its hash."""
    names: dict[str, str] = json.loads((BUILT / "names.json").read_bytes())
    return names


def built(name: str) -> bytes:
    return (BUILT / built_names()[name]).read_bytes()
