"""The `backprop-explorer` command."""

import argparse
import errno
import os
import re
import socket
import sys
import threading
import time
import webbrowser
from contextlib import suppress
from pathlib import Path

import uvicorn

from backprop_explorer.server.addresses import ORIGINS_VARIABLE, room_addresses


def main() -> None:
    if sys.argv[1:2] == ["site"]:
        _write_site(sys.argv[2:])
    else:
        _serve()


def _write_site(arguments: list[str]) -> None:
    parser = argparse.ArgumentParser(
        prog="backprop-explorer site", description="Write a folder that any static host can serve."
    )
    parser.add_argument("folder", type=Path)
    parser.add_argument("files", type=Path, nargs="*", help="your own lesson and homework files")
    options = parser.parse_args(arguments)
    try:
        from backprop_explorer.site.build import build
        from backprop_explorer.site.fetching import BuildError
    except ModuleNotFoundError as error:
        sys.exit(
            f'This needs {error.name}. In the repository, run: python -m pip install ".[site]"'
        )
    try:
        addresses = build(options.folder, options.files)
    except BuildError as error:
        sys.exit(str(error))
    print(f"The site is in {options.folder}. Try it: python -m http.server -d {options.folder}")
    for file, address in zip(options.files, addresses, strict=True):
        print(f"{file.name}: {address}")


def _serve() -> None:
    parser = argparse.ArgumentParser(
        prog="backprop-explorer",
        description="Serve Backprop Explorer.",
        epilog="`backprop-explorer site DIR` writes it as a static site.",
    )
    parser.add_argument("--host", default="127.0.0.1", help="0.0.0.0 serves the whole room")
    parser.add_argument("--port", type=_port, default=8000)
    parser.add_argument(
        "--workers", type=_positive, help="server processes: 1, or for a room up to 4"
    )
    parser.add_argument("--root-path", default="", help="the prefix that a proxy takes off")
    parser.add_argument("--no-browser", action="store_true", help="do not open the page")
    parser.add_argument(
        "--allow-origin",
        action="append",
        default=[],
        type=_origin,
        metavar="ORIGIN",
        help="a site whose scripts may call the API, such as https://course.example.edu",
    )
    options = parser.parse_args()
    if options.allow_origin:
        os.environ[ORIGINS_VARIABLE] = " ".join(options.allow_origin)  # for the workers

    port = _free_port(options.host, options.port)
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(options.host, options.host)
    url = f"http://{f'[{host}]' if ':' in host else host}:{port}/"
    print(f"Backprop Explorer: {url}  (Ctrl+C stops it)", flush=True)
    is_for_a_room = options.host == "0.0.0.0"
    if is_for_a_room and (room := [f"http://{ip}:{port}/" for ip in room_addresses()]):
        print("For the room:", " or ".join(room), flush=True)
        url = room[0]  # links that are shared from there work on other machines
    if not options.no_browser:
        threading.Thread(target=_open_when_ready, args=(host, port, url), daemon=True).start()
    uvicorn.run(
        "backprop_explorer.server.app:app",
        host=options.host,
        port=port,
        workers=options.workers or (min(4, os.cpu_count() or 1) if is_for_a_room else 1),
        root_path=options.root_path,
        timeout_graceful_shutdown=2,
        log_level="warning",
    )


def _free_port(host: str, port: int) -> int:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        with socket.create_server((host, port), family=family) as trial:
            return int(trial.getsockname()[1])
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            sys.exit(
                f"Port {port} is in use. Stop what is using it, or add --port {port % 65535 + 1}."
            )
        sys.exit(f"Cannot listen on {host}, port {port}: {error.strerror}")


def _open_when_ready(host: str, port: int, url: str) -> None:
    for _ in range(300):
        with suppress(OSError), socket.create_connection((host, port), timeout=1):
            webbrowser.open(url)
            return
        time.sleep(0.1)


def _origin(text: str) -> str:
    if not (found := re.fullmatch(r"(https?://[\w.:\[\]-]+)/?", text.lower())):
        raise argparse.ArgumentTypeError(
            "an origin is a scheme and a host, as https://course.example.edu"
        )
    return re.sub(r"^(https://.*):443$|^(http://.*):80$", r"\1\2", found[1])


def _port(text: str) -> int:
    if not text.isdecimal() or int(text) > 65535:
        raise argparse.ArgumentTypeError("a port is a number from 0 to 65535")
    return int(text)


def _positive(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError("give a whole number, 1 or more")
    return int(text)
