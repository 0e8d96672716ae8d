import subprocess
import sys

import networkx as nx
import numpy as np
import pytest

import gnn_viz as gv
from gnn_viz.graphs.catalogue.generated import BlockModel, blocks
from gnn_viz.graphs.drafts import Draft


def counts(graph):
    return graph.size, len(graph.edges), graph.features.width, len(graph.classes)


def test_karate_is_unweighted_with_two_factions():
    graph = gv.load("karate")
    assert counts(graph) == (34, 78, 34, 2)
    assert gv.propagate(graph, "sum", use_weights=True)[0].sum() == 16
    assert graph.nodes["label"].value_counts().to_dict() == {"Mr. Hi": 17, "John A": 17}
    assert graph.nodes.query("split == 'train'")["id"].tolist() == ["0", "33"]


def test_two_communities():
    graph = gv.load("two-communities")
    assert counts(graph) == (20, 22, 4, 2)
    assert graph.members("train").tolist() == [0, 1, 10, 11]


@pytest.mark.parametrize(
    ("name", "expected", "split"),
    [
        ("cora", (2708, 5278, 1433, 7), [140, 500, 1000, 2708]),
        ("citeseer", (3327, 4552, 3703, 6), [120, 500, 1000, 3312]),
        ("texas", (183, 279, 1703, 5), [87, 59, 37, 183]),
        ("london-tube", (302, 349, 2, 5), [90, 58, 154, 302]),
    ],
)
def test_public_data(datasets, name, expected, split):
    graph = gv.load(name)
    assert counts(graph) == expected
    assert [len(graph.members(part)) for part in ("train", "validation", "test", "all")] == split


@pytest.mark.parametrize("homophily", [0, 0.25, 0.9, 1])
@pytest.mark.parametrize("size", [20, 200])
def test_the_block_model_has_the_homophily_asked_for(size, homophily):
    assert blocks(BlockModel(size, homophily)).homophily == pytest.approx(homophily, abs=0.02)


def test_ids_stay_text_in_the_sources_order():
    ids = ["01", "1", "007", "NA", "Zoë"]
    graph = gv.load(nx.path_graph(ids))
    assert graph.nodes["id"].tolist() == ids
    assert graph.edges.values.tolist()[0] == ["01", "1", 1.0]


@pytest.mark.parametrize(
    ("rows", "weight"),
    [(["ab2", "ba2"], 2), (["ab2", "ab2"], 4), (["ab2", "ba3"], 5), (["ab1", "ba1", "ab1"], 3)],
)
def test_repeated_edges_merge_with_a_note(rows, weight):
    network = nx.MultiDiGraph([(a, b, {"weight": int(w)}) for a, b, w in rows])
    graph = gv.load(network, directed=False)
    assert graph.edges["weight"].tolist() == [weight]
    assert any("repeated" in note for note in graph.notes)


def test_columns_are_scaled_or_one_hot_but_arrays_are_as_given():
    network = nx.Graph()
    network.add_nodes_from([(0, {"age": 10, "town": "a"}), (1, {"age": 30, "town": "b"}), (2, {})])
    graph = gv.load(network, features=["age", "town"])
    assert graph.features.values.round(9).tolist() == [[-1, 1, 0], [1, 0, 1], [0, 0, 0]]
    assert any("age has 1 blank" in note for note in graph.notes)
    assert gv.propagate(gv.load(network, features=[5, 6, 7]), layers=0).tolist() == [[5], [6], [7]]


def test_a_node_without_a_label_is_in_no_split():
    network = nx.path_graph(5)
    nx.set_node_attributes(network, {0: "a", 1: "a", 3: "b", 4: "b"}, "side")
    nodes = gv.load(network, label="side").nodes
    assert nodes["label"].isna().tolist() == nodes["split"].isna().tolist() == [0, 0, 1, 0, 0]


def test_labelling_by_count_nests_and_by_click_flips():
    karate = gv.load("karate")
    two, five = (
        set(Draft.of(karate).edited(("per_class", n)).graph.members("train")) for n in (2, 5)
    )
    assert {0, 33} < two < five
    assert len(five) == 10
    assert Draft.of(karate).edited(("flip", "0"), ("flip", "5")).graph.members(
        "train"
    ).tolist() == [5, 33]


def test_a_graph_cannot_be_changed_through_what_it_returns():
    graph = gv.load("lecture")
    gv.propagate(graph, layers=0)[:] = 9
    assert graph.features.values.max() == 1
    with pytest.raises(ValueError, match="read-only"):
        graph.labels[0] = 1


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: gv.load("karat"), "lecture, .*karate"),
        (lambda: gv.load(nx.Graph()), "no nodes"),
        (lambda: gv.load(nx.Graph([(1, "1")])), "Two nodes have the id '1'"),
        (lambda: gv.load(nx.karate_club_graph(), label="faction"), "club"),
        (lambda: gv.load("karate", features=np.ones((3, 2))), "3 rows"),
        (lambda: gv.load("lecture", features=[np.nan] * 8), "nan in row 0"),
        (lambda: gv.propagate(gv.load("lecture"), "max"), "sum, self-loops"),
        (lambda: gv.propagate(gv.load("lecture"), layers=-1), "layers is -1"),
    ],
)
def test_bad_input_says_what_is_wrong(call, message):
    with pytest.raises(gv.InputError, match=message):
        call()


def test_importing_the_package_does_not_import_streamlit():
    subprocess.run(
        [sys.executable, "-c", "import sys, gnn_viz; assert 'streamlit' not in sys.modules"],
        check=True,
    )
