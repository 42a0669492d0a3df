"""A student who works any problem on paper. They start from the printed numbers alone, follow the
worked solution's formulas, and round every product, quotient and function. They share no arithmetic
with the marking, but for four array operations whose formulas quote a mean or a winner."""

import ast

import numpy as np

from backprop_explorer.graphs.notation import derivations as of_graphs
from backprop_explorer.graphs.notation import pen as graph_pens
from backprop_explorer.graphs.notation.cells import reaches
from backprop_explorer.graphs.trace import GraphTrace
from backprop_explorer.notation.derivations import derive
from backprop_explorer.notation.pens import Pen
from backprop_explorer.notation.quantities import Q
from backprop_explorer.notation.symbols import Notation
from support.latex import FUNCTIONS, as_python

QUOTING = ("var", "cross_entropy", "max", "min", "max_pool2d")


class Rounding(ast.NodeTransformer):
    def visit(self, node):
        node = self.generic_visit(node)
        is_product = isinstance(node, ast.BinOp) and not isinstance(node.op, ast.Add | ast.Sub)
        has_term = any(isinstance(x, ast.Name) and x.id[0] == "V" for x in ast.walk(node))
        if (is_product or isinstance(node, ast.Call)) and has_term:
            return ast.Call(ast.Name("r"), [node], [])
        return node


class Student:
    """`slips` adds something to what they write down for a quantity. They go on from that."""

    def __init__(self, problem, slips=None):
        self.problem, self.slips = problem, slips or {}
        self.paper = {x.quantity: float(x.text.replace("−", "-")) for x in problem.given}

    def answers(self):
        return {blank.label: self.number(blank.quantity) for blank in self.problem.blanks}

    def rounded(self, value):
        return round(float(value), self.problem.decimals)

    def number(self, quantity):
        if quantity not in self.paper:
            work = self._of_a_graph if self.problem.graph else self._of_a_network
            self.paper[quantity] = self.rounded(work(quantity) + self.slips.get(quantity, 0))
        return self.paper[quantity]

    def _evaluated(self, latex, terms):
        assert latex is not None, "a number that is needed is not given"
        source = ast.unparse(Rounding().visit(ast.parse(as_python(latex).strip())))
        numbers = {f"V{i}": self.number(str(term)) for i, term in enumerate(terms)}
        return eval(source, FUNCTIONS | numbers | {"r": self.rounded})

    def _of_a_network(self, quantity):
        terms, (what, *at) = [], quantity.split(":")

        class Noting(Pen):
            def __call__(self, q):
                terms.append(q)
                return f"(V{len(terms) - 1})"

            def negated(self, q):
                return f"(-{self(q)})"

            def sum(self, values, term):
                return " + ".join(map(term, range(len(values))))

        written = "error" if self.problem.notation == "error" else "da"
        pen = Noting(Notation(self.problem.experiment.stepped(), written))
        return self._evaluated(derive(pen, Q(what, *map(int, at))), terms)

    def _of_a_graph(self, quantity):
        trace, terms = GraphTrace(self.problem.graph), []
        cell = graph_pens.cell_named(trace.program, quantity)

        class Noting(graph_pens.Pen):
            def term(self, cell, bare=False):
                if cell.node.is_inline:
                    return super().term(cell)
                terms.append(cell)
                return f"(V{len(terms) - 1})"

        pen = Noting(trace, 15, most=10_000)
        if cell.what == "value":
            if cell.node.function and cell.node.function.name in QUOTING:
                return self._rerun(trace, cell.node).Y.flat[cell.at]
            return self._evaluated(of_graphs.derive(pen, cell), terms)
        uses, total = trace.program.uses[cell.node.number], 0
        assert uses, "a gradient that is needed is not given"
        for use in uses:
            terms.clear()
            if use.node.function.name not in QUOTING:
                total += self._evaluated(of_graphs.derive(pen, cell, [use]), terms)
                continue
            op = self._rerun(trace, use.node)
            op.dY[...] = 0
            for k in reaches(op, pen, use.node, use.place, cell.at).cells:
                op.dY.flat[k] = self.number(str(graph_pens.Cell("gradient", use.node, k)))
            total += self.rounded(op.part(use.place).flat[cell.at])
        return total

    def _rerun(self, trace, node):
        def theirs(x):
            if x.is_inline:
                return trace.value(x)
            cells = (graph_pens.Cell("value", x, at) for at in range(x.size))
            return np.reshape([self.number(str(cell)) for cell in cells], x.shape)

        return trace.operation(node).at([theirs(x) for x in node.inputs])
