"""How any cell came about: a value from its inputs, and a gradient as Σ upstream × local."""

from collections.abc import Collection, Sequence

import numpy as np

from backprop_explorer.graphs.notation.cells import made, reaches
from backprop_explorer.graphs.notation.pen import Cell, Pen, added, partial
from backprop_explorer.graphs.program import Node, Use
from backprop_explorer.graphs.trace import GraphTrace

MOST_LIT, MOST_FOLLOWED, FOLLOWING_NUMBERS = 400, 30, 200_000


def derive(
    pen: Pen, cell: Cell, uses: Sequence[Use] | None = None, *, in_full: bool = True
) -> str | None:
    """None for a number that is given. A gradient is gathered from `uses`, or from all. Unless
    `in_full`, each local gradient is written as a partial derivative."""
    trace, node = pen.trace, cell.node
    if cell.what == "value":
        return made(trace.operation(node), pen, node, cell.at) if node.function else None
    if not (uses := trace.program.uses[node.number] if uses is None else uses):
        return None
    terms: list[str] = []
    rest, left_out = 0.0, 0
    for use in uses:
        op, room = trace.operation(use.node), pen.most - len(terms)
        if room <= 0:
            part = float(trace.part(use).flat[cell.at]) if pen.digits else 1
            rest, left_out = rest + part, left_out + (part != 0)
            continue
        cells, local = reaches(op, pen, use.node, use.place, cell.at)
        if len(cells) > room:  # the terms that are left out should be those that are 0
            cells = sorted(cells, key=(op.dY.ravel() == 0).__getitem__)
        for k in cells[:room]:
            upstream = Cell("gradient", use.node, k)
            factor = local(k) if in_full else partial(pen.letters(upstream), pen.letters(cell))
            terms.append(f"{pen.term(upstream)} {pen.times} {factor}")
        if others := cells[room:]:
            only_those = np.zeros_like(op.dY)
            only_those.flat[others] = op.dY.take(others)
            rest += float(op.at(op.inputs, only_those).part(use.place).flat[cell.at])
            left_out += len(others)
    return added(terms + [pen.rest(rest, left_out)] * bool(left_out)) or "0"


def equation(*sides: str | None) -> str:
    """A side that repeats the one before it is left out."""
    kept = [side for side in sides if side]
    return " = ".join(side for i, side in enumerate(kept) if not i or side != kept[i - 1])


class Finder(Pen):
    """Notes the cells, and writes nothing."""

    def term(self, cell: Cell, *, bare: bool = False) -> str:
        if not cell.node.is_inline:
            self.used[cell] = None
        return ""


def makers(
    trace: GraphTrace, cell: Cell, shown: Collection[Node], uses: Sequence[Use] | None = None
) -> list[Cell]:
    """The cells that made this one, followed through folded nodes to those that are `shown`.
    Where that is too far to follow, only its own terms."""

    def terms(of: Cell) -> list[Cell]:
        derive(pen := Finder(trace, most=MOST_LIT), of, uses if of is cell else None)
        return list(pen.used)

    direct = terms(cell)
    found, waiting = dict.fromkeys(direct), [term for term in direct if term.node not in shown]
    for hidden in waiting:
        if len(waiting) > min(MOST_FOLLOWED, FOLLOWING_NUMBERS // trace.program.largest):
            found = dict.fromkeys(direct)
            break
        new = [term for term in terms(hidden) if term not in found]
        found |= dict.fromkeys(new)
        waiting += [term for term in new if term.node not in shown]
    return [term for term in found if term.node in shown][:MOST_LIT]
