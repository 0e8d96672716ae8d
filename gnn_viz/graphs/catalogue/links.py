"""The benchmarks' edge lists, in the form that papers count them."""

import numpy as np

from gnn_viz.graphs.topology import Topology
from gnn_viz.text import counted


def simple_topology(size: int, pairs: np.ndarray) -> tuple[Topology, list[str]]:
    """Distinct undirected pairs without self-loops, and a note if any loop was left out."""
    distinct = np.unique(np.sort(pairs, axis=1), axis=0)
    loops = distinct[:, 0] == distinct[:, 1]
    notes = [f"Left out {counted(loops.sum(), 'self-loop')}."] if loops.any() else []
    return Topology.build(range(size), distinct[~loops]), notes
