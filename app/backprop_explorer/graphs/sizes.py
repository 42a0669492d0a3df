"""The size of the gradient along a chain, or through time."""

from dataclasses import dataclass

from backprop_explorer.graphs.picture import length_of
from backprop_explorer.graphs.program import Node, Program
from backprop_explorer.graphs.trace import GraphTrace

FEWEST_POINTS, MOST_POINTS, MOST_CHAINS = 3, 200, 4


@dataclass(frozen=True)
class ChainSizes:
    """The length of the gradient at each node of a chain, from its start. A long chain has an even
    spread of its `places`."""

    name: str
    places: list[int]
    labels: list[str]
    sizes: list[float | None]


def gradient_sizes(trace: GraphTrace) -> list[ChainSizes]:
    """For each name that is assigned again and again; or, with none, along the longest path."""
    program = trace.program
    reaching = {
        name: [node for node in dict.fromkeys(nodes) if program.reaches_output(node)]
        for name, nodes in program.bindings.items()
    }
    chains = [
        _sizes(trace, name, nodes)
        for name, nodes in reaching.items()
        if len(nodes) >= FEWEST_POINTS and nodes[-1].function
    ]
    varying = [chain for chain in chains if len(set(chain.sizes)) > 1]  # a running total's is flat
    if not chains and len(path := _longest_path(program)) > FEWEST_POINTS:
        chains = [_sizes(trace, trace.names.label(program.output), path)]
    return (varying or chains)[:MOST_CHAINS]


def _sizes(trace: GraphTrace, name: str, nodes: list[Node]) -> ChainSizes:
    last = len(nodes) - 1
    places = [*range(0, last, 1 + last // MOST_POINTS), last]
    shown = [nodes[place] for place in places]
    sizes = [length_of(trace.gradient(node)) for node in shown]
    return ChainSizes(name, places, [trace.names.label(node) for node in shown], sizes)


def _longest_path(program: Program) -> list[Node]:
    depths: list[int] = []
    for node in program.nodes:
        depths.append(1 + max((depths[x.number] for _, x in node.senders()), default=0))
    path = [program.output]
    while senders := [x for _, x in path[-1].senders()]:
        path.append(max(senders, key=lambda x: depths[x.number]))
    return path[::-1]
