"""Attention weights, and how far they are from uniform."""

import numpy as np
import scipy.sparse as sp
from scipy.optimize import linear_sum_assignment
from scipy.special import entr

from gnn_viz.analysis.ranks import rank_correlations
from gnn_viz.graphs.graph import Graph
from gnn_viz.graphs.splits import UNLABELLED
from gnn_viz.graphs.topology import Topology
from gnn_viz.nn.trace import LayerTrace

MEAN_OF_HEADS = 0
MOST_CORRELATED = 20_000  # edges, evenly spaced
NO_EDGE_PAIRS_MESSAGE = (
    "No labelled node has both a planted edge and another edge coming in, so there is no AUROC."
)
_TIE_TOLERANCE = 2e-6  # relative: the rounding error of float32 weights
_MIN_WEIGHT = 1e-50
_LOG_WEIGHT_SPAN = 256  # more than twice the magnitude of log(_MIN_WEIGHT)


def head_count(layer: LayerTrace) -> int:
    return layer.steps["attention"].shape[1]


def weights(layer: LayerTrace, head: int) -> np.ndarray:
    """One weight an edge, for a head counted from 1 or for `MEAN_OF_HEADS`."""
    attention = layer.steps["attention"]
    return attention.mean(axis=1) if head == MEAN_OF_HEADS else attention[:, head - 1]


def head_mean(layer: LayerTrace) -> sp.csr_array:
    """Target x source."""
    parts = weights(layer, MEAN_OF_HEADS), layer.adjacency.indices, layer.adjacency.indptr
    return sp.csr_array(parts, shape=layer.adjacency.shape, dtype=float)


def listeners_count(layer: LayerTrace) -> np.ndarray:
    """For each edge, how many edges enter its target."""
    counts = np.diff(layer.adjacency.indptr)
    return np.repeat(counts, counts)


def times_uniform(layer: LayerTrace, head: int) -> np.ndarray:
    """Weight x neighbour count: 1 is uniform, whatever the degree."""
    return weights(layer, head) * listeners_count(layer)


def compute_near_uniform_share(ratios: np.ndarray) -> float:
    """The share of `times_uniform` values that are within a tenth of 1."""
    return float((abs(ratios - 1) < 0.1).mean())


def is_near_uniform(ratios: np.ndarray) -> bool:
    return compute_near_uniform_share(ratios) >= 0.9


def entropies(layer: LayerTrace) -> tuple[np.ndarray, np.ndarray]:
    """In bits, for nodes with a choice of senders: nodes x heads, and what uniform would have."""
    counts = np.diff(layer.adjacency.indptr)
    entropy = _by_target(layer) @ entr(layer.steps["attention"]) / np.log(2)
    return entropy[counts > 1], np.log2(counts[counts > 1])


def _by_target(layer: LayerTrace) -> sp.csr_array:
    """Times an array with a row an edge, this sums over each target's edges."""
    count = len(layer.sources)
    parts = np.ones(count), np.arange(count), layer.adjacency.indptr
    return sp.csr_array(parts, shape=(layer.adjacency.shape[0], count))


def between_classes(layer: LayerTrace, head: int, graph: Graph) -> tuple[np.ndarray, np.ndarray]:
    """Listener's class x sender's class: the attention given, and what uniform would give.

    Self-loops are left out. The last row and column are for nodes with no label.
    """
    others, size = layer.sources != layer.targets, len(graph.classes) + 1
    labels = graph.labels % size
    cells = (labels[layer.targets] * size + labels[layer.sources])[others]
    given, uniform = (
        np.bincount(cells, amounts[others], size**2).reshape(size, size)
        for amounts in (weights(layer, head), 1 / listeners_count(layer))
    )
    return given, uniform


def preferences(layer: LayerTrace) -> np.ndarray:
    """Edges x heads, relative to uniform. Raw weights would all agree, through the degrees."""
    counts = listeners_count(layer)
    some = np.flatnonzero(counts > 1)[:: 1 + len(counts) // MOST_CORRELATED]
    return (layer.steps["attention"][some] * counts[some, None]).round(5)


def matched_likeness(one: LayerTrace, other: LayerTrace) -> float:
    """The heads' mean rank correlation, once each is paired with its most alike in `other`."""
    likeness = rank_correlations(preferences(one), preferences(other))
    pairs = linear_sum_assignment(np.nan_to_num(likeness), maximize=True)
    return float(likeness[pairs].mean())


def is_planted(layer: LayerTrace, topology: Topology) -> np.ndarray:
    assert topology.planted is not None
    return np.append(topology.planted, False)[topology.edges_between(layer.sources, layer.targets)]


def auroc(layer: LayerTrace, graph: Graph, planted: np.ndarray) -> float:
    """The chance that a planted edge outweighs another edge into the same labelled node.

    Each such pair counts once, and a tie counts half, so uniform attention scores 0.5 whatever the
    degrees. `planted` has a flag for each of the layer's edges. Self-loops are left out. NaN if
    there is no pair.
    """
    targets = layer.targets
    is_scored = (graph.labels[targets] != UNLABELLED) & (layer.sources != targets)
    # Sorting these keys orders the edges by target, and then by weight.
    offsets = _LOG_WEIGHT_SPAN * targets.astype(float)
    keys = offsets + np.log(weights(layer, MEAN_OF_HEADS).astype(float).clip(_MIN_WEIGHT, 1))
    negatives = np.sort(keys[is_scored & ~planted])
    positives, centres = keys[is_scored & planted], offsets[is_scored & planted]
    start, lower, upper, end = np.searchsorted(
        negatives,
        [
            centres - _LOG_WEIGHT_SPAN / 2,
            positives - _TIE_TOLERANCE,
            positives + _TIE_TOLERANCE,
            centres + _LOG_WEIGHT_SPAN / 2,
        ],
    )
    pair_count = (end - start).sum()
    return float(((lower + upper) / 2 - start).sum() / pair_count) if pair_count else np.nan
