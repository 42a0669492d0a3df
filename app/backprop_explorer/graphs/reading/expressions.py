"""What an expression stands for: a node, plain numbers, or a list of those."""

import ast
import math
import operator
import re
from collections.abc import Callable
from dataclasses import replace
from difflib import get_close_matches
from functools import lru_cache
from inspect import signature
from typing import Any

import numpy as np

from backprop_explorer.engine.operations import elementwise as each
from backprop_explorer.engine.operations.function import Function
from backprop_explorer.engine.operations.products import MatMul
from backprop_explorer.engine.operations.rearranging import Index
from backprop_explorer.graphs.program import Node
from backprop_explorer.graphs.reading import functions
from backprop_explorer.graphs.reading.arguments import Argument, Value, as_operand
from backprop_explorer.graphs.reading.builder import Builder, Constant, Operand
from backprop_explorer.graphs.reading.functions import FUNCTIONS, OTHER_NAMES, Call
from backprop_explorer.graphs.source import Tree
from backprop_explorer.messages.errors import excerpt

MODULES = {"np", "numpy", "torch", "math", "F", "nn", "jnp", "jax", "random"}
NUMBERS = {"pi": math.pi, "π": math.pi, "e": math.e, "inf": math.inf, "newaxis": None}

OPERATORS: dict[type[ast.operator], Function] = {
    ast.Add: each.Add(),
    ast.Sub: each.Subtract(),
    ast.Mult: each.Multiply(),
    ast.Div: each.Divide(),
    ast.Pow: each.Power(),
    ast.MatMult: MatMul(),
}
# These have no gradient, so they take only numbers that stay as they are.
ON_FIXED_NUMBERS: dict[type[ast.AST], Callable[[Any, Any], Any]] = {
    **{ast.FloorDiv: operator.floordiv, ast.Mod: operator.mod, ast.Eq: operator.eq},
    **{ast.NotEq: operator.ne, ast.Lt: operator.lt, ast.LtE: operator.le},
    **{ast.Gt: operator.gt, ast.GtE: operator.ge},
}


class Expressions:
    def __init__(
        self, builder: Builder, call_own: Callable[[ast.Call, ast.FunctionDef], Value]
    ) -> None:
        self.builder, self.source, self.call_own = builder, builder.source, call_own
        self.scopes: list[dict[str, Value]] = [{}]  # the program's names, and each open call's
        self.modules = set(MODULES)
        self.is_fixing = False

    def scope_of(self, name: str) -> dict[str, Value] | None:
        return next((scope for scope in (self.scopes[-1], self.scopes[0]) if name in scope), None)

    def argument(self, tree: ast.expr) -> Argument:
        def evaluate(is_fixing: bool) -> Value:
            was_fixing, self.is_fixing = self.is_fixing, self.is_fixing or is_fixing
            value = self.value(tree)
            self.is_fixing = was_fixing
            return value

        return Argument(self.builder, tree, evaluate)

    def operand(self, tree: ast.expr) -> Operand:
        return as_operand(self.builder, tree, self.value(tree))

    def value(self, tree: ast.expr) -> Value:
        self.builder.charge(tree, 1.5)
        match tree:
            case ast.Name(name):
                return self._named(tree, name)
            case ast.BinOp():
                return self._chain(tree)
            case ast.Constant(int(number) | float(number)):
                return self._number(tree, number)
            case ast.UnaryOp(ast.USub(), ast.Constant(int(number) | float(number))):
                return self._number(tree, -number)
            case ast.Constant(None):
                return None
            case ast.Constant(str(word)) if word.lstrip("-+") == "inf":
                self.source.refuse(tree, "program_not_finite")
            case ast.UnaryOp(ast.USub(), inner):
                return self.builder.apply(tree, each.Negate(), [self.operand(inner)])
            case ast.UnaryOp(ast.UAdd(), inner):
                return self.operand(inner)
            case ast.List(parts):
                return [self.value(part) for part in parts]
            case ast.Tuple(parts):
                return tuple(self.value(part) for part in parts)
            case ast.Compare(left, [test], [right]) if type(test) in ON_FIXED_NUMBERS:
                return self._compared(tree, test, self.operand(left), self.operand(right))
            case ast.Subscript(whole, ast.Constant(0)) if gives_a_pair(whole):
                return self.value(whole)
            case ast.Subscript(ast.Call(ast.Attribute(owner, "max" | "min"), [_, *_]), _) if (
                not self._is_module(owner)
            ):
                self.source.refuse(tree, "program_pair")
            case ast.Subscript(whole, key):
                return self._indexed(tree, self.value(whole), key)
            case ast.Attribute():
                return self._attribute(tree)
            case ast.Call():
                return self._call(tree)
            case ast.IfExp() | ast.BoolOp():
                self.source.refuse(tree, "program_branch")
            case ast.ListComp() | ast.GeneratorExp():
                self.source.refuse(tree, "program_comprehension")
        raise self.source.refusal(tree, "program_unsupported")

    def _number(self, tree: ast.expr, number: float) -> Constant:
        if not abs(number) < 1.79e308:
            self.source.refuse(tree, "program_not_finite")
        return Constant(np.array(float(number)), tree, is_boolean=isinstance(number, bool))

    def _named(self, tree: ast.expr, name: str) -> Value:
        if (scope := self.scope_of(name)) is None:
            if name in ("pi", "π", "inf"):
                return self.builder.constant(tree, NUMBERS[name])
            self.source.refuse(tree, "program_unknown_name")
        value = scope[name]
        return (
            self.builder.fixed(tree, value) if self.is_fixing and isinstance(value, Node) else value
        )

    def _chain(self, tree: ast.BinOp) -> Value:
        """In a loop, since a sum of a thousand terms is a tree a thousand deep."""
        links = [tree]
        while isinstance(links[-1].left, ast.BinOp):
            links.append(links[-1].left)
        result = self.value(links[-1].left)
        for link in reversed(links):
            result = self.operated(link, link.op, result, self.value(link.right))
        return result

    def operated(self, tree: Tree, sign: ast.operator, left: Value, right: Value) -> Value:
        if (joined := self._as_python_lists(tree, sign, left, right)) is not None:
            return joined
        a, b = as_operand(self.builder, tree, left), as_operand(self.builder, tree, right)
        if type(sign) in OPERATORS:
            return self.builder.apply(tree, OPERATORS[type(sign)], [a, b])
        if type(sign) not in ON_FIXED_NUMBERS:
            is_power = isinstance(sign, ast.BitXor)
            self.source.refuse(tree, "program_caret" if is_power else "program_unsupported")
        sizes = [Argument.of(self.builder, tree, x).whole() for x in (a, b)]
        result = self._compared(tree, sign, *(self.builder.constant(tree, n) for n in sizes))
        return replace(result, is_boolean=False)

    def _as_python_lists(self, tree: Tree, sign: ast.operator, left: Value, right: Value) -> Value:
        """[a] + [b] and [0] * 3 mean what they do in Python. None for anything else."""
        parts, other = (left, right) if isinstance(left, list | tuple) else (right, left)
        if not isinstance(parts, list | tuple):
            return None
        if isinstance(sign, ast.Add) and type(other) is type(parts):
            self.builder.charge(tree, 0.1 * (len(parts) + len(other)))
            return left + right
        is_count = isinstance(other, Constant | Node) and not other.shape
        if (
            isinstance(sign, ast.Mult)
            and is_count
            and (isinstance(other, Constant) or not other.function)
        ):
            times = Argument.of(self.builder, tree, other).whole()
            self.builder.charge(tree, 0.1 * len(parts) * max(0, times))
            return parts * times
        return None

    def _compared(self, tree: Tree, sign: ast.AST, a: Operand, b: Operand) -> Constant:
        if not (_stays(a) and _stays(b)):
            self.source.refuse(tree, "program_mask")
        left, right = (self.builder.fixed(tree, x) for x in (a, b))
        self.builder.apply(tree, each.Maximum(), [left, right])  # for its check of shapes and room
        result = ON_FIXED_NUMBERS[type(sign)](left.array, right.array)
        return replace(self.builder.constant(tree, result, is_data=True), is_boolean=True)

    def _indexed(self, tree: ast.expr, whole: Value, key: ast.expr) -> Value:
        parts = tuple(map(self._key, key.elts if isinstance(key, ast.Tuple) else [key]))
        if isinstance(whole, list | tuple) and len(parts) == 1:
            if isinstance(at := parts[0], int) and -len(whole) <= at < len(whole):
                return whole[at]
            if isinstance(at, slice) and at.step != 0:
                self.builder.charge(tree, 0.01 * len(whole))
                return whole[at]
        return self.builder.apply(tree, Index(parts), [as_operand(self.builder, tree, whole)])

    def _key(self, tree: ast.expr) -> Any:
        match tree:
            case ast.Slice(start, stop, step):
                return slice(*(end and self.argument(end).whole() for end in (start, stop, step)))
            case ast.Constant(word) if word is ...:
                return ...
        argument = self.argument(tree)
        if (value := argument.evaluate(True)) is None:
            return None
        if isinstance(value, range):
            self.builder.make_room(tree, (len(value),))
            return np.arange(value.start, value.stop, value.step)
        if isinstance(value, Constant) and not value.shape:
            return argument.holding(value).whole()
        indices = argument.holding(value).indices()
        return indices if indices.shape else int(indices)

    def _is_module(self, tree: ast.expr) -> bool:
        while isinstance(tree, ast.Attribute):
            tree = tree.value
        return (
            isinstance(tree, ast.Name)
            and tree.id in self.modules
            and self.scope_of(tree.id) is None
        )

    def _attribute(self, tree: ast.Attribute) -> Value:
        if self._is_module(tree.value) and tree.attr in NUMBERS:
            number = NUMBERS[tree.attr]
            return number and self.builder.constant(tree, number)
        call, x = Call(self.builder, tree), self.argument(tree.value)
        match tree.attr:
            case "T":
                return functions.permute(call, x)
            case "mT":
                return functions.swapaxes(call, x, *(x.holding(call.constant(n)) for n in (-2, -1)))
            case "shape":
                return functions.size(call, x)
            case "size":
                return call.constant(math.prod(x.operand().shape), is_data=True)
            case "values" if isinstance(tree.value, ast.Call):
                return x.operand()
            case "data":
                return functions.const(call, x)
        raise self.source.refusal(tree, "program_unsupported")

    def _call(self, tree: ast.Call) -> Value:
        arguments = [self.argument(part) for part in tree.args]
        match tree.func:
            case ast.Name(name) if (scope := self.scope_of(name)) is not None:
                if isinstance(scope[name], ast.FunctionDef):
                    return self.call_own(tree, scope[name])
                if name not in FUNCTIONS:
                    self.source.refuse(tree, "program_product")
            case ast.Name(name):
                pass
            case ast.Attribute(owner, name):
                if not self._is_module(owner):
                    arguments.insert(0, self.argument(owner))
            case _:
                self.source.refuse(tree, "program_product")
        if (function := FUNCTIONS.get(known := OTHER_NAMES.get(name, name))) is None:
            near = get_close_matches(name[:40].lower(), FUNCTIONS, 1, 0.75)
            nearest = functions.NEAREST.get(name) or "".join(near)
            code = "program_unknown_function" if nearest else "program_no_such_function"
            self.source.refuse(tree.func, code, found=excerpt(name), nearest=nearest)
        keywords = {
            functions.OTHER_KEYWORDS.get(word.arg or "", word.arg or ""): self.argument(word.value)
            for word in tree.keywords
            if word.arg not in functions.PASSED_OVER_KEYWORDS
            and not (isinstance(word.value, ast.Constant) and word.value.value is None)
        }
        call = Call(self.builder, tree, isinstance(tree.func, ast.Name) and name == known)
        self.builder.charge(tree, 4)
        if not _accepts(known, len(arguments), *keywords):
            self.source.refuse(tree, "program_arguments", usage=_usage(excerpt(name), known))
        result = function(call, *arguments, **keywords)
        kinds = [word.value for word in tree.keywords if word.arg == "dtype"]
        kinds += tree.args * (name == "astype") + [tree.func] * (name in ("long", "int", "bool"))
        return self._of_kind(tree, result, self.source.text(kinds[0])) if kinds else result

    def _of_kind(self, tree: ast.Call, value: Value, kind: str) -> Value:
        """Nothing is ever rounded, so only whole numbers may be called whole."""
        if not re.search(r"\b(u?int\d*|long|bool_?)\W*$", kind):
            return value
        operand = as_operand(self.builder, tree, value)
        if not _stays(operand) and isinstance(operand, Node) and operand.function:
            self.source.refuse(tree, "program_needs_whole")
        numbers = self.builder.fixed(tree, operand)
        if "bool" in kind:
            return replace(numbers, array=np.asarray(numbers.array != 0, float), is_boolean=True)
        Argument.of(self.builder, tree, whole := replace(numbers, is_boolean=False)).indices()
        return whole


def _stays(x: Operand) -> bool:
    """Data, or an array of 0s and 1s, which can only be meant as a mask."""
    if isinstance(x, Constant) or x.role == "data":
        return True
    return x.given is not None and bool(x.shape) and bool(np.isin(x.given, (0, 1)).all())


def gives_a_pair(tree: ast.expr) -> bool:
    """PyTorch's max and min along an axis give the values, and where they are."""
    match tree:
        case ast.Call(ast.Attribute(owner, "max" | "min"), arguments, keywords):
            is_torchs = isinstance(owner, ast.Name) and owner.id == "torch"
            return any(word.arg == "dim" for word in keywords) or (
                is_torchs
                and len(arguments) > 1
                and isinstance(arguments[1], ast.Constant | ast.UnaryOp)
            )
    return False


@lru_cache(maxsize=1024)
def _accepts(name: str, count: int, /, *keywords: str) -> bool:
    try:
        signature(FUNCTIONS[name]).bind(*range(1 + count), **dict.fromkeys(keywords))
    except TypeError:
        return False
    return True


def _usage(called: str, name: str) -> str:
    _, *parameters = signature(FUNCTIONS[name]).parameters.values()
    words = [
        "…" if p.kind is p.VAR_POSITIONAL else p.name + "=…" * (p.default is None)
        for p in parameters
    ]
    return f"{called}({', '.join(words)})"
