"""A typed program as PyTorch runs it. Python itself executes the text, so nothing of the reader is
used but the leaves' numbers, which it may have drawn."""

import ast
import builtins
import math

import torch
from torch.nn import functional

LEAF_CALLS = {"randn", "zeros", "ones", "const"}


def tensor(x):
    return x if isinstance(x, torch.Tensor) else torch.tensor(x, dtype=torch.float64)


def unary(function):
    return lambda x, *more, **options: function(tensor(x), *more, **options)


def reduction(function, **fixed):
    def reduce(x, axis=None, keepdims=False):
        axes = tuple(range(x.ndim)) if axis is None else axis
        return function(x, dim=axes, keepdim=keepdims, **fixed)

    return reduce


def larger(x, other=None, **options):
    if other is None:
        return reduction(torch.amax)(x, **options)
    return torch.maximum(tensor(x), tensor(other))


def conv2d(x, kernel, stride=1, padding=0):
    if x.ndim == 2:
        return conv2d(x[None], kernel[None, None], stride, padding)[0]
    return functional.conv2d(x, kernel, None, stride, padding)


def max_pool2d(x, size, stride=None):
    return functional.max_pool2d(x[None], size, stride)[0]


NAMES = {
    **{name: unary(getattr(torch, name)) for name in ("exp", "log", "sin", "cos", "tanh", "abs")},
    **{name: unary(getattr(torch, name)) for name in ("sigmoid", "relu", "reshape", "detach")},
    **{name: unary(getattr(functional, name)) for name in ("leaky_relu", "gelu")},
    "sqrt": lambda x: torch.sqrt(x) if isinstance(x, torch.Tensor) else math.sqrt(x),
    "softplus": lambda x: functional.softplus(x, threshold=700),
    "maximum": larger,
    "minimum": lambda a, b: torch.minimum(tensor(a), tensor(b)),
    "max": larger,
    "min": reduction(torch.amin),
    "sum": reduction(torch.sum),
    "mean": reduction(torch.mean),
    "var": reduction(torch.var, correction=0),
    "softmax": lambda x, axis=-1: torch.softmax(x, axis),
    "log_softmax": lambda x, axis=-1: torch.log_softmax(x, axis),
    "transpose": lambda x, axes=None: x.permute(axes or tuple(reversed(range(x.ndim)))),
    "concatenate": torch.concatenate,
    "stack": lambda parts, axis=0: torch.stack(parts, axis),
    "where": lambda mask, a, b: torch.where(tensor(mask) == 1, tensor(a), tensor(b)),
    "cross_entropy": lambda z, labels: functional.cross_entropy(z, torch.as_tensor(labels).long()),
    "conv2d": conv2d,
    "max_pool2d": max_pool2d,
    "__builtins__": {"range": builtins.range},
}


def is_given(tree):
    """Whether it names no variable."""
    names = {part.id for part in ast.walk(tree) if isinstance(part, ast.Name)}
    return names <= LEAF_CALLS


class TorchProgram:
    """`leaves` pairs each of the reader's given nodes with a tensor of the same numbers."""

    def __init__(self, program):
        given = [node for node in program.nodes if node.role in ("leaf", "data")]
        self.leaves = [
            (node, torch.tensor(node.given).long())
            if node.is_pinned
            else (node, torch.tensor(node.given, requires_grad=node.role == "leaf"))
            for node in given
        ]
        self.masks = [
            torch.tensor(node.inputs[1].given)
            for node in program.nodes
            if node.function and node.function.name == "dropout"
        ]
        tree = ast.parse("\n".join(program.source.lines))
        for statement in ast.walk(tree):
            if isinstance(statement, ast.Assign) and is_given(statement.value):
                statement.value = ast.parse("next_leaf()").body[0].value
        self.code, self.output = compile(tree, "program", "exec"), program.output.name

    def run(self):
        """Its top-level names."""
        leaves, masks = (values for _, values in self.leaves), iter(self.masks)
        names = NAMES | {"next_leaf": leaves.__next__, "dropout": lambda x, p: x * next(masks)}
        exec(self.code, names)
        return names
