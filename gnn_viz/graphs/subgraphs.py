"""A graph with some of its edges taken away."""

from dataclasses import replace
from typing import Any

import numpy as np

from gnn_viz.graphs.features import made_up
from gnn_viz.graphs.graph import Graph


def with_edges(graph: Graph, kept: np.ndarray) -> Graph:
    """Degree features are counted again, or they would give the missing edges away."""
    parts: dict[str, Any] = graph.topology.edge_columns(kept)
    topology = replace(graph.topology, **parts)
    features = made_up("degree", topology) if graph.features.kind == "degree" else graph.features
    return replace(graph, topology=topology, features=features)


def without_edges_at(graph: Graph, nodes: np.ndarray) -> Graph:
    """The nodes keep their rows, but nobody hears them, so they take no part in training."""
    touched = np.isin(graph.topology.source, nodes) | np.isin(graph.topology.target, nodes)
    return with_edges(graph, ~touched)
