"""How well an embedding parts the classes."""

import numpy as np
import scipy.sparse as sp

from gnn_viz.graphs.features import Matrix, dense
from gnn_viz.graphs.splits import UNLABELLED


def all_alike(values: Matrix) -> bool:
    """Whether the rows differ by no more than single precision's rounding."""
    spread = dense(values.max(axis=0)) - dense(values.min(axis=0))
    return bool(spread.max() <= 1e-5 * abs(values).max())


def between_class_share(values: np.ndarray, labels: np.ndarray) -> float:
    """The share of the labelled nodes' variance that their class means account for."""
    known = labels != UNLABELLED
    centred = values[known].astype(float)
    centred -= centred.mean(axis=0)
    count = len(centred)
    members = sp.csc_array((np.ones(count), labels[known], np.arange(count + 1)))
    between = ((members @ centred) ** 2).sum(axis=1) / np.maximum(np.bincount(labels[known]), 1)
    total = np.vdot(centred, centred)
    return float(between.sum() / total) if total and not all_alike(values) else 0.0
