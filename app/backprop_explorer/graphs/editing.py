"""Editing a number in place, which rewrites the program's text."""

import ast
from typing import Annotated

import numpy as np
from pydantic import Field

from backprop_explorer.data.typed import read_number
from backprop_explorer.engine.arrays import Array
from backprop_explorer.experiments.validation import Model, Number
from backprop_explorer.graphs.computation import Computation
from backprop_explorer.graphs.limits import MAX_REWRITTEN
from backprop_explorer.graphs.notation.pen import Cell, cell_named
from backprop_explorer.graphs.source import Tree
from backprop_explorer.graphs.trace import GraphTrace
from backprop_explorer.messages.errors import InputError


class SetCell(Model):
    quantity: Annotated[str, Field(max_length=200)]
    """A leaf's value, such as `value:W:0:1`, or the output's gradient."""
    value: Number | Annotated[str, Field(max_length=100)]
    """A number, or text such as 1/3 or 0,5."""


def is_editable(trace: GraphTrace, cell: Cell) -> bool:
    program, node = trace.program, cell.node
    moved = program.leaves if trace.computation.state else []
    if sum(x.size for x in moved) > MAX_REWRITTEN or not all(x.written for x in moved):
        return False
    if cell.what == "gradient":
        is_named = program.names.get(node.name) is node
        return node is program.output and is_named and node.size <= MAX_REWRITTEN
    return bool(node.written and (node.size <= MAX_REWRITTEN or _literal_at(node.written, cell)))


def edited(computation: Computation, change: SetCell) -> Computation:
    """Where descent has moved the leaves, they are all written in, and it starts again there."""
    cell, trace = cell_named(computation.parsed, change.quantity), GraphTrace(computation)
    if not is_editable(trace, cell):
        raise InputError("cell_not_editable", ("quantity",))
    program, node = trace.program, cell.node
    number = read_number(change.value) if isinstance(change.value, str) else change.value
    numbers = (trace.value if cell.what == "value" else trace.gradient)(node).copy()
    numbers.flat[cell.at] = number

    moved = program.leaves if computation.state else []
    texts: dict[Tree, str] = {x.written: literal(trace.value(x)) for x in moved if x.written}
    last_line = ""
    if cell.what == "gradient":
        last_line = f"{node.name}.backward({literal(numbers)})"
        if program.upstream_tree:
            texts[program.upstream_tree], last_line = last_line, ""
    elif node.written:
        own = None if node in moved else _literal_at(node.written, cell)
        texts[own or node.written] = literal(np.array(number) if own else numbers)
    upstream = computation.upstream if cell.what == "value" else None
    text = program.source.rewritten(texts, last_line)
    return computation.changed(program=text, upstream=upstream, state=None)


def with_leaf(computation: Computation, name: str, numbers: Array) -> Computation:
    """The other leaves stay where descent has brought them."""
    program = computation.parsed
    if not (node := next(iter(program.bindings.get(name, [])), None)) or not node.written:
        raise InputError("cell_not_editable", (name,))
    text = program.source.rewritten({node.written: literal(numbers)})
    state = computation.state if node.role == "data" else None
    return computation.changed(program=text, state=state, upstream=None)


def _literal_at(tree: ast.expr, cell: Cell) -> ast.expr | None:
    for index in cell.indices:
        if not isinstance(tree, ast.List | ast.Tuple):
            return None
        tree = tree.elts[index]
    return tree


def literal(numbers: Array) -> str:
    if numbers.ndim:
        return f"[{', '.join(literal(np.asarray(row)) for row in numbers)}]"
    return repr(float(numbers) + 0.0).removesuffix(".0")
