"""The page's shell and its files."""

import mimetypes
from typing import Any

from fastapi.responses import HTMLResponse, Response
from fastapi.staticfiles import StaticFiles

from backprop_explorer.exchange.assets import TEMPLATES, built_names

# No frame-ancestors, so that any course site may embed the page. KaTeX sets inline styles.
POLICY = (
    "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data:; "
    "font-src 'self' data:; object-src 'none'; base-uri 'none'; form-action 'none'"
)

MEDIA_TYPES = {
    ".css": "text/css",
    ".js": "text/javascript",
    ".svg": "image/svg+xml",
    ".txt": "text/plain",
    ".woff2": "font/woff2",
}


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
