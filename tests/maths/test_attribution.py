from copy import deepcopy

import numpy as np
import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy.stats import spearmanr
from sklearn.metrics import roc_auc_score

import gnn_viz as gv
from gnn_viz.analysis import attention
from gnn_viz.analysis.ranks import rank_correlations
from gnn_viz.analysis.surroundings import Surroundings
from gnn_viz.analysis.tampering import scores_with
from gnn_viz.graphs.edits import apply
from gnn_viz.nn.sparse import Sparse
from gnn_viz.training.inputs import network_inputs
from tests.helpers import awkward_graphs

pytestmark = pytest.mark.filterwarnings("ignore:.*has no effect")
KINDS = [
    {"model": "gcn"},
    {"model": "gcn", "rule": "mean", "use_weights": True, "layers": 3},
    {"model": "gcn", "layers": 1, "readout": True, "normalise_features": True},
    {"model": "gat"},
    {"model": "gatv2", "layers": 3, "residual": True},
    {"model": "sage"},
    {"model": "sage", "aggregator": "pool"},
    {"model": "sage", "aggregator": "lstm"},
    {"model": "gin"},
    {"model": "cheb", "order": 2},
]


def chances(run, graph, row):
    network = run._trainer.history.network_at(run.epoch)
    return network.trace(*network_inputs(graph, run.settings)).probabilities[row]


def assert_deletions_equal_reruns(run, row):
    graph = run.graph
    before = chances(run, graph, row)
    table = run.explain(graph.topology.ids[row]).set_index(["source", "target"])["deletion"]
    for source, target in graph.edges[["source", "target"]].to_numpy():
        if source != target:
            after = chances(run, apply(graph, ("remove_edge", source, target), graph), row)
            fall = (before - after)[before.argmax()]
            # An edge that is not listed must have no effect.
            listed = table.get((source, target), table.get((target, source), 0))
            if graph.directed and (source, target) not in table.index:
                listed = 0
            assert listed == pytest.approx(fall, abs=2e-5)
    assert table[[source == target for source, target in table.index]].isna().all()


@pytest.mark.parametrize("kind", KINDS, ids=str)
def test_deletion_equals_a_rerun_of_the_whole_graph(kind):
    assert_deletions_equal_reruns(gv.train(gv.load("karate"), epochs=10, **kind), 16)


@settings(max_examples=40)
@given(awkward_graphs(), st.sampled_from(KINDS))
def test_deletion_equals_a_rerun_on_awkward_graphs(graph, kind):
    assert_deletions_equal_reruns(gv.train(graph, epochs=2, **kind), 0)


def test_deletion_counts_degree_features_again():
    assert_deletions_equal_reruns(
        gv.train(gv.load("karate", features="degree"), model="gat", epochs=5), 16
    )


@pytest.mark.parametrize("kind", KINDS, ids=str)
def test_gradients_match_finite_differences(kind):
    run = gv.train(gv.load("two-communities"), epochs=3, activation="tanh", **kind)
    history, table = run._trainer.history, run.explain("4")
    network, (features, plain) = deepcopy(history.network_at(3)).double(), history.inputs
    label = run.predictions()["predicted"][4] == "Right ring"

    def chance(entry, factor):
        mask = torch.ones(len(plain.values), dtype=torch.float64)
        mask[entry] = factor
        masked = Sparse(plain.pattern, plain.values * mask, lambda sent: sent * mask[:, None])
        return network(features.double(), masked)[4].softmax(0)[int(label)].item()

    for one in table.itertuples():
        entry = (plain.pattern.columns == int(one.source)) & (plain.pattern.rows == int(one.target))
        slope = (chance(entry, 1 + 1e-6) - chance(entry, 1 - 1e-6)) / 2e-6
        assert one.gradient == pytest.approx(slope, abs=1e-5)
    assert table["gradient"].abs().max() > 1e-3


@pytest.mark.parametrize("layers", [1, 2, 4])
def test_gatt_credits_sum_to_the_number_of_layers(layers):
    table = gv.train(gv.load("karate"), model="gat", layers=layers, epochs=5).explain(8)
    assert list(table) == ["source", "target", "attention", "gatt", "gradient", "deletion"]
    assert table["gatt"].sum() == pytest.approx(layers, abs=1e-5)


def test_gatt_by_hand_under_uniform_attention():
    run = gv.train(gv.load("lecture", features="constant"), model="gat", epochs=0)
    credit = run.explain("5").set_index(["source", "target"])["gatt"]
    # Node 5 hears itself and 6 by halves; 6 hears four nodes by quarters.
    assert_allclose(credit[[("6", "5"), ("5", "5"), ("7", "6")]], [3 / 4, 3 / 4, 1 / 8], atol=1e-6)


def test_only_the_part_that_matters_is_rerun(datasets):
    run = gv.train(gv.load("cora"), epochs=1)
    assert len(Surroundings(run._trainer, 1, 0).nodes) < 100


def test_what_cannot_be_explained_says_why():
    with pytest.raises(gv.InputError, match="No message travels"):
        gv.train(gv.load("karate"), model="mlp", epochs=0).explain("0")
    with pytest.raises(gv.InputError, match="no node '99'"):
        gv.train(gv.load("karate"), epochs=0).explain("99")


def test_rank_correlation_equals_scipys():
    values = np.random.default_rng(0).integers(5, size=(30, 3))
    assert_allclose(rank_correlations(values, values), spearmanr(values).statistic)


def test_auroc_equals_scikit_learns():
    graph = gv.add_noise_edges(gv.load("witnesses"), 0.5)
    run = gv.train(graph, model="gat", heads=2, epochs=20)
    weights = run.attention().groupby(["source", "target"], as_index=False)["weight"].mean()
    weights = weights.query("source != target and not target.str.contains('.', regex=False)")
    planted = set(map(frozenset, graph.edges.query("planted")[["source", "target"]].to_numpy()))
    weights["truth"] = [frozenset(p) in planted for p in weights[["source", "target"]].to_numpy()]
    nodes = [node for _, node in weights.groupby("target")]
    scores = [roc_auc_score(node["truth"], node["weight"]) for node in nodes]
    pair_counts = [node["truth"].sum() * (~node["truth"]).sum() for node in nodes]
    assert run.attention_auroc() == pytest.approx(np.average(scores, weights=pair_counts))


def test_uniform_attention_has_the_baselines_entropy_and_no_class_preference():
    run = gv.train(gv.load("karate", features="constant"), model="gat", epochs=0)
    layer = run._trainer.history.untrained.layers[0]
    entropy, uniform = attention.entropies(layer)
    assert_allclose(entropy[:, 0], uniform, atol=1e-5)
    assert uniform[0] == np.log2(17)
    assert_allclose(*attention.between_classes(layer, 1, run.graph), atol=1e-5)


def test_heads_are_matched_before_seeds_are_compared():
    layer = gv.train(gv.load("karate"), model="gat", epochs=5)._trainer.history.trace(5).layers[0]
    swapped = type(layer)(
        **vars(layer) | {"steps": {"attention": layer.steps["attention"][:, ::-1]}}
    )
    assert attention.matched_likeness(layer, swapped) == pytest.approx(1)


def test_replacing_attention():
    run = gv.train(gv.load("witnesses"), model="gat")
    history, network = run._trainer.history, run._trainer.network
    assert_allclose(scores_with(history, 300, "learned"), run.embedding(), atol=1e-6)
    assert_allclose(scores_with(history, 0, "untrained"), run.embedding(0), atol=1e-6)
    assert np.ptp(scores_with(history, 300, "head-off"), axis=0).max() < 1e-6
    assert not np.allclose(scores_with(history, 300, "shuffled"), run.embedding(), atol=0.1)
    with torch.no_grad():
        network.layers[0].a_source.zero_()
        network.layers[0].a_target.zero_()
        assert_allclose(scores_with(history, 300, "uniform"), network(*history.inputs), atol=1e-5)
