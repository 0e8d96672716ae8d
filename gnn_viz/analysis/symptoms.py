"""The two problems that the lecture's rules fix, found on any graph."""

from dataclasses import dataclass

import numpy as np
import scipy.sparse as sp

from gnn_viz.graphs.features import Matrix, dense
from gnn_viz.graphs.topology import Topology

PROBE_WIDTH = 4


def probe(features: Matrix) -> np.ndarray:
    """A few columns that propagate in place of all of them.

    Rows of the probe are equal when the features' rows are, and their magnitudes have the same
    total. The second needs features without negative values, so others are their own probe.
    """
    if features.shape[1] <= PROBE_WIDTH or features.min() < 0:
        return dense(features)
    return features @ np.random.default_rng(0).dirichlet(np.ones(PROBE_WIDTH), features.shape[1])


def identity_classes(values: np.ndarray) -> np.ndarray:
    """Give equal rows the same number, allowing for rounding in the order of a sum."""
    order = np.argsort(values @ np.random.default_rng(0).uniform(1, 2, int(values.shape[1])))
    ranked = values[order]
    tolerance = 1e-12 * abs(ranked[1:]).max(axis=1)
    differs = abs(np.diff(ranked, axis=0)).max(axis=1) > tolerance
    classes = np.empty(len(values), dtype=int)
    classes[order] = np.concatenate([[0], np.cumsum(differs)])
    return classes


def new_twins(before: np.ndarray, after: np.ndarray) -> list[np.ndarray]:
    """Groups of nodes that share a class `after` but not `before`, the largest first."""
    order = np.argsort(after, kind="stable")
    starts = np.flatnonzero(np.diff(after[order], prepend=-1))
    mixed = np.minimum.reduceat(before[order], starts) < np.maximum.reduceat(before[order], starts)
    ends = np.append(starts[1:], len(order))
    groups = [order[start:end] for start, end in zip(starts[mixed], ends[mixed], strict=True)]
    return sorted(groups, key=lambda group: (-len(group), group[0]))


def hear_the_same(matrix: sp.csr_array, nodes: np.ndarray) -> bool:
    return len({frozenset(matrix.indices[slice(*matrix.indptr[n : n + 2])]) for n in nodes}) == 1


@dataclass(frozen=True)
class Contrast:
    """The best-connected node of a component with unequal degrees, and its least-connected one."""

    hub: int
    leaf: int


def degree_contrast(topology: Topology) -> Contrast | None:
    """None where the degrees within each component are the same."""
    degree, component = topology.degree, topology.component
    lowest = np.full(component.max() + 1, degree.max())
    np.minimum.at(lowest, component, degree)
    hub = int(np.where(degree > lowest[component], degree, -1).argmax())
    peers = np.flatnonzero(component == component[hub])
    leaf = int(peers[degree[peers].argmin()])
    return Contrast(hub, leaf) if degree[leaf] < degree[hub] else None
