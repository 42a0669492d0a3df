"""The page's shell, its files, and the health check."""

import mimetypes
from dataclasses import dataclass
from importlib.metadata import version
from typing import Any, Literal

from fastapi.responses import HTMLResponse, Response
from fastapi.staticfiles import StaticFiles

from backprop_explorer.assets import TEMPLATES, built_names
from backprop_explorer.engine.activations import ACTIVATIONS
from backprop_explorer.engine.initialisers import INITIALISERS
from backprop_explorer.engine.losses import LOSSES
from backprop_explorer.engine.optimizers import OPTIMIZERS
from backprop_explorer.engine.rules import RULES
from backprop_explorer.web.routing import api_router

VERSION = version("backprop-explorer")

# No frame-ancestors, so that any course site may embed the page. KaTeX sets inline styles.
POLICY = (
    "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data:; "
    "font-src 'self' data:; object-src 'none'; base-uri 'none'; form-action 'none'"
)

MEDIA_TYPES = {
    ".css": "text/css",
    ".js": "text/javascript",
    ".svg": "image/svg+xml",
    ".woff2": "font/woff2",
}

router = api_router("Server")


@dataclass(frozen=True)
class Health:
    status: Literal["ok"]
    version: str


@dataclass(frozen=True)
class Choices:
    activations: list[str]
    hidden_activations: list[str]
    losses: list[str]
    rules: list[str]
    initialisers: list[str]
    optimizers: list[str]


@router.get("/choices")
async def choices() -> Choices:
    """The names that an experiment may use."""
    hidden = [name for name, g in ACTIVATIONS.items() if g.elementwise]
    return Choices([*ACTIVATIONS], hidden, [*LOSSES], [*RULES], [*INITIALISERS], [*OPTIMIZERS])


@router.get("/health")
async def health() -> Health:
    return Health("ok", VERSION)


async def page() -> HTMLResponse:
    html = TEMPLATES.get_template("page.html").render(files=built_names())
    return HTMLResponse(
        html, headers={"Cache-Control": "no-cache", "Content-Security-Policy": POLICY}
    )


def register_media_types() -> None:
    """Overrules the Windows registry, where `.js` can be text/plain, which no browser runs."""
    for suffix, media_type in MEDIA_TYPES.items():
        mimetypes.add_type(media_type, suffix)


class HashedFiles(StaticFiles):
    """A file's name changes with its content, so a browser may keep it for good."""

    def file_response(self, *args: Any, **kwargs: Any) -> Response:
        response = super().file_response(*args, **kwargs)
        response.headers["Cache-Control"] = "public, max-age=31536000, immutable"
        return response
