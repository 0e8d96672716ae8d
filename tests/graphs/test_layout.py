import networkx as nx
import numpy as np
from hypothesis import given
from scipy.spatial.distance import pdist

import gnn_viz as gv
from tests.helpers import awkward_graphs


@given(awkward_graphs())
def test_nodes_never_sit_on_each_other(graph):
    assert np.isfinite(graph.topology.positions).all()
    assert pdist(graph.topology.positions).min(initial=1) > 0.3


def test_isolated_nodes_leave_the_main_component_most_of_the_picture():
    network = nx.karate_club_graph()
    network.add_nodes_from("xyz")
    positions = gv.load(network).topology.positions
    assert (np.ptp(positions[:34], axis=0) > 0.7 * np.ptp(positions, axis=0)).all()


def test_the_same_graph_gets_the_same_picture():
    one, other = (gv.load(nx.barabasi_albert_graph(500, 2, seed=0)) for _ in "12")
    assert (one.topology.positions == other.topology.positions).all()
