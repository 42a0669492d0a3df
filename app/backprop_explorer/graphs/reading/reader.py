"""Walks a program's statements. Loops are unrolled, and calls are written out."""

import ast
import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from backprop_explorer.effort import spend
from backprop_explorer.engine.arrays import Array, ignore_overflow
from backprop_explorer.engine.operations.rearranging import Index
from backprop_explorer.graphs import limits
from backprop_explorer.graphs.program import Node, Program, shape_text
from backprop_explorer.graphs.reading.arguments import Value, as_operand, is_plain
from backprop_explorer.graphs.reading.builder import Builder, Constant
from backprop_explorer.graphs.reading.expressions import Expressions, gives_a_pair
from backprop_explorer.graphs.reading.groups import numbered_groups
from backprop_explorer.graphs.source import Source, Tree
from backprop_explorer.messages.errors import InputError

PARSING_COST = 1.5  # microseconds for each letter

PASSED_OVER_CALLS = ("print", "backward", "retain_grad", "zero_grad", "draw_dot")
_ASKS_FOR_GRADIENT = re.compile(r"requires_grad(_\(|\s*=\s*True)|Parameter\(")
PASSED_OVER_FIELDS = ("grad", "label", "name")


@ignore_overflow
def read(text: str) -> Program:
    source = Source(text)
    spend(PARSING_COST * len(text))
    reader = Reader(source)
    for statement in source.statements():
        try:
            reader.run([statement])
        except RecursionError:
            source.refuse(statement, "program_too_nested")
    return reader.program()


class _ReturnError(Exception):
    """Carries a function's result out of its loops."""


class Reader:
    def __init__(self, source: Source) -> None:
        self.source, self.builder = source, Builder(source)
        self.expressions = Expressions(self.builder, self._call)
        self.scopes = self.expressions.scopes
        self.calls: list[ast.FunctionDef] = []
        self.wanted: set[Node] = set()  # by requires_grad
        self.defaults: dict[ast.FunctionDef, list[Value]] = {}
        self.loops, self.has_gone_back = 0, False
        self.bindings: defaultdict[str, list[Node]] = defaultdict(list)
        self.named_at: dict[Node, int] = {}  # how deep in calls
        self.last: tuple[Tree, Value] | None = None
        self.upstream: tuple[ast.stmt, Array] | None = None

    def program(self) -> Program:
        if not self.last:
            raise InputError("program_empty", ("program",))
        tree, value = self.last
        output = self.builder.node(tree, as_operand(self.builder, tree, value))
        self._settle_leaves()
        statement, upstream = self.upstream or (None, None)
        if statement and upstream is not None and upstream.shape != output.shape:
            shapes = {"a": shape_text(upstream.shape), "b": shape_text(output.shape)}
            self.source.refuse(statement, "misfit_upstream", **shapes)
        names = {name: x for name, x in self.scopes[0].items() if isinstance(x, Node)}
        return Program(
            source=self.source,
            nodes=self.builder.nodes,
            names=names,
            bindings=dict(self.bindings),
            output=output,
            groups=numbered_groups(self.builder.root),
            upstream=upstream,
            upstream_tree=statement,
            reading_cost=self.builder.reading_cost
            + PARSING_COST * sum(map(len, self.source.lines)),
            cost=self.builder.pass_cost,
        )

    def _settle_leaves(self) -> None:
        """Where PyTorch code asks for some gradients, its other tensors are data. And where starts
        are all that there is to move, descent moves them."""
        leaves = [node for node in self.builder.nodes if node.role == "leaf"]
        texts = {leaf: self.source.segment(leaf.tree) for leaf in leaves if leaf.written}
        wanted = self.wanted | {x for x, text in texts.items() if _ASKS_FOR_GRADIENT.search(text)}
        for leaf, text in texts.items():
            if wanted and leaf not in wanted and text.startswith("torch."):
                leaf.role = "data"
        for node in self.builder.nodes:
            if node.is_start and not node.is_pinned and not leaves:
                node.role, node.is_start = "leaf", False

    def _mark(self, owner: ast.expr, *, is_wanted: bool) -> None:
        if isinstance(node := self.expressions.value(owner), Node) and node.role == "leaf":
            if is_wanted:
                self.wanted.add(node)
            else:
                node.role = "data"

    def run(self, statements: Sequence[ast.stmt]) -> None:
        for statement in statements:
            self.builder.charge(statement, 3)
            if isinstance(statement, ast.For) and not statement.orelse:
                self._loop(statement)
            elif isinstance(statement, ast.Return) and self.calls:
                with self.builder.grouped("line", statement):
                    result = statement.value and self.expressions.value(statement.value)
                raise _ReturnError(result)
            else:
                with self.builder.grouped("line", statement):
                    self._statement(statement)

    def _statement(self, tree: ast.stmt) -> None:
        value = self.expressions.value
        match tree:
            case ast.Assign([ast.Attribute(_, field)]) if field in PASSED_OVER_FIELDS:
                pass
            case ast.Assign([ast.Attribute(owner, "requires_grad")], flag) | ast.Expr(
                ast.Call(ast.Attribute(owner, "requires_grad_"), [flag])
            ):
                self._mark(owner, is_wanted=self.expressions.argument(flag).flag())
            case ast.Expr(ast.Call(ast.Attribute(owner, "requires_grad_"), [])):
                self._mark(owner, is_wanted=True)
            case ast.Assign([ast.Tuple([values, _])], expression) if gives_a_pair(expression):
                self._assign([values], expression)
            case ast.Assign(targets, expression):
                self._assign(targets, expression)
            case ast.AnnAssign(target, _, ast.expr() as expression):
                self._assign([target], expression)
            case ast.AugAssign(ast.Name() as target, sign, expression):
                result = self.expressions.operated(tree, sign, value(target), value(expression))
                self._bind(target, tree, result)
            case ast.Expr(ast.Call(ast.Attribute(owner, "backward")) as call):
                self._note_upstream(
                    tree,
                    owner,
                    [*call.args, *(k.value for k in call.keywords if k.arg == "gradient")],
                )
            case ast.Expr(ast.Call(ast.Name(name) | ast.Attribute(_, name))) if (
                name in PASSED_OVER_CALLS
            ):
                pass
            case ast.Expr(ast.Call(ast.Attribute(owner, "append"), [part])):
                if not isinstance(parts := value(owner), list):
                    self.source.refuse(owner, "program_needs_list")
                parts.append(value(part))
            case (
                ast.Expr(ast.Constant(str()) | ast.Attribute(_, "grad" | "shape" | "data"))
                | ast.Pass()
            ):
                pass
            case ast.Expr(expression):
                if (result := value(expression)) is not None:
                    self._note_output(expression, result)
            case ast.Import(names) | ast.ImportFrom(_, names):
                self.expressions.modules |= {alias.asname or alias.name for alias in names}
            case ast.FunctionDef(name, decorator_list=[]) if not self.calls:
                self.scopes[0][name] = tree
                self.defaults[tree] = [value(default) for default in tree.args.defaults]
            case ast.If() | ast.While():
                self.source.refuse(tree, "program_branch")
            case ast.AugAssign(target):
                self.source.refuse(target, "program_assignment")
            case _:
                self.source.refuse(tree, "program_unsupported")

    def _note_output(self, tree: Tree, value: Value) -> None:
        """After `.backward()`, a new leaf, such as a learning rate, is no output."""
        is_afterthought = self.has_gone_back and isinstance(value, Node) and not value.function
        if not self.calls and not self.upstream and not is_afterthought:
            self.last = tree, value

    def _note_upstream(self, tree: ast.stmt, owner: ast.expr, given: Sequence[ast.expr]) -> None:
        """`y.backward(g)` makes y the output, with g as its gradient."""
        self.has_gone_back = True
        if given or self.upstream:
            self.last, self.upstream = (owner, self.expressions.value(owner)), None
        if given:
            self.upstream = tree, self.expressions.argument(given[0]).fixed().array

    def _assign(self, targets: Sequence[ast.expr], expression: ast.expr) -> None:
        match targets[0], expression:
            case ast.Tuple(names), ast.Tuple(parts) if len(names) == len(parts):
                value: Value = tuple(map(self._value_for, names, parts))
            case first, _:
                value = self._value_for(first, expression)
        for target in targets:
            value = self._bind(target, expression, value)

    def _value_for(self, target: ast.expr, expression: ast.expr) -> Value:
        if not self.calls:
            self.builder.drawing_for = target.id if isinstance(target, ast.Name) else ""
        return self.expressions.value(expression)

    def _bind(self, target: ast.expr, tree: Tree, value: Value) -> Value:
        if isinstance(target, ast.Tuple | ast.List):
            if len(parts := self._parts(tree, value)) != len(target.elts):
                self.source.refuse(target, "program_unpacking", count=len(parts))
            written = tree.elts if isinstance(tree, ast.Tuple | ast.List) else [tree] * len(parts)
            return tuple(map(self._bind, target.elts, written, parts))
        if not isinstance(target, ast.Name):
            self.source.refuse(target, "program_assignment")
        name, depth = target.id, len(self.calls)
        if isinstance(tree, ast.List) and _is_a_list_of_arrays(tree, value):
            value = [self._leaf(part, array) for part, array in zip(tree.elts, value, strict=True)]
            for leaf in value:
                leaf.name, self.named_at[leaf] = name, depth
        elif is_plain(value):
            value = self._leaf(tree, value)
        if isinstance(value, Node):
            if self.named_at.get(value, depth + 1) > depth:  # a caller's name replaces a local one
                value.name, self.named_at[value] = name, depth
            if not depth:
                self.bindings[name].append(value)
            self._note_output(tree, value)
        earlier = self.scopes[-1].get(name)
        if (
            isinstance(earlier, Node)
            and _is_a_start(earlier, name)
            and (self.loops or not earlier.shape)
        ):
            earlier.role, earlier.is_start = "data", True
        self.scopes[-1][name] = value
        return value

    def _leaf(self, tree: Tree, value: Value) -> Value:
        """Inside a loop or a function, a single number stays a constant."""
        if not isinstance(constant := as_operand(self.builder, tree, value), Constant):
            return constant
        is_local = bool(self.calls or self.loops)
        if is_local and not constant.shape and not constant.is_drawn:
            return constant
        leaf = self.builder.given(tree, constant, "data" if constant.is_data else "leaf")
        # Where one text makes many leaves, none can be edited alone.
        is_own = not is_local and constant.written and _lies_within(constant.written, tree)
        leaf.is_local, leaf.written = is_local, constant.written if is_own else None
        return leaf

    def _parts(self, tree: Tree, value: Value) -> Sequence[Value]:
        if isinstance(value, list | tuple):
            return list(value)
        if not isinstance(value, Node | Constant) or not value.shape:
            self.source.refuse(tree, "program_loop")
        rows = (self.builder.apply(tree, Index((i,)), [value]) for i in range(value.shape[0]))
        return [replace(row, written=None) if isinstance(row, Constant) else row for row in rows]

    def _loop(self, tree: ast.For) -> None:
        with self.builder.grouped("loop", tree):
            turns = self.expressions.value(tree.iter)
            turns = turns if isinstance(turns, range) else self._parts(tree.iter, turns)
            self.builder.charge(tree.iter, 5 * len(turns))
            self.loops += 1
            name = self.source.text(tree.target)
            for count, turn in enumerate(turns, 1):
                title = f"{name} = {turn}" if isinstance(turn, int) else f"{name} #{count}"
                with self.builder.grouped("turn", tree, title):
                    self._bind_turn(tree, turn)
                    self.run(tree.body)
            self.loops -= 1

    def _bind_turn(self, tree: ast.For, turn: Value) -> None:
        if isinstance(turn, int):
            turn = Constant(np.array(float(turn)), is_data=True)
        if isinstance(tree.target, ast.Name):
            self.scopes[-1][tree.target.id] = turn
        else:
            self._bind(tree.target, tree.iter, turn)

    def _call(self, call: ast.Call, function: ast.FunctionDef) -> Value:
        if function in self.calls:
            self.source.refuse(call, "program_recursion")
        if len(self.calls) >= limits.MAX_CALL_DEPTH:
            self.source.refuse(call, "program_too_nested")
        self.builder.charge(call, 7 + len(function.args.args))
        self.scopes.append(self._arguments(call, function))
        self.calls.append(function)
        loops, result = self.loops, None
        with self.builder.grouped("call", call, function.name):
            try:
                self.run(function.body)
            except _ReturnError as returned:
                (result,) = returned.args
        self.loops = loops
        self.calls.pop()
        self.scopes.pop()
        if result is None:
            self.source.refuse(call, "program_no_return")
        return result

    def _arguments(self, call: ast.Call, function: ast.FunctionDef) -> dict[str, Value]:
        names = [parameter.arg for parameter in function.args.args]
        given = dict(zip(names, call.args, strict=False))
        keywords = {word.arg or "": word.value for word in call.keywords}
        defaults = dict(zip(names[::-1], self.defaults[function][::-1], strict=False))
        trees = given | keywords
        if (
            len(call.args) > len(names)
            or given.keys() & keywords
            or {*trees, *defaults} != set(names)
        ):
            usage = f"{function.name}({', '.join(names)})"
            self.source.refuse(call, "program_arguments", usage=usage[:100])
        return defaults | {name: self.expressions.value(tree) for name, tree in trees.items()}


def _is_a_list_of_arrays(tree: ast.List, value: Value) -> bool:
    """Such as [randn(2, 3), randn(3, 1)], in which each is a leaf of its own."""
    is_called = bool(tree.elts) and all(isinstance(part, ast.Call) for part in tree.elts)
    return is_called and all(isinstance(part, Constant) and part.shape for part in value)


def _lies_within(part: Tree, whole: Tree) -> bool:
    start, end = (part.lineno, part.col_offset), (whole.end_lineno or 0, whole.end_col_offset or 0)
    return (whole.lineno, whole.col_offset) <= start < end


def _is_a_start(node: Node, name: str) -> bool:
    """A zero whose name is assigned again starts a total or a state, and is nothing to learn."""
    return (
        node.role == "leaf"
        and node.name == name
        and node.given is not None
        and not node.given.any()
    )
