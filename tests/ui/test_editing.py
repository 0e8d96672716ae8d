"""Edits and settings keep everything that they are not about."""

import networkx as nx
import pytest
from numpy.testing import assert_allclose

import gnn_viz as gv
from gnn_viz.analysis.what_if import what_if
from gnn_viz.state import links
from gnn_viz.state.workspace import Slot, Workspace, parse_generator_options

GCN = Slot("gcn")


def open_trained(name, epoch_count=5):
    workspace = Workspace()
    workspace.open_named(name)
    workspace.run(GCN).train(epoch_count, 0, 60)
    return workspace


@pytest.mark.parametrize("erase", [lambda w: w.edit(("remove_node", "34")), Workspace.undo])
def test_new_node_never_gets_an_erased_nodes_weights(erase):
    workspace = open_trained("karate", 0)
    workspace.edit(("add_node", 0, 0, "0"))
    record = workspace.run(GCN)
    record.train(5, 0, 60)
    erase(workspace)
    workspace.edit(("add_node", 9, 9, "33"))
    result = what_if(record.trainer, 5, workspace.graph)
    assert (result.rows[-1], result.unseen_columns) == (-1, 1)


def test_one_hot_columns_follow_ids_where_names_repeat():
    workspace = open_trained("witnesses", 0)
    workspace.edit(("features", "identity"))
    record = workspace.run(GCN)
    record.train(5, 0, 60)
    workspace.edit(("remove_node", "1.1"))
    assert not what_if(record.trainer, 5, workspace.graph).distance[4:].any()


def test_edited_degree_does_not_get_another_columns_weights():
    workspace = open_trained("blocks")
    trainer = workspace.run(GCN).trainer
    workspace.edit(("features", "degree"), ("set_feature", "0", 0, 1))
    assert what_if(trainer, 5, workspace.graph).unseen_columns == 1


@pytest.mark.parametrize("repair", [("set_label", "2", "Square"), ("remove_node", "2")])
def test_class_leaves_with_its_last_node(repair):
    workspace = Workspace()
    workspace.edit(("set_label", "2", "Sqare"), ("set_label", "8", "Tail"), repair)
    assert workspace.graph.classes == ("Square", "Kite", "Tail")
    assert workspace.graph.nodes["label"].tolist()[-2:] == ["Kite", "Tail"]


def test_drag_is_a_step_of_undo():
    workspace = Workspace()
    original = workspace.graph.topology.positions[0]
    workspace.edit(("add_edge", "1", "5"))
    workspace.drag("1", 10, 20)
    workspace.undo()
    assert len(workspace.graph.edges) == 9
    assert_allclose(workspace.as_arranged().graph.topology.positions[0], original)
    workspace.redo()
    assert_allclose(workspace.as_arranged().graph.topology.positions[0], [10, 20])


def test_run_survives_a_rename_and_a_drag():
    workspace = open_trained("karate")
    record = workspace.run(GCN)
    workspace.drag("1", 10, 20)
    workspace.edit(("rename", "0", "Mr. Hi"))
    assert workspace.run(GCN) is record
    assert record.trainer.graph.topology.names[0] == record.subject.graph.features.names[0]
    assert record.trainer.graph.topology.names[0] == "Mr. Hi"


def test_generator_parameters_come_back_with_a_run():
    workspace = open_trained("blocks")
    record = workspace.run(GCN)
    workspace.regenerate(homophily=0.2)
    workspace.return_to(record)
    assert parse_generator_options(workspace.draft.recipe).homophily == 0.85


def test_regenerating_keeps_edits_or_reports_them():
    workspace = open_trained("blocks", 0)
    workspace.edit(("per_class", 2), ("rename", "0", "first"))
    workspace.set_noise(0.5)
    workspace.regenerate(noise=0.1)
    assert (workspace.graph.topology.names[0], workspace.runs.take_news()) == ("first", [])
    workspace.regenerate(size=40)
    assert len(workspace.graph.members("train")) == 8
    assert workspace.graph.edges["planted"].value_counts().to_dict() == {True: 160, False: 80}
    assert workspace.runs.take_news()[0].startswith("1 edit did not fit")


def test_preset_keeps_the_seed():
    workspace = Workspace()
    workspace.configure(GCN, seed=7, width=3)
    workspace.use_preset(GCN, "lecture")
    assert (workspace.settings(GCN).seed, workspace.settings(GCN).width) == (7, 10)


@pytest.mark.parametrize("word", sorted(links.WORDS))
def test_blank_url_parameter_is_absent(word):
    workspace = Workspace()
    links.follow({"graph": "karate", word: ""}, workspace)
    assert workspace.run(GCN).owed is None


def test_unused_url_parameters_are_reported():
    workspace = Workspace()
    links.follow({"residual": "true", "layres": "3"}, workspace)
    unknown, ineffective = workspace.runs.take_news()
    assert "layres" in unknown
    assert "residual has no effect" in ineffective


def test_continuous_label_is_refused():
    network = nx.barabasi_albert_graph(300, 2, seed=0)
    nx.set_node_attributes(network, nx.pagerank(network), "pagerank")
    nx.set_node_attributes(network, {k: 1000 + 7 * k for k in network}, "population")
    nx.set_node_attributes(network, {k: 1 + k % 5 / 2 for k in network}, "zone")
    nx.set_node_attributes(network, {k: 18 + k % 61 for k in network}, "age")
    nx.set_node_attributes(network, {k: k % 61 for k in network}, "code")
    assert len(gv.load(network, label="code").classes) == 61
    for label in ("pagerank", "population", "age"):
        with pytest.raises(gv.InputError, match="not a class"):
            gv.load(network, label=label)
    assert gv.load(network).classes == ("1", "1.5", "2", "2.5", "3")
