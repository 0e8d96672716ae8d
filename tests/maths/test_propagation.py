from dataclasses import replace

import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from numpy.testing import assert_allclose

import gnn_viz as gv
from gnn_viz.analysis.walkthrough import Walkthrough
from gnn_viz.views.networks import undirected_network, whole
from gnn_viz.views.subject import Subject
from tests.helpers import awkward_graphs

LECTURE = {
    ("sum", 0): "1 0 1, 1 1 0, 0 1 1, 1 1 1, 0 0 1, 0 1 0, 1 0 0, 1 1 0",
    ("sum", 1): "2 2 1, 1 1 2, 2 2 1, 1 1 2, 0 1 0, 2 1 1, 1 2 0, 1 1 0",
    ("sum", 2): "2 2 4, 4 4 2, 2 2 4, 4 4 2, 2 1 1, 2 4 0, 3 2 1, 3 3 1",
    ("self-loops", 1): "3 2 2, 2 2 2, 2 3 2, 2 2 3, 0 1 1, 2 2 1, 2 2 0, 2 2 0",
    ("symmetric", 1): "1 .6667 .6667, .6667 .6667 .6667, .6667 1 .6667, .6667 .6667 1,"
    "0 .3536 .5, .5774 .5387 .3536, .6667 .6220 0, .6667 .6220 0",
}


def matrix(network, rule="symmetric", **options):
    return gv.propagate(gv.load(network, features="identity"), rule, **options)


@pytest.mark.parametrize(("rule", "layers"), LECTURE)
def test_the_lectures_table(rule, layers):
    expected = np.loadtxt(LECTURE[rule, layers].split(","))
    assert_allclose(gv.propagate(gv.load("lecture"), rule, layers), expected, atol=5e-5)


def test_rows_on_a_path_do_not_sum_to_one():
    expected = [[0.5, 0.4082, 0], [0.4082, 0.3333, 0.4082], [0, 0.4082, 0.5]]
    assert_allclose(matrix(nx.path_graph(3)), expected, atol=5e-5)


def test_messages_follow_the_arrow():
    assert_allclose(matrix(nx.DiGraph(["ab"])), [[1, 0], [0.7071, 0.5]], atol=5e-5)


@pytest.mark.parametrize("rows", [["aa", "ab"], ["ab", "ba"]])
def test_loops_and_repeats_are_not_doubled(rows):
    assert_allclose(matrix(nx.MultiGraph(rows)), 0.5)


def test_weights_count_only_when_asked_and_survive_drawing():
    graph = gv.load(nx.Graph([("a", "b", {"weight": 5})]))
    undirected_network(graph.topology, whole(Subject(graph)))
    assert_allclose(gv.propagate(graph, use_weights=True), np.array([[1, 5], [5, 1]]) / 6)
    assert_allclose(gv.propagate(graph), 0.5)


@pytest.mark.parametrize("weight", [-2, -1, -0.5])
def test_a_negative_weight_loads_but_cannot_be_used(weight):
    network = nx.Graph([("a", "b", {"weight": weight})])
    assert_allclose(matrix(network), 0.5)
    with pytest.raises(gv.InputError, match=f"from a to b has weight {weight}"):
        matrix(network, use_weights=True)


@pytest.mark.parametrize("rule", ["sum", "self-loops"])
def test_32_layers_stay_finite_past_single_precision(user_files, rule):
    graph = gv.load(nx.read_edgelist(user_files / "CA-GrQc.txt"), features="constant")
    assert 1e39 < gv.propagate(graph, rule, 32).max() < np.inf


def test_overflow_is_an_error_and_not_infinity():
    with pytest.raises(gv.InputError, match="too large"):
        matrix(nx.complete_graph(20), "sum", layers=400)


def test_symmetric_propagation_settles_on_root_degree():
    graph = gv.load("karate", features="random")
    settled = gv.propagate(graph, layers=400) / np.sqrt(graph.topology.degree + 1)[:, None]
    assert_allclose(settled, np.tile(settled[0], (34, 1)), atol=1e-9)


def test_the_raw_sum_hears_only_walks_of_exactly_that_length():
    walk = Walkthrough(gv.load("lecture"))
    heard = [(np.flatnonzero(walk.receptive_field("sum", 0, d)) + 1).tolist() for d in (1, 2)]
    assert heard == [[2, 4], [1, 3]]


@given(awkward_graphs())
def test_the_mean_of_a_constant_is_that_constant(graph):
    ones = replace(graph, features=graph.features.build(np.ones(graph.size)))
    assert_allclose(gv.propagate(ones, "mean", 3, use_weights=True), 1)


def test_the_pages_shortcuts_agree_with_propagating_everything(datasets):
    graph = gv.load("texas")
    walk, everything = Walkthrough(graph), gv.propagate(graph, "self-loops", 2)
    columns = walk.strongest_columns(5)
    assert_allclose(walk.values("self-loops", columns, 2), everything[:, columns])
    assert_allclose(walk.totals("self-loops", 2), everything.sum(axis=1))
    assert walk.identity_classes("self-loops", 2).max() + 1 == len(np.unique(everything, axis=0))
