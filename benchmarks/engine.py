"""Epochs a second beside PyTorch, scikit-learn and JAX: float64, tanh, plain descent."""

import time
import warnings
from itertools import pairwise, product
from math import inf
from statistics import median

import httpx
import jax
import numpy as np
import torch
from sklearn.neural_network import MLPRegressor
from threadpoolctl import threadpool_limits

import backprop_explorer as bp
from backprop_explorer.engine.evaluation import predict
from backprop_explorer.training.race import RacePlan, race
from support.server import Server

RATE, REPEATS = 0.01, 5
CASES = [  # sizes, samples, batch, our epochs, the peers' epochs
    ([2, 4, 2, 1], 250, 10, 2000, 60),
    ([2, *[8] * 6, 1], 250, 10, 1000, 40),
    ([64, 32, 10], 1440, 32, 300, 30),
    ([784, 128, 10], 2048, 64, 90, 12),
]


def best_rates(*contestants):
    """They take turns, so that a slow spell of the machine falls on all of them."""
    rates = [0] * len(contestants)
    for _, (i, (run, epochs)) in product(range(REPEATS), enumerate(contestants)):
        start = time.perf_counter()
        run(epochs)
        rates[i] = max(rates[i], epochs / (time.perf_counter() - start))
    return rates


def in_python(experiment):
    return lambda epochs: bp.train(experiment, epochs=epochs)


def with_torch(experiment):
    sizes, samples, batches = (
        experiment.network.sizes,
        experiment.data.loaded.train,
        experiment.batches,
    )
    layers = [m for pair in pairwise(sizes) for m in (torch.nn.Linear(*pair), torch.nn.Tanh())]
    model = torch.nn.Sequential(*layers[:-1]).double()
    optimizer = torch.optim.SGD(model.parameters(), RATE)
    X, Y = torch.tensor(samples.inputs), torch.tensor(samples.targets)

    def run(epochs):
        for epoch in range(epochs):
            for rows in torch.from_numpy(batches.order(epoch)).split(batches.size):
                optimizer.zero_grad()
                torch.nn.functional.mse_loss(model(X[rows]), Y[rows]).backward()
                optimizer.step()

    return run


def with_sklearn(experiment):
    samples, hidden = experiment.data.loaded.train, experiment.network.sizes[1:-1]
    plain = {
        "solver": "sgd",
        "momentum": 0,
        "alpha": 0,
        "learning_rate_init": RATE,
        "activation": "tanh",
    }

    def run(epochs):
        model = MLPRegressor(
            hidden_layer_sizes=hidden,
            batch_size=experiment.batch_size,
            max_iter=epochs,
            n_iter_no_change=epochs,
            **plain,
        )
        with warnings.catch_warnings(action="ignore"):
            model.fit(samples.inputs, samples.targets.squeeze())

    return run


def with_jax(experiment):
    """The whole run is one compiled scan, over the batches that we take. Shuffling is timed."""
    samples, batches = experiment.data.loaded.train, experiment.batches
    X, Y = jax.numpy.asarray(samples.inputs), jax.numpy.asarray(samples.targets)
    network = experiment.network.built
    start = [(network.W[l].T, network.b[l].ravel()) for l in network.layers]

    def loss(layers, rows):
        a = X[rows]
        for W, b in layers[:-1]:
            a = jax.numpy.tanh(a @ W + b)
        return ((a @ layers[-1][0] + layers[-1][1] - Y[rows]) ** 2).mean()

    def step(layers, rows):
        return jax.tree.map(lambda p, g: p - RATE * g, layers, jax.grad(loss)(layers, rows)), None

    descend = jax.jit(lambda layers, all_rows: jax.lax.scan(step, layers, all_rows)[0])

    def run(epochs):
        rows = np.concatenate([batches.order(epoch) for epoch in range(epochs)])
        jax.block_until_ready(descend(start, rows.reshape(-1, batches.size)))

    return run


def over_rest(client, experiment):
    """Small data goes with every slice. Large data is uploaded once, as a table."""
    body, samples = experiment.model_dump(), experiment.data.loaded.train
    if samples.inputs.size > 10_000:
        rows = np.column_stack([samples.inputs, samples.targets.argmax(1)])
        table = "\n".join(",".join(f"{value:g}" for value in row) for row in rows)
        body["data"] = client.post("/api/data/parse?samples=false", content=table).json()["data"]

    def run(epochs):
        going = {}
        while not going or going["state"]["epoch"] < epochs:
            answer = client.post(
                "/api/train", json=body | going | {"steps": 10**9, "until_epoch": epochs}
            ).json()
            going = {"network": answer["network"], "state": answer["state"]}

    return run


def experiment_of(sizes, samples, batch):
    random = np.random.default_rng(0)
    X = random.normal(size=(samples, sizes[0])).round(2)
    Y = np.eye(max(2, sizes[-1]))[random.integers(max(2, sizes[-1]), size=samples)][:, : sizes[-1]]
    network = bp.network(sizes, ["tanh"] * (len(sizes) - 2) + ["identity"])
    return bp.experiment(network, bp.samples(X, Y), learning_rate=RATE, batch_size=batch)


def race_cost():
    experiment = experiment_of([2, 8, 8, 1], 250, 10)

    def ten_seeds(epochs):
        race(experiment, RacePlan.read({"values": ["gradient"], "epochs": epochs}), None, inf)

    one, ten = best_rates((in_python(experiment), 500), (ten_seeds, 500))
    return one / ten


def from_a_changed_shape():
    """Milliseconds to 100 epochs of a shape that is new, for us and for JAX, which must compile."""

    def milliseconds(contestant, experiment):
        start = time.perf_counter()
        contestant(experiment)(100)
        return 1000 * (time.perf_counter() - start)

    shapes = [experiment_of([2, units, 2, 1], 250, 10) for units in range(5, 10)]
    return [median(milliseconds(one, shape) for shape in shapes) for one in (in_python, with_jax)]


def array_costs():
    """The Python API's time over the engine's own, on a large batch."""
    experiment = experiment_of([784, 128, 10], 2048, None)
    network, inputs = experiment.network, experiment.data.inputs
    engine_predict, api_predict, engine_trace, api_trace = best_rates(
        (lambda _: predict(network.built, inputs), 1),
        (lambda _: bp.predict(network, inputs), 1),
        (lambda _: experiment.traced(), 1),
        (lambda _: bp.trace(experiment), 1),
    )
    return engine_predict / api_predict, engine_trace / api_trace


def main():
    threadpool_limits(1)
    torch.set_num_threads(1)
    jax.config.update("jax_enable_x64", True)
    with (
        Server() as server,
        httpx.Client(base_url=server.url, timeout=60, trust_env=False) as client,
    ):
        for sizes, samples, batch, epochs, peer_epochs in CASES:
            experiment = experiment_of(sizes, samples, batch)
            python, rest, compiled, *peers = best_rates(
                (in_python(experiment), epochs),
                (over_rest(client, experiment), epochs),
                (with_jax(experiment), epochs),
                *((peer(experiment), peer_epochs) for peer in (with_torch, with_sklearn)),
            )
            print(
                f"{sizes}: JAX {compiled:.1f} ({compiled / python:.1f}× ours);",
                f"PyTorch {peers[0]:.1f}, scikit-learn {peers[1]:.1f};",
                *(
                    f"{name} {rate:.1f} ({rate / max(peers):.1f}×, {rate / peers[0]:.1f}× PyTorch);"
                    for name, rate in (("Python", python), ("REST", rest))
                ),
            )
    print("A new shape, to 100 epochs: {:.0f} ms; JAX {:.0f} ms".format(*from_a_changed_shape()))
    print(f"A race of 10 seeds costs {race_cost():.1f} runs")
    predicting, tracing = array_costs()
    print(f"bp.predict costs {predicting:.1f}×, and bp.trace {tracing:.1f}×, the engine's time")


if __name__ == "__main__":
    main()
