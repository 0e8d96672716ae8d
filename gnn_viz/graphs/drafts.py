"""A graph as it was opened, and the edits made to it since."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from gnn_viz.errors import InputError
from gnn_viz.graphs.edits import Edit, apply
from gnn_viz.graphs.features import made_up
from gnn_viz.graphs.graph import Graph
from gnn_viz.graphs.topology import Topology

BLANK = "blank"


@dataclass(frozen=True, eq=False)
class Draft:
    """`recipe` holds the words of a link that make `origin` again; a file's graph has none."""

    origin: Graph
    graph: Graph
    recipe: dict[str, str]
    edits: tuple[Edit, ...] = ()

    @classmethod
    def of(cls, graph: Graph, recipe: dict[str, str] | None = None) -> Self:
        return cls(graph, graph, recipe or {})

    def edited(self, *edits: Sequence[Any]) -> Self:
        graph = self.graph
        for edit in edits:
            graph = apply(graph, edit, self.origin)
        return replace(self, graph=graph, edits=(*self.edits, *map(tuple, edits)))

    def replay(self, edits: Iterable[Edit]) -> Self:
        """Apply those of `edits` that are still possible. The result's `edits` lists them."""
        draft = self
        for edit in edits:
            with suppress(InputError):
                draft = draft.edited(edit)
        return draft

    def latest(self, *kinds: str) -> Edit:
        """The last edit of any of these kinds; () if there is none."""
        return next((edit for edit in reversed(self.edits) if edit[0] in kinds), ())


def blank() -> Graph:
    """As near to nothing as a graph can be: one node."""
    topology = Topology.build(["0"], [], coordinates=[[0, 0]])
    return Graph(BLANK, topology, made_up("identity", topology), np.array([-1]), (), np.array([-1]))
