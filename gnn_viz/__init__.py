"""See how graph neural networks work."""

import os

# Read as torch loads. On Linux, page faults would otherwise take up to half of a large epoch.
os.environ.setdefault("THP_MEM_ALLOC_ENABLE", "1")

from gnn_viz.api.functions import (
    add_noise_edges,
    compare,
    load,
    load_run,
    propagate,
    to_html,
    to_pyg,
    train,
)
from gnn_viz.api.recorder import Recorder
from gnn_viz.api.run import Run
from gnn_viz.api.showing import show
from gnn_viz.errors import InputError
from gnn_viz.graphs.graph import Graph
from gnn_viz.training.settings import Settings

__all__ = [
    "Graph",
    "InputError",
    "Recorder",
    "Run",
    "Settings",
    "add_noise_edges",
    "compare",
    "load",
    "load_run",
    "propagate",
    "show",
    "to_html",
    "to_pyg",
    "train",
]
