"""Heterophily: which model wins as neighbours stop being alike."""

from dataclasses import replace
from functools import cache, partial

import numpy as np

from gnn_viz.graphs.catalogue.generated import BlockModel, blocks
from gnn_viz.graphs.graph import Graph
from gnn_viz.graphs.layout import fitted
from gnn_viz.labs.sweeps import Sweep
from gnn_viz.training.models import MODELS
from gnn_viz.training.settings import Settings
from gnn_viz.views.charts import PERCENT, Line, line_chart, marker_at
from gnn_viz.views.marks import marks
from gnn_viz.views.networks import graph_feeds, undirected_network, whole
from gnn_viz.views.progress import worked_on
from gnn_viz.views.scene import Bundle, Feed, Panel, Scene, control, row
from gnn_viz.views.subject import Subject
from gnn_viz.views.view import View

SIZE, TENTHS = 200, range(11)
LOOKS = {"gcn": ("flag", "solid"), "sage": ("coefficient", "dash"), "mlp": ("outline", "dot")}
GOLDEN_ANGLE = np.pi * (3 - np.sqrt(5))


@cache
def graph(tenths: int = 8, classes: int = 4) -> Graph:
    """Each class is drawn as a disc, so that the nodes hold still as the edges change."""
    made = blocks(BlockModel(size=SIZE, homophily=tenths / 10, noise=0.6), classes)
    turn = np.arange(SIZE) - np.searchsorted(made.labels, made.labels)
    places = np.sqrt((turn + 0.5) * classes / SIZE) * np.exp(1j * GOLDEN_ANGLE * turn)
    places += 3.6 * (made.labels % 2) - 2.7j * (made.labels // 2)
    coordinates = fitted(np.column_stack([places.real, places.imag]))
    return replace(
        made, name="heterophily", topology=replace(made.topology, coordinates=coordinates)
    )


def sweep(classes: int) -> Sweep:
    # The MLP never sees an edge, so one graph serves for all its points.
    return Sweep(
        {
            model: [(graph(k * (model != "mlp"), classes), Settings(model=model)) for k in TENTHS]
            for model in LOOKS
        }
    )


def scene(subject: Subject, view: View) -> Scene:
    shown = ("alike", "blocks")
    feeds = graph_feeds(subject) | {
        "mixed": Feed("heterophily", _picture, shown),
        "crossing": Feed("heterophily", partial(_crossing, subject), shown, slow=True),
    }
    controls = control("slider", "alike"), control("tabs", "blocks", {2: "2", 4: "4"})
    layout = row(
        Panel("graph", "network", ("mixed",)),
        Panel("accuracy", "chart", ("crossing",), options={"still": True}),
    )
    return Scene("heterophily", layout, feeds, controls)


def _picture(view: View) -> Bundle:
    shown = graph(round(10 * view.alike), view.blocks)
    picture = undirected_network(shown.topology, whole(Subject(shown))) | marks(shown, "label")
    caption = (
        f"{shown.homophily:.0%} of edges stay within a class. Homophily leaves the features alone."
    )
    return picture | {"title": f"{SIZE} nodes", "caption": caption}


def _crossing(subject: Subject, view: View) -> Bundle:
    measured = subject.remember(view.blocks, partial(sweep, view.blocks))
    progress, lines = worked_on(measured.steps), []
    for model, (colour, dash) in LOOKS.items():
        mean, spread = measured.band(model)
        across = np.arange(len(mean)) / 10
        lines.append(Line(MODELS[model].title, colour, mean, across, dash, spread=spread))
    caption = "Training each model on each graph…"
    if measured.seeds:
        here = {MODELS[m].title: measured.band(m)[0][round(10 * view.alike)] for m in LOOKS}
        ranked = ", ".join(f"{m} {here[m]:.0%}" for m in sorted(here, key=lambda m: -here[m]))
        caption = (
            f"Here: {ranked}. Neighbours say nothing about a node's class at a homophily of "
            f"{1 / view.blocks:.2f}, which is chance."
        )
    xaxis = {"title": "homophily", "range": [0, 1]}
    chart = line_chart(lines, xaxis=xaxis, yaxis=PERCENT, shapes=[marker_at(view.alike)])
    return (
        progress | chart | {"title": "Test accuracy", "aside": measured.aside, "caption": caption}
    )
