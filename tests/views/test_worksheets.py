"""The terms on screen, multiplied and added as a student would, give the layer's real output."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.special import softmax

import gnn_viz as gv
from gnn_viz.training.presets import settings_for
from gnn_viz.training.trainer import Trainer
from gnn_viz.views.scenes.attention import attention_scene
from gnn_viz.views.scenes.propagate import propagate_scene
from gnn_viz.views.subject import Subject
from gnn_viz.views.view import View
from gnn_viz.views.worksheets.inside import inside_node

CLOSE = {"atol": 1e-5, "rtol": 1e-4}


def trained(name, **settings):
    graph = gv.load(name)
    trainer = Trainer(graph, settings_for(graph, epochs=12, **settings))
    trainer.advance()
    return Subject(graph, trainer), gv.Run(trainer)


def weights(step):
    return step["rows"][0]["cells"][0]["matrix"]


def cells(step, role, kind):
    rows = (row for row in step["rows"] if row["role"] == role)
    return [cell["values"] for row in rows for cell in row["cells"] if cell["kind"] == kind]


def add_terms(sheet, step):
    coefficient = cells(step, "edge", "number")[-1].reshape(len(sheet["senders"]), -1)[:, -1:]
    return np.add.reduceat(coefficient * cells(step, "edge", "vector")[0], sheet["offsets"][:-1])


@pytest.mark.parametrize("rule", ["sum", "symmetric"])
@pytest.mark.parametrize("layer", [1, 2])
def test_gcn(layer, rule):
    subject, run = trained("blocks", width=6, rule=rule)
    sheet = inside_node(subject, View(layer=layer, epoch=9))["sheet"]
    gather, transform, finish, *last = sheet["steps"]
    summed = add_terms(sheet, gather)
    assert_allclose(summed, cells(gather, "total", "vector")[0], **CLOSE)
    z, bias, *_ = cells(finish, "line", "vector")
    assert_allclose(summed @ weights(transform), z, **CLOSE)
    output = z + bias if last else np.maximum(z + bias, 0)
    assert_allclose(output, cells(finish, "total", "vector")[0], **CLOSE)
    assert_allclose(output, run.embedding(9, layer), **CLOSE)
    if last:
        shown = np.column_stack(cells(last[0], "line", "number"))
        assert_allclose(shown, softmax(output, axis=1), **CLOSE)


def test_gat():
    subject, run = trained("blocks", model="gat", width=3, heads=2, dropout=0.3)
    sheet = inside_node(subject, View(layer=1, head=2, epoch=9))["sheet"]
    project, attend, finish = sheet["steps"]
    z = subject.graph.features.values @ weights(project)
    assert_allclose(z[sheet["senders"]], cells(attend, "edge", "vector")[0], **CLOSE)
    score, rectified, weight = cells(attend, "edge", "number")
    assert_allclose(rectified, np.where(score > 0, score, 0.2 * score), **CLOSE)
    parts = np.split(rectified, sheet["offsets"][1:-1])
    assert_allclose(weight, np.concatenate([softmax(part) for part in parts]), **CLOSE)
    before = add_terms(sheet, attend) + cells(finish, "line", "vector")[1]
    assert_allclose(
        np.where(before > 0, before, np.expm1(before)), run.embedding(9, 1)[:, 3:], **CLOSE
    )


def test_wide_features_show_their_strongest_columns(datasets):
    subject, _ = trained("cora", normalise_features=False)
    sheet = inside_node(subject, View(layer=1, node=7, epoch=3))["sheet"]
    strongest = np.sort(gv.propagate(subject.graph)[7])[-8:]
    assert_allclose(np.sort(add_terms(sheet, sheet["steps"][0])[0]), strongest, **CLOSE)


@pytest.mark.parametrize("rule", ["sum", "self-loops", "symmetric", "mean"])
def test_propagation(rule):
    graph, view = gv.load("lecture"), View(rule=rule, depth=3)
    sheet = propagate_scene(Subject(graph), view).feeds["working"].compute(view)["sheet"]
    assert_allclose(add_terms(sheet, sheet["steps"][0]), gv.propagate(graph, rule, 3))
    assert_allclose(cells(sheet["steps"][0], "total", "vector")[0], gv.propagate(graph, rule, 3))


def test_the_worked_softmax_gives_the_attention():
    subject, run = trained("karate", model="gat")
    view = View(attention_layer=2, head=3, epoch=12)
    sheet = attention_scene(subject, view).feeds["listening"].compute(view)["sheet"]
    terms, _, powers, weight, fixed = cells(sheet["steps"][0], "edge", "number")
    totals = np.repeat(cells(sheet["steps"][0], "total", "number")[0], np.diff(sheet["offsets"]))
    assert_allclose(terms[:, 0] + terms[:, 1], terms[:, 2], **CLOSE)
    assert_allclose(powers / totals, weight, **CLOSE)
    assert_allclose(weight, run.attention().query("layer == 2 and head == 3")["weight"], **CLOSE)
    assert fixed[0] == pytest.approx(1 / 17)


def test_graphsage_aggregates_concatenates_and_transforms():
    subject, run = trained("lecture", model="sage", width=2)
    sheet = inside_node(subject, View(layer=1, epoch=9))["sheet"]
    gather, join, transform, finish = sheet["steps"]
    assert_allclose(add_terms(sheet, gather)[5, :2], [2 / 3, 1 / 3], **CLOSE)
    joined = np.hstack(cells(join, "line", "vector"))
    assert_allclose(joined[5, [0, 1, 3, 4]], [0, 1, 2 / 3, 1 / 3], **CLOSE)
    before = joined @ weights(transform) + cells(finish, "line", "vector")[1]
    assert_allclose(np.maximum(before, 0), run.embedding(9, 1), **CLOSE)


@pytest.mark.parametrize(
    "settings",
    [
        *({"model": model} for model in ("gcn", "gatv2", "gin", "cheb", "mlp")),
        *({"model": "sage", "aggregator": aggregator} for aggregator in ("mean", "pool", "lstm")),
    ],
    ids=lambda settings: "-".join(settings.values()),
)
@pytest.mark.parametrize("layer", [2, 3])
def test_every_sheet_ends_in_the_real_output_with_residuals_and_a_read_out(settings, layer):
    subject, run = trained("blocks", width=4, heads=1, residual=True, readout=True, **settings)
    steps = inside_node(subject, View(layer=layer, epoch=9))["sheet"]["steps"]
    finish = steps[-2 if layer == 3 else -1]
    assert_allclose(cells(finish, "total", "vector")[0], run.embedding(9, layer), **CLOSE)
    if layer == 2:
        *_, activated, given = cells(finish, "line", "vector")
        assert_allclose(given, run.embedding(9, 1), **CLOSE)
        assert_allclose(activated + given, run.embedding(9, 2), **CLOSE)
