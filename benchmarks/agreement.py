"""Optimisers and penalties against PyTorch's, over 100 steps. Needs `pip install torch`."""

from itertools import product

import numpy as np
import torch

from backprop_explorer.messages import Voice
from backprop_explorer.teaching.training import TrainRequest, train

STEPS, TOLERANCE = 100, 1e-10
OPTIMIZERS = {
    "sgd": torch.optim.SGD,
    "momentum": lambda groups, lr: torch.optim.SGD(groups, lr, momentum=0.9),
    "adam": torch.optim.Adam,
}


def largest_gap(optimizer, l1, l2):
    request = TrainRequest.read(
        {
            "network": {"sizes": [4, 6, 5, 3], "activations": ["tanh", "relu", "softmax"]},
            "data": {"name": "iris"},
            "loss": "cross_entropy",
            "learning_rate": 0.02,
            "batch_size": 16,
            "steps": STEPS,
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
    end = train(request, Voice()).network.built
    pairs = zip([*end.W.values(), *end.b.values()], W + b, strict=True)
    return max(np.abs(ours - theirs.detach().numpy()).max() for ours, theirs in pairs)


def main():
    for optimizer, l1, l2 in product(OPTIMIZERS, (0.0, 0.003), (0.0, 0.01)):
        gap = largest_gap(optimizer, l1, l2)
        print(f"{optimizer:9} l1={l1:<6} l2={l2:<5} largest gap {gap:.1e}")
        assert gap <= TOLERANCE


if __name__ == "__main__":
    main()
