"""The claims that the labs, and the lessons' texts, make about results."""

import numpy as np
import pytest
import torch
from numpy.testing import assert_allclose
from scipy.signal import correlate2d

import gnn_viz as gv
from gnn_viz.labs import (
    by_hand,
    filters,
    heterophily,
    smoothing,
    spectral,
    stripes,
    three_ways,
    twins,
)
from gnn_viz.views.view import View


def finished(sweep):
    list(sweep.steps)
    assert sweep.seeds == 3
    return {name: sweep.band(name)[0] for name in sweep.rows}


def test_the_layers_code_agrees_three_ways_and_with_the_app():
    graph = gv.load("blocks")
    data, w = gv.to_pyg(graph), torch.randn(8, 5, generator=torch.Generator().manual_seed(0))
    for layer in (three_ways.dense_matrices, three_ways.gather_and_add, three_ways.with_pyg):
        expected = np.maximum(gv.propagate(graph) @ w.numpy(), 0)
        assert_allclose(layer(data.x, data.edge_index, w).detach(), expected, atol=1e-5)


def test_smoothing_reaches_the_predicted_limit_and_residuals_slow_it():
    assert_allclose(gv.propagate(smoothing.graph(), layers=300)[:, 0], smoothing.limit(), atol=1e-9)
    plain, residual = ([smoothing.energy(h) for h in smoothing.layers(on)] for on in (False, True))
    assert (np.diff(plain) < 0).all()
    assert (np.array(residual[1:]) > plain[1:]).all()


def test_depth_hurts_with_or_without_a_graph_unless_there_are_residuals():
    accuracy = finished(smoothing.sweep())
    assert accuracy["GCN"][0] > 0.85 > 0.4 > accuracy["GCN"][-1]
    assert accuracy["residual"][-1] > 0.7
    assert accuracy["no graph"][-1] < accuracy["no graph"][0] - 0.2


def test_the_models_cross_over_and_two_classes_make_a_u():
    four, two = (finished(heterophily.sweep(classes)) for classes in (4, 2))
    assert four["gcn"][2] + 0.1 < min(four["mlp"][2], four["sage"][2])
    assert four["gcn"][8] > four["mlp"][8] + 0.1
    assert two["gcn"][5] < min(two["mlp"][5], two["sage"][5])
    assert min(two["gcn"][[0, 10]]) > two["gcn"][5] + 0.15


@pytest.mark.parametrize(
    ("pair", "apart"), [("rings", False), ("molecules", False), ("trees", True)]
)
def test_message_passing_is_as_sharp_as_colour_refinement(pair, apart):
    for rounds in range(twins.ROUNDS + 1):
        ours, theirs = twins.embedded(False, rounds), twins.refined(False, rounds)
        assert ((ours[:, None] == ours) == (theirs[:, None] == theirs)).all()
    assert twins.told_apart(ours, pair) == apart


@pytest.mark.parametrize("rounds", range(twins.ROUNDS + 1))
@pytest.mark.parametrize("colour", [twins.embedded, twins.refined])
def test_only_structural_features_separate_twins_and_keep_copies_equal(colour, rounds):
    assert twins.told_apart(colour(True, rounds), "copies")
    structural = colour(False, rounds, structural=True)
    separated = {pair for pair in twins.DRAWINGS if twins.told_apart(structural, pair)}
    assert separated == {"rings", "molecules", "trees"}


@pytest.mark.parametrize("seed", range(5))
def test_only_the_cnn_tells_the_stripes_apart(seed):
    contest = stripes.Contest(seed)
    assert contest.accuracy("GCN")[-1] == pytest.approx(0.5, abs=0.02)
    assert contest.accuracy("CNN")[-1] > 0.95
    blur = contest.epochs["GCN"][-1][1][0]
    assert abs(blur).max() >= 0.01
    assert_allclose(blur / blur[1, 1], [[0, 1, 0], [1, 1, 1], [0, 1, 0]], atol=1e-6)


def test_a_gcn_layer_multiplies_each_eigenvector_by_one_minus_its_frequency():
    assert_allclose(spectral.gains(2), (1 - spectral.spectrum()[0]) ** 2, atol=1e-12)


def test_the_filter_is_a_convolution():
    kernel, image = np.arange(9.0).reshape(3, 3), np.random.default_rng(0).random((8, 8))
    assert_allclose(
        filters.as_matrix(kernel) @ image.ravel(), correlate2d(image, kernel, "same").ravel()
    )


def test_graphsage_by_hand_follows_the_students_weights():
    for weights, expected in (
        ((1, 0, 0, 1, 0, 0, 0, 0), [0, 1]),
        ((0, 0, 0, 0, 1, 0, 0, 1), [2 / 3, 1 / 3]),
    ):
        assert_allclose(
            by_hand.sage_trace(View(weights=weights)).embedding(1)[5], expected, atol=1e-6
        )


def test_masking_then_softmax_is_what_the_layer_does():
    weights = by_hand.GAT.of(View())
    scores = by_hand.gat_trace(weights, masked=False).layers[0].steps["rectified"].reshape(8, 8)
    (layer,) = by_hand.gat_trace(weights).layers
    kept = np.exp(scores) * layer.adjacency.toarray()
    alpha = kept / kept.sum(axis=1, keepdims=True)
    assert_allclose(alpha[layer.targets, layer.sources], layer.steps["attention"][:, 0], atol=1e-6)


def test_neighbours_cancel_noise():
    mean = gv.compare(gv.load("blocks"), ["gcn"], seeds=5).set_index("model")["mean"]
    assert mean["gcn"] > mean["mlp"] + 0.15


def test_node_eight_is_the_hard_case_and_leans_on_32_and_33():
    runs = [gv.train(gv.load("karate"), preset="lecture", seed=seed) for seed in range(10)]
    missed = [run for run in runs if run.predictions()["predicted"][8] == "John A"]
    assert len(missed) >= 7
    for run in missed:
        deletion = run.explain("8").query("target == '8'").set_index("source")["deletion"]
        assert min(deletion["32"], deletion["33"]) > 0 > deletion["0"]


def test_unseen_nodes_land_among_their_class():
    for seed in range(3):
        settings = {"model": "sage", "fan_out": (3, 2), "unseen": 0.3, "epochs": 100, "seed": seed}
        run = gv.train(gv.load("blocks"), **settings)
        unseen = run.predictions().iloc[run._trainer.unseen]
        assert (unseen["label"] == unseen["predicted"]).mean() >= 0.75
