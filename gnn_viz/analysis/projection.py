"""Embeddings in two dimensions, such that a point moves only when its embedding does."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import scipy.sparse as sp
from scipy.linalg import orthogonal_procrustes
from scipy.sparse.linalg import LinearOperator, svds

from gnn_viz.analysis.separation import all_alike
from gnn_viz.graphs.features import Matrix, dense
from gnn_viz.training.history import KeptEpochs

# The basis is fitted to these epochs, and refitted as training passes each of them.
MILESTONES = sorted({0, *(round(1.4**power) for power in range(30))})
TSNE_NODES = 4000


@dataclass(frozen=True)
class Plane:
    """Two orthonormal directions, and the weighted scatter that they were fitted to."""

    basis: np.ndarray
    scatter: np.ndarray

    @property
    def explained(self) -> float:
        """The share of the variance, over all epochs, that lies in the plane."""
        total = np.trace(self.scatter)
        return float(np.trace(self.basis.T @ self.scatter @ self.basis) / total) if total else 1.0


class SharedPCA:
    """One PCA plane for all epochs of one layer."""

    def __init__(self, history: KeptEpochs[Any], layer: int) -> None:
        self._history, self._layer = history, layer
        self._planes: dict[int, Plane] = {}

    def fitted_up_to(self, epoch: int) -> Plane:
        if epoch not in self._planes:
            values = self._history.trace(self._history.nearest(epoch)).embedding(self._layer)
            scatter = np.cov(values, rowvar=False, ddof=0)
            if epoch == 0:
                basis = leading_directions(scatter)
            else:
                earlier = last_milestone(epoch - 1)
                before = self.fitted_up_to(earlier)
                scatter = before.scatter + (epoch - earlier) * scatter
                basis = leading_directions(scatter)
                # Turn the new axes, within their plane, onto the old, so the picture cannot flip.
                basis = basis @ orthogonal_procrustes(basis, before.basis)[0]
            self._planes[epoch] = Plane(basis, scatter)
        return self._planes[epoch]


def last_milestone(epoch: int) -> int:
    return max(milestone for milestone in MILESTONES if milestone <= epoch)


def leading_directions(scatter: np.ndarray) -> np.ndarray:
    return np.linalg.eigh(scatter)[1][:, :-3:-1]


def as_plane(values: np.ndarray) -> np.ndarray:
    """One or two columns, as they are."""
    return np.pad(values, ((0, 0), (0, 2 - values.shape[1])))


def principal_components(values: Matrix, count: int = 2) -> tuple[np.ndarray, float]:
    """PCA of one matrix, sparse or dense: the coordinates, and the share of variance in them."""
    mean = values.mean(axis=0)
    total = (values * values).sum() - values.shape[0] * mean @ mean
    if min(values.shape) <= 200:
        left, strength, _ = np.linalg.svd(dense(values) - mean, full_matrices=False)
    elif total <= 1e-12 * (mean @ mean):
        return np.zeros((values.shape[0], count)), 1.0
    else:
        centred = LinearOperator(
            values.shape,
            matvec=lambda v: values @ v.ravel() - mean @ v.ravel(),
            rmatvec=lambda v: values.T @ v.ravel() - mean * v.sum(),
            dtype=float,
        )
        left, strength, _ = svds(centred, k=count, rng=0)
    leading = np.argsort(-strength)[:count]
    share = (strength[leading] ** 2).sum() / total if total > 0 else 1.0
    return left[:, leading] * strength[leading], min(float(share), 1.0)


def class_corners(classes: int) -> np.ndarray:
    """The corners of a regular polygon. Probabilities times these give a node's place."""
    angle = 2 * np.pi * np.arange(classes) / classes + (np.pi / 2 if classes > 2 else np.pi)
    return np.column_stack([np.cos(angle), np.sin(angle)])


def tsne(values: Matrix) -> np.ndarray:
    """Nodes beyond `TSNE_NODES` are left out at random, and get NaN."""
    from sklearn.manifold import TSNE  # a second of start-up that most visits never need

    if all_alike(values):
        return np.zeros((values.shape[0], 2))
    random = np.random.default_rng(0)
    rows = np.sort(random.permutation(values.shape[0])[:TSNE_NODES])
    sample = values[rows]
    if isinstance(sample, sp.sparray):
        sample = principal_components(sample, 30)[0]
    start = as_plane(principal_components(sample)[0])
    places = np.full((values.shape[0], 2), np.nan)
    places[rows] = start
    if len(rows) > 3 and np.ptp(sample, axis=0).any():
        start = 1e-4 * start / start[:, 0].std() + random.normal(0, 1e-6, start.shape)
        perplexity = min(30, (len(rows) - 1) / 3)
        model = TSNE(perplexity=perplexity, max_iter=500, angle=0.7, init=start, random_state=0)
        places[rows] = model.fit_transform(sample)
    return places
