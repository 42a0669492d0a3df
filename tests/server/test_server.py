import os
import re
import subprocess
import sys

import httpx

from backprop_explorer.exchange.assets import built_names
from support.server import Server


def operations(client):
    paths = client.get("/openapi.json").json()["paths"]
    return [
        (path, method, spec) for path, methods in paths.items() for method, spec in methods.items()
    ]


def test_every_endpoint_is_typed_and_its_example_runs(client):
    for path, method, spec in operations(client):
        assert all(form["schema"] for form in spec["responses"]["200"]["content"].values()), path
        for parameter in spec.get("parameters", []):
            if parameter["in"] == "path":
                path = path.replace(
                    f"{{{parameter['name']}}}", parameter["examples"]["example"]["value"]
                )
        body = {}
        if "requestBody" in spec:
            ((kind, form),) = spec["requestBody"]["content"].items()
            body = {
                "json" if kind == "application/json" else "content": form["examples"]["example"][
                    "value"
                ]
            }
        response = client.request(method, path, **body)
        assert response.status_code == 200, (path, response.text)


def test_the_docs_need_no_other_host(client):
    addresses = re.findall(r'(?:src|href)="([^"]+)"', client.get("/docs").text)
    assert len(addresses) >= 2
    assert all(a.startswith("/") and client.get(a).status_code == 200 for a in addresses)


def test_the_pages_files_are_kept_for_good_and_the_page_is_not(client):
    page = client.get("/")
    script = client.get("/" + re.search(r'src="([^"]+)"', page.text)[1])
    assert page.headers["cache-control"] == "no-cache"
    assert "immutable" in script.headers["cache-control"]


def test_files_get_their_types_whatever_the_system_says(tmp_path):
    types = {
        ".js": "text/javascript",
        ".css": "text/css",
        ".svg": "image/svg+xml",
        ".woff2": "font/woff2",
        ".txt": "text/plain",
        ".bin": "application/octet-stream",
    }
    # Python reads these lists at the point where, on Windows, it reads the registry.
    (tmp_path / "mime.types").write_text("text/plain js css svg woff2\n")
    (tmp_path / "sitecustomize.py").write_text(
        f"import mimetypes; mimetypes.knownfiles.append({str(tmp_path / 'mime.types')!r})"
    )
    paths = [f"static/{name}" for name in built_names().values()]
    with (
        Server(env=os.environ | {"PYTHONPATH": str(tmp_path)}) as server,
        httpx.Client(base_url=server.url, trust_env=False) as client,
    ):
        served = {
            (path[path.rindex(".") :], client.head(path).headers["content-type"].split(";")[0])
            for path in [*paths, "static-offline-docs/swagger-ui-bundle.js"]
        }
    assert served == set(types.items())


def test_a_busy_port_gets_a_clear_message(server):
    command = [sys.executable, "-m", "backprop_explorer", "--no-browser", "--port", server.port]
    result = subprocess.run(command, capture_output=True, text=True, timeout=30)
    assert result.returncode == 1
    assert result.stderr.startswith(f"Port {server.port} is in use.")
