from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import networkx as nx
import numpy as np
import pytest
import torch
from numpy.testing import assert_allclose
from pandas.testing import assert_frame_equal

import gnn_viz as gv
from gnn_viz.training.history import History
from gnn_viz.training.inputs import network_inputs
from gnn_viz.training.models import MODELS
from gnn_viz.training.presets import settings_for
from gnn_viz.training.trainer import Trainer
from tests.helpers import labelled

KARATE, BLOCKS = gv.load("karate"), gv.load("blocks")


def test_the_tables_agree_with_each_other():
    run = gv.train(KARATE, epochs=30)
    assert run.metrics["epoch"].tolist() == list(range(31))
    for epoch in (0, 7, 30):
        table = run.predictions(epoch)
        assert table.columns.tolist() == ["id", "label", "predicted", "confidence", "split"]
        right = table.query("split == 'test'").eval("label == predicted").mean()
        assert right == run.accuracy("test", epoch) == run.metrics["test_accuracy"][epoch]
    assert [run.embedding(layer=k).shape[1] for k in (0, 1, 2, -1)] == [34, 16, 2, 2]


def test_attention_on_a_path_with_equal_features():
    run = gv.train(labelled(nx.path_graph("abc"), "constant"), model="gat", heads=2, epochs=0)
    head = run.attention().query("layer == 1 and head == 2").set_index(["source", "target"])
    assert len(head) == 7
    assert_allclose(head["weight"][[("a", "b"), ("b", "a")]], [1 / 3, 1 / 2], rtol=1e-6)


def test_attention_under_dropout_sums_to_one_and_is_the_same_twice():
    run = gv.train(KARATE, model="gat", dropout=0.6, epochs=10)
    first = run.attention(5)
    assert_allclose(first.groupby(["layer", "head", "target"])["weight"].sum(), 1, atol=1e-5)
    run.attention(6)
    assert_frame_equal(first, run.attention(5))


@pytest.mark.parametrize("model", MODELS)
@pytest.mark.parametrize(
    "graph",
    [
        labelled(nx.union(nx.path_graph(4), nx.empty_graph(["alone"]))),
        labelled(nx.empty_graph(4)),
        labelled(nx.empty_graph(1)),
        labelled(nx.path_graph(4), np.arange(1, 5) * 10_000),
    ],
    ids=["isolated node", "no edges", "one node", "features of 10,000"],
)
def test_awkward_graphs_stay_finite(graph, model):
    run = gv.train(graph, model=model, epochs=10)
    assert len(run.metrics) == 11
    assert np.isfinite(run.embedding()).all()


def test_an_isolated_node_listens_only_to_itself():
    run = gv.train(labelled(nx.empty_graph(2)), model="gat", epochs=3)
    assert (run.attention()["weight"] == 1).all()


def test_divergence_stops_with_a_reason_and_keeps_earlier_epochs():
    with pytest.warns(RuntimeWarning, match="no longer finite"):
        run = gv.train(KARATE, optimiser="sgd", rate=1e9)
    assert "no longer finite" in run.stop_reason
    assert len(run.metrics) < 200
    assert all(np.isfinite(run.embedding(epoch)).all() for epoch in run.metrics["epoch"])


def test_one_seed_gives_one_curve_alone_in_company_and_paused():
    def losses(seed):
        return gv.train(KARATE, model="gat", epochs=40, seed=seed).metrics["loss"].tolist()

    state = torch.get_rng_state()
    alone = losses(3)
    with ThreadPoolExecutor(3) as pool:
        in_company, other, _ = pool.map(losses, [3, 4, 5])
    paused = Trainer(KARATE, settings_for(KARATE, model="gat", epochs=20, seed=3))
    paused.advance()
    paused.history.trace(7)
    paused.extend(20)
    paused.advance()
    assert alone == in_company == [row[0] for row in paused.metrics] != other
    assert torch.equal(state, torch.get_rng_state())


def test_test_labels_steer_nothing():
    scrambled = BLOCKS.labels.copy()
    scrambled[BLOCKS.members("test")] = 0
    one, other = (gv.train(g, patience=5) for g in (BLOCKS, replace(BLOCKS, labels=scrambled)))
    assert (one.embedding() == other.embedding()).all()


def test_early_stopping_returns_its_best_epoch():
    run = gv.train(BLOCKS, patience=10, epochs=2000, rate=0.1, dropout=0.5)
    assert run.epoch < len(run.metrics) - 1 < 2000
    assert f"best was epoch {run.epoch}" in run.stop_reason
    assert (run.embedding() == run.embedding(run.epoch)).all()


def test_each_rule_trains_to_something_else():
    losses = {
        gv.train(KARATE, rule=r, epochs=5).metrics["loss"][5]
        for r in ("sum", "self-loops", "symmetric", "mean")
    }
    assert len(losses) == 4


def test_history_thins_to_its_budget_and_says_so():
    trainer = Trainer(KARATE, settings_for(KARATE))
    weights = trainer.history.kept[0]
    history = History(
        trainer.network, *network_inputs(KARATE, trainer.settings), 20 * weights.nbytes
    )
    for epoch in range(102):
        history.record(epoch, weights, best=min(epoch, 13))
        assert len(history.epochs) <= 20
    assert history.epochs == sorted([*range(0, 102, 8), 13, 101])
    with pytest.raises(gv.InputError, match="nearest kept epoch is 8"):
        history.trace(9)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"model": "cnn"}, "one of gcn, gat"),
        ({"epoch": 5}, "Did you mean epochs"),
        ({"dropout": 1}, "from 0 to 0.95"),
        ({"rate": float("nan")}, "rate is nan"),
        ({"layers": 2.5}, "whole number"),
        ({"preset": "best"}, "lecture, paper"),
        ({"patience": 5}, "needs validation nodes"),
    ],
)
def test_bad_settings_say_what_is_wrong(settings, message):
    with pytest.raises(gv.InputError, match=message):
        gv.train(KARATE, **settings)
