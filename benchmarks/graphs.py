"""The graphs that are measured: ours by name, and generated ones by their number of nodes."""

from functools import cache

import numpy as np

import gnn_viz as gv
from gnn_viz.graphs.features import Features
from gnn_viz.graphs.splits import stratified
from gnn_viz.graphs.topology import Topology

SIZES = ("karate", "cora", "10000", "100000")
EDGES_A_NODE, FEATURES, CLASSES, HOMOPHILY = 5, 64, 8, 0.7


@cache
def graph_called(name: str) -> gv.Graph:
    return generated(int(name)) if name.isdigit() else gv.load(name)


def generated(size: int) -> gv.Graph:
    """Early nodes are hubs: as in preferential attachment, degree falls as 1/√rank."""
    random = np.random.default_rng(size)
    labels, source = np.arange(size) % CLASSES, np.repeat(np.arange(size), EDGES_A_NODE)
    block = (size // CLASSES * random.random(len(source)) ** 2).astype(int)
    alike = random.random(len(source)) < HOMOPHILY
    target = CLASSES * block + np.where(
        alike, labels[source], random.integers(CLASSES, size=len(source))
    )
    values = np.eye(CLASSES, FEATURES)[labels] + random.standard_normal((size, FEATURES))
    topology = Topology.build(range(size), np.column_stack([source, target])[source != target])
    classes = tuple(map(str, range(CLASSES)))
    return gv.Graph(
        str(size), topology, Features.build(values), labels, classes, stratified(labels)
    )
