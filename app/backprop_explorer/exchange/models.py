"""Networks from PyTorch and scikit-learn. Live models are read as they are, and no file is ever
unpickled. What comes out is run beside the original before it is handed over."""

import warnings
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from backprop_explorer.engine.arrays import Array, ignore_overflow
from backprop_explorer.engine.operations.losses import HalfSquaredError
from backprop_explorer.engine.propagation import Pass
from backprop_explorer.engine.randomness import seeded
from backprop_explorer.experiments.networks import Layers
from backprop_explorer.graphs.computation import Computation
from backprop_explorer.graphs.trace import GraphTrace
from backprop_explorer.messages.catalogues import Translator
from backprop_explorer.messages.errors import InputError, excerpt
from backprop_explorer.notation.formulas import ACTIVATION_FORMULAS

if TYPE_CHECKING:
    from backprop_explorer.exchange.torch_models import StackLayer, TracedModel

SKLEARN_ACTIVATIONS = {g.sklearn: name for name, g in ACTIVATION_FORMULAS.items() if g.sklearn}
TOLERANCES = {8: 1e-9, 4: 1e-4, 2: 0.15}  # by the bytes of the model's numbers


class BiasFreeLayers(Layers):
    """Its biases stand in for none, so an experiment leaves them at 0."""


def of_torch(model: Any, inputs: Any) -> Layers | Computation:
    if not hasattr(model, "named_parameters"):
        raise InputError("not_a_module", name=excerpt(repr(model)))
    from backprop_explorer.exchange.torch_models import TracedModel  # which needs PyTorch

    traced = TracedModel(model, inputs)
    stack = traced.stack()
    # A network's biases are all trained, or all left alone.
    is_a_network = stack and len({layer.module.bias is None for layer in stack}) == 1
    result = _network(traced, stack) if stack and is_a_network else _graph(traced)
    for name, module in model.named_modules():
        is_derived = (
            hasattr(getattr(module, "weight", None), "shape")
            and module._parameters.get("weight") is None
        )
        _warn("python.derived_weight", is_derived, name=name or type(module).__name__)
    return result


def _warn(key: str, is_so: object = True, **facts: object) -> None:
    if is_so:
        warnings.warn(Translator()(key, **facts), stacklevel=4)


@ignore_overflow
def _network(traced: "TracedModel", stack: "list[StackLayer]") -> Layers:
    from backprop_explorer.exchange.torch_models import array_of

    outputs, upstream, dx, dWs = traced.run(lambda: [layer.module.weight for layer in stack])
    has_biases = stack[0].module.bias is not None
    layers = [
        {
            "weights": array_of(x.module.weight),
            "biases": array_of(x.module.bias) if has_biases else None,
            "activation": x.activation,
        }
        for x in stack
    ]
    network = (Layers if has_biases else BiasFreeLayers).read({"layers": layers})
    X = traced.inputs.reshape(-1, network.sizes[0]).T
    run = Pass(network.built, X.shape[1], HalfSquaredError, reduction="sum", to_inputs=True)
    run.forward(X)
    A = run.outputs.copy()
    if A.size != outputs.size:
        raise InputError("model_differs", what="outputs")
    dA = upstream.reshape(A.T.shape).T / (A if traced.ends_in_logs else 1)
    run.backward(A - dA)  # these targets make dA the upstream gradient
    theirs = np.exp(outputs) if traced.ends_in_logs else outputs
    _require_same(traced, "outputs", [(A.T, theirs)])
    if A.min() > 1e-6 or not traced.ends_in_logs:
        _require_same(
            traced,
            "gradients",
            [(run.dA[0].T, dx), *zip(run.gradient.W.values(), dWs, strict=True)],
        )
    _warn("python.log_softmax", traced.ends_in_logs)
    _warn(
        "python.frozen_weight", any(dW is None for dW in dWs) and any(dW is not None for dW in dWs)
    )
    return network


def _graph(traced: "TracedModel") -> Computation:
    traced.run(list)
    text, leaves = traced.program()
    outputs, upstream, dx, gradients = traced.run(
        lambda: [getattr(*leaf) for leaf in leaves.values()]
    )
    try:
        graph = Computation(program=text)
        if graph.parsed.output.shape != outputs.shape:
            raise InputError("model_differs", what="outputs")
    except InputError as error:
        if "function" not in error.code and error.code not in (
            "program_arguments",
            "program_unsupported",
        ):
            raise
        raise InputError("unsupported_layer", name=error.values["found"]) from None
    trace = GraphTrace(graph.changed(upstream=upstream.tolist())).require_finite()
    _require_same(traced, "outputs", [(trace.value(trace.program.output), outputs)])
    ours = (trace.gradient(trace.program.names[name]) for name in ("X", *leaves))
    _require_same(traced, "gradients", list(zip(ours, [dx, *gradients], strict=True)))
    return graph


def _require_same(
    traced: "TracedModel", what: str, pairs: Sequence[tuple[Array, Array | None]]
) -> None:
    known = [(ours.ravel(), theirs.ravel()) for ours, theirs in pairs if theirs is not None]
    largest = max(np.abs(theirs).max() for _, theirs in known)
    for ours, theirs in known:
        size = max(np.abs(theirs).max(), 1e-2 * largest, 1e-3)
        if not np.abs(ours - theirs).max() <= TOLERANCES[traced.dtype.itemsize] * size:
            raise InputError("model_differs", what=what)


def of_state_dict(arrays: Mapping[str, Array], activations: Sequence[str]) -> Layers:
    """It holds no activations, and only its order says how its layers follow one another."""
    for key, values in arrays.items():
        if (key.rpartition(".")[2], np.ndim(values)) not in (("weight", 2), ("bias", 1)):
            raise InputError("state_dict_key", name=excerpt(key))
    names = [key.removesuffix("weight") for key in arrays if key.endswith("weight")]
    if len(activations) != len(names) and (activations or len(names) != 1):
        raise InputError("state_dict_activations", ("activations",), count=len(names))
    layers = [
        {"weights": arrays[f"{name}weight"], "biases": arrays.get(f"{name}bias"), "activation": g}
        for name, g in zip(names, activations or ["identity"], strict=True)
    ]
    has_bias = [f"{name}bias" in arrays for name in names]
    _warn("python.some_biases", any(has_bias) and not all(has_bias))
    return (Layers if any(has_bias) else BiasFreeLayers).read({"layers": layers})


def from_sklearn(model: Any) -> Layers:
    """From a fitted `MLPClassifier` or `MLPRegressor`, or a pipeline that ends in one. Its scalers
    go into the first layer, so the network takes the pipeline's own inputs."""
    *steps, model = [
        step
        for _, step in getattr(model, "steps", [("", model)])
        if step not in (None, "passthrough")
    ]
    if not hasattr(model, "coefs_"):
        raise InputError("not_an_mlp", name=type(model).__name__)
    names = [model.activation] * (len(model.coefs_) - 1) + [model.out_activation_]
    if unknown := set(names) - set(SKLEARN_ACTIVATIONS):
        raise InputError("unsupported_layer", name=unknown.pop())
    weights, biases = list(model.coefs_), list(model.intercepts_)
    for step in reversed(steps):
        matrix, offset = _as_affine(step)
        weights[0], biases[0] = matrix @ weights[0], offset @ weights[0] + biases[0]
    layers = [
        {"weights": W.T, "biases": b, "activation": SKLEARN_ACTIVATIONS[name]}
        for W, b, name in zip(weights, biases, names, strict=True)
    ]
    return Layers.read({"layers": layers})


def _as_affine(step: Any) -> tuple[Array, Array]:
    """x · matrix + offset, as the step's own answers show."""
    refusal = InputError("unsupported_step", name=type(step).__name__)
    try:
        with warnings.catch_warnings(action="ignore"):  # about the columns' names
            count = step.n_features_in_
            trials = seeded(0).standard_normal((8, count)) * np.logspace(-1, 9, 8)[:, None]
            probes = np.vstack([np.zeros(count), np.eye(count) * 2**20, trials])
            answers = np.asarray(step.transform(probes.copy()), float)
    except (AttributeError, TypeError, ValueError):
        raise refusal from None
    offset, matrix = answers[0], (answers[1 : count + 1] - answers[0]) / 2**20
    gaps = np.abs(trials @ matrix + offset - answers[count + 1 :])
    if not (gaps <= 1e-7 * (np.abs(trials) @ np.abs(matrix) + np.abs(offset))).all():
        raise refusal
    return matrix, offset
