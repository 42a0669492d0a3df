"""The general rule behind each kind of step: for one unit, and for a layer in matrices."""

from dataclasses import dataclass
from string import Template
from typing import Literal

from backprop_explorer.engine.trace import Trace
from backprop_explorer.teaching.formulas.quantities import NEW

Role = Literal["result", "left", "right", "same", "column", "summed"]


@dataclass(frozen=True)
class Operand:
    """A matrix in an equation: layers[layer][what], transposed or not.

    The result's cell (r, c) comes from row r of the `left` and `summed` operands, column c of the
    `right` one, cell (r, c) of each `same` one, and cell r of a broadcast `column`.
    """

    what: str
    layer: int
    symbol: str
    shape: tuple[int, int]
    role: Role
    transposed: bool
    before: str  # the LaTeX on either side of it
    after: str


@dataclass(frozen=True)
class Equation:
    formula: str
    operands: list[Operand]


LETTERS = {
    "weights": "W",
    "biases": "b",
    "z": "Z",
    "a": "A",
    "error": "E",
    "dz": "dZ",
    "shares": "S",
    "dw": "dW",
    "db": "db",
    "weight_changes": r"\Delta W",
    "bias_changes": r"\Delta b",
}
EDGE_MATRICES = ("weights", "shares", "dw", "weight_changes", "new_weights")
COLUMNS = ("biases", "db", "bias_changes", "new_biases")


def matrix_symbol(trace: Trace, what: str, l: int, *, transposed: bool = False) -> str:
    top = r"\top" * transposed
    if what == "targets" or (what, l) == ("a", 0):
        return ("Y" if what == "targets" else "X") + (f"^{top}" if top else "")
    if what == "slope":
        return f"g'(Z^{{[{l}]}})"
    letter, mark = LETTERS[what.removeprefix("new_")], NEW * what.startswith("new_")
    return f"{_marked(trace, letter, l)}^{{[{l}]{mark}{top}}}"


def matrix_equations(trace: Trace, kind: str, l: int) -> list[Equation]:
    method, g = trace.method, trace.network.g.get(l)
    sizes, m = trace.network.sizes, trace.samples

    def M(before: str, what: str, role: Role = "same", layer: int = l, after: str = "") -> Operand:
        what, transposed = what.removesuffix(".T"), what.endswith(".T")
        columns = sizes[layer - 1] if what in EDGE_MATRICES else 1 if what in COLUMNS else m
        shape = (columns, sizes[layer]) if transposed else (sizes[layer], columns)
        symbol = matrix_symbol(trace, what, layer, transposed=transposed)
        return Operand(what, layer, symbol, shape, role, transposed, before, after)

    def result(what: str, layer: int = l) -> Operand:
        return M("", what, "result", layer)

    mean = rf"\frac{{1}}{{{m}}}" if m > 1 else ""
    rows: list[list[Operand]] = []
    if kind in ("inputs", "loss", "result"):
        rows = [[result("new_a" if kind == "result" else "a")], [result("targets", len(sizes) - 1)]]
    elif kind == "sum":
        product = M("=", "weights", "left"), M(r"\cdot", "a", "right", l - 1)
        rows = [[result("z"), *product, M("+", "biases", "column")]]
    elif kind == "activate" and g:
        role: Role = "same" if g.elementwise else "right"
        rows = [[result("a"), M(f"= {_function(g.name)}(", "z", role, after=")")]]
    elif kind == "error":
        rows = [[result("error"), M("=", "targets"), M("-", "a")]]
    elif kind == "delta" and g:
        minus = f"= -{_slope_factor(trace, l, str(sizes[l]))}"
        if l == trace.network.depth and method.loss.output:
            rows = [[result("dz"), M("=", "a"), M("-", "targets")]]
        elif g.elementwise:
            rows = [[result("dz"), M(minus, "error"), M(r"\odot", "slope")]]
        else:
            rows = [[result("dz"), M(rf"{minus}J_{{\mathrm{{softmax}}}} \cdot", "error", "right")]]
    elif kind in ("split", "gather"):
        shares = M("=", "shares.T" if method.rule.denominator else "weights.T", "left")
        carried = M(r"\cdot", "error", "right")
        if method.rule.carries_dz:
            shares, carried = M("= -", "weights.T", "left"), M(r"\cdot", "dz", "right")
        rows = [[result("error", l - 1), shares, carried]]
    elif kind == "gradient":
        rows = [
            [result("dw"), M(f"= {mean}", "dz", "left"), M(r"\cdot", "a.T", "right", l - 1)],
            [result("db"), M(rf"= {mean} \sum_s" if mean else "=", "dz", "summed")],
        ]
    elif kind == "update":
        is_plain = not (method.l1 or method.l2 or method.optimizer.moments)
        dw, db = (M(r"- \alpha", what) for what in ("dw", "db"))
        rows = [
            [
                result("new_weights"),
                M("=", "weights"),
                dw if is_plain else M("+", "weight_changes"),
            ],
            [result("new_biases"), M("=", "biases"), db if is_plain else M("+", "bias_changes")],
        ][: 1 + method.train_biases]
    return [
        Equation(" ".join(o.before + " " + o.symbol + o.after for o in row).strip(), row)
        for row in rows
    ]


def unit_rule(trace: Trace, kind: str, l: int) -> list[str]:
    """With k for a unit of layer l, and j for a unit of the layer before."""
    method, L, m = trace.method, trace.network.depth, trace.samples
    g = trace.network.g[max(l, 1)]
    z, a, e, b = (f"{letter}^{{[{l}]}}_k" for letter in "zaeb")
    dz, db = (f"{_marked(trace, letter, l)}^{{[{l}]}}_k" for letter in ("dz", "db"))
    w, dw = (f"{_marked(trace, letter, l)}^{{[{l}]}}_{{kj}}" for letter in ("w", "dw"))
    earlier = f"a^{{[{l - 1}]}}_j" if l > 1 else "x_j"
    mean = r"\frac{1}{m} \sum_s " if m > 1 else ""

    if kind == "inputs":
        return ["a^{[0]}_j = x_j"]
    if kind == "sum":
        return [rf"{z} = \sum_j {w} \, {earlier} + {b}"]
    if kind == "activate":
        softmax = rf"\frac{{\exp({z})}}{{\sum_i \exp(z^{{[{l}]}}_i)}}"
        return [f"{a} = {_filled(g.formula, z=z) if g.elementwise else softmax}"]
    if kind in ("loss", "result"):
        mark = NEW * (kind == "result")
        term = _filled(method.loss.term, y="y_k", a=f"a^{{[{L}]{mark}}}_k")
        term = rf"\bigl({term}\bigr)" if " + " in term else term
        factor = _filled(method.loss.factor, n="n")
        factor = f"-{mean}" if factor == "-" else mean + factor
        return [rf"\mathcal{{L}}{f'^{{{mark}}}' * bool(mark)} = {factor} \sum_k {term}"]
    if kind == "error":
        return [f"{e} = y_k - {a}"]
    if kind == "delta":
        minus = f"-{_slope_factor(trace, l, 'n')}"
        if l == L and method.loss.output:
            return [f"{dz} = {a} - y_k = -{e}"]
        if not g.elementwise:
            return [rf"{dz} = {minus}{a} \Bigl({e} - \sum_i e^{{[{l}]}}_i a^{{[{l}]}}_i\Bigr)"]
        return [
            rf"{dz} = {minus}{e} \, g'({z})",
            f"g'(z) = {_filled(g.slope_formula, z='z', a='a')}",
        ]
    if kind in ("split", "gather"):
        row = f"w^{{[{l}]}}_{{ki}}"
        share = {
            "sum": rf"\frac{{{w}}}{{\sum_i {row}}}",
            "abs_sum": rf"\frac{{{w}}}{{\sum_i \lvert {row} \rvert}}",
            None: w,
        }[method.rule.denominator]
        flow = rf"{share} \, {f'(-{dz})' if method.rule.carries_dz else e}"
        f = f"f^{{[{l}]}}_{{kj}}"
        return [
            f"{f} = {flow}"
            if kind == "split"
            else rf"e^{{[{l - 1}]}}_j = \sum_k {f} = \sum_k {flow}"
        ]
    if kind == "gradient":
        return [rf"{dw} = {mean}{dz} \, {earlier}", f"{db} = {mean}{dz}"]
    return _update_rule(trace, w, dw)


def _update_rule(trace: Trace, w: str, dw: str) -> list[str]:
    method, lines, g = trace.method, [], dw
    if method.l1 or method.l2:
        l1, l2 = r" + \lambda_1 \operatorname{sign}(w)", r" + \lambda_2 \, w"
        lines, g = [f"g = {dw}{l1 * bool(method.l1)}{l2 * bool(method.l2)}"], "g"
    moments = method.optimizer.moments
    lines += [f"{name} := {_filled(formula, old=name, g=g)}" for name, formula in moments.items()]
    direction = _filled(method.optimizer.formula, g=g, t="t", **{name: name for name in moments})
    return [*lines, rf"{w} := {w} - \alpha \, {direction}"]


def _marked(trace: Trace, letter: str, l: int) -> str:
    """A tilde marks an update direction that is no derivative."""
    is_direction = letter.startswith("d") and not trace.is_gradient(l)
    return rf"\widetilde{{{letter}}}" if is_direction else letter


def _slope_factor(trace: Trace, l: int, n: str) -> str:
    return _filled(trace.method.loss.slope_factor, n=n) if l == trace.network.depth else ""


def _function(name: str) -> str:
    return rf"\operatorname{{{name.replace('_', '-')}}}"


def _filled(template: str, **symbols: str) -> str:
    return Template(template).substitute(symbols).replace(r" \times ", r" \, ")
