"""Each feature over REST at its usual size and ten times that; then refusals. All under 1 GB."""

import json
import resource
import time

import httpx
import numpy as np

from backprop_explorer.course.homework.homework import Homework
from support.server import Server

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


def jobs(scale, seed):
    """A new seed each time, so that no cache answers."""
    paths = ["trace", "compare", "gradient-check"]
    for path in paths + [
        f"export/{form}" for form in ("html", "latex", "markdown", "numpy", "torch")
    ]:
        yield path, json.dumps(experiment(scale))
    yield "explain", json.dumps(experiment(scale) | {"quantity": "dw:1:0:0"})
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


def main():
    def cap():
        resource.setrlimit(resource.RLIMIT_AS, (MEMORY_CAP, MEMORY_CAP))

    with (
        Server(preexec_fn=cap) as server,
        httpx.Client(base_url=server.url, timeout=120, trust_env=False) as client,
    ):
        times = {}
        for scale, seed in [(1, 0), (1, 1), (1, 2), (10, 3), (10, 4)]:
            for path, body in jobs(scale, seed):
                milliseconds, response = timed(client, path, body)
                response.raise_for_status()
                times.setdefault(path.partition("?")[0], {}).setdefault(scale, []).append(
                    milliseconds
                )
        for path, by_scale in times.items():
            print(f"{path}: {min(by_scale[1]):.0f} ms; ten times: {min(by_scale[10]):.0f} ms")
        refusals = [timed(client, *job) for job in past_the_limits()]
        assert all(response.is_client_error for _, response in refusals), refusals
        print(
            "Refusals under a 1 GB cap, in ms:",
            *(f"{milliseconds:.0f}" for milliseconds, _ in refusals),
        )


if __name__ == "__main__":
    main()
