"""Graphs made from a formula and a fixed seed."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from gnn_viz.graphs.features import Features
from gnn_viz.graphs.graph import Graph
from gnn_viz.graphs.splits import TEST, stratified, training_on
from gnn_viz.graphs.topology import Topology
from gnn_viz.options import Options, option

BLOCK_CLASSES, BLOCK_DEGREE, BLOCK_FEATURES = 4, 8, 8
GRID_SIDE = 8


@dataclass(frozen=True)
class BlockModel(Options):
    size: int = option(80, "Nodes", low=20, high=1000, step=20)
    homophily: float = option(
        0.85, "Homophily", "The chance that an edge stays within its class.", high=1, step=0.05
    )
    noise: float = option(
        0.6, "Feature noise", "Standard deviation, against a signal of 1.", high=2, step=0.1
    )


def two_communities() -> Graph:
    nodes = np.arange(20)
    labels = nodes // 10
    rings = np.column_stack([nodes, labels * 10 + (nodes + 1) % 10])
    # Mirror images, turned so that the bridges join the facing sides.
    angle = 2 * np.pi * (nodes % 10 - 5.5) / 10
    places = np.column_stack([(1 - 2 * labels) * (np.cos(angle) - 1.35), -np.sin(angle)])
    return Graph(
        "two-communities",
        Topology.build(nodes, [*rings, (4, 14), (7, 17)], coordinates=places),
        Features.build(_noisy(np.eye(4)[labels], 0.15)),
        labels,
        ("Left ring", "Right ring"),
        training_on([0, 1, 10, 11], np.full(20, TEST)),
        ("Generated: a node's features mark its ring, under noise of 0.15.",),
    )


def blocks(model: BlockModel = BlockModel(), classes: int = BLOCK_CLASSES) -> Graph:
    labels = np.arange(model.size) * classes // model.size
    return Graph(
        "blocks",
        _block_topology(model.size, model.homophily, classes),
        Features.build(_noisy(np.eye(BLOCK_FEATURES)[labels], model.noise)),
        labels,
        tuple("ABCD"[:classes]),
        stratified(labels),
        ("Generated: the first four features mark the class, and all eight carry noise.",),
    )


@lru_cache(maxsize=8)
def _block_topology(size: int, homophily: float, classes: int) -> Topology:
    labels = np.arange(size) * classes // size
    pairs = np.column_stack(np.triu_indices(size, 1))
    pairs = np.random.default_rng(0).permutation(pairs)
    within = labels[pairs[:, 0]] == labels[pairs[:, 1]]
    count = min(size * BLOCK_DEGREE // 2, int(within.sum()))
    inside = round(homophily * count)
    return Topology.build(range(size), [*pairs[within][:inside], *pairs[~within][: count - inside]])


def pixel_edges() -> np.ndarray:
    """Each pixel to the next across and the next down, with pixels numbered row by row."""
    pixels = np.arange(GRID_SIDE**2).reshape(GRID_SIDE, GRID_SIDE)
    across = np.column_stack([pixels[:, :-1].ravel(), pixels[:, 1:].ravel()])
    down = np.column_stack([pixels[:-1].ravel(), pixels[1:].ravel()])
    return np.vstack([across, down])


def grid() -> Graph:
    pixels = np.arange(GRID_SIDE**2)
    row, column = np.divmod(pixels, GRID_SIDE)
    labels = 2 * (row >= GRID_SIDE / 2) + (column >= GRID_SIDE / 2)
    colours = np.array([(0, 0, 1), (1, 1, 0), (0, 1, 0), (1, 0, 1)])
    places = np.column_stack([1.3 * column, -row])
    return Graph(
        "grid",
        Topology.build(pixels, pixel_edges(), coordinates=places),
        Features.build(_noisy(colours[labels], 0.4), ["red", "green", "blue"]),
        labels,
        ("Top left", "Top right", "Bottom left", "Bottom right"),
        stratified(labels),
        ("Generated: a noisy image with one colour in each quarter. The label is the quarter.",),
    )


def _noisy(signal: np.ndarray, noise: float) -> np.ndarray:
    return signal + noise * np.random.default_rng(0).standard_normal(signal.shape)
