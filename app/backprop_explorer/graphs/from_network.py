"""A network and its batch, as a program."""

from dataclasses import dataclass

import numpy as np

from backprop_explorer.effort import spend
from backprop_explorer.engine.trace import Trace
from backprop_explorer.experiments.experiment import Experiment
from backprop_explorer.graphs.computation import Computation
from backprop_explorer.graphs.editing import literal
from backprop_explorer.graphs.limits import MAX_LETTERS
from backprop_explorer.messages.catalogues import Translator
from backprop_explorer.messages.errors import InputError
from backprop_explorer.notation.symbols import SampleLayout

LOSSES = {
    "half_squared_error": "sum((Y - {A}) ** 2) / 2",
    "squared_error": "sum((Y - {A}) ** 2)",
    "mean_squared_error": "sum((Y - {A}) ** 2) / {outputs}",
    "binary_cross_entropy": "-sum(Y * log({A}) + (1 - Y) * log(1 - {A}))",
    "cross_entropy": "-sum(Y * log({A}))",
}
# The same from the sums, for outputs so sure that they round to 0 or 1.
SURE_LOSSES = {
    "binary_cross_entropy": "sum(softplus({Z}) - Y * {Z})",
    "cross_entropy": "-sum(Y * log_softmax({Z}, axis={axis}))",
}
SURE = 1e-6


@dataclass(frozen=True)
class NetworkAsGraph:
    graph: Computation
    notes: list[str]


def as_graph(experiment: Experiment, samples_as: SampleLayout, say: Translator) -> NetworkAsGraph:
    sizes, too_large = (
        experiment.network.sizes,
        InputError("network_too_large_for_graph", ("network",)),
    )
    count = len(experiment.network.built.parameters) + experiment.batches.size * (
        sizes[0] + sizes[-1]
    )
    if 3 * count > MAX_LETTERS:
        raise too_large
    spend(5 * count)
    trace = experiment.stepped()
    if len(text := "\n".join(_lines(trace, samples_as == "rows"))) > MAX_LETTERS:
        raise too_large
    settings = {
        name: getattr(experiment, name) for name in ("optimizer", "learning_rate", "momentum")
    }
    notes = [say("graph.note.true_gradient")] * (experiment.rule != "gradient")
    return NetworkAsGraph(Computation.read({"program": text, **settings}), notes)


def _lines(trace: Trace, by_rows: bool) -> list[str]:
    network, settings, axis = trace.network, trace.settings, int(by_rows)

    def written(matrix: np.ndarray) -> str:
        return literal(matrix.T if by_rows else matrix)

    lines = [f"X = const({written(trace.before.a[0])})"]
    lines += [f"Y = const({written(trace.targets)})"] if trace.has_targets else []
    for l in network.layers:
        bias = written(network.b[l][:, None])
        lines += [
            f"W{l} = {written(network.W[l])}",
            f"b{l} = {bias if settings.train_biases else f'const({bias})'}",
        ]
    A = "X"
    for l, g in network.g.items():
        lines.append(f"Z{l} = {f'{A} @ W{l}' if by_rows else f'W{l} @ {A}'} + b{l}")
        call = {"identity": f"Z{l}", "softmax": f"softmax(Z{l}, axis={axis})"}.get(
            g.name, f"{g.name}(Z{l})"
        )
        lines.append(f"{(A := f'A{l}')} = {call}")
    if not trace.has_targets:
        return lines
    outputs, name = trace.before.a[network.depth], settings.loss.name
    is_sure = outputs.min() < SURE or outputs.max() > 1 - SURE
    loss = SURE_LOSSES[name] if is_sure and name in SURE_LOSSES else LOSSES[name]
    loss = loss.format(A=A, Z=f"Z{network.depth}", axis=axis, outputs=len(outputs))
    loss += f" / {trace.samples}" * (settings.reduction == "mean" and trace.samples > 1)
    for strength, term in ((settings.l1, "sum(abs(W{}))"), (settings.l2 / 2, "sum(W{} ** 2)")):
        loss += f" + {strength!r} * ({' + '.join(map(term.format, network.layers))})" * bool(
            strength
        )
    return [*lines, f"L = {loss}"]
