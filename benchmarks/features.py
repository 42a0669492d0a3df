"""Each feature at its usual size and ten times that: over REST under 1 GB, and on the site."""

import json
import resource
import time
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import httpx
import numpy as np
from playwright.sync_api import sync_playwright

from backprop_explorer.course.homework.homework import Homework
from backprop_explorer.site.build import build
from support.browser import launch
from support.server import Server
from support.site_engine import SiteEngine
from support.static_host import StaticHost

MEMORY_CAP = 2**30


def experiment(scale):
    """5-6-6-8-4, or about ten times its parameters."""
    sizes = [5, 6, 6, 8, 4] if scale == 1 else [16, 20, 20, 26, 13]
    data = {"inputs": [[0.5] * sizes[0]], "targets": [[1] * sizes[-1]]}
    return {"network": {"sizes": sizes}, "data": data}


def table(scale, seed):
    rows = np.random.default_rng(seed).normal(size=(1_600 * scale, 12))
    return "\n".join(",".join(f"{value:.3f}" for value in row) for row in rows)


def answers(scale, seed):
    headings = Homework(seed=seed).headings()
    rows = (f"Student,{sheet}" + ",0.1" * len(headings) for sheet in range(1, 30 * scale + 1))
    return "\n".join([",".join(["Name", "Sheet", *headings]), *rows])


def program(scale, seed):
    return f"x = 0.{seed + 1}\nw = 1.1\nfor t in range({15 * scale}):\n    x = tanh(w * x)"


def layer_to_check(scale, seed):
    """A linear layer, whose dW lacks a factor."""
    random = np.random.default_rng(seed)
    W, X, Y = (random.normal(size=shape) for shape in [(3, 20), (20, 50 * scale), (3, 50 * scale)])
    dZ = (W @ X - Y) / X.shape[1]
    return {
        "parameters": {"W1": W.tolist(), "b1": [[0]] * 3},
        "grads": {"dW1": (-dZ @ X.T).tolist(), "db1": dZ.sum(1, keepdims=True).tolist()},
        "X": X.tolist(),
        "Y": Y.tolist(),
        "activations": ["identity"],
        "loss": "half_squared_error",
    }


def own_problem(scale):
    blanks = ["a:1:0:0", "a:1:1:0", "z:2:0:0"]
    return {"experiment": experiment(scale), "blanks": blanks, "varied": True}


def hand_ins(scale, seed):
    """Wrong answers to two built-in kinds and a problem of one's own."""
    homework = {"seed": seed, "kinds": ["ratio", "softmax"], "problems": [own_problem(1)]}
    answers = dict.fromkeys(Homework.read(homework).headings(), "0.1")
    students = [{"name": f"{n}", "sheet": n + 1, "answers": answers} for n in range(30 * scale)]
    return {"homework": homework, "hand_ins": students}


def jobs(scale, seed):
    """A new seed each time, so that no cache answers."""
    paths = ["trace", "compare", "gradient-check"]
    for path in paths + [
        f"export/{form}" for form in ("html", "latex", "markdown", "numpy", "torch")
    ]:
        yield path, json.dumps(experiment(scale))
    yield "explain", json.dumps(experiment(scale) | {"quantity": "dw:1:0:0"})
    yield "graph/trace", json.dumps({"program": program(scale, seed)})
    yield "check", json.dumps(layer_to_check(scale, seed))
    yield "practice/problem", json.dumps(own_problem(scale) | {"seed": seed})
    yield "homework/marks", json.dumps(hand_ins(scale, seed))
    yield "data/parse?samples=false", table(scale, seed)
    yield "homework/worksheets", json.dumps({"seed": 100 + seed, "sheets": 30 * scale})
    yield f"homework/mark?seed={seed}", answers(scale, seed)


def timed(client, path, body):
    start = time.perf_counter()
    response = client.post(f"/api/{path}", content=body)
    return 1000 * (time.perf_counter() - start), response


def past_the_limits():
    for sizes in ([2] * 66, [2, 10**9, 2], [4096] * 60):
        yield "trace", json.dumps(experiment(1) | {"network": {"sizes": sizes}})
    large = {"network": {"sizes": [2, 1000, 1000, 1]}, "data": {"name": "moons", "size": 100_000}}
    yield from (("trace", json.dumps(large)), ("train", json.dumps(large | {"batch_size": 1})))
    yield "race", json.dumps({"experiment": large | {"batch_size": 1}})
    yield "trace", "[" + "0," * 20_000_000 + "0]"
    yield "trace", " " * 50 * 2**20
    yield from (
        ("data/parse", text) for text in ("1,2\n" * 8_000_000, "1," * 16_000_000, "1" * 33 * 2**20)
    )


def over_rest(client, path, body):
    milliseconds, response = timed(client, path, body)
    assert response.is_success, (path, response.text)
    return milliseconds


def on_the_site(engine, path, body):
    status, text, milliseconds = engine.ask("POST", path, body.encode())
    assert status == 200, (path, text)
    return milliseconds


def time_each(name, ask, runs):
    times = {}
    for seed, scale in enumerate(runs):
        for path, body in jobs(scale, seed):
            times.setdefault(path.partition("?")[0], {1: [], 10: []})[scale].append(ask(path, body))
    for path, by_scale in times.items():
        print(f"{name}, {path}: {min(by_scale[1]):.0f} ms; ten times: {min(by_scale[10]):.0f} ms")


def main():
    def cap():
        resource.setrlimit(resource.RLIMIT_AS, (MEMORY_CAP, MEMORY_CAP))

    with TemporaryDirectory() as folder:
        build(Path(folder))
        with StaticHost(folder) as host, sync_playwright() as playwright:
            engine = SiteEngine(launch(playwright), host.url)
            time_each("Site", partial(on_the_site, engine), [1, 1, 10])
    with (
        Server(preexec_fn=cap) as server,
        httpx.Client(base_url=server.url, timeout=120, trust_env=False) as client,
    ):
        time_each("REST", partial(over_rest, client), [1, 1, 1, 10, 10])
        refusals = [timed(client, *job) for job in past_the_limits()]
        assert all(response.is_client_error for _, response in refusals), refusals
        print(
            "Refusals under a 1 GB cap, in ms:",
            *(f"{milliseconds:.0f}" for milliseconds, _ in refusals),
        )


if __name__ == "__main__":
    main()
