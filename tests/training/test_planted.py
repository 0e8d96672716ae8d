import numpy as np
import pandas as pd
import pytest

import gnn_viz as gv
from gnn_viz.graphs.edits import apply


def medians(name, model):
    runs = [gv.train(gv.load(name), model=model, seed=seed) for seed in range(5)]
    found = [run.attention_auroc() if model != "gcn" else np.nan for run in runs]
    return np.median([run.accuracy() for run in runs]), np.median(found)


@pytest.mark.parametrize(
    ("name", "solver", "loser", "gap"),
    [("witnesses", "gat", "gcn", 0.15), ("lookup", "gatv2", "gat", 0.25)],
)
def test_one_model_finds_the_planted_edges_and_the_other_fails(name, solver, loser, gap):
    accuracy, auroc = medians(name, solver)
    assert accuracy >= 0.95
    assert auroc >= 0.95
    assert medians(name, loser)[0] <= accuracy - gap


def test_the_misleading_lookup_is_always_solved_and_often_by_looking_elsewhere():
    runs = [gv.train(gv.load("lookup-misleading"), model="gatv2", seed=seed) for seed in range(10)]
    assert min(run.accuracy() for run in runs) >= 0.95
    assert sum(run.attention_auroc() < 0.5 for run in runs) >= 2


@pytest.mark.parametrize(
    ("name", "size"), [("witnesses", 360), ("lookup", 144), ("lookup-misleading", 432)]
)
def test_each_label_is_what_its_one_planted_edge_says(name, size):
    graph = gv.load(name)
    nodes = graph.nodes.set_index("id")
    planted = graph.edges.query("planted")
    assert (len(nodes), graph.edges["planted"].dtype) == (size, bool)
    assert sorted(planted["target"]) == sorted(nodes.dropna().index)
    for source, target in planted[["source", "target"]].to_numpy():
        assert nodes["label"][target] == nodes["name"][source].strip("!")[-1]


def test_noise_edges_are_new_and_the_truth_survives_edits_and_saving(tmp_path):
    karate = gv.load("karate")
    noisy = gv.add_noise_edges(karate, 1, seed=3)
    assert "planted" not in karate.edges
    assert len(set(map(frozenset, noisy.edges[["source", "target"]].to_numpy()))) == 156
    assert noisy.edges.query("planted").drop(columns="planted").equals(karate.edges)
    edited = apply(noisy, ("remove_node", "0"), noisy)
    assert edited.edges["planted"].sum() == 78 - 16
    gv.train(edited, epochs=1).save(tmp_path / "run.gnnviz")
    assert gv.load(tmp_path / "run.gnnviz").edges.equals(edited.edges)
    with pytest.raises(gv.InputError, match="room for only 20"):
        gv.add_noise_edges(gv.load("lecture"), 5)


def test_witnesses_is_solved_over_twenty_seeds():
    graph = gv.load("witnesses")
    runs = [gv.train(graph, model="gat", seed=seed) for seed in range(20)]
    assert len(graph.members("test")) >= 20
    assert np.median([run.attention_auroc() for run in runs]) >= 0.95
    assert np.median([run.accuracy() for run in runs]) >= 0.95


def test_two_gcn_layers_solve_witnesses():
    assert all(gv.train(gv.load("witnesses"), layers=2, seed=k).accuracy() == 1 for k in range(3))


@pytest.mark.parametrize("name", ["karate", "les-miserables", "blocks"])
def test_uniform_attention_scores_one_half(name):
    graph = gv.add_noise_edges(gv.load(name, features="constant"), 0.25)
    assert gv.train(graph, model="gat", epochs=3).attention_auroc() == 0.5


@pytest.mark.parametrize("name", ["karate", "lookup"])
def test_auroc_equals_a_count_of_pairs_into_one_node(name):
    graph = gv.add_noise_edges(gv.load(name), 0.25)
    run = gv.train(graph, model="gat", epochs=20)
    weights = run.attention().query("layer == 1").groupby(["source", "target"])["weight"].mean()
    edges = graph.edges[["source", "target", "planted"]]
    edges = pd.concat([edges, edges.rename(columns={"source": "target", "target": "source"})])
    edges = edges.join(weights, on=["source", "target"])
    edges = edges[edges["target"].isin(graph.nodes.dropna()["id"])]
    pairs = edges.query("planted").merge(edges.query("not planted"), on="target")
    expected = (np.sign(pairs["weight_x"] - pairs["weight_y"]).mean() + 1) / 2
    assert run.attention_auroc() == pytest.approx(expected)


def test_auroc_without_a_pair_is_refused():
    run = gv.train(gv.add_noise_edges(gv.load("karate"), 0), model="gat", epochs=0)
    with pytest.raises(gv.InputError, match="no AUROC"):
        run.attention_auroc()
