"""Tidies the groups, so that each has several parts and none has too many to draw."""

from backprop_explorer.graphs.program import Group, Node

MOST_TURNS, MOST_PARTS, RUN = 12, 40, 10


def numbered_groups(root: Group) -> list[Group]:
    _tidied(root)
    groups = [root]
    for group in groups:
        for child in group.children:
            if isinstance(child, Group):
                child.number, child.parent = len(groups), group
                groups.append(child)
    return groups


def _tidied(group: Group) -> Node | Group:
    parts = [_tidied(child) if isinstance(child, Group) else child for child in group.children]
    if len(parts) == 1:
        (only,) = parts
        if group.kind != "program" and (isinstance(only, Node) or group.kind in ("line", "loop")):
            return only
        if isinstance(only, Group):
            parts = only.children
    while len(parts) > (MOST_TURNS if group.kind == "loop" else MOST_PARTS):
        runs = (parts[start : start + RUN] for start in range(0, len(parts), RUN))
        parts = [Group("run", group.tree, children=run) if len(run) > 1 else run[0] for run in runs]
    group.children = parts
    return group
