"""Which part of a large graph to show."""

import numpy as np

from gnn_viz.graphs.graph import Graph
from gnn_viz.graphs.splits import TEST
from gnn_viz.graphs.topology import Topology

# Past this many nodes or edges a picture cannot carry names, values and arrows.
READABLE_NODES, READABLE_EDGES = 120, 500
MOST_NEIGHBOURS, MOST_WITH_SECOND_HOP = 40, 24


def is_large(topology: Topology) -> bool:
    return topology.size > READABLE_NODES or len(topology.source) > READABLE_EDGES


def around(topology: Topology, node: int) -> np.ndarray:
    """The node, those it hears, and, while there is room, those that they hear."""
    first = np.setdiff1d(topology.adjacency[[node]].indices, [node])[:MOST_NEIGHBOURS]
    near = np.append(node, first)
    heard = topology.adjacency[first]
    # Taking a neighbour's first sender before any other's second spreads the room evenly.
    turn = np.arange(heard.nnz) - np.repeat(heard.indptr[:-1], np.diff(heard.indptr))
    second = heard.indices[np.argsort(turn, kind="stable")]
    second = np.array(list(dict.fromkeys(second[~np.isin(second, near)].tolist())), dtype=int)
    return np.append(near, second[: max(0, MOST_WITH_SECOND_HOP - len(near))])


def worth_a_look(graph: Graph) -> int:
    """A node with enough neighbours to be interesting and few enough to read."""
    degree = graph.topology.degree
    appeal = np.where(degree <= 5, degree, -degree)
    if graph.topology.planted is not None:
        # What is to be found matters most for a node that training has not seen.
        appeal = appeal + (graph.split == TEST) * 0.5
    return int(appeal.argmax())
