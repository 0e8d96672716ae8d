"""Small graphs that everybody in the field has met."""

import networkx as nx
import numpy as np

from gnn_viz.graphs.features import Features, made_up
from gnn_viz.graphs.graph import Graph
from gnn_viz.graphs.splits import TEST, stratified, training_on
from gnn_viz.graphs.topology import Topology


def lecture() -> Graph:
    edges = np.array([(1, 2), (2, 3), (3, 4), (1, 4), (5, 6), (6, 7), (6, 8), (7, 8)])
    places = [(0, 20), (14, 20), (14, 4), (0, 4), (31, 25), (31, 12), (24, 0), (38, 0)]
    bits = ["101", "110", "011", "111", "001", "010", "100", "110"]
    return Graph(
        "lecture",
        Topology.build(range(1, 9), edges - 1, coordinates=places),
        Features.build([[int(bit) for bit in row] for row in bits]),
        np.repeat([0, 1], 4),
        ("Square", "Kite"),
        training_on([0, 4], np.full(8, TEST)),
        ("The lecture gives no labels, so each component is a class.",),
    )


def friends() -> Graph:
    """The lecture's picture is lost. This one has the two facts that its text gives."""
    edges = [(1, 2), (1, 4), (1, 5), (2, 3), (3, 4), (2, 4), (5, 6), (5, 11), (6, 7), (7, 8)]
    edges += [(7, 11), (8, 9), (9, 10), (9, 11), (10, 11)]
    places = [(3, 3), (1.5, 5), (0, 3), (1.5, 1), (5.2, 3), (5.6, 5.6), (8, 5.4), (10, 4.6)]
    places += [(9.8, 2), (8, 0.4), (7.4, 2.8)]
    topology = Topology.build(range(1, 12), np.array(edges) - 1, coordinates=places)
    return Graph(
        "friends",
        topology,
        made_up("identity", topology),
        np.repeat([0, 1], [4, 7]),
        ("School", "Work"),
        training_on([2, 8], np.full(11, TEST)),
        ("Made up: two circles of friends, which the friendship of 1 and 5 joins.",),
    )


def karate() -> Graph:
    club = nx.karate_club_graph()
    topology = Topology.build(club, list(club.edges))
    return Graph(
        "karate",
        topology,
        made_up("identity", topology),
        np.array([faction != "Mr. Hi" for _, faction in club.nodes(data="club")]),
        ("Mr. Hi", "John A"),
        training_on([0, 33], np.full(34, TEST)),
        ("Zachary (1977). Node 0 is Mr. Hi and node 33 is John A; the label is who one followed.",),
    )


def les_miserables() -> Graph:
    novel = nx.les_miserables_graph()
    numbered = nx.convert_node_labels_to_integers(novel)
    edges = np.array(list(numbered.edges(data="weight")))
    topology = Topology.build(novel, edges[:, :2], weight=edges[:, 2])
    labels, classes = np.empty(topology.size, dtype=int), list[str]()
    for community in nx.community.greedy_modularity_communities(numbered, weight="weight"):
        members = sorted(community)
        labels[members] = len(classes)
        classes.append(topology.names[members[np.argmax(topology.degree[members])]])
    return Graph(
        "les-miserables",
        topology,
        made_up("identity", topology),
        labels,
        tuple(classes),
        stratified(labels),
        (
            "Knuth (1993). The labels are communities detected by greedy modularity, "
            "each named after its best-connected character.",
        ),
    )
