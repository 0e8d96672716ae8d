"""A Graph in PyTorch Geometric's terms."""

import numpy as np

from gnn_viz.graphs.features import dense
from gnn_viz.graphs.graph import Graph
from gnn_viz.graphs.splits import TEST, TRAIN, VALIDATION


def pyg_arrays(graph: Graph) -> dict[str, np.ndarray]:
    """The fields of a `Data`. An undirected edge is listed both ways, and no label is -1."""
    source, target, weight = graph.topology.messages
    return {
        "x": dense(graph.features.values.astype(np.float32)),
        "edge_index": np.array([source, target]),
        "edge_weight": weight.astype(np.float32),
        "y": graph.labels,
        "train_mask": graph.split == TRAIN,
        "val_mask": graph.split == VALIDATION,
        "test_mask": graph.split == TEST,
    }
