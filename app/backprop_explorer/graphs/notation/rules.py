"""An operation's rule for whole arrays, with each array's shape under it."""

from typing import Any

from backprop_explorer.engine.operations.elementwise import Elementwise
from backprop_explorer.engine.operations.function import Shape, repeated_axes
from backprop_explorer.engine.operations.products import MatMul
from backprop_explorer.engine.operations.rearranging import Transpose
from backprop_explorer.graphs.notation.pen import Cell, Pen, What
from backprop_explorer.graphs.notation.spellings import filled, options_of, spelling_of
from backprop_explorer.graphs.program import Node, Use


def whole(pen: Pen, what: What, node: Node, shape: Shape | None = None, mark: str = "") -> str:
    if node.is_inline:
        return pen.value(node, 0)
    shape = node.shape if shape is None else shape
    letters = "d" * (what == "gradient") + pen.names.symbol(node) + mark
    sizes = r"{\times}".join(map(str, shape))
    return pen.linked(Cell(what, node), rf"\underset{{{sizes}}}{{{letters}}}" if shape else letters)


def forward_rule(pen: Pen, node: Node) -> str:
    fields = _fields(pen, node, 0, is_back=False)
    return f"{fields['y']} = {filled(spelling_of(node).latex, fields)}"


def backward_rule(pen: Pen, use: Use) -> str:
    """What one use sends back."""
    node, place = use
    spelling, fields = spelling_of(node), _fields(pen, node, place, is_back=True)
    if spelling.rule:
        rule = filled(spelling.rule[min(place, len(spelling.rule) - 1)], fields)
    else:
        local = filled(spelling.local[place], fields).removesuffix("^{1}")
        rule = {"1": "{}", "(-1)": "-{}"}.get(local, r"{} \odot {}").format(fields["dy"], local)
    axes = summed_axes(use)
    return rf"\sum{_under(axes)} {rule}" if axes else rule


def receiver(pen: Pen, use: Use) -> str:
    """The gradient that `backward_rule` gives, in the shape that the rule has it."""
    node, place = use
    return whole(
        pen, "gradient", node.inputs[place], as_matrices(node)[place - len(node.inputs) - 1]
    )


def summed_axes(use: Use) -> tuple[int, ...]:
    """Those along which a broadcast repeated the input."""
    node, shape = use.node, use.node.inputs[use.place].shape
    if isinstance(node.function, MatMul):
        shapes = as_matrices(node)
        return repeated_axes(shapes[use.place][:-2], shapes[-1][:-2])
    return repeated_axes(shape, node.shape) if isinstance(node.function, Elementwise) else ()


def _under(axes: tuple[int, ...]) -> str:
    return rf"_{{\text{{axis {','.join(map(str, axes))}}}}}"


def as_matrices(node: Node) -> list[Shape]:
    """The shapes of the inputs and the result. In a product, a vector is a row or a column."""
    shapes = [x.shape for x in (*node.inputs, node)]
    if not isinstance(node.function, MatMul):
        return shapes
    a, b = (1, *shapes[0])[-max(2, len(shapes[0])) :], (*shapes[1], 1)[: max(2, len(shapes[1]))]
    return [a, b, node.function.shape([a, b])]


def _fields(pen: Pen, node: Node, place: int, *, is_back: bool) -> dict[str, Any]:
    shapes, inputs = as_matrices(node), node.inputs
    fields: dict[str, Any] = options_of(node, place, most=6) | {"times": r"\odot"}
    named: dict[str, tuple[What, Node, Shape]] = {
        "a": ("value", inputs[0], shapes[0]),
        "b": ("value", inputs[-1], shapes[-2]),
        "m": ("value", inputs[len(inputs) // 2], shapes[len(inputs) // 2]),
        "y": ("value", node, shapes[-1]),
        "dy": ("gradient", node, shapes[-1]),
    }
    # Under a fraction, a power or a function, a shape would only clutter.
    has_shapes = not isinstance(node.function, Elementwise) or spelling_of(node).glyph in "+−×"
    for letter, (what, x, shape) in named.items():
        is_sized = has_shapes or letter == ("dy" if is_back else "y")
        fields[letter] = fields[letter.upper()] = whole(pen, what, x, shape if is_sized else ())
        turned = (*shape[:-2], *shape[-2:][::-1])
        if isinstance(node.function, Transpose):
            turned = node.shape if letter == "a" else inputs[0].shape
        fields[f"{letter}T"] = whole(pen, what, x, turned, r"^{\top}")
    exponent = inputs[-1]
    is_plain = exponent.is_inline
    fields["less"] = (
        pen.number(float(pen.trace.value(exponent)) - 1, bare=True)
        if is_plain
        else f"{fields['b']} - 1"
    )
    fields["all"] = ", ".join(
        [whole(pen, "value", x) for x in inputs[:4]] + [r"\ldots"] * (len(inputs) > 4)
    )
    axes = fields.get("axes") or (fields.get("axis", 0),)
    fields["axes"] = _under(axes) if len(axes) < len(inputs[0].shape) else ""
    return fields
