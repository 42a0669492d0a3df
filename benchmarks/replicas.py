"""Two replicas behind nginx, set up as the docs say. One is killed while the page trains."""

import socket
import subprocess
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import httpx
from playwright.sync_api import expect, sync_playwright

import backprop_explorer as bp
from support.browser import launch
from support.explorer import Explorer
from support.server import Server

TABLE = "x,z,y\n" + "".join(
    f"{n % 17},{n % 5}.5,{'ab'[n % 17 > 2 * (n % 5)]}\n" for n in range(300)
)
EPOCHS = 60


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as trial:
        return trial.getsockname()[1]


def start_nginx(folder, replicas):
    request = "req -x509 -newkey rsa:2048 -nodes -subj /CN=localhost"
    files = "-keyout privkey.pem -out fullchain.pem"
    subprocess.run(
        f"openssl {request} {files}".split(), cwd=folder, check=True, capture_output=True
    )
    port = free_port()
    site = (
        (Path(__file__).parents[1] / "docs/nginx.conf")
        .read_text()
        .replace("listen 80", f"listen 127.0.0.1:{free_port()}")
        .replace("listen 443", f"listen 127.0.0.1:{port}")
        .replace("/etc/letsencrypt/live/course.example.edu", str(folder))
    )
    for usual, replica in zip(("8001", "8002"), replicas, strict=True):
        site = site.replace(f":{usual};", f":{replica.port};")
    (folder / "nginx.conf").write_text(
        f"daemon off; pid nginx.pid; events {{}} http {{ access_log off; {site} }}"
    )
    nginx = subprocess.Popen(["nginx", "-p", folder, "-c", "nginx.conf", "-e", "error.log"])
    time.sleep(1)
    return nginx, f"https://127.0.0.1:{port}/backprop/"


def check_addresses(url):
    """Redirects keep the scheme, the prefix and the query."""
    with httpx.Client(verify=False, trust_env=False) as client:
        assert "/backprop/openapi.json" in client.get(f"{url}docs").text
        for asked, right in {url[:-1]: url, f"{url}api/health/": f"{url}api/health"}.items():
            assert client.get(f"{asked}?lang=ko").headers["location"] == f"{right}?lang=ko"


def train_in_the_page(url, folder, victim):
    with sync_playwright() as playwright:
        explorer = Explorer(launch(playwright), url, ignore_https_errors=True)
        page = explorer.page
        page.locator(".masthead input[type=file]").set_input_files(folder / "table.csv")
        explorer.press("Train on this table")
        page.locator(".run summary").click()
        explorer.type(page.get_by_label("Run to epoch"), str(EPOCHS))
        explorer.run_past(100)
        victim.process.kill()
        killed_at = page.inner_text(".scrubber")
        expect(page.locator(".scrubber")).to_contain_text(f"Epoch {EPOCHS} ", timeout=30_000)
        page.locator(".masthead summary").click()
        with page.expect_download() as download:
            explorer.press("Save the experiment as a file")
        return bp.load(download.value.path()), killed_at


def main():
    prefix = ("--root-path", "/backprop")
    with TemporaryDirectory() as name, Server(*prefix) as one, Server(*prefix) as other:
        (table := Path(name) / "table.csv").write_text(TABLE)
        nginx, url = start_nginx(Path(name), [one, other])
        try:
            check_addresses(url)
            trained, killed_at = train_in_the_page(url, Path(name), one)
        finally:
            nginx.terminate()
            nginx.wait()
        alone = bp.train(
            bp.experiment(None, bp.read_table(table, test_fraction=0.2)), epochs=EPOCHS
        )
        assert trained.network.model_dump() == alone.experiment.network.model_dump()
    print(f"A replica was killed at “{killed_at}”; epoch {EPOCHS} has the same bits as in Python")


if __name__ == "__main__":
    main()
