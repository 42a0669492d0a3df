"""Typed programs: descent beside eager PyTorch, answers over REST, and the Graph page."""

from functools import partial
from statistics import median, quantiles
from time import perf_counter

import httpx
import torch
from page import FRAME_TIMES, timed
from playwright.sync_api import sync_playwright
from threadpoolctl import threadpool_limits

import backprop_explorer as bp
from support.browser import launch
from support.explorer import Explorer
from support.server import Server
from support.torch_programs import TorchProgram

STEPS = 400
THIRTY_NODES = "\n".join(
    [
        *(f"x{i} = {i + 1}" for i in range(8)),
        *(f"a{i} = x{i} * x{(i + 1) % 8}" for i in range(8)),
        *(f"b{i} = tanh(a{2 * i} - a{2 * i + 1})" for i in range(4)),
        "f = exp(b0 * b1 + b2 * b3) * sin(b0)",
    ]
)
LARGE = {
    "10,000 operations": "x = 1\nfor t in range(5000):\n    x = tanh(x) * 1.1",
    "a million numbers": "W = randn(1000, 1000)\nx = randn(1000)\nx = sum(tanh(W @ x))",
}
TOO_MUCH = [
    "for t in range(10**9):\n    x = 1",
    "x = 9**9**9",
    "x = randn(10**6, 10**6)",
    "x = 1\nfor a in range(999):\n for b in range(999):\n  x = x * x",
    "x = " + "(" * 5000 + "1" + ")" * 5000,
    "def f(x):\n    return f(x)\ny = f(1)",
]


def seconds(act):
    start = perf_counter()
    act()
    return perf_counter() - start


def by_pytorch(computation):
    program = TorchProgram(computation.parsed)
    kind = torch.optim.Adam if computation.optimizer == "adam" else torch.optim.SGD
    optimizer = kind([x for _, x in program.leaves if x.requires_grad], computation.learning_rate)
    for _ in range(STEPS):
        optimizer.zero_grad()
        program.run()[program.output].backward()
        optimizer.step()


def over_rest(client, computation):
    body, left = computation.model_dump(), STEPS
    while left:
        done = client.post("/api/graph/descend", json=body | {"steps": left}).json()
        body["state"], left = done["state"], left - done["steps_done"]


def descent(client, name):
    graph = bp.graph_example(name)
    contestants = {
        "PyTorch": lambda: by_pytorch(graph.computation),
        "Python": lambda: graph.descend(STEPS),
        "REST": lambda: over_rest(client, graph.computation),
    }
    rounds = [{who: seconds(run) for who, run in contestants.items()} for _ in range(5)]
    best = {who: STEPS / min(times[who] for times in rounds) for who in contestants}
    print(name, *(f"{who} {n:,.0f}/s ({n / best['PyTorch']:.1f}×)" for who, n in best.items()))


def keystrokes(explorer, what, text, keys, shown):
    """Each key is typed at the end, and timed until the picture has `shown` of what is typed."""
    field, times = explorer.page.locator(".code textarea"), []
    field.fill(text)
    explorer.settle()
    for count, key in enumerate(keys, 1):
        wanted = shown(keys[:count])
        press = partial(explorer.page.keyboard.press, key)
        times.append(timed(explorer, "keydown", ".graph-diagram", wanted, press))
        explorer.settle()
    nodes = explorer.page.locator(".node").count()
    print(f"{what} ({nodes} nodes): median {median(times):.0f} ms, worst {max(times):.0f} ms")


def page(explorer):
    transformer = bp.graph_example("transformer").program
    # Each key widens a node, so that the graph is laid out afresh.
    for what, text in (
        ("30 nodes", THIRTY_NODES + " + 1"),
        ("transformer", transformer + "\nL = L + 1"),
    ):
        keystrokes(explorer, f"A keystroke, {what}", text, "234567", lambda typed: f"+1{typed}")
        explorer.page.locator(".code textarea").blur()
        explorer.page.keyboard.press("Home")
        explorer.page.select_option(".pace select", label="2×")
        explorer.press("Play")
        frames = explorer.page.evaluate(FRAME_TIMES, 15)
        rate, slow = 1000 * len(frames) / sum(frames), quantiles(frames, n=20)[-1]
        print(f"Playing it: {rate:.0f} frames a second, 95% within {slow:.0f} ms")
        explorer.page.keyboard.press("Home")


def main():
    torch.set_num_threads(1)
    with (
        Server() as server,
        httpx.Client(base_url=server.url, trust_env=False, timeout=60) as client,
    ):
        with threadpool_limits(1):
            for name in ("vanishing", "lstm", "transformer", "convolution"):
                descent(client, name)

        def trace(program):
            return seconds(lambda: client.post("/api/graph/trace", json={"program": program}))

        trace(LARGE["a million numbers"])  # which starts the slow lane
        for what, program in LARGE.items():
            in_python = seconds(partial(bp.graph, program))
            print(f"{what}: REST {trace(program):.2f} s, Python {in_python:.2f} s")
        print(f"Slowest refusal: {max(map(trace, TOO_MUCH)):.2f} s")
        with sync_playwright() as playwright:
            page(Explorer(launch(playwright), f"{server.url}/#graph"))


if __name__ == "__main__":
    main()
