"""What a model would take to train, estimated before anything is allocated."""

import numpy as np

from gnn_viz.capacity import check_room
from gnn_viz.graphs.graph import Graph
from gnn_viz.training.settings import Settings


def bytes_needed(graph: Graph, settings: Settings) -> float:
    heads = settings.heads if settings.applies("heads") else 1
    widths = [heads * settings.width] * (settings.layers - 1) + [heads * len(graph.classes)]
    inputs = graph.features.width if settings.applies("layers") else 2 * graph.size
    weights = np.dot([inputs, *widths[:-1]], np.array(widths, dtype=float))
    on_edges = 20 * len(graph.topology.source) * heads * settings.layers if heads > 1 else 0
    if settings.model == "gatv2" or (settings.model, settings.aggregator) == ("sage", "lstm"):
        on_edges += 12 * len(graph.topology.source) * sum(widths)
    return float(4 * (8 * weights + 6 * graph.size * sum(widths) + on_edges))


def check_memory(graph: Graph, settings: Settings) -> None:
    advice = "Use fewer layers or heads, or a smaller width."
    check_room(bytes_needed(graph, settings), "On this graph, this model", advice)
