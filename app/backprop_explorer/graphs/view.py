"""What is drawn: the parts of one group, each an operation or a folded group, and their inputs."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field

from backprop_explorer.graphs.program import Group, Node, Program, Use

MOST_UNFOLDED, MOST_INPUTS, MOST_SHOWN = 150, 60, 3
CROWDED = 14  # beyond it, a folded group takes in the leaves that it alone uses
ROOM, ARRAY_ROOM = 40, 9  # for the operations of lines to be drawn one by one

Part = Node | Group


@dataclass(eq=False)
class Item:
    """An input has no `operations`. `shown` are the nodes whose numbers it carries."""

    part: Part
    operations: list[Node]
    shown: list[Node]
    held: list[Node] = field(default_factory=list)

    @property
    def id(self) -> str:
        return f"{'g' * isinstance(self.part, Group)}{self.part.number}"


@dataclass(eq=False)
class Edge:
    """With no `uses`, no gradient comes back along it."""

    node: Node
    source: Item
    target: Item
    uses: list[Use]


class View:
    def __init__(self, program: Program, group: Group, *, is_unfolded: bool = False) -> None:
        self.program, self.group = program, group
        drawn = [node for node in group.operations if not program.is_hidden(node)]
        parts = _parts(program, group)
        self.can_unfold = len(parts) < len(drawn) <= MOST_UNFOLDED
        self.is_unfolded = is_unfolded and self.can_unfold
        self.workers = [self._item(part) for part in (drawn if self.is_unfolded else parts)]
        self._owners = {node: item for item in self.workers for node in item.operations}
        inputs = self._inputs()
        self.inputs = [Item(node, [], [node]) for node in inputs[:MOST_INPUTS]]
        self.inputs_left_out = len(inputs) - len(self.inputs)
        self._owners |= {item.shown[0]: item for item in self.inputs}
        self.items = [*self.inputs, *self.workers]
        self.shown = {node: item for item in self.items for node in item.shown}
        self.edges = self._edges()

    def owner(self, node: Node) -> Item | None:
        return self._owners.get(node)

    def _item(self, part: Part) -> Item:
        if isinstance(part, Node):
            return Item(part, [part], [part])
        users, last = self.program.users, part.operations[-1]
        outputs = [
            node
            for node in part.operations
            if node is self.program.output
            or (users[node.number] and users[node.number][-1].number > last.number)
        ]
        return Item(part, part.operations, outputs[-MOST_SHOWN:] or [last])

    def _inputs(self) -> list[Node]:
        program, takers = self.program, defaultdict[Node, set[Item]](set)
        for node, item in self._owners.items():
            for x in node.inputs:
                if x not in self._owners and not x.is_inline:
                    takers[x].add(item)
        if not self.group.parent:
            unused = (n for n in program.nodes if not n.function and not program.users[n.number])
            takers |= {node: set() for node in unused if not program.is_hidden(node)}
        is_crowded, inputs = len(takers) + len(self.workers) > CROWDED, []
        for x in sorted(takers, key=lambda node: node.number):
            sole = next(iter(takers[x])) if len(takers[x]) == 1 else None
            is_small = is_crowded or x.is_local or x.role == "constant" or x.is_start
            if sole and isinstance(sole.part, Group) and not x.function and is_small:
                sole.held.append(x)
            else:
                inputs.append(x)
        return inputs

    def _edges(self) -> list[Edge]:
        edges: dict[tuple[Node, Item, int], Edge] = {}
        between = Counter[tuple[Item, Item]]()
        for target in self.workers:
            for node in target.operations:
                sending = dict(node.senders()) if self.program.reaches_output(node) else {}
                for place, x in enumerate(node.inputs):
                    if not (source := self.owner(x)) or source is target:
                        continue
                    key = x, target, place if isinstance(target.part, Node) else 0
                    if key not in edges and between[source, target] < MOST_SHOWN:
                        between[source, target] += 1
                        edges[key] = Edge(x, source, target, [])
                    if key in edges and place in sending:
                        edges[key].uses.append(Use(node, place))
        return list(edges.values())

    def sources_of(self, node: Node) -> int:
        """How many parts add up to its gradient: one for each ribbon, and one for all the rest."""
        ribbons = [edge for edge in self.edges if edge.node is node and edge.uses]
        along_them = sum(len(edge.uses) for edge in ribbons)
        return len(ribbons) + (along_them < len(self.program.uses[node.number]))


def _parts(program: Program, group: Group) -> list[Part]:
    """Loops show their turns, and lines their operations, while that stays easy to read."""

    def opened(parts: list[Part], *kinds: str, with_calls: bool = False) -> list[Part]:
        def opens(part: Group) -> bool:
            has_call = any(isinstance(child, Group) for child in part.children)
            return part.kind in kinds and (has_call or not with_calls)

        inner = (p.children if isinstance(p, Group) and opens(p) else [p] for p in parts)
        return [part for run in inner for part in run if not program.is_hidden(_last(part))]

    parts = opened(group.children)
    if len(trial := opened(parts, "loop")) <= CROWDED + 2:
        parts = trial
    if len(trial := opened(parts, "line", with_calls=True)) <= CROWDED:
        parts = trial
    trial = opened(parts, "line")
    return (
        trial
        if sum(ARRAY_ROOM if _last(part).has_arrays else 1 for part in trial) <= ROOM
        else parts
    )


def _last(part: Part) -> Node:
    return part if isinstance(part, Node) else part.operations[-1]
