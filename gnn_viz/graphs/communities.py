"""Labels for a graph that has none: its communities, by the Louvain method."""

import random
from dataclasses import replace
from threading import Lock

import igraph
import numpy as np

from gnn_viz.errors import InputError
from gnn_viz.graphs.graph import Graph
from gnn_viz.graphs.splits import UNLABELLED, stratified

MOST_COMMUNITIES = 10
NOTE = "The labels are detected communities (Louvain), and no ground truth."
# igraph has one generator for the whole process.
_GENERATOR = Lock()


def with_communities(graph: Graph) -> Graph:
    """Only the largest communities become classes."""
    topology = graph.topology
    network = igraph.Graph(graph.size, np.column_stack([topology.source, topology.target]))
    with _GENERATOR:
        igraph.set_random_number_generator(random.Random(0))
        membership = np.array(network.community_multilevel().membership)
        igraph.set_random_number_generator(random)
    sizes = np.bincount(membership)
    largest = np.argsort(-sizes, kind="stable")[: min(MOST_COMMUNITIES, (sizes > 1).sum())]
    if len(largest) < 2:
        raise InputError("The graph does not fall into communities. Label its nodes by clicking.")
    rank = np.full(len(sizes), UNLABELLED)
    rank[largest] = np.arange(len(largest))
    labels, classes = rank[membership], tuple(f"Community {k + 1}" for k in range(len(largest)))
    remarks = (NOTE, *(note for note in graph.remarks if "label" not in note))
    return replace(graph, labels=labels, classes=classes, split=stratified(labels), remarks=remarks)
