"""A live PyTorch model, traced into its operations. Only importing one loads this, and PyTorch."""

import operator
from copy import deepcopy
from dataclasses import dataclass
from typing import Any

import numpy as np
import torch
from torch import fx, nn

from backprop_explorer.engine.arrays import Array
from backprop_explorer.engine.randomness import seeded
from backprop_explorer.graphs.editing import literal
from backprop_explorer.graphs.limits import MAX_LETTERS
from backprop_explorer.messages.errors import InputError, excerpt

SAMPLES, LETTERS_A_NUMBER = 3, 24
ACTIVATIONS = (
    "sigmoid",
    "tanh",
    "relu",
    "leaky_relu",
    "softplus",
    "gelu",
    "sin",
    "softmax",
    "log_softmax",
)
WITHOUT_EFFECT = (
    "identity",
    "dropout",
    "flatten",
    "view",
    "reshape",
    "squeeze",
    "contiguous",
    "float",
)
# Each module's function, the attributes that are its arguments, and those that must be as usual.
MODULES: dict[type, tuple[str, tuple[str, ...], dict[str, Any]]] = {
    nn.Linear: ("linear", (), {}),
    nn.Conv2d: (
        "conv2d",
        ("stride", "padding"),
        {"groups": 1, "dilation": (1, 1), "padding_mode": "zeros"},
    ),
    nn.MaxPool2d: (
        "max_pool2d",
        ("kernel_size", "stride"),
        {"padding": 0, "dilation": 1, "ceil_mode": False},
    ),
    nn.LayerNorm: ("layer_norm", (), {}),
    nn.Sigmoid: ("sigmoid", (), {}),
    nn.Tanh: ("tanh", (), {}),
    nn.ReLU: ("relu", (), {}),
    nn.LeakyReLU: ("leaky_relu", ("negative_slope",), {}),
    nn.Softplus: ("softplus", (), {"beta": 1, "threshold": 20}),
    nn.GELU: ("gelu", (), {"approximate": "none"}),
    nn.Softmax: ("softmax", ("dim",), {}),
    nn.LogSoftmax: ("log_softmax", ("dim",), {}),
    nn.Flatten: ("flatten", ("start_dim",), {"end_dim": -1}),
    nn.Identity: ("identity", (), {}),
    nn.Dropout: ("identity", (), {}),
}
OPERATORS = {
    operator.add: "+",
    operator.sub: "-",
    operator.mul: "*",
    operator.truediv: "/",
    operator.pow: "**",
    operator.matmul: "@",
    operator.floordiv: "//",
}
PASSED_OVER = ("inplace", "_stacklevel", "dtype", "approximate", "return_indices")
USUAL_ARGUMENTS = {"padding": 0, "dilation": 1, "ceil_mode": False}


@dataclass
class StackLayer:
    name: str  # with its dot
    module: Any
    activation: str = "identity"


class _InFloat64(torch.overrides.TorchFunctionMode):  # type: ignore[misc]
    """For a `forward` that calls `.float()`."""

    def __torch_function__(self, func: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        return (torch.Tensor.double if func is torch.Tensor.float else func)(*args, **kwargs or {})


def _copy_of(model: Any) -> Any:
    """In float64, so that rounding is not taken for a difference."""
    for module in model.modules():
        for hook in (*module._forward_pre_hooks.values(), *module._forward_hooks.values()):
            if not type(hook).__module__.startswith("torch.nn.utils"):  # pruning and norms
                raise InputError("model_hook", name=type(module).__name__)
    # Pruned weights cannot be copied, and are worked out again by the next pass.
    derived = (x for module in model.modules() for x in vars(module).values() if torch.is_tensor(x))
    return (
        deepcopy(model, {id(x): x.detach().cpu().double() for x in derived}).cpu().double().eval()
    )


class TracedModel:
    def __init__(self, original: Any, inputs: Any) -> None:
        is_one_layer = type(original).__module__.startswith("torch.nn") and not isinstance(
            original, nn.Sequential
        )
        self.prefix = "0" if is_one_layer else ""
        try:
            with torch.inference_mode(False):
                self.model = _copy_of(original)
                self.root = nn.Sequential(self.model) if is_one_layer else self.model
                self.nodes = list(fx.Tracer().trace(self.root).nodes)
        except InputError:
            raise
        except Exception as error:
            name = type(original).__name__
            raise InputError("model_untraceable", name=name, reason=str(error)[:150]) from None
        self.calls = [self._call_of(node) for node in self.nodes]
        for node, (name, options) in zip(self.nodes[:-1], self.calls, strict=False):
            is_in_place = (
                name.endswith("_")
                or options.get("inplace")
                or getattr(self._module_of(node), "inplace", False)
            )
            if is_in_place and not node.users:
                raise InputError("unsupported_layer", name=f"{name} (in place)")
        self.inputs = self._example(inputs)

    def _module_of(self, node: fx.Node) -> Any:
        return self.root.get_submodule(str(node.target)) if node.op == "call_module" else None

    def _call_of(self, node: fx.Node) -> tuple[str, dict[str, Any]]:
        """Its function's name, and its arguments that are options."""
        if (module := self._module_of(node)) is None:
            return getattr(node.target, "__name__", str(node.target)), dict(node.kwargs)
        kind = next((kind for kind in type(module).__mro__ if kind in MODULES), None)
        name, arguments, usual = MODULES[kind] if kind else ("", (), {})
        if not name or any(getattr(module, key) != value for key, value in usual.items()):
            raise InputError("unsupported_layer", name=repr(module).split("\n")[0][:100])
        return name, {
            key: value for key in arguments if (value := getattr(module, key)) is not None
        }

    def _example(self, inputs: Any) -> Array:
        if inputs is None:
            first = next(
                (m for m in map(self._module_of, self.nodes) if hasattr(m, "weight")), None
            )
            if first is None or isinstance(first, nn.Conv2d):
                raise InputError("model_needs_inputs", ("inputs",))
            inputs = seeded(0).standard_normal((SAMPLES, first.weight.shape[-1])).round(2)
        if not isinstance(inputs, np.ndarray) or inputs.dtype == object:
            raise InputError("list_type", ("inputs",))
        return inputs.astype(float)

    def stack(self) -> list[StackLayer] | None:
        """Its layers, if it is nothing but different Linear layers with an activation each."""
        chain, node = [], self.nodes[-1].args[0]
        while isinstance(node, fx.Node) and node.op != "placeholder":
            chain.append(node)
            node = node.args[0] if node.args else None
        layers: list[StackLayer] = []
        for link in reversed(chain):
            (name, options), module = self.calls[self.nodes.index(link)], self._module_of(link)
            leak = (
                options.get("negative_slope", (*link.args, 0.01)[1])
                if name == "leaky_relu"
                else 0.01
            )
            if name == "linear" and module is not None:
                own = str(link.target).removeprefix(self.prefix)
                layers.append(StackLayer(f"{own}." if own else "", module))
            elif (
                name in ACTIVATIONS
                and layers
                and layers[-1].activation == "identity"
                and leak == 0.01
            ):
                layers[-1].activation = name.removeprefix("log_")
            elif name not in WITHOUT_EFFECT:
                return None
        tensors = [id(p) for layer in layers for p in layer.module.parameters()]
        is_plain = len(set(tensors)) == len(tensors) and all(
            x.activation != "softmax" for x in layers[:-1]
        )
        return layers if layers and node is not None and is_plain else None

    @property
    def fits_a_graph(self) -> bool:
        numbers = self.inputs.size + sum(p.numel() for p in self.model.parameters())
        return bool(LETTERS_A_NUMBER * numbers <= MAX_LETTERS)

    @property
    def ends_in_logs(self) -> bool:
        return any(name == "log_softmax" for name, _ in self.calls)

    def run(self, tensors_of: Any) -> tuple[Array, Array, Array, list[Array | None]]:
        """On the example: outputs, an upstream gradient, and the gradients that it gives the inputs
        and `tensors_of()`. The pass also brings pruned and weight-normed weights up to date."""
        with torch.inference_mode(False), torch.enable_grad(), nn.utils.parametrize.cached():
            x = torch.tensor(self.inputs, requires_grad=True)
            try:
                with _InFloat64():
                    y = self.model(x * 1)
                upstream = torch.tensor(seeded(1).standard_normal(tuple(y.shape))).to(y)
            except Exception as error:
                raise InputError(
                    "model_fails", ("inputs",), shape=self.inputs.shape, reason=str(error)[:150]
                ) from None
            tensors = [x, *tensors_of()]
            wanted = [t for t in tensors if t.requires_grad and y.requires_grad]
            found = iter(
                torch.autograd.grad(y, wanted, upstream, materialize_grads=True) if wanted else ()
            )
        dx, *others = (
            array_of(next(found)) if wanted and t.requires_grad else None for t in tensors
        )
        return array_of(y), array_of(upstream), np.zeros(x.shape) if dx is None else dx, others

    def program(self) -> tuple[str, dict[str, Any]]:
        """Its text, and how to get each leaf's tensor."""
        leaves: dict[int, tuple[str, Any, str]] = {}

        def leaf(owner: Any, path: str, field: str) -> str:
            tensor = getattr(owner, field)
            key = id(tensor) if isinstance(tensor, nn.Parameter) else hash((id(owner), field))
            name = "_".join(filter(None, (field, path.replace(".", "_"))))
            return leaves.setdefault(key, (name, owner, field))[0]

        lines = [
            f"{self._name(node)} = {self._code(node, *call, leaf)}"
            for node, call in zip(self.nodes, self.calls, strict=True)
            if node.op != "placeholder"
        ]
        tensors = {name: getattr(owner, field) for name, owner, field in leaves.values()}
        if not self.fits_a_graph:
            raise InputError("model_too_large_for_graph", name=type(self.model).__name__)
        given = [f"X = const({literal(self.inputs)})"]
        for name, tensor in tensors.items():
            numbers = literal(array_of(tensor))
            given.append(f"{name} = {numbers if tensor.requires_grad else f'const({numbers})'}")
        return "\n".join(given + lines), {
            name: (owner, field) for name, owner, field in leaves.values()
        }

    def _name(self, node: fx.Node) -> str:
        return {"placeholder": "X", "output": "Y"}.get(node.op, f"h{self.nodes.index(node)}")

    def _text(self, value: Any) -> str:
        if isinstance(value, fx.Node):
            return self._name(value)
        if isinstance(value, slice):
            return ":".join(
                "" if end is None else self._text(end)
                for end in (value.start, value.stop, value.step)
            )
        if isinstance(value, list | tuple):
            return f"({', '.join(map(self._text, value))},)"
        return (
            "..."
            if value is ...
            else repr(value)
            if isinstance(value, int | float | None)
            else excerpt(value)
        )

    def _code(self, node: fx.Node, name: str, options: dict[str, Any], leaf: Any) -> str:
        arguments, module = [*map(self._text, node.args)], self._module_of(node)
        if node.op == "get_attr":
            path, _, field = str(node.target).rpartition(".")
            return str(leaf(self.root.get_submodule(path), path, field))
        if node.op == "output" or name in ("identity", "dropout", "contiguous"):
            return arguments[0]
        if node.target in OPERATORS:
            return f" {OPERATORS[node.target]} ".join(
                f"({x})" if x[0] == "-" else x for x in arguments
            )
        if name == "getattr":
            return f"{arguments[0]}.{arguments[1]}"
        if name == "getitem":
            return f"{arguments[0]}[{arguments[1].removeprefix('(').removesuffix(')')}]"
        owned = {
            field: leaf(module, str(node.target), field)
            for field in ("weight", "bias")
            if getattr(module, field, None) is not None
        }
        if name == "layer_norm" and module is not None:
            x, axes = (
                arguments[0],
                f"axis={tuple(range(-len(module.normalized_shape), 0))}, keepdims=True",
            )
            code = f"({x} - mean({x}, {axes})) / sqrt(var({x}, {axes}) + {module.eps})"
            return code + "".join(
                f" {sign} {name}" for sign, name in zip("*+", owned.values(), strict=False)
            )
        kept = {
            k: self._text(v)
            for k, v in options.items()
            if k not in PASSED_OVER and (v is not None) and USUAL_ARGUMENTS.get(k, ...) != v
        }
        arguments += [f"{key}={value}" for key, value in (owned | kept).items()]
        return f"torch.{name}({', '.join(arguments)})"


def array_of(tensor: Any) -> Array:
    values: Array = tensor.detach().cpu().double().numpy()
    return values
