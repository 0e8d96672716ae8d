"""Each node's path through the epochs, and the layers from input to output."""

import numpy as np

from gnn_viz.analysis.separation import all_alike, between_class_share
from gnn_viz.graphs.features import dense
from gnn_viz.views.marks import marks
from gnn_viz.views.networks import graph_feeds
from gnn_viz.views.scene import Bundle, Feed, Group, Panel, Scene, column, control, row
from gnn_viz.views.scenes.points import point_feeds
from gnn_viz.views.scenes.run import epoch_timeline, layer_control
from gnn_viz.views.subject import Subject
from gnn_viz.views.view import PROJECTIONS, View

MOST_LAYERS_SHOWN = 7


def embeddings_scene(subject: Subject, view: View) -> Scene:
    run = subject.run
    feeds = graph_feeds(subject) | point_feeds(subject)
    feeds |= {
        "coloured": Feed(run.key, lambda v: coloured(subject, v), ("colour", "layer", "epoch")),
        "marked": Feed(run.key, lambda v: _marked(subject, v), ("colour", "epoch")),
        "lasso": Feed("", lambda _: _LASSO),
    }
    controls = (
        control("switch", "all_layers"),
        control("tabs", "projection", all_layers=False),
        layer_control(run, all_layers=False, projection=["linear", "tsne"]),
        control("menu", "colour"),
        control("switch", "trails"),
        control("switch", "edges"),
    )
    paths = [
        Panel(
            kind,
            "points",
            (kind, "links", "coloured"),
            1.6,
            fixed={"layer": run.depth} if kind == "classes" else {},
            when={"projection": kind},
        )
        for kind in PROJECTIONS
    ]
    graph = Panel("graph", "network", ("whole", "marked", "lasso"), options={"legend": False})
    layout = column(row(*paths, graph, all_layers=False), _all_layers(run.depth))
    return Scene(run.key, layout, feeds, controls, epoch_timeline(run))


_LASSO = {"title": "Graph", "caption": "Draw a loop around some points to find them here."}


def _all_layers(depth: int) -> Group:
    layers = np.unique(np.linspace(1, depth, min(depth, MOST_LAYERS_SHOWN)).round().astype(int))
    panels = [Panel("input", "points", ("input", "links", "marked"), options={"legend": False})]
    for layer in layers.tolist():
        feeds, quiet = ("linear", "links", "coloured"), {"legend": False}
        panels.append(
            Panel(f"layer-{layer}", "points", feeds, options=quiet, fixed={"layer": layer})
        )
    cut = len(panels) if len(panels) <= 4 else (len(panels) + 1) // 2
    rows = [row(*part) for part in (panels[:cut], panels[cut:]) if part]
    title = f"{len(layers)} of the {depth} layers, evenly spaced" if len(layers) < depth else ""
    legend = Panel("legend", "facts", ("marked",), 0, options={"title": title})
    return column(*rows, legend, all_layers=True)


def _marked(subject: Subject, view: View) -> Bundle:
    return marks(subject.graph, view.colour, subject.trace(view).predicted)


def coloured(subject: Subject, view: View) -> Bundle:
    """Node marks, and how far the classes have come apart in the layer on show."""
    layer, labels = subject.layer(view.layer), subject.graph.labels
    values = dense(subject.trace(view).embedding(layer))
    if all_alike(values):
        caption = f"Every node has the same values in layer {layer}, so none can be told apart."
        return _marked(subject, view) | {"caption": caption}
    share = between_class_share(values, labels)
    caption = f"{share:.0%} of the spread in layer {layer} lies between the classes"
    if view.epoch:
        start = subject.remember(
            ("separation", layer),
            lambda: between_class_share(
                dense(subject.run.history.trace(0).embedding(layer)), labels
            ),
        )
        caption += f", from {start:.0%} untrained"
    return _marked(subject, view) | {"caption": f"{caption}."}
