"""Checks against PyTorch and pdfLaTeX, which the tests do not need. See docs/performance.md."""

import subprocess
from contextlib import redirect_stdout
from itertools import product
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pytest
import torch

import backprop_explorer as bp
from backprop_explorer.engine.rules import RULES
from backprop_explorer.teaching.presets import ENTRIES
from support.experiments import HIDDEN, OUTPUTS, random_experiment
from support.tables import NASTY_TABLE

STEPS, TOLERANCE = 100, 1e-10
OPTIMIZERS = {
    "sgd": torch.optim.SGD,
    "momentum": lambda groups, lr: torch.optim.SGD(groups, lr, momentum=0.9),
    "adam": torch.optim.Adam,
}


def largest_gap(optimizer, l1, l2):
    request = bp.Experiment.read(
        {
            "network": {"sizes": [4, 6, 5, 3], "activations": ["tanh", "relu", "softmax"]},
            "data": {"name": "iris"},
            "loss": "cross_entropy",
            "learning_rate": 0.02,
            "batch_size": 16,
        }
        | {"optimizer": optimizer, "l1": l1, "l2": l2}
    )
    start, samples = request.network.built, request.data.loaded.train
    W, b = (
        [torch.tensor(v, requires_grad=True) for v in part.values()] for part in (start.W, start.b)
    )
    stepper = OPTIMIZERS[optimizer]([{"params": W, "weight_decay": l2}, {"params": b}], lr=0.02)
    for step in range(STEPS):
        batch = samples.take(
            request.batches.at(request.batches.after(request.progress.position, step))
        )
        hidden = torch.relu(torch.tanh(torch.tensor(batch.inputs) @ W[0].T + b[0]) @ W[1].T + b[1])
        loss = torch.nn.functional.cross_entropy(
            hidden @ W[2].T + b[2], torch.tensor(batch.targets)
        )
        stepper.zero_grad()
        (loss + l1 * sum(w.abs().sum() for w in W)).backward()
        stepper.step()
    return gap_to(bp.train(request, steps=STEPS).experiment.network.built, W + b)


def gap_to(network, tensors):
    pairs = zip([*network.W.values(), *network.b.values()], tensors, strict=True)
    return max(np.abs(ours - theirs.detach().numpy()).max() for ours, theirs in pairs)


def script_gap(rule):
    """The exported PyTorch script, for every output and loss, from the middle of a run."""
    gaps = []
    for n, (ending, optimizer) in enumerate(product(OUTPUTS, OPTIMIZERS)):
        settings = {"rule": rule, "optimizer": optimizer, "learning_rate": 0.002, "batch_size": 2}
        settings |= {"l1": 0.01 * (n % 2), "l2": 0.02, "train_biases": n % 4 > 0}
        start = bp.Experiment.read(
            random_experiment(n, HIDDEN[n % 5], *ending, samples=5, **settings)
        )
        for experiment, steps in [(start, None), (bp.train(start, steps=4).experiment, 20)]:
            with redirect_stdout(None):
                exec(bp.export(experiment, "torch", steps=steps), names := {})
            gaps.append(
                gap_to(
                    bp.train(experiment, steps=steps or 1).experiment.network.built,
                    names["W"] + names["b"],
                )
            )
    return max(gaps)


def import_gap():
    nn = torch.nn
    hidden = nn.Sequential(
        nn.Linear(5, 4, bias=False), nn.LeakyReLU(), nn.Dropout(), nn.Linear(4, 4), nn.Tanh()
    )
    model = nn.Sequential(
        nn.Flatten(),
        nn.Linear(3, 5),
        nn.ReLU(),
        hidden,
        nn.Linear(4, 4),
        nn.Sigmoid(),
        nn.Linear(4, 2),
        nn.Softmax(1),
    )
    inputs = torch.randn(50, 3, dtype=torch.float64)
    original = model.double().eval()(inputs).detach().numpy()
    for layer in (nn.Conv1d(1, 1, 1), nn.LeakyReLU(0.2), nn.BatchNorm1d(2)):
        with pytest.raises(bp.InputError, match=type(layer).__name__):
            bp.from_torch(nn.Sequential(nn.Linear(2, 2), layer))
    return np.abs(bp.predict(bp.from_torch(model), inputs) - original).max()


def compile_solutions(folder):
    (folder / "table.csv").write_text(NASTY_TABLE, "utf-8")
    table = bp.experiment(None, bp.read_table(folder / "table.csv"), l1=0.1, rule="ratio_abs_sum")
    cases = list(product([table, *map(bp.preset, ENTRIES)], ("en", "ko")))
    for experiment, lang in cases:
        (folder / "solution.tex").write_text(bp.export(experiment, "latex", lang=lang), "utf-8")
        command = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "solution.tex"]
        done = subprocess.run(command, cwd=folder, capture_output=True)
        assert done.returncode == 0, done.stdout[-600:]
    return len(cases)


def main():
    settings = product(OPTIMIZERS, (0.0, 0.003), (0.0, 0.01))
    gaps = {"Optimisers and penalties, 100 steps": max(largest_gap(*s) for s in settings)}
    gaps |= {f"PyTorch script, {rule}": script_gap(rule) for rule in RULES}
    gaps["Imported model"] = import_gap()
    for name, gap in gaps.items():
        print(f"{name}: largest gap {gap:.1e}")
        assert gap <= TOLERANCE
    with TemporaryDirectory() as folder:
        print(f"LaTeX: {compile_solutions(Path(folder))} solutions compile")


if __name__ == "__main__":
    main()
