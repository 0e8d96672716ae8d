"""What the lecture and the papers report, over seeds 0 to 9."""

import numpy as np
import pytest

import gnn_viz as gv
from gnn_viz.graphs.catalogue.download import SOURCES
from gnn_viz.training.models import MODELS


def accuracies(name, split="test", seeds=10, **settings):
    return [gv.train(gv.load(name), seed=s, **settings).accuracy(split) for s in range(seeds)]


def test_karate_as_in_the_lecture():
    assert np.median(accuracies("karate", "all", preset="lecture")) >= 32 / 34


def test_two_communities_as_in_the_chapter():
    assert accuracies("two-communities", "all", preset="lecture") == [1] * 10


@pytest.mark.parametrize(("model", "least"), [("gcn", 0.805), ("gat", 0.825)])
def test_cora_as_in_the_papers(datasets, model, least):
    assert np.mean(accuracies("cora", model=model, preset="paper")) >= least


# Texas is in the catalogue because what is learned by averaging neighbours does not carry over.
FLOORS = {"cora": 0.78, "citeseer": 0.67, "texas": 0.5, "london-tube": 0.7}
SMALL = ["lecture", "karate", "two-communities", "blocks", "grid", "les-miserables"]


@pytest.mark.parametrize("model", ["gcn", "gat"])
@pytest.mark.parametrize("name", [*SMALL, *FLOORS])
def test_the_defaults_learn(request, name, model):
    if name in SOURCES:
        request.getfixturevalue("datasets")
    # On Texas, calling every page the commonest class already gets 0.53 of the training nodes.
    fit = 0.53 + 0.15 if name == "texas" else 0.75
    assert accuracies(name, "train", seeds=1, model=model)[0] >= fit
    assert np.median(accuracies(name, seeds=3, model=model)) >= FLOORS.get(name, 0.8)


# Without features or a graph, the MLP has nothing to go on.
WITH_GRAPH = [{"model": model} for model in MODELS if model != "mlp"]
WITH_GRAPH += [{"model": "sage", "aggregator": aggregator} for aggregator in ("pool", "lstm")]


@pytest.mark.parametrize("settings", WITH_GRAPH, ids=lambda settings: "-".join(settings.values()))
def test_every_model_learns_a_graph_without_features(user_files, settings):
    books = gv.load(user_files / "polbooks.gml")
    assert np.mean([gv.train(books, seed=s, **settings).accuracy() for s in range(3)]) >= 0.7
