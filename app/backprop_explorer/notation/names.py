"""What units, layers and numbers are called in a sentence."""

from backprop_explorer.engine.trace import Trace
from backprop_explorer.messages.catalogues import Translator
from backprop_explorer.notation.quantities import QUANTITY_KINDS, Quantity, is_direction


def layer_name(say: Translator, l: int, depth: int) -> str:
    return say(f"layer.{_place(l, depth)}", layer=l)


def unit_name(say: Translator, l: int, k: int, depth: int) -> str:
    return say(f"unit.{_place(l, depth)}", layer=l, unit=k + 1)


def unit_name_patterns(say: Translator, depth: int) -> list[str]:
    """For each layer, a unit's name with {unit} where its number goes."""
    return [say(f"unit.{_place(l, depth)}", layer=l, unit="{unit}") for l in range(depth + 1)]


def quantity_name(say: Translator, trace: Trace, q: Quantity) -> str:
    at, depth = dict(zip(QUANTITY_KINDS[q.what].axes, q.at, strict=True)), trace.network.depth
    what = "x" if q.what == "a" and at["l"] == 0 else q.what
    units = {
        role: unit_name(say, at["l"] - back, at[axis], depth)
        for role, axis, back in (("unit", "k", 0), ("source", "j", 1))
        if axis in at
    }
    name = say(f"quantity.{what}{'.direction' * is_direction(trace, q)}", **units)
    if "s" in at and trace.samples > 1:
        name = say("quantity.of_sample", name=name, sample=at["s"] + 1)
    return capitalised(name)


def capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]


def _place(l: int, depth: int) -> str:
    if l in (0, depth):
        return "output" if l else "input"
    return "hidden" if depth == 2 else "deep"
