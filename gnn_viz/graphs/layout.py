"""Positions for graphs that bring none: each component on its own, then packed side by side."""

from itertools import pairwise

import numpy as np
import scipy.sparse as sp
from numpy.typing import ArrayLike
from scipy.sparse.csgraph import dijkstra
from scipy.spatial import KDTree

CANVAS = np.array([1000, 690])  # centred on the origin, with y upwards
ASPECT = CANVAS[0] / CANVAS[1]
# A larger graph is never drawn whole, so it is laid out only in part.
MOST_NODES_PLACED = 6000
PIVOTS = 32
# Up to this size every node is a pivot, which makes the stress model exact.
EXACT_SIZE = 320


def lay_out(adjacency: sp.csr_array, component: np.ndarray) -> np.ndarray:
    """Return nodes x 2. The same graph always gets the same picture."""
    order = np.argsort(component, kind="stable")
    links = (adjacency + adjacency.T)[order][:, order]
    bounds = np.concatenate([[0], np.cumsum(np.bincount(component))])
    blocks = [slice(*span) for span in pairwise(bounds)]
    blocks.sort(key=lambda block: block.start - block.stop)
    drawings = [_draw_component(links, block) for block in blocks]
    positions = np.empty((len(order), 2))
    for block, drawing, corner in zip(blocks, drawings, _pack(drawings), strict=True):
        positions[order[block]] = drawing + corner
    return fitted(positions)


def fitted(places: ArrayLike) -> np.ndarray:
    """Centre and scale nodes x 2 to fill the canvas."""
    points = np.asarray(places, dtype=float)
    points = points - (points.min(axis=0) / 2 + points.max(axis=0) / 2)
    return points / ((abs(points).max(axis=0) / (CANVAS / 2)).max() or 1)


def _draw_component(links: sp.csr_array, block: slice) -> np.ndarray:
    """Draw one component from the origin up, with about one unit of area a node."""
    size = block.stop - block.start
    if size <= 2:
        return np.array([[0.0, 0.0], [0.8, 0.0]])[:size]
    return _draw_connected(links[block, block])


def _draw_connected(links: sp.csr_array) -> np.ndarray:
    size = links.shape[0]
    points = _reduce_stress(links)
    points -= points.mean(axis=0)
    points = points @ np.linalg.svd(points, full_matrices=False)[2].T
    if size > EXACT_SIZE:
        points = _pull_in_outskirts(points)
    points *= np.sqrt(size / 5) / np.sqrt((points**2).sum(axis=1).mean())
    spans = np.ptp(points, axis=0)
    stretch = np.sqrt(np.clip(ASPECT * spans[1] / spans[0], 1, ASPECT))
    points = separate(points * [stretch, 1 / stretch], 0.72 if size <= EXACT_SIZE else 0.42)
    return points - points.min(axis=0)


def _reduce_stress(links: sp.csr_array) -> np.ndarray:
    """Match drawn distances to hops: along edges, and from every node to a few pivots."""
    size = links.shape[0]
    pivots, hops = _spread_pivots(links, size if size <= EXACT_SIZE else PIVOTS)
    squares = hops**2
    centred = squares - squares.mean(axis=0) - squares.mean(axis=1)[:, None] + squares.mean()
    start = centred @ np.linalg.eigh(centred.T @ centred)[1][:, -2:]
    start *= hops.mean() / (2 * start.std())
    # Complex numbers halve the array work. The nudge parts nodes with equal distances.
    points = (start + np.random.default_rng(0).normal(0, 0.05, (size, 2))) @ np.array([1, 1j])
    points = points.astype(np.complex64)
    hops = hops.astype(np.float32)
    # A pivot speaks for its share of the nodes, though less than fully, so that clusters show.
    pull = np.divide((size / len(pivots)) ** 0.25, hops**2, out=np.zeros_like(hops), where=hops > 0)
    one, other = links.nonzero()
    total_pull = pull.sum(axis=1) + np.diff(links.indptr)
    per_node = sp.csr_array((np.ones(len(one), np.float32), np.arange(len(one)), links.indptr))
    for _ in range(min(4 * size, 150) if size <= EXACT_SIZE else 40):
        to_pivots = points[pivots] + hops * _direction(points[:, None] - points[pivots])
        to_neighbours = points[other] + 0.6 * _direction(points[one] - points[other])
        wanted = (pull * to_pivots).sum(axis=1) + per_node @ to_neighbours
        points = (0.2 * points + 0.8 * wanted / total_pull).astype(np.complex64)
    return np.column_stack([points.real, points.imag]).astype(float)


def _direction(offsets: np.ndarray) -> np.ndarray:
    return offsets * (1 / np.maximum(abs(offsets), 1e-9))


def _spread_pivots(links: sp.csr_array, count: int) -> tuple[np.ndarray, np.ndarray]:
    """Choose pivots at random, and return them with every node's hops to each."""
    pivots = np.random.default_rng(0).permutation(links.shape[0])[:count]
    return pivots, dijkstra(links, indices=pivots, unweighted=True).T.copy()


def _pull_in_outskirts(points: np.ndarray) -> np.ndarray:
    """Stop a few long chains from shrinking the rest of the picture."""
    radius = np.maximum(np.hypot(*points.T), 1e-9)
    limit = 1.2 * np.quantile(radius, 0.9)
    return points * (limit * np.tanh(radius / limit) / radius)[:, None]


def separate(points: np.ndarray, gap: float, rounds: int = 25) -> np.ndarray:
    """Push each node away from its nearest few until they are about `gap` apart."""
    for _ in range(rounds if len(points) <= EXACT_SIZE else rounds // 3):
        distance, nearest = KDTree(points).query(points, k=min(5, len(points)))
        distance, nearest = distance[:, 1:], nearest[:, 1:]
        push = np.maximum(gap - distance, 0) / np.maximum(distance, 1e-9)
        if push.max() < 0.01:
            break
        points = points + 0.5 * (push[..., None] * (points[:, None] - points[nearest])).sum(axis=1)
    return points


def _pack(drawings: list[np.ndarray]) -> list[np.ndarray]:
    """Stack the drawings, largest first, in columns from left to right."""
    boxes = np.array([drawing.max(axis=0) + 1 for drawing in drawings])
    height = max(boxes[:, 1].max(), np.sqrt(boxes.prod(axis=1).sum() / ASPECT))
    corners, left, right, filled = [], 0.0, 0.0, 0.0
    for box in boxes:
        if filled + box[1] > height + 1e-9:
            left, filled = right, 0.0
        filled += box[1]
        right = max(right, left + box[0])
        corners.append(np.array([left, height - filled]))
    return corners


def rings(links: sp.csr_array) -> np.ndarray:
    """Node 0 in the middle, those it hears around it, and the rest outside whoever hears them."""
    inner = np.setdiff1d(links[[0]].indices, [0])
    outer = np.setdiff1d(np.arange(1, links.shape[0]), inner)
    parents = links[inner][:, outer].toarray().argmax(axis=0) if len(outer) else outer
    children = np.bincount(parents, minlength=len(inner))
    # Each inner node gets a wedge with room for its children; a gap is left for the self-loop.
    wedges = np.maximum(children, 1.6)
    slot = 2 * np.pi / (wedges.sum() + (1 if len(inner) < 12 else 0))
    middles = np.pi / 4 + slot * (np.cumsum(wedges) - wedges / 2 + 0.5)
    places = np.zeros(links.shape[0], dtype=complex)
    stagger = 0.62 if len(inner) > 16 else 1
    places[inner] = np.exp(1j * middles) * np.where(np.arange(len(inner)) % 2, stagger, 1)
    for parent, count in enumerate(children):
        angles = middles[parent] + slot * (np.arange(count) - (count - 1) / 2)
        places[outer[parents == parent]] = 1.7 * np.exp(1j * angles)
    return fitted(np.column_stack([places.real, places.imag]))
