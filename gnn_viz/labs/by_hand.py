"""One GraphSAGE or GAT layer on the lecture graph, run with the student's own weights."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache

import numpy as np
import scipy.sparse as sp
import torch

from gnn_viz.graphs.catalogue import from_catalogue
from gnn_viz.graphs.features import Features
from gnn_viz.graphs.graph import Graph
from gnn_viz.labs import weights
from gnn_viz.nn.gat import GATLayer
from gnn_viz.nn.layer import Layer
from gnn_viz.nn.network import Network
from gnn_viz.nn.rules import coefficients, neighbour_mean
from gnn_viz.nn.sage import MeanSAGELayer
from gnn_viz.nn.sparse import Sparse
from gnn_viz.nn.trace import Trace
from gnn_viz.training.inputs import as_input
from gnn_viz.views.marks import largest
from gnn_viz.views.matrices import heat_map
from gnn_viz.views.networks import graph_feeds
from gnn_viz.views.scene import Bundle, Feed, Panel, Scene, column, row
from gnn_viz.views.subject import Subject
from gnn_viz.views.view import View
from gnn_viz.views.worksheets.common import Inside, Worked
from gnn_viz.views.worksheets.gat import gat_steps
from gnn_viz.views.worksheets.sage import mean_steps
from gnn_viz.views.worksheets.sheet import Sheet

SAGE = weights.Weights({"W": [[1, 0], [0, 1], [3, 0], [0, -1]]})
GAT = weights.Weights({"W": [[1, 0], [0, 1], [-1, 1]], "a_s": [[1, 0.5]], "a_t": [[0.5, -1]]})
TWO_HEADS = weights.Weights(
    {
        r"[W^1 \| W^2]": [[1, 0, 0, 1], [0, 1, 1, 0], [-1, 1, 2, 0]],
        "a_s": [[1, 0.5], [1, -1]],
        "a_t": [[0.5, -1], [0, 1]],
    }
)
NODES = np.arange(8)


def graph() -> Graph:
    return from_catalogue("lecture")


@cache
def two_columns() -> Graph:
    return replace(graph(), features=Features.build(graph().features.values[:, :2]))


def _traced(
    layer: Layer, values: list[np.ndarray], on: Graph, links: sp.csr_array, activation: str
) -> Trace:
    for parameter, given in zip(layer.parameters(), values, strict=True):
        parameter.data = torch.tensor(given, dtype=torch.float32)
    network = Network([layer], activation, activate_last=True)
    return network.trace(as_input(on.features.values), Sparse.from_scipy(links))


def sage_trace(view: View) -> Trace:
    layer = MeanSAGELayer(2, 2, False, np.random.default_rng(0))
    return _traced(layer, SAGE.of(view), two_columns(), neighbour_mean(graph().topology), "relu")


def gat_trace(values: list[np.ndarray], concatenate: bool = True, masked: bool = True) -> Trace:
    layer = GATLayer(3, 2, len(values[1]), concatenate, False, np.random.default_rng(0))
    links = (
        coefficients(graph().topology, "self-loops") if masked else sp.csr_array(np.ones((8, 8)))
    )
    return _traced(layer, values, graph(), links, "none")


def _worked_scene(
    subject: Subject,
    name: str,
    start: weights.Weights,
    run: Callable[[View], Trace],
    steps: Callable[[Inside], Worked],
) -> Scene:
    def working(view: View) -> Bundle:
        trace = run(view)
        layer = trace.layers[0]
        sheet = Sheet(layer.adjacency, NODES)
        on_edges = layer.steps["attention"][:, 0] if trace.attending else layer.adjacency.data
        return sheet.bundle(
            "Node {node}", steps(Inside(subject.graph, trace, 1, 1, sheet)), on_edges
        )

    strips = {"nodes": NODES, "values": subject.graph.features.values, "limit": 1}
    feeds = graph_feeds(subject) | {
        "features": Feed(name, lambda _: {"strips": strips}),
        "working": Feed(name, working, ("weights",)),
        "weights": start.feed(name),
    }
    top = row(Panel("graph", "network", ("whole", "features", "working")), weights.PANEL, grow=1.05)
    return Scene(
        name, column(top, Panel("working", "worksheet", ("working",), options={"zoom": 1.2})), feeds
    )


def sage_scene(subject: Subject, view: View) -> Scene:
    return _worked_scene(subject, "sage", SAGE, sage_trace, mean_steps)


def gat_scene(subject: Subject, view: View) -> Scene:
    return _worked_scene(subject, "gat", GAT, lambda view: gat_trace(GAT.of(view)), gat_steps)


def _matrix_scene(
    subject: Subject, name: str, start: weights.Weights, draw: Callable[[View], Bundle]
) -> Scene:
    feeds = graph_feeds(subject) | {
        name: Feed(name, draw, ("weights",)),
        "weights": start.feed(name),
    }
    below = row(Panel("graph", "network", ("whole",), 0.35), weights.PANEL)
    return Scene(name, column(Panel(name, "matrices", (name,), 1.9), below), feeds)


def masking_scene(subject: Subject, view: View) -> Scene:
    return _matrix_scene(subject, "masking", GAT, _masking)


def heads_scene(subject: Subject, view: View) -> Scene:
    return _matrix_scene(subject, "heads", TWO_HEADS, _heads)


def _masking(view: View) -> Bundle:
    def square(latex: str, masked: bool, step: str, **look: str) -> Bundle:
        (layer,) = gat_trace(GAT.of(view), masked=masked).layers
        cells = sp.coo_array((layer.steps[step][:, 0], (layer.targets, layer.sources)), (8, 8))
        return heat_map(latex, cells, rows=NODES, columns=NODES, **look)

    scores = square(r"\text{every pair's score}", False, "rectified")
    masked = square(r"\text{masked}", True, "rectified", before="→") | {"limit": scores["limit"]}
    softmaxed = square(r"<c>\alpha</>", True, "attention", ramp="coefficient", before="→")
    return {
        "title": "Scores, masked, then softmaxed row by row",
        "aside": "an empty cell is −∞, and so gets no weight",
        "blocks": [scores, masked, softmaxed],
    }


def _heads(view: View) -> Bundle:
    joined, averaged = (gat_trace(TWO_HEADS.of(view), c).layers[0] for c in (True, False))
    heads = joined.steps["summed"]
    parts = {
        r"\text{head 1}": heads[:, 0],
        r"\text{head 2}": heads[:, 1],
        r"\text{concatenated}": joined.output,
        r"\text{averaged}": averaged.output,
    }
    blocks = [
        heat_map(latex, values, rows=NODES, columns=list("1234")[: values.shape[1]], before=sign)
        | {"limit": largest(heads)}
        for (latex, values), sign in zip(parts.items(), ("", "", "→", "or"), strict=True)
    ]
    aside = "hidden layers concatenate, and the last averages"
    return {"title": "Two heads' outputs", "aside": aside, "blocks": blocks}
