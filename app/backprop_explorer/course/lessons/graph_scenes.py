"""A scene on the Graph page, and its moves."""

from dataclasses import dataclass

from backprop_explorer.course.lessons.figures import Figures
from backprop_explorer.course.lessons.moves import Move
from backprop_explorer.experiments.edits.values import SetValue
from backprop_explorer.experiments.viewpoint import Viewpoint
from backprop_explorer.graphs.computation import Computation
from backprop_explorer.graphs.descent import descend, update_cost
from backprop_explorer.graphs.editing import SetCell, edited
from backprop_explorer.messages.catalogues import Translator
from backprop_explorer.messages.errors import InputError


@dataclass(frozen=True)
class GraphStage:
    graph: Computation
    viewpoint: Viewpoint

    def after(self, move: Move, figures: Figures) -> "GraphStage":
        """Another program, or other settings, start descent again."""
        graph = self.graph.changed(**{"state": None} | move.graph) if move.graph else self.graph
        figures.charge_for_reading(graph, 1 + 3 * len(move.edits))
        for change in move.edits:
            if not isinstance(change, SetValue):
                raise InputError("cell_not_editable", ("edits",))
            graph = edited(graph, SetCell(quantity=change.quantity, value=change.value))
        if move.updates:
            figures.charge(move.updates * update_cost(graph))
            graph = graph.changed(
                state=descend(graph.changed(steps=move.updates), Translator()).state
            )
        return GraphStage(graph, self.viewpoint.changed(**move.viewpoint).of_a_graph())
