"""The functions that a program may call. Each takes the call, and then its arguments."""

import ast
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial, reduce
from math import prod
from typing import Any

import numpy as np

from backprop_explorer.engine.operations import elementwise as each
from backprop_explorer.engine.operations import reductions
from backprop_explorer.engine.operations.activations import ACTIVATIONS, LeakyReLU, Softplus
from backprop_explorer.engine.operations.function import Function, Shape
from backprop_explorer.engine.operations.probabilities import (
    AlongAnAxis,
    LabelledCrossEntropy,
    LogSoftmax,
    Softmax,
)
from backprop_explorer.engine.operations.products import MatMul
from backprop_explorer.engine.operations.rearranging import (
    Concatenate,
    Detach,
    Reshape,
    Stack,
    Transpose,
)
from backprop_explorer.engine.operations.windows import Conv2d, MaxPool2d
from backprop_explorer.graphs.program import Node
from backprop_explorer.graphs.reading.arguments import Argument, Value, is_plain
from backprop_explorer.graphs.reading.builder import Builder, Constant, Operand
from backprop_explorer.graphs.source import Tree

Optional = Argument | None


@dataclass(frozen=True, slots=True)
class Call:
    """Python's own `max` and `sum` are `bare`: with no prefix, and not a method."""

    builder: Builder
    tree: Tree
    is_bare: bool = False

    def apply(self, function: Function, *operands: Operand) -> Operand:
        return self.builder.apply(self.tree, function, operands)

    def constant(self, values: Any, *, is_data: bool = False) -> Constant:
        return self.builder.constant(self.tree, values, is_data=is_data)


def _unary(function: Function, call: Call, x: Argument) -> Operand:
    return call.apply(function, x.operand())


def _binary(function: Function, call: Call, a: Argument, b: Argument) -> Operand:
    return call.apply(function, a.operand(), b.operand())


def leaky_relu(call: Call, x: Argument, negative_slope: Optional = None) -> Operand:
    leak = negative_slope.number(0, 1) if negative_slope else float(LeakyReLU.leak)
    return call.apply(each.Activate(LeakyReLU, leak), x.operand())


def square(call: Call, x: Argument) -> Operand:
    return call.apply(each.Power(), x.operand(), call.constant(2))


def dot(call: Call, a: Argument, b: Argument) -> Operand:
    left, right = a.operand(), b.operand()
    if len(right.shape) > 2:  # where dot is not the matrix product
        b.refuse("program_dot")
    return call.apply(MatMul() if left.shape and right.shape else each.Multiply(), left, right)


def _reduced(
    kind: type[reductions.Reduction],
    call: Call,
    x: Argument,
    axis: Optional = None,
    keepdims: Optional = None,
    *,
    ddof: int = 0,
) -> Operand:
    ndim = len((operand := x.operand()).shape)
    axes = axis.axes(ndim) if axis else tuple(range(ndim))
    return call.apply(kind(axes, bool(keepdims and keepdims.flag()), ddof), operand)


def mean(call: Call, x: Argument, axis: Optional = None, keepdims: Optional = None) -> Operand:
    return _reduced(reductions.Mean, call, x, axis, keepdims)


def total(call: Call, x: Argument, axis: Optional = None, keepdims: Optional = None) -> Operand:
    x = x.holding(value := x.evaluate(False))
    if call.is_bare and not axis and isinstance(value, list | tuple) and not is_plain(value):
        return reduce(partial(call.apply, each.Add()), x.operands())
    return _reduced(reductions.Sum, call, x, axis, keepdims)


def var(
    call: Call,
    x: Argument,
    axis: Optional = None,
    *,
    keepdims: Optional = None,
    ddof: Optional = None,
) -> Operand:
    lost = int(ddof.flag()) if ddof else 0
    return _reduced(reductions.Variance, call, x, axis, keepdims, ddof=lost)


def _extreme(
    kind: type[reductions.Reduction],
    of_two: Function,
    call: Call,
    x: Argument,
    *others: Argument,
    axis: Optional = None,
    keepdims: Optional = None,
) -> Operand:
    """max(x, 0) is the larger of the two, but np.max(x, 0) and x.max(0) name an axis."""
    x, values = x.holding(x.operand()), [other.holding(other.evaluate(False)) for other in others]
    if values and not call.is_bare and x.operand().shape:
        second = values[0].evaluate(False)
        is_array = isinstance(second, Node | Constant) and bool(second.shape)
        if not is_array and not isinstance(values[0].tree, ast.Call):  # such as tensor(0.)
            axis, keepdims, values = values[0], values[1] if values[1:] else keepdims, []
    if not values:
        return _reduced(kind, call, x, axis, keepdims)
    if axis:
        axis.refuse("program_arguments", usage=f"{kind.name}(a, b), {kind.name}(x, axis=…)")
    return reduce(partial(call.apply, of_two), [a.operand() for a in (x, *values)])


def _along(kind: type[AlongAnAxis], call: Call, x: Argument, axis: Optional = None) -> Operand:
    ndim = len((operand := x.operand()).shape)
    return call.apply(kind((axis or x.holding(call.constant(-1))).axis(ndim)), operand)


def _sizes(sizes: Sequence[Argument], shape: Optional = None) -> Shape:
    """Given one by one, or as one tuple."""
    return tuple(n for part in [*sizes, *filter(None, [shape])] for n in part.wholes())


def reshape(call: Call, x: Argument, *sizes: Argument, shape: Optional = None) -> Operand:
    return call.apply(Reshape(_sizes(sizes, shape)), x.operand())


def flatten(call: Call, x: Argument, start_dim: Optional = None) -> Operand:
    shape = (operand := x.operand()).shape
    return call.apply(
        Reshape((*shape[: start_dim.axis(len(shape)) if start_dim else 0], -1)), operand
    )


def unsqueeze(call: Call, x: Argument, axis: Argument) -> Operand:
    shape = (operand := x.operand()).shape
    at = axis.axis(len(shape) + 1)
    return call.apply(Reshape((*shape[:at], 1, *shape[at:])), operand)


def squeeze(call: Call, x: Argument, axis: Optional = None) -> Operand:
    shape = (operand := x.operand()).shape
    axes = axis.axes(len(shape)) if axis else range(len(shape))
    left = tuple(n for i, n in enumerate(shape) if n > 1 or i not in axes)
    return call.apply(Reshape(left), operand)


def swapaxes(call: Call, x: Argument, first: Argument, second: Argument) -> Operand:
    order = list(range(ndim := len((operand := x.operand()).shape)))
    i, j = first.axis(ndim), second.axis(ndim)
    order[i], order[j] = j, i
    return call.apply(Transpose(tuple(order)), operand)


def permute(call: Call, x: Argument, *order: Argument, axes: Optional = None) -> Operand:
    ndim = len((operand := x.operand()).shape)
    if not order and not axes:
        return call.apply(Transpose(tuple(reversed(range(ndim)))), operand)
    named = (axes or order[0]).holding(call.constant(_sizes(order, axes)))
    if len(wanted := named.axes(ndim)) != ndim:
        named.refuse("program_no_such_axis", count=ndim)
    return call.apply(Transpose(wanted), operand)


def transpose(call: Call, x: Argument, *order: Argument, axes: Optional = None) -> Operand:
    """Two axes are swapped, as in PyTorch. Any other number of them is NumPy's new order."""
    return swapaxes(call, x, *order) if len(order) == 2 else permute(call, x, *order, axes=axes)


def _joined(kind: type[Concatenate], call: Call, parts: Argument, axis: Optional = None) -> Operand:
    operands = parts.operands()
    ndim = len(operands[0].shape) + (kind is Stack)
    return call.apply(kind((axis or parts.holding(call.constant(0))).axis(ndim)), *operands)


def where(call: Call, mask: Argument, a: Argument, b: Argument) -> Operand:
    chooser = mask.operand()
    if not np.isin(mask.holding(chooser).fixed().array, (0, 1)).all():
        mask.refuse("program_mask")
    return call.apply(each.Where(), a.operand(), chooser, b.operand())


def masked_fill(call: Call, x: Argument, mask: Argument, value: Argument) -> Operand:
    return where(call, mask, value, x)


def conv2d(
    call: Call,
    x: Argument,
    kernel: Argument,
    stride: Optional = None,
    padding: Optional = None,
    *,
    bias: Optional = None,
) -> Operand:
    if stride and isinstance(third := stride.evaluate(False), Node) and third.shape:
        stride.refuse("program_bias")  # which is where PyTorch takes it
    function = Conv2d(stride.pair(1) if stride else (1, 1), padding.pair(0) if padding else (0, 0))
    y = call.apply(function, x.operand(), kernel.operand())
    if not bias:
        return y
    by_channel = call.apply(Reshape((-1, 1, 1)[-len(y.shape) :]), bias.operand())
    return call.apply(each.Add(), y, by_channel)


def max_pool2d(call: Call, x: Argument, size: Argument, stride: Optional = None) -> Operand:
    return call.apply(MaxPool2d(size.pair(1), (stride or size).pair(1)), x.operand())


def cross_entropy(call: Call, logits: Argument, labels: Argument) -> Operand:
    scores, chosen = logits.operand(), labels.operand()
    numbers, classes = labels.holding(chosen).indices(), prod(scores.shape[-1:])
    if numbers.shape == scores.shape and classes > 1:
        if np.isin(numbers, (0, 1)).all() and (numbers.sum(-1) == 1).all():  # one-hot rows
            chosen = call.constant(numbers.argmax(-1))
    elif scores.shape and not 0 <= numbers.min() <= numbers.max() < classes:
        labels.refuse("program_labels", last=classes - 1)
    return call.apply(LabelledCrossEntropy(), scores, chosen)


def linear(call: Call, x: Argument, kernel: Argument, bias: Optional = None) -> Operand:
    product = call.apply(MatMul(), x.operand(), permute(call, kernel))
    return call.apply(each.Add(), product, bias.operand()) if bias else product


def mse_loss(call: Call, outputs: Argument, labels: Argument) -> Operand:
    miss = call.apply(each.Subtract(), outputs.operand(), labels.operand())
    return mean(call, outputs.holding(square(call, outputs.holding(miss))))


def binary_cross_entropy_with_logits(call: Call, logits: Argument, labels: Argument) -> Operand:
    z = logits.operand()
    parts = call.apply(each.Activate(Softplus), z), call.apply(each.Multiply(), labels.operand(), z)
    return mean(call, logits.holding(call.apply(each.Subtract(), *parts)))


def dropout(call: Call, x: Argument, p: Optional = None, training: Optional = None) -> Operand:
    operand, rate = x.operand(), p.number(0, 1) if p else 0.5
    if training and not training.flag():
        return operand
    is_kept = call.builder.random(call.tree, operand.shape).random_sample(operand.shape) >= rate
    return call.apply(each.Dropout(), operand, call.constant(is_kept / (1 - rate or 1)))


def _drawn(
    method: str,
    call: Call,
    *sizes: Argument,
    shape: Optional = None,
    requires_grad: Optional = None,
) -> Operand:
    wanted = _sizes(sizes, shape)
    numbers = getattr(call.builder.random(call.tree, wanted), method)(wanted)
    return _marked(call, replace(call.constant(numbers), is_drawn=True), requires_grad)


def _filled(
    value: float,
    call: Call,
    *sizes: Argument,
    shape: Optional = None,
    requires_grad: Optional = None,
) -> Operand:
    call.builder.make_room(call.tree, wanted := _sizes(sizes, shape))
    return _marked(call, call.constant(np.full(wanted, value)), requires_grad)


def _marked(call: Call, operand: Operand, requires_grad: Optional) -> Operand:
    if not requires_grad or requires_grad.flag() or not isinstance(operand, Constant):
        return operand
    # An edit must not write the mark away.
    return replace(
        operand, is_data=True, written=None if operand.written is call.tree else operand.written
    )


def eye(call: Call, size: Argument) -> Operand:
    call.builder.make_room(call.tree, (n := size.whole(), n))
    return call.constant(np.eye(n))


def _triangle(
    keep: Callable[..., Any], call: Call, x: Argument, diagonal: Optional = None
) -> Operand:
    if len((operand := x.operand()).shape) < 2:
        x.refuse("program_no_such_axis", count=len(operand.shape))
    call.builder.make_room(call.tree, operand.shape[-2:])
    most = max(operand.shape)
    offset = max(-most, min(diagonal.whole(), most)) if diagonal else 0
    mask = call.constant(keep(np.ones(operand.shape[-2:]), offset))
    return call.apply(each.Multiply(), operand, mask)


def counted(call: Call, first: Argument, stop: Optional = None, step: Optional = None) -> range:
    start, end = (first.whole(), stop.whole()) if stop else (0, first.whole())
    if (stride := step.whole() if step else 1) == 0:
        (step or first).refuse("program_needs_whole")
    return range(start, end, stride)


def arange(call: Call, first: Argument, stop: Optional = None, step: Optional = None) -> Operand:
    numbers = counted(call, first, stop, step)
    call.builder.make_room(call.tree, (len(numbers),))
    return call.constant(np.arange(numbers.start, numbers.stop, numbers.step))


def backwards(call: Call, turns: Argument) -> Value:
    if not isinstance(value := turns.evaluate(False), range | list | tuple):
        turns.refuse("program_loop")
    call.builder.charge(call.tree, 0 if isinstance(value, range) else 0.01 * len(value))
    return value[::-1]


def array(call: Call, x: Argument, *, requires_grad: Optional = None) -> Operand:
    return _marked(call, x.operand(), requires_grad)


def unchanged(call: Call, x: Argument, *_: Argument) -> Operand:
    return x.operand()


def const(call: Call, x: Argument) -> Operand:
    if isinstance(operand := x.operand(), Constant):
        return replace(operand, is_data=True)
    return call.apply(Detach(), operand)


def size(call: Call, x: Argument, axis: Optional = None) -> Value:
    sizes = tuple(call.constant(n, is_data=True) for n in x.operand().shape)
    return sizes[axis.axis(len(sizes))] if axis else sizes


def length(call: Call, x: Argument) -> Value:
    if isinstance(value := x.evaluate(False), list | tuple | range):
        return call.constant(len(value), is_data=True)
    return size(call, x.holding(value), x.holding(call.constant(0)))


def seed(call: Call, number: Argument) -> None:
    call.builder.seed = abs(number.whole())


FUNCTIONS: dict[str, Callable[..., Value]] = {
    **{
        kind.name: partial(_unary, kind())
        for kind in (each.Exp, each.Log, each.Sqrt, each.Cos, each.Abs, each.Negate, Detach)
    },
    **{
        name: partial(_unary, each.Activate(ACTIVATIONS[name]))
        for name in ("sin", "tanh", "sigmoid", "relu", "softplus", "gelu")
    },
    **{
        kind.name: partial(_binary, kind())
        for kind in (each.Add, each.Subtract, each.Multiply, each.Divide, each.Power, MatMul)
    },
    "maximum": partial(_binary, each.Maximum()),
    "minimum": partial(_binary, each.Minimum()),
    "max": partial(_extreme, reductions.Max, each.Maximum()),
    "min": partial(_extreme, reductions.Min, each.Minimum()),
    "softmax": partial(_along, Softmax),
    "log_softmax": partial(_along, LogSoftmax),
    "concatenate": partial(_joined, Concatenate),
    "stack": partial(_joined, Stack),
    "randn": partial(_drawn, "standard_normal"),
    "rand": partial(_drawn, "random_sample"),
    "zeros": partial(_filled, 0.0),
    "ones": partial(_filled, 1.0),
    "tril": partial(_triangle, np.tril),
    "triu": partial(_triangle, np.triu),
    "sum": total,
    "range": counted,
    "reversed": backwards,
    "len": length,
    **dict.fromkeys(
        ("float", "double", "astype", "long", "int", "bool", "clone", "copy", "requires_grad_"),
        unchanged,
    ),
    **{
        function.__name__: function
        for function in (
            *(leaky_relu, square, dot, mean, var, where, masked_fill),
            *(reshape, flatten, unsqueeze, squeeze, swapaxes, permute, transpose),
            *(conv2d, max_pool2d, cross_entropy, dropout),
            *(linear, mse_loss, binary_cross_entropy_with_logits),
            *(array, const, eye, arange, size, seed),
        )
    },
}

# What NumPy, PyTorch, micrograd and DeZero call the same things.
OTHER_NAMES = {
    **dict.fromkeys(("tensor", "Tensor", "asarray", "Value", "Variable", "Parameter"), "array"),
    **dict.fromkeys(("mm", "bmm"), "matmul"),
    **dict.fromkeys(("cat", "concat"), "concatenate"),
    **{"ln": "log", "σ": "sigmoid", "fabs": "abs", "absolute": "abs", "pow": "power"},
    **{"neg": "negate", "negative": "negate", "mul": "multiply", "div": "divide"},
    **{"sub": "subtract", "amax": "max", "amin": "min", "view": "reshape", "t": "transpose"},
    **{"ravel": "flatten", "expand_dims": "unsqueeze", "manual_seed": "seed", "item": "const"},
}
NEAREST = {"clamp": "maximum", "clip": "maximum", "norm": "sqrt(sum(x ** 2))"}
OTHER_KEYWORDS = {
    **{"dim": "axis", "keepdim": "keepdims", "correction": "ddof", "unbiased": "ddof"},
    **{"kernel_size": "size", "weight": "kernel", "target": "labels", "k": "diagonal"},
}
PASSED_OVER_KEYWORDS = ("dtype", "device", "label", "name")
