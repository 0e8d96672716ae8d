"""What can be said of two nodes without training: the baselines of friend prediction."""

import numpy as np
import scipy.sparse as sp
from scipy.sparse.csgraph import dijkstra

from gnn_viz.graphs.features import Matrix, dense
from gnn_viz.graphs.topology import Topology


def friendships(topology: Topology) -> sp.csr_array:
    """Without direction or self-loops."""
    links = topology.walkways
    return sp.csr_array((links - sp.diags_array(links.diagonal())) > 0, dtype=float)


def shared_friends(links: sp.csr_array, ends: np.ndarray) -> sp.csr_array:
    """For each pair, a row that marks its common friends."""
    return links[ends[0]] * links[ends[1]]


def common_neighbours(links: sp.csr_array, ends: np.ndarray) -> np.ndarray:
    return shared_friends(links, ends).sum(axis=1)


def adamic_adar(links: sp.csr_array, ends: np.ndarray) -> np.ndarray:
    """Common friends, each counting 1 / log(its degree)."""
    return shared_friends(links, ends) @ (1 / np.log(np.maximum(np.diff(links.indptr), 2)))


def distance(links: sp.csr_array, one: int, other: int) -> float:
    return float(dijkstra(links, indices=one, unweighted=True)[other])


def likeness(matrix: sp.csr_array, features: Matrix, pair: list[int], layers: int) -> list[float]:
    """The cosine of two nodes' features after 0 to `layers` layers; NaN where one is all zeros."""
    rows, cosines = sp.eye_array(matrix.shape[0], format="csr")[pair], []
    for _ in range(layers + 1):
        one, other = dense(rows @ features)
        lengths = np.linalg.norm(one) * np.linalg.norm(other)
        cosines.append(float(one @ other / lengths) if lengths else np.nan)
        rows = rows @ matrix
    return cosines


def suggestions(links: sp.csr_array, embedding: np.ndarray, node: int, count: int) -> np.ndarray:
    """The strangers with whom this node scores highest."""
    scores = embedding @ embedding[node]
    scores[[node, *links[[node]].indices]] = -np.inf
    best = np.argsort(-scores, kind="stable")[:count]
    return best[np.isfinite(scores[best])]
