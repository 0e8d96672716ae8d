"""Editing, kept runs and links, without a browser."""

import contextlib
from dataclasses import replace

import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose

import gnn_viz as gv
from gnn_viz.analysis.what_if import what_if
from gnn_viz.state import links
from gnn_viz.state.workspace import Slot, Workspace

GCN = Slot("gcn")
NODE = st.sampled_from([str(k) for k in range(1, 11)])
EDITS = st.lists(
    st.one_of(
        st.tuples(st.just("add_node"), st.just(10), st.just(20), st.none() | NODE),
        st.tuples(st.sampled_from(["remove_node", "flip"]), NODE),
        st.tuples(st.sampled_from(["add_edge", "remove_edge"]), NODE, NODE),
        st.tuples(
            st.sampled_from(["set_label", "rename"]), NODE, st.sampled_from(["", "Kite", "北京"])
        ),
        st.tuples(st.just("set_feature"), NODE, st.integers(0, 3), st.floats(-9, 9)),
        st.tuples(st.just("features"), st.sampled_from(["given", "identity", "degree"])),
        st.just(("communities",)),
    ),
    max_size=12,
)


def on(name, epochs=0):
    workspace = Workspace()
    workspace.open_named(name)
    workspace.run(GCN).train(epochs, 0, 60)
    return workspace


def reopened(workspace):
    fresh = Workspace()
    links.follow(links.describe(workspace, workspace.slot()), fresh)
    return fresh


@given(EDITS)
def test_any_edits_undo_redo_and_travel_in_a_link(edits):
    workspace = Workspace()
    for edit in edits:
        with contextlib.suppress(gv.InputError):
            workspace.edit(edit)
    edited = workspace.graph
    assert np.isfinite(gv.propagate(edited)).all()
    assert edited.topology.positions.shape == (len(edited.nodes), 2)
    assert reopened(workspace).graph.key == edited.key
    for _ in edits:
        workspace.undo()
    assert workspace.graph is gv.load("lecture")
    for _ in edits:
        workspace.redo()
    assert workspace.graph is edited


def test_propagation_follows_edits_and_nodes_stay_put():
    workspace = on("lecture")
    before = workspace.graph.topology.positions
    workspace.edit(("add_edge", "1", "5"), ("remove_node", "2"), ("set_feature", "5", 0, 7))
    assert gv.propagate(workspace.graph, "sum")[0].tolist() == [8, 1, 2]
    assert (workspace.graph.topology.positions == np.delete(before, 1, axis=0)).all()
    assert workspace.graph.topology.ids[workspace.view.node] == "6"


def test_a_what_if_is_the_trained_weights_on_the_edited_graph():
    workspace = on("karate", 50)
    trainer = workspace.run(GCN).trainer
    workspace.edit(("remove_edge", "0", "11"), ("add_edge", "11", "33"), ("add_node", 0, 0, "0"))
    compared = what_if(trainer, 50, workspace.graph)
    first, second = (layer.weights for layer in compared.before.layers)
    spread = gv.propagate(workspace.graph)
    hidden = np.maximum(spread[:, :34] @ first["weight"] + first["bias"], 0)
    assert_allclose(
        compared.after.layers[-1].output,
        spread @ hidden @ second["weight"] + second["bias"],
        atol=1e-5,
    )
    assert 11 in compared.changed
    assert compared.distance.argmax() == 11
    assert compared.rows[34] == -1


def test_no_change_throws_a_trained_run_away():
    workspace = on("karate", 5)
    kept = workspace.run(GCN)
    workspace.configure(GCN, width=3)
    assert workspace.runs.take_news() == ["Your GCN run of 5 epochs is kept under Runs."]
    workspace.edit(("remove_node", "4"))
    workspace.open_named("grid")
    assert workspace.run(GCN).trainer.epoch == 0
    workspace.return_to(kept)
    assert workspace.run(GCN) is kept
    workspace.undo()
    assert workspace.graph.size == 33


def test_a_model_too_large_is_refused_and_the_settings_stay():
    workspace = Workspace()
    workspace.open_file(gv.load(nx.path_graph(50_000)))
    workspace.edit(("set_label", "0", "a"))
    with pytest.raises(gv.InputError, match="GB"):
        workspace.configure(Slot("gat"), width=512, heads=16)
    assert workspace.settings(Slot("gat")).width == 8


def test_communities_are_called_that():
    workspace = Workspace()
    workspace.open_file(gv.load(nx.barbell_graph(6, 0)))
    workspace.edit(("communities",))
    assert workspace.graph.nodes["label"].tolist() == ["Community 1"] * 6 + ["Community 2"] * 6
    assert "detected communities" in workspace.graph.notes[0]


def test_a_link_trains_again_to_the_same_numbers():
    workspace = on("blocks")
    workspace.regenerate(size=40, homophily=0.5)
    workspace.configure(GCN, seed=7, dropout=0.2, epochs=10)
    kept = workspace.run(GCN)
    kept.train(10, 0, 60)
    kept.train(5, 100, 60)
    kept.epoch = 8
    workspace.look(node=3, layer=1, rule="mean", edges=True)
    fresh = reopened(workspace)
    while fresh.run(GCN).owed:
        fresh.run(GCN).train(1, 0, 60)
    assert fresh.run(GCN).trainer.metrics == kept.trainer.metrics
    assert (fresh.run(GCN).epoch, fresh.view) == (8, workspace.view)


def test_nothing_from_a_file_goes_into_a_link():
    workspace = Workspace()
    workspace.open_file(replace(gv.load(nx.path_graph(["ann@example.org", "bob"])), name="g.csv"))
    workspace.edit(("rename", "bob", "secret"))
    assert links.describe(workspace, GCN).keys() == {
        "file",
        "check",
        "model",
        "preset",
        "seed",
        "row",
    }
    with pytest.raises(gv.InputError, match="Open that file"):
        reopened(workspace)


@pytest.mark.parametrize(
    ("link", "message"),
    [
        ({"graph": "edges.csv"}, "no graph called"),
        ({"graph": "blocks", "size": "99999999"}, "from 20 to 1,000"),
        ({"layers": "1000"}, "from 1 to 32"),
        ({"rate": "nan"}, "rate is nan"),
        ({"epoch": "99999999"}, "from 0 to 10,000"),
        ({"node": "nobody"}, "no node"),
        ({"row": "8"}, "no node"),
        ({"columns": "0.5"}, "feature columns"),
        ({"edits": "AAAA"}, "damaged"),
    ],
)
def test_a_link_is_held_to_the_same_limits(link, message):
    with pytest.raises(gv.InputError, match=message):
        links.follow(link, Workspace())
