"""Debian's Firefox and WebKit, by plain WebDriver. Run as a script, it names the missing packages.

Playwright drives only builds of its own, and Debian has no geckodriver for Selenium. But Firefox
takes WebDriver's commands itself, over its Marionette socket."""

import json
import os
import shutil
import socket
import subprocess
import time
from contextlib import ExitStack, contextmanager

import httpx

FIREFOX = shutil.which("firefox-esr") or shutil.which("firefox")
PACKAGES = {
    "firefox-esr": FIREFOX,
    "webkit2gtk-driver": shutil.which("WebKitWebDriver"),
    "xvfb": shutil.which("Xvfb"),
}

# Each command by its Marionette name, with its path in a WebDriver session.
PATHS = {
    "Navigate": "url",
    "ExecuteScript": "execute/sync",
    "PerformActions": "actions",
    "SetWindowRect": "window/rect",
}

FIREFOX_PREFERENCES = {
    "marionette.port": 0,  # any free one, which it writes into the profile
    "network.proxy.type": 0,
    "services.settings.server": "data:,#remote-settings-dummy/v1",  # or it calls home
    "dom.w3c_touch_events.enabled": 1,
    "toolkit.legacyUserProfileCustomizations.stylesheets": True,
}

# Left as they are, the browsers' toolbars keep a window wider than a phone.
FIREFOX_STYLE = ":root { min-width: 0 !important } #navigator-toolbox { display: none }"
GTK_STYLE = "* { min-width: 0; margin: 0; padding: 0 }"


class DriverError(Exception):
    pass


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)


def once_ready(attempt, seconds=30):
    end = time.monotonic() + seconds
    while True:
        try:
            return attempt()
        except (OSError, ValueError, httpx.TransportError):
            if time.monotonic() > end:
                raise
            time.sleep(0.05)


@contextmanager
def running(command, home, stdout=None, **variables):
    inherited = {name: value for name, value in os.environ.items() if "proxy" not in name.lower()}
    env = inherited | {"HOME": str(home), "LC_ALL": "C.UTF-8"} | variables
    with (
        (home / "output.log").open("a") as log,
        subprocess.Popen(command, env=env, stdout=stdout or log, stderr=log) as process,
    ):
        try:
            yield process
        finally:
            process.terminate()


@contextmanager
def firefox(home):
    """Yields a function that sends a command and returns its value."""
    assert FIREFOX, "Firefox is missing: scripts/test installs it"
    lines = (f'user_pref("{k}", {json.dumps(v)});\n' for k, v in FIREFOX_PREFERENCES.items())
    write(home / "user.js", "".join(lines))
    write(home / "chrome/userChrome.css", FIREFOX_STYLE)
    command = [FIREFOX, "--headless", "--marionette", "--profile", home]
    with running(command, home, MOZ_REMOTE_SETTINGS_DEVTOOLS="1"):
        port = once_ready(lambda: int((home / "MarionetteActivePort").read_text()))
        with socket.create_connection(("127.0.0.1", port), timeout=60) as connection:
            answers = connection.makefile("rb")

            def receive():
                length = b""
                while (digit := answers.read(1)).isdigit():
                    length += digit
                return json.loads(answers.read(int(length)))

            def send(command, **parameters):
                message = json.dumps([0, 0, f"WebDriver:{command}", parameters])
                connection.sendall(f"{len(message)}:{message}".encode())
                _, _, error, result = receive()
                if error:
                    raise DriverError(error["message"])
                return result.get("value")

            receive()  # its greeting
            send("NewSession")
            yield send


@contextmanager
def webkit(home):
    """The same for WebKit, which needs a screen. `home` gets that as the file Xvfb_screen0."""
    assert PACKAGES["webkit2gtk-driver"], "WebKit is missing: scripts/test installs it"
    write(home / ".config/gtk-3.0/gtk.css", GTK_STYLE)
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    with ExitStack() as stack:
        xvfb = [
            "Xvfb",
            "-displayfd",
            "1",
            "-screen",
            "0",
            "1600x1100x24",
            "-nocursor",
            "-fbdir",
            home,
        ]
        screen = stack.enter_context(running(xvfb, home, stdout=subprocess.PIPE))
        variables = {
            "DISPLAY": f":{int(screen.stdout.readline())}",
            "WEBKIT_DISABLE_COMPOSITING_MODE": "1",  # which is slow without a graphics card
        }
        command = ["WebKitWebDriver", f"--port={port}"]
        stack.enter_context(running(command, home, **variables))
        driver = httpx.Client(base_url=f"http://127.0.0.1:{port}", timeout=60, trust_env=False)
        stack.enter_context(driver)

        def post(path, body):
            response = driver.post(path, json=body)
            if response.is_error:
                raise DriverError(response.text)
            return response.json()["value"]

        once_ready(lambda: driver.get("/status"))
        session = "/session/" + post("/session", {"capabilities": {}})["sessionId"]
        stack.callback(driver.delete, session)
        yield lambda command, **parameters: post(f"{session}/{PATHS[command]}", parameters)


if __name__ == "__main__":
    print(*(package for package, program in PACKAGES.items() if not program))
