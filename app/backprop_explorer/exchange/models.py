"""Networks from PyTorch and scikit-learn. Live models are read as they are, and no file is ever
unpickled. A copy of a PyTorch model is run beside the original before it is handed over."""

import warnings
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from backprop_explorer.engine.arrays import Array, ignore_overflow
from backprop_explorer.engine.operations.losses import HalfSquaredError
from backprop_explorer.engine.propagation import Pass
from backprop_explorer.experiments.networks import Layers
from backprop_explorer.graphs.computation import Computation
from backprop_explorer.graphs.trace import GraphTrace
from backprop_explorer.messages.catalogues import Translator
from backprop_explorer.messages.errors import InputError, excerpt
from backprop_explorer.notation.formulas import ACTIVATION_FORMULAS

if TYPE_CHECKING:
    from backprop_explorer.exchange.torch_models import StackLayer, TracedModel

SKLEARN_ACTIVATIONS = {g.sklearn: name for name, g in ACTIVATION_FORMULAS.items() if g.sklearn}
TOLERANCE = 1e-7


class LayersWithFixedBiases(Layers):
    """Its biases were frozen, or stand in for none, so an experiment does not train them."""


def of_torch(model: Any, inputs: Any) -> Layers | Computation:
    if isinstance(model, type) or not hasattr(model, "named_parameters"):
        raise InputError("not_a_module", name=excerpt(repr(model)))
    from backprop_explorer.exchange.torch_models import TracedModel  # which needs PyTorch

    traced = TracedModel(model, inputs)
    stack = traced.stack()
    # A network's biases are all trained, or all left alone.
    is_mixed = stack and len({layer.module.bias is None for layer in stack}) > 1
    is_a_graph = is_mixed and traced.fits_a_graph
    result = _network(traced, stack) if stack and not is_a_graph else _graph(traced)
    _warn("python.some_biases", is_mixed and not is_a_graph)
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
    biases = [x.module.bias for x in stack if x.module.bias is not None]
    trained = [dW is not None for dW in dWs]
    keeps_biases = not biases or (any(trained) and not any(b.requires_grad for b in biases))
    trained += [] if keeps_biases else [b.requires_grad for b in biases]
    layers = [
        {
            "weights": array_of(x.module.weight),
            "biases": None if x.module.bias is None else array_of(x.module.bias),
            "activation": x.activation,
        }
        for x in stack
    ]
    network = (LayersWithFixedBiases if keeps_biases else Layers).read({"layers": layers})
    X = traced.inputs.reshape(-1, network.sizes[0]).T
    run = Pass(network.built, X.shape[1], HalfSquaredError, reduction="sum", to_inputs=True)
    run.forward(X)
    A = run.outputs.copy()
    if A.size != outputs.size:
        raise InputError("model_differs", what="outputs")
    dA = upstream.reshape(A.T.shape).T / (A if traced.ends_in_logs else 1)
    run.backward(A - dA)  # these targets make dA the upstream gradient
    theirs = np.exp(outputs) if traced.ends_in_logs else outputs
    _require_same("outputs", [(A.T, theirs)])
    if A.min() > 1e-6 or not traced.ends_in_logs:
        _require_same(
            "gradients",
            [(run.dA[0].T, dx), *zip(run.gradient.W.values(), dWs, strict=True)],
        )
    _warn("python.log_softmax", traced.ends_in_logs)
    _warn("python.frozen_weight", any(trained) and not all(trained))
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
    _require_same("outputs", [(trace.value(trace.program.output), outputs)])
    ours = (trace.gradient(trace.program.names[name]) for name in ("X", *leaves))
    _require_same("gradients", list(zip(ours, [dx, *gradients], strict=True)))
    return graph


def _require_same(what: str, pairs: Sequence[tuple[Array, Array | None]]) -> None:
    known = [(ours.ravel(), theirs.ravel()) for ours, theirs in pairs if theirs is not None]
    largest = max(np.abs(theirs).max() for _, theirs in known)
    for ours, theirs in known:
        size = max(np.abs(theirs).max(), 1e-2 * largest, 1e-3)
        if not np.abs(ours - theirs).max() <= TOLERANCE * size:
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
    return (Layers if any(has_bias) else LayersWithFixedBiases).read({"layers": layers})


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
    """x · matrix + offset."""
    name = type(step).__name__
    if not type(step).__module__.startswith("sklearn.") or not hasattr(step, "n_features_in_"):
        raise InputError("unsupported_step", name=name)
    eye, origin = np.eye(step.n_features_in_), np.zeros(step.n_features_in_)
    match name:
        case "MinMaxScaler" if not step.clip:
            return eye * step.scale_, step.min_
        case "StandardScaler":
            matrix = eye / (step.scale_ if step.with_std else 1)
            centre = step.mean_ if step.with_mean else origin
        case "RobustScaler":
            matrix = eye / (step.scale_ if step.with_scaling else 1)
            centre = step.center_ if step.with_centering else origin
        case "MaxAbsScaler" if not getattr(step, "clip", False):
            matrix, centre = eye / step.scale_, origin
        case "PCA":
            matrix = step.components_.T / (np.sqrt(step.explained_variance_) if step.whiten else 1)
            centre = step.mean_
        case _:
            raise InputError("unsupported_step", name=name)
    return matrix, -centre @ matrix
