"""Networks from PyTorch and scikit-learn. Live models are read as they are: neither library is
imported, and no file is ever unpickled."""

from collections.abc import Iterator
from typing import Any

from backprop_explorer.experiments.networks import Layers
from backprop_explorer.messages.errors import InputError
from backprop_explorer.notation.formulas import ACTIVATION_FORMULAS

TORCH_ACTIVATIONS = {
    g.torch_module: name for name, g in ACTIVATION_FORMULAS.items() if g.torch_module
}
TORCH_WITHOUT_EFFECT = ("Identity", "Dropout", "Flatten")  # on rows of inputs, when not training
SKLEARN_ACTIVATIONS = {g.sklearn: name for name, g in ACTIVATION_FORMULAS.items() if g.sklearn}


def from_torch(model: Any) -> Layers:
    """From an `nn.Sequential` of `Linear` layers and activations."""
    layers: list[dict[str, Any]] = []
    for module in _modules(model):
        name = _torch_name(module)
        if name == "Linear":
            biases = None if module.bias is None else _array(module.bias)
            layers.append(
                {"weights": _array(module.weight), "biases": biases, "activation": "identity"}
            )
        elif name not in TORCH_WITHOUT_EFFECT:
            if name not in TORCH_ACTIVATIONS or not _is_usual(module, TORCH_ACTIVATIONS[name]):
                raise InputError("unsupported_layer", name=repr(module).split("\n")[0][:100])
            if not layers or layers[-1]["activation"] != "identity":
                raise InputError("activation_alone", name=name)
            layers[-1]["activation"] = TORCH_ACTIVATIONS[name]
    return Layers.read({"layers": layers})


def from_sklearn(model: Any) -> Layers:
    """From a fitted `MLPClassifier` or `MLPRegressor`."""
    if not hasattr(model, "coefs_"):
        raise InputError("not_an_mlp", name=type(model).__name__)
    names = [model.activation] * (len(model.coefs_) - 1) + [model.out_activation_]
    if unknown := set(names) - set(SKLEARN_ACTIVATIONS):
        raise InputError("unsupported_layer", name=unknown.pop())
    layers = [
        {"weights": W.T, "biases": b, "activation": SKLEARN_ACTIVATIONS[name]}
        for W, b, name in zip(model.coefs_, model.intercepts_, names, strict=True)
    ]
    return Layers.read({"layers": layers})


def _array(tensor: Any) -> Any:
    return tensor.detach().cpu().double().numpy()


def _is_usual(module: Any, activation: str) -> bool:
    settings = ACTIVATION_FORMULAS[activation].torch_settings
    return all(getattr(module, name) in [*usual, None] for name, usual in settings.items())


def _modules(model: Any) -> Iterator[Any]:
    if _torch_name(model) == "Sequential":
        for module in model:
            yield from _modules(module)
    else:
        yield model


def _torch_name(module: object) -> str | None:
    """None for a user's own class, whose `forward` could do anything."""
    return type(module).__name__ if type(module).__module__.startswith("torch.nn.modules") else None
