"""A program as a script that stands alone. It is written from the nodes: none of the program's
own text goes in, but for its names."""

import builtins
import keyword
from typing import Any

import numpy as np

from backprop_explorer.effort import spend
from backprop_explorer.engine.operations.elementwise import Elementwise
from backprop_explorer.engine.operations.function import Shape
from backprop_explorer.engine.operations.products import MatMul
from backprop_explorer.engine.operations.rearranging import Index
from backprop_explorer.engine.operations.reductions import Reduction
from backprop_explorer.exchange.assets import TEMPLATES
from backprop_explorer.experiments.limits import MAX_ANSWER_NUMBERS
from backprop_explorer.graphs.editing import literal
from backprop_explorer.graphs.notation.rules import as_matrices, summed_axes
from backprop_explorer.graphs.notation.spellings import filled, options_of, spelling_of
from backprop_explorer.graphs.program import Node, Use
from backprop_explorer.graphs.trace import GraphTrace
from backprop_explorer.messages.errors import InputError

HELPERS = ("log_softmax", "normal_cdf", "one_hot", "scattered", "unpool", "windows", "conv2d")
TAKEN = {"np", "torch", "F", "math", "conv2d_backward", *HELPERS, *vars(builtins), *keyword.kwlist}


def numpy_script(trace: GraphTrace) -> str:
    script = _Script(trace, "np")
    lines = script.forward(), script.backward()
    text = "\n".join(line for part in lines for line in part)
    used = {name for name in HELPERS if f"{name}(" in text}
    return script.render("graph_numpy.py.jinja", forward=lines[0], backward=lines[1], used=used)


def torch_script(trace: GraphTrace) -> str:
    script = _Script(trace, "torch")
    return script.render("graph_torch.py.jinja", forward=script.forward())


class _Script:
    def __init__(self, trace: GraphTrace, library: str) -> None:
        self.trace, self.program, self.library = trace.require_finite(), trace.program, library
        self.nodes = [
            node
            for node in self.program.nodes
            if node is self.program.output or not (node.is_inline or self.program.is_hidden(node))
        ]
        count = sum(node.size for node in self.nodes if not node.function or _is_gathered(node))
        if count > MAX_ANSWER_NUMBERS:
            raise InputError("answer_too_large", (), count=count, limit=MAX_ANSWER_NUMBERS)
        spend(3 * count + 50 * len(self.nodes))
        self.taken = set(TAKEN)
        self.values = {node: self._fresh(*trace.names.parts(node)) for node in self.nodes}
        self.gradients = {node: self._fresh(f"d{name}") for node, name in self.values.items()}

    def _fresh(self, name: str, count: int | None = None) -> str:
        name = name.strip("_") or "x"
        name = ("" if name.isidentifier() else "x") + name + ("" if count is None else f"_{count}")
        while name in self.taken:
            name += "_"
        self.taken.add(name)
        return name

    def render(self, template: str, **parts: object) -> str:
        program, trace = self.program, self.trace
        given = [
            (self.values[node], literal(trace.value(node)), node.role == "leaf")
            for node in self.nodes
            if not node.function
        ]
        return TEMPLATES.get_template(template).render(
            given=given,
            output=self.values[program.output],
            upstream=literal(trace.gradient(program.output)),
            has_gradient=program.needs_gradient[program.output.number],
            leaves=[(self.values[leaf], self.gradients[leaf]) for leaf in program.leaves],
            **parts,
        )

    def forward(self) -> list[str]:
        return [f"{self.values[node]} = {self._code(node)}" for node in self.nodes if node.function]

    def _code(self, node: Node) -> str:
        spelling, fields = spelling_of(node), self._fields(node, 0)
        if self.library == "torch" and _is_gathered(node):
            x, function = node.inputs[0], self.trace.operation(node)
            cells = function.at([np.arange(float(x.size)).reshape(x.shape)]).Y
            return f"torch.take({fields['a']}, torch.tensor({literal(cells)}))"
        own = spelling.torch if self.library == "torch" else spelling.numpy
        return filled(
            own or f"{self.library}." * spelling.code[0].isalpha() + spelling.code, fields
        )

    def backward(self) -> list[str]:
        program, output = self.program, self.program.output
        lines = [
            f"{self.gradients[output]} = np.array({literal(self.trace.gradient(output))}, float)"
        ]
        started = {output}
        for node in reversed(self.nodes):
            for place, x in node.senders() if program.reaches_output(node) else ():
                if program.needs_gradient[x.number]:
                    earlier = f"{self.gradients[x]} + " * (x in started)
                    lines.append(f"{self.gradients[x]} = {earlier}{self._part(Use(node, place))}")
                    started.add(x)
        idle = (leaf for leaf in program.leaves if leaf not in started)
        return lines + [f"{self.gradients[x]} = np.zeros_like({self.values[x]})" for x in idle]

    def _part(self, use: Use) -> str:
        node, place = use
        rules, axes = spelling_of(node).back, summed_axes(use)
        part = filled(rules[min(place, len(rules) - 1)], self._fields(node, place))
        shape = as_matrices(node)[-1]
        if isinstance(node.function, MatMul):
            shape = (*shape[:-2], *as_matrices(node)[place][-2:])
        elif not isinstance(node.function, Elementwise):
            return part
        if axes:
            part = f"np.sum({part}, axis={axes[0] if len(axes) == 1 else axes})"
        return _reshaped(
            part, tuple(n for i, n in enumerate(shape) if i not in axes), use.input.shape
        )

    def _operand(self, node: Node, user: Node) -> str:
        if node in self.values:
            return self.values[node]
        number, is_bare = float(self.trace.value(node)), spelling_of(user).code.startswith("$a ")
        if is_bare:
            return f"({number!r})" if number < 0 else repr(number)
        return f"{'torch.tensor' if self.library == 'torch' else 'np.array'}({number!r})"

    def _fields(self, node: Node, place: int) -> dict[str, Any]:
        inputs, shapes = node.inputs, as_matrices(node)
        a, b, m = (
            self._operand(x, node) for x in (inputs[0], inputs[-1], inputs[len(inputs) // 2])
        )
        y, dy = self.values[node], self.gradients[node]
        fields = options_of(node, place) | {"a": a, "b": b, "m": m, "y": y, "dy": dy}
        if "$all" in spelling_of(node).code and not place:
            fields["all"] = ", ".join(self._operand(x, node) for x in inputs)
        if isinstance(node.function, Reduction):
            kept = node.function.kept_shape(inputs[0].shape) if node.shape else ()
            fields |= {"Dy": _reshaped(dy, node.shape, kept), "Yk": _reshaped(y, node.shape, kept)}
        exponent = float(self.trace.value(inputs[-1]).flat[0])
        fields["less"] = (
            f"({exponent - (exponent != 0)!r})" if inputs[-1].is_inline else f"({b} - ({b} != 0))"
        )
        return fields | {
            "a2": _reshaped(a, inputs[0].shape, shapes[0]),
            "b2": _reshaped(b, inputs[-1].shape, shapes[-2]),
            "dy2": _reshaped(dy, node.shape, shapes[-1]),
            "a4": (1, 1, *inputs[0].shape)[-4:],
            "b4": (1, 1, *inputs[-1].shape)[-4:],
        }


def _reshaped(code: str, shape: Shape, wanted: Shape) -> str:
    return code if shape == wanted else f"np.reshape({code}, {wanted})"


def _is_gathered(node: Node) -> bool:
    """PyTorch has no backward slices, and orders the axes of a mixed index otherwise."""
    if not isinstance(function := node.function, Index):
        return False
    is_backward = any(isinstance(part, slice) and (part.step or 1) < 0 for part in function.key)
    return is_backward or (
        function.may_repeat and (len(function.key) > 1 or function.key[0].ndim > 1)
    )
