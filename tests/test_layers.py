"""What each layer may need, checked in a new interpreter. Import order is in pyproject.toml."""

import subprocess
import sys


def printed(program):
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout.strip()


def test_the_engine_loads_numpy_alone():
    program = """
import importlib, pkgutil, sys
import backprop_explorer.engine as engine
for module in pkgutil.walk_packages(engine.__path__, "backprop_explorer.engine."):
    importlib.import_module(module.name)
print(sorted(name for name in sys.modules if name.startswith("backprop_explorer.")
             and ".engine" not in name))
print(sorted({"numpy", "pydantic", "jinja2", "openpyxl", "fastapi"} & set(sys.modules)))
"""
    assert printed(program).splitlines() == ["[]", "['numpy']"]


def test_the_api_answers_where_no_thread_or_process_can_start():
    program = """
import asyncio, os, threading, httpx

def refuse(*_):
    raise RuntimeError("not here")

threading.Thread.start = os.fork = refuse
from backprop_explorer.api.app import create_api

async def main():
    app = create_api()
    async with httpx.AsyncClient(transport=httpx.ASGITransport(app), base_url="http://x") as api:
        xor = (await api.post("/api/data/fit", json={"data": {"name": "xor"}})).json()
        answers = [
            await api.get("/api/presets"),
            await api.get("/api/lessons"),
            await api.post("/api/trace", json=xor),
            await api.post("/api/train", json=xor | {"steps": 50}),
            await api.post("/api/data/parse", content="x,y\\n1,2\\n2,4\\n3,7\\n4,8.5"),
            await api.post("/api/trace", json={}),
        ]
    print(*(answer.status_code for answer in answers))

asyncio.run(main())
"""
    assert printed(program) == "200 200 200 200 200 422"
