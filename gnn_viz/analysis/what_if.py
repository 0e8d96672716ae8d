"""An edited graph under a trained model's frozen weights."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import scipy.sparse as sp

from gnn_viz.errors import InputError
from gnn_viz.graphs.features import Features
from gnn_viz.graphs.graph import Graph
from gnn_viz.nn.trace import Trace
from gnn_viz.training.inputs import network_inputs
from gnn_viz.training.trainer import Trainer


@dataclass(frozen=True, eq=False)
class WhatIf:
    """`rows` gives each node's row in the graph that was trained on, or -1 if it is new."""

    before: Trace
    after: Trace
    rows: np.ndarray
    unseen_columns: int

    @property
    def changed(self) -> np.ndarray:
        """The nodes whose prediction is not what it was."""
        return np.flatnonzero(
            (self.rows >= 0) & (self.after.predicted != self.before.predicted[self.rows])
        )

    @property
    def distance(self) -> np.ndarray:
        """How far each node's class scores have moved; 0 for new nodes, and within rounding."""
        old, new = self.before.layers[-1].output[self.rows], self.after.layers[-1].output
        distance = np.linalg.norm(new - old, axis=1)
        return np.where((self.rows >= 0) & (distance > 1e-5 * abs(old).max()), distance, 0)


def what_if(trainer: Trainer, epoch: int, edited: Graph) -> WhatIf:
    trained = trainer.graph
    if not trainer.settings.applies("layers"):
        raise InputError(
            "DeepWalk is a table with a row for each node, so it cannot follow an edit."
        )
    if edited.features.kind not in (trained.features.kind, "edited"):
        raise InputError("These features are of another kind than the trained weights expect.")
    # A column that training never saw has no weights, and is left out.
    known = {key: k for k, key in enumerate(_get_column_keys(trained))}
    pairs = [(k, known[key]) for k, key in enumerate(_get_column_keys(edited)) if key in known]
    shape = (edited.features.width, trained.features.width)
    choose = sp.csr_array((np.ones(len(pairs)), np.array(pairs, dtype=int).reshape(-1, 2).T), shape)
    aligned = replace(edited, features=Features.build(edited.features.values @ choose))
    before = trainer.history.trace(epoch)
    after = trainer.history.network_at(epoch).trace(*network_inputs(aligned, trainer.settings))
    rows = np.array([trained.topology.rows.get(node, -1) for node in edited.topology.ids])
    return WhatIf(before, after, rows, edited.features.width - len(pairs))


def _get_column_keys(graph: Graph) -> Sequence[object]:
    """A one-hot column belongs to a node's id. Any other is known by its index and name."""
    features = graph.features
    is_one_hot = features.kind == "identity" and features.width == graph.size
    return graph.topology.ids if is_one_hot else list(enumerate(features.names))
