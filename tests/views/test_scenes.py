import json
from itertools import product

import networkx as nx
import numpy as np
import plotly.graph_objects as go
import pytest
from hypothesis import given, settings
from numpy.testing import assert_allclose

import gnn_viz as gv
from gnn_viz.analysis.projection import SharedPCA
from gnn_viz.state.pages import PAGES
from gnn_viz.state.workspace import Workspace
from gnn_viz.training.comparison import Race
from gnn_viz.training.models import MODELS
from gnn_viz.training.presets import settings_for
from gnn_viz.training.trainer import Trainer
from gnn_viz.views.encoding import encode
from gnn_viz.views.scenes.embeddings import embeddings_scene
from gnn_viz.views.scenes.propagate import propagate_scene
from gnn_viz.views.subject import Subject
from gnn_viz.views.view import STAGES, View
from tests.helpers import awkward_graphs, labelled


def caption(graph, **view):
    view = View(**view)
    return propagate_scene(Subject(graph), view).feeds["notice"].compute(view)["caption"]


def trained(name, **settings):
    graph = gv.load(name)
    trainer = Trainer(graph, settings_for(graph, **settings))
    trainer.advance()
    return Subject(graph, trainer)


def points(subject, **view):
    return embeddings_scene(subject, View()).feeds["linear"].compute(View(**view))["points"]


def test_the_lectures_problems_are_found():
    lecture = gv.load("lecture")
    assert caption(lecture, rule="sum").startswith("Nodes 1 and 3 are now identical")
    looped = caption(lecture, rule="self-loops")
    assert "Node 6, with 3 neighbours, totals 5; node 5, with 1, totals 2" in looped
    assert "Nodes 7 and 8 are identical" in looped
    assert "ratio of 1.72, against 2.5" in caption(lecture, rule="symmetric")


def test_problems_are_found_on_other_graphs_and_not_made_up():
    assert "14, 15, 18, 20 and 22 are now identical" in caption(gv.load("karate"), rule="sum")
    ring = gv.load(nx.cycle_graph(7))
    assert caption(ring, rule="sum").startswith("No two nodes")
    assert "same degree" in caption(ring, rule="self-loops")


def test_two_values_are_drawn_raw():
    subject = trained("karate", epochs=5)
    assert (points(subject, epoch=3) == gv.Run(subject.trainer).embedding(3)).all()


def test_at_rate_zero_nothing_moves():
    subject = trained("karate", rate=0, dropout=0.5, epochs=10)
    assert (points(subject, layer=1, epoch=0) == points(subject, layer=1, epoch=10)).all()


def test_every_epoch_is_seen_through_the_same_plane():
    subject = trained("blocks", epochs=30)
    values = np.vstack([gv.Run(subject.trainer).embedding(epoch, 1) for epoch in (0, 11, 30)])
    drawn = np.vstack([points(subject, layer=1, epoch=epoch) for epoch in (0, 11, 30)])
    basis = np.linalg.lstsq(values, drawn)[0]
    assert_allclose(values @ basis, drawn, atol=1e-5)
    assert_allclose(basis.T @ basis, np.eye(2), atol=1e-4)


@pytest.mark.parametrize("seed", range(5))
def test_refitting_the_plane_does_not_flip_it(seed):
    pca = SharedPCA(trained("blocks", epochs=111, seed=seed).trainer.history, 1)
    bases = [pca.fitted_up_to(epoch).basis for epoch in (10, 15, 21, 29, 40, 57, 79, 111)]
    for before, after in zip(bases, bases[1:], strict=False):  # noqa: RUF007
        assert (np.diag(before.T @ after) > 0).all()


def test_huge_values_survive_the_trip_to_the_browser():
    assert json.loads(encode(np.array([1e60])))["$array"] == "f8"


def draw_everything(graph, models=("gcn", "gat")):
    workspace = Workspace()
    workspace.open_file(graph)
    views = [
        View(node=node, rule=r, depth=d) for node, r, d in product([-1, 0], STAGES, [0, 1, 32])
    ]
    of_runs = [
        View(node=0, epoch=2, layer=1, head=0),
        View(epoch=0, revealed=True, colour="mistake", scale="uniform"),
    ]
    for model, (name, page) in product(models, PAGES.items()):
        if name in ("graph", "propagate", "open") and model != models[0]:
            continue
        if (name == "links" and graph.size < 20) or (name == "compare" and graph.size < 4):
            continue
        workspace.models = dict.fromkeys(workspace.models, model)
        workspace.run(page.slot(workspace)).train(2, 0, 9)
        if name == "compare":
            workspace.race = Race(workspace.graph, [model], [0, 1], None, epochs=2)
            list(workspace.race.run())
        feeds = page.scene(workspace).feeds
        for view, (key, feed) in product(views if name == "propagate" else of_runs, feeds.items()):
            if key != "tsne" or (view.node == 0 and name == "embeddings" and model == "gcn"):
                bundle = feed.compute(view)
                bundle = bundle() if callable(bundle) else bundle
                assert json.loads(encode(bundle))
                if "figure" in bundle:
                    assert go.Figure(bundle["figure"]).layout  # plotly checks every property


@settings(max_examples=10)
@given(awkward_graphs())
def test_every_feed_works_on_awkward_graphs(graph):
    draw_everything(graph)


@pytest.mark.parametrize("features", ["identity", "constant"])
def test_every_feed_works_on_a_large_graph_with_an_isolated_node(features):
    draw_everything(labelled(nx.disjoint_union(nx.empty_graph(1), nx.star_graph(220)), features))


@pytest.mark.parametrize("size", [1, 25, 130])
def test_every_model_works_on_every_page(size):
    network = nx.disjoint_union(nx.empty_graph(1), nx.gnm_random_graph(size - 1, 3 * size, seed=0))
    draw_everything(labelled(network), list(MODELS))
