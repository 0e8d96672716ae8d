"""Sampling, unseen nodes, walks, links and races."""

from dataclasses import replace

import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from sklearn.metrics import average_precision_score, roc_auc_score

import gnn_viz as gv
from gnn_viz.analysis import friends
from gnn_viz.graphs.features import Features
from gnn_viz.nn.deepwalk import random_walks
from gnn_viz.training.link_task import LinkTask, auc, average_precision
from gnn_viz.training.models import MODELS
from gnn_viz.training.presets import settings_for
from gnn_viz.training.sampling import sample_around
from gnn_viz.training.trainer import Trainer
from tests.helpers import awkward_graphs

BLOCKS = gv.load("blocks")


@given(awkward_graphs(), st.lists(st.integers(1, 3), min_size=1, max_size=3), st.integers(0, 9))
def test_a_sample_is_real_distinct_edges_up_to_the_fan_out(graph, fan_out, seed):
    links = graph.topology.adjacency
    sample = sample_around(links, np.array([0]), fan_out, len(fan_out), np.random.default_rng(seed))
    needed = {0}
    for most, (targets, senders) in zip(fan_out, sample.hops, strict=True):
        for node in needed:
            drawn = senders[targets == node]
            assert len(set(drawn)) == len(drawn) == min(most, graph.topology.degree[node])
            assert set(drawn) <= set(links[[node]].indices)
        needed |= set(senders)
    assert sample.nodes.tolist() == sorted(needed)


def test_sampling_everyone_is_training_on_the_whole_graph():
    whole, sampled = (gv.train(BLOCKS, model="sage", epochs=10, fan_out=f) for f in ((), 1000))
    assert_allclose(sampled.embedding(), whole.embedding(), atol=1e-4)


def test_mini_batches_take_a_step_each_and_learn():
    trainer = Trainer(
        BLOCKS, settings_for(BLOCKS, model="sage", fan_out=[3, 2], batch_size=10, epochs=30)
    )
    trainer.advance()
    assert {int(state["step"]) for state in trainer.optimiser.state.values()} == {3 * 30}
    assert gv.Run(trainer).accuracy() > 0.85


@pytest.mark.parametrize("settings", [{"model": "sage", "fan_out": 3}, {"model": "gcn"}])
def test_unseen_nodes_leave_no_mark_on_the_weights(settings):
    values = BLOCKS.features.values.copy()
    values[BLOCKS.members("test")] = 99
    graphs = BLOCKS, replace(BLOCKS, features=Features.build(values))
    one, other = (Trainer(g, settings_for(g, unseen=1, epochs=40, **settings)) for g in graphs)
    one.advance()
    other.advance()
    assert_allclose(one.history.kept[40], other.history.kept[40], atol=1e-6)
    assert gv.Run(one).accuracy() > 0.8


@given(awkward_graphs())
def test_walks_follow_edges(graph):
    links = graph.topology.walkways
    walks = random_walks(links, np.arange(graph.size), 6, np.random.default_rng(0))
    for here, there in zip(walks[:, :-1].ravel(), walks[:, 1:].ravel(), strict=True):
        assert links[here, there] or (here == there and not links[[here]].nnz)


def test_labels_never_reach_deepwalks_table():
    graphs = BLOCKS, replace(BLOCKS, labels=BLOCKS.labels[::-1])
    one, other = (gv.train(graph, model="deepwalk", epochs=5) for graph in graphs)
    assert (one.embedding(layer=1) == other.embedding(layer=1)).all()
    assert (one.embedding(layer=1) != one.embedding(0, layer=1)).any()


@pytest.mark.parametrize("directed", [False, True])
def test_no_held_out_edge_reaches_the_model(directed):
    network = nx.karate_club_graph()
    task = LinkTask(gv.load(network.to_directed() if directed else network, features="degree"))
    seen = task.seen.topology.adjacency.toarray()
    for split in ("validation", "test"):
        one, other = task.pairs[split].joined
        assert len(one)
        assert not (seen + seen.T)[one, other].any()
        assert not any(network.has_edge(*pair) for pair in task.pairs[split].apart.T)
    assert (task.seen.features.values[:, 0] == seen.sum(axis=1)).all()


@pytest.mark.parametrize(
    ("network", "message"),
    [(nx.complete_graph(9), "no strangers"), (nx.path_graph(3), "at least 4")],
)
def test_graphs_without_links_to_predict_get_a_message(network, message):
    with pytest.raises(gv.InputError, match=message):
        gv.train(gv.load(network), task="links")


@given(*[st.lists(st.integers(0, 5), min_size=1, max_size=12)] * 2)
def test_auc_and_average_precision_agree_with_scikit_learn(joined, apart):
    truth, scores = [1] * len(joined) + [0] * len(apart), joined + apart
    assert auc(np.array(joined), np.array(apart)) == pytest.approx(roc_auc_score(truth, scores))
    assert average_precision(np.array(joined), np.array(apart)) == pytest.approx(
        average_precision_score(truth, scores)
    )


def test_the_lectures_friends_and_networkxs_adamic_adar():
    lecture = friends.friendships(gv.load("lecture").topology)
    assert friends.common_neighbours(lecture, np.array([[0, 0], [2, 4]])).tolist() == [2, 0]
    assert (friends.distance(lecture, 0, 2), friends.distance(lecture, 0, 4)) == (2, np.inf)
    [(*_, expected)] = nx.adamic_adar_index(nx.karate_club_graph(), [(0, 33)])
    karate = friends.friendships(gv.load("karate").topology)
    assert friends.adamic_adar(karate, np.array([[0], [33]]))[0] == pytest.approx(expected)


def test_links_are_found_on_cora_and_not_in_noise(datasets):
    run = gv.train(gv.load("cora"), task="links")
    assert run.auc("test") == run.metrics["test_auc"].iloc[-1] >= 0.89
    noise = gv.load(nx.gnm_random_graph(1000, 5000, seed=0))
    assert gv.train(noise, task="links").auc("test") == pytest.approx(0.5, abs=0.06)


@pytest.mark.parametrize("model", MODELS)
def test_any_encoder_predicts_links_and_saves(tmp_path, model):
    run = gv.train(BLOCKS, task="links", model=model, epochs=30)
    assert run.auc("train") > run.auc("train", epoch=0)
    run.save(tmp_path / "links.gnnviz")
    assert gv.load_run(tmp_path / "links.gnnviz").auc() == run.auc()


def test_compare_always_has_the_mlp_and_agrees_with_train():
    table = gv.compare(BLOCKS, ["gin"], seeds=2, epochs=20).set_index("model")
    scores = [gv.train(BLOCKS, model="gin", seed=seed, epochs=20).accuracy() for seed in (0, 1)]
    assert table.index.tolist() == ["gin", "mlp"]
    assert table.loc["gin", ["mean", "std"]].tolist() == pytest.approx(
        [np.mean(scores), np.std(scores, ddof=1)]
    )
    assert table.loc["mlp", "parameters"] == 8 * 16 + 16 + 16 * 4 + 4


def test_published_figures_stand_only_beside_the_papers_set_up(datasets):
    cora = gv.load("cora")
    assert gv.compare(cora, ["gcn"], seeds=1, preset="paper")["published"].tolist() == [
        0.815,
        0.551,
    ]
    assert gv.compare(cora, ["gcn"], seeds=1, preset="paper", epochs=2)["published"].isna().all()
    other = gv.load("cora", features="degree")
    assert gv.compare(other, [], seeds=1, preset="paper")["published"].isna().all()
