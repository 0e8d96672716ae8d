"""Over-smoothing: what depth does to features, and to trained accuracy."""

from functools import cache
from itertools import islice

import numpy as np
import scipy.sparse as sp

from gnn_viz.analysis.propagation import layer_by_layer
from gnn_viz.analysis.walkthrough import DEPTH
from gnn_viz.graphs.catalogue.generated import BlockModel, blocks
from gnn_viz.graphs.graph import Graph
from gnn_viz.labs.sweeps import Sweep
from gnn_viz.nn.rules import coefficients
from gnn_viz.text import amount, counted
from gnn_viz.training.settings import Settings
from gnn_viz.views.charts import PERCENT, Line, line_chart
from gnn_viz.views.marks import class_colour, largest, shaded
from gnn_viz.views.networks import graph_feeds
from gnn_viz.views.progress import worked_on
from gnn_viz.views.scene import Bundle, Feed, Panel, Scene, column, control, row
from gnn_viz.views.scenes.propagate import LAYERS
from gnn_viz.views.subject import Subject
from gnn_viz.views.view import View

DEPTHS = (2, 4, 8, 16, 32)
VARIANTS = {
    "GCN": (Settings(), "flag", "solid"),
    "residual": (Settings(residual=True), "coefficient", "dash"),
    "no graph": (Settings(model="mlp"), "outline", "dot"),
}


@cache
def graph() -> Graph:
    return blocks(BlockModel(size=120, homophily=0.7, noise=0.7))


def root_degree() -> np.ndarray:
    return np.sqrt(graph().topology.degree + 1)


@cache
def layers(residual: bool) -> list[np.ndarray]:
    """With `residual` a layer is (H + S H) / 2, halved so that the limit keeps its size."""
    matrix = coefficients(graph().topology, "symmetric")
    if residual:
        matrix = (matrix + sp.eye_array(graph().size)) / 2
    return list(islice(layer_by_layer(matrix, graph().features.values), DEPTH + 1))


def energy(values: np.ndarray) -> float:
    """Dirichlet energy of x / √(degree + 1), over its squared norm."""
    scaled, topology = values / root_degree()[:, None], graph().topology
    return float(
        ((scaled[topology.source] - scaled[topology.target]) ** 2).sum() / (scaled**2).sum()
    )


def limit() -> np.ndarray:
    """Where the first feature ends up: its projection on √(degree + 1). The graph is connected."""
    root = root_degree()
    return root * (root @ layers(False)[0][:, 0]) / (root @ root)


def sweep() -> Sweep:
    return Sweep(
        {
            name: [(graph(), settings.changed(layers=depth)) for depth in DEPTHS]
            for name, (settings, *_) in VARIANTS.items()
        }
    )


def scene(subject: Subject, view: View) -> Scene:
    shown = ("shortcut", "depth")
    feeds = graph_feeds(subject) | {
        "smoothed": Feed("smoothing", _picture, shown),
        "limit": Feed("smoothing", _towards_the_limit, shown),
        "energy": Feed("smoothing", _energy),
        "by-depth": Feed(
            "smoothing", lambda _: _accuracy(subject.remember("sweep", sweep)), slow=True
        ),
    }
    still = {"still": True}
    left = column(
        Panel("graph", "network", ("whole", "smoothed"), 1.15, options={"names": False}),
        Panel("limit", "chart", ("limit",), options=still),
    )
    right = column(
        Panel("energy", "chart", ("energy",)),
        Panel("accuracy", "chart", ("by-depth",), 1.3, options=still),
    )
    return Scene("smoothing", row(left, right), feeds, (control("switch", "shortcut"),), LAYERS)


def _picture(view: View) -> Bundle:
    values = layers(view.shortcut)[view.depth][:, 0]
    title = f"The first feature after {counted(view.depth, 'layer')}"
    return shaded(values, largest(values)) | {"title": title}


def _towards_the_limit(view: View) -> Bundle:
    values, root, order = (
        layers(view.shortcut)[view.depth][:, 0],
        root_degree(),
        root_degree().argsort(),
    )
    lines = [
        Line(name, class_colour(k), values[members], root[members], mode="markers")
        for k, name in enumerate(graph().classes)
        for members in [graph().labels == k]
    ]
    lines.append(Line("predicted limit", "ink", limit()[order], root[order], dash="dash"))
    return line_chart(lines, xaxis={"title": "√(degree + 1)"}, yaxis={"title": "value"}) | {
        "title": "Value against degree",
        "aside": f"furthest from the limit: {amount(abs(values - limit()).max())}",
    }


def _energy(view: View) -> Bundle:
    lines = [
        Line(name, colour, list(map(energy, layers(settings.residual))), dash=dash)
        for name, (settings, colour, dash) in list(VARIANTS.items())[:2]
    ]
    axes = {"xaxis": {"range": [0, DEPTH]}, "yaxis": {"type": "log", "exponentformat": "power"}}
    aside = "Dirichlet energy by layer, with no weights"
    return line_chart(lines, **axes) | {"title": "How much neighbours differ", "aside": aside}


def _accuracy(measured: Sweep) -> Bundle:
    progress, lines = worked_on(measured.steps), []
    for name, (_, colour, dash) in VARIANTS.items():
        mean, spread = measured.band(name)
        lines.append(Line(name, colour, mean, DEPTHS[: len(mean)], dash, "lines+markers", spread))
    caption = "Training a network of each depth…"
    if measured.seeds:
        plain, residual, alone = (measured.band(name)[0] for name in VARIANTS)
        caption = (
            f"From 2 layers to 32, GCN goes from {plain[0]:.0%} to {plain[-1]:.0%}, and with "
            f"residual connections to {residual[-1]:.0%}. With no graph at all it goes from "
            f"{alone[0]:.0%} to {alone[-1]:.0%}, so not all of the loss is smoothing."
        )
    xaxis = {"title": "layers", "type": "log", "tickvals": DEPTHS, "range": [0.25, 1.55]}
    about = {"title": "Test accuracy", "aside": measured.aside, "caption": caption}
    return progress | line_chart(lines, xaxis=xaxis, yaxis=PERCENT) | about
