"""A problem as a student sees it."""

from dataclasses import dataclass
from string import ascii_lowercase

from backprop_explorer.course.practice.network_subject import NetworkSubject
from backprop_explorer.course.practice.own import vague_blanks
from backprop_explorer.course.practice.requests import OwnProblem
from backprop_explorer.course.practice.solved import Solved
from backprop_explorer.course.practice.subject import InArray, Operation, Printed
from backprop_explorer.experiments.experiment import Experiment
from backprop_explorer.graphs.computation import Computation
from backprop_explorer.messages.catalogues import Translator
from backprop_explorer.notation.names import layer_name
from backprop_explorer.notation.numbers import format_number
from backprop_explorer.notation.quantities import Quantity
from backprop_explorer.notation.symbols import NotationName, SampleLayout

WIDEST_TABLE = 10


@dataclass(frozen=True)
class Given:
    """`symbol` is LaTeX. `printed` has it in plain parts: its letter, what stands above and below
    that, and what follows."""

    quantity: str
    symbol: str
    printed: Printed
    name: str
    text: str


@dataclass(frozen=True)
class Table:
    """Given numbers that fill most of an array, by their quantities. A gap is null."""

    symbol: str
    printed: Printed
    rows: list[list[str | None]]


@dataclass(frozen=True)
class Blank:
    """`step`, `inside` and `sample` are where the worked solution, a trace of the problem's
    experiment or graph, finds it. `turn` is its place in the order of the working."""

    label: str
    quantity: str
    symbol: str
    printed: Printed
    name: str
    step: str
    inside: int
    sample: int
    turn: int
    tolerance: float


@dataclass(frozen=True)
class Problem:
    """`notes` are for whoever sets it."""

    kind: str | None
    seed: int
    notation: NotationName
    samples_as: SampleLayout
    title: str
    text: str
    sizes: list[int]
    activations: list[str]
    samples: int
    decimals: int
    given: list[Given]
    tables: list[Table]
    operations: list[Operation]
    blanks: list[Blank]
    experiment: Experiment | None
    graph: Computation | None
    notes: list[str]


def problem(it: Solved, origin: str | OwnProblem, seed: int, say: Translator) -> Problem:
    """Its `origin` is its kind, or the teacher's own problem."""
    subject, source = it.subject, it.subject.source
    say, in_turn = subject.translator(say), sorted(it.blanks, key=subject.turn)
    network = subject if isinstance(subject, NetworkSubject) else None
    experiment = network.source if network else None

    def named(q: Quantity) -> tuple[str, str, Printed, str]:
        if not (network and it.is_of_shapes):
            return str(q), subject.symbol(q), subject.printed(q), subject.name(q, say)
        layer = layer_name(say, q.at[0], network.trace.network.depth)
        symbols = network.notation.matrix(q.what, q.at[0]), network.printed_matrix(q.what, q.at[0])
        return str(q), *symbols, say(f"practice.shape.{q.what}", layer=layer)

    def text_of(q: Quantity) -> str:
        value = subject.value(q)
        return format_number(value, 12) if subject.is_setting(q) else it.text_of(value)

    blanks = [
        Blank(label, *named(q), *subject.place(q), in_turn.index(q), round(tolerance, 12))
        for label, q, tolerance in zip(ascii_lowercase, it.blanks, it.tolerances, strict=False)
    ]
    title, text = _words(it, origin, say)
    vague = ", ".join(f"({blanks[i].label})" for i in vague_blanks(it))
    return Problem(
        kind=origin if isinstance(origin, str) else None,
        seed=seed,
        notation=network.notation.name if network else "da",
        samples_as=network.notation.samples_as if network else "columns",
        title=title,
        text=text,
        sizes=experiment.network.sizes if experiment else [],
        activations=[say(f"activation.{g}") for g in experiment.network.activations]
        if experiment
        else [],
        samples=network.trace.samples if network else 1,
        decimals=it.decimals,
        given=[Given(*named(q), text_of(q)) for q in it.given],
        tables=_tables(it),
        operations=subject.operations([*it.blanks, *it.between]),
        blanks=blanks,
        experiment=experiment,
        graph=source if isinstance(source, Computation) else None,
        notes=[say("practice.vague", labels=vague)] * bool(vague and not isinstance(origin, str)),
    )


def _words(it: Solved, origin: str | OwnProblem, say: Translator) -> tuple[str, str]:
    subject = it.subject
    is_rounded = it.decimals and (
        isinstance(subject, NetworkSubject) or not isinstance(origin, str)
    )
    precision = [say("practice.precision", count=it.decimals)] * bool(is_rounded)
    if not isinstance(origin, str):
        sentences = [origin.text.strip(), *subject.facts(it.blanks, say), *precision]
        return origin.title.strip() or say("practice.own"), " ".join(sentences).strip()
    facts = {}
    if isinstance(subject, NetworkSubject):
        facts = {
            "rate": format_number(subject.source.learning_rate),
            "samples": str(subject.trace.samples),
            "sizes": "-".join(map(str, subject.trace.network.sizes)),
        }
    return say(f"practice.{origin}"), " ".join(
        [say(f"practice.{origin}.text", **facts), *precision]
    )


def _tables(it: Solved) -> list[Table]:
    arrays: dict[str, list[tuple[Quantity, InArray]]] = {}
    for q in it.given:
        if place := it.subject.in_array(q):
            arrays.setdefault(place.symbol, []).append((q, place))
    tables = []
    for cells in arrays.values():
        symbol, printed, (down, across), *_ = cells[0][1]
        if 2 * len(cells) > down * across > 1 and across <= WIDEST_TABLE:
            found = {(place.row, place.column): str(q) for q, place in cells}
            rows = [[found.get((i, j)) for j in range(across)] for i in range(down)]
            tables.append(Table(symbol, printed, rows))
    return tables
