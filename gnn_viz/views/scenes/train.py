"""Graph, embedding and curves on one timeline, above one node's arithmetic."""

from dataclasses import replace

import numpy as np

from gnn_viz.graphs.graph import Graph
from gnn_viz.nn.deepwalk import random_walks
from gnn_viz.nn.trace import Trace
from gnn_viz.text import listed
from gnn_viz.views.marks import marks
from gnn_viz.views.networks import graph_feeds
from gnn_viz.views.scene import Bundle, Feed, Panel, Scene, column, control, or_why_not, row
from gnn_viz.views.scenes.curves import curves, scores
from gnn_viz.views.scenes.embeddings import coloured
from gnn_viz.views.scenes.points import point_feeds
from gnn_viz.views.scenes.run import epoch_of, epoch_timeline, head_controls, layer_control
from gnn_viz.views.scenes.why import measure_control, why_feeds, why_panels
from gnn_viz.views.subject import Subject
from gnn_viz.views.view import View
from gnn_viz.views.worksheets.inside import inside_node


def train_scene(subject: Subject, view: View) -> Scene:
    run, graph = subject.run, subject.graph
    feeds = graph_feeds(subject) | point_feeds(subject)
    feeds |= {
        "predicted": Feed(run.key, lambda v: _predicted(graph, subject.trace(v)), ("epoch",)),
        "coloured": Feed(run.key, lambda v: coloured(subject, v), ("colour", "layer", "epoch")),
        "curves": Feed(run.key, lambda _: curves(run), revision=(run.epoch, run.goal)),
        "scores": Feed(run.key, lambda v: scores(run, epoch_of(run, v)), ("epoch",)),
        "inside": Feed(
            run.key, lambda v: inside_node(subject, v), ("layer", "head", "epoch", *subject.by_node)
        ),
    }
    graph_panel = Panel("graph", "network", ("whole", "predicted"), 1.2)
    if run.settings.applies("walk_length"):
        feeds["walk"] = Feed(run.key, lambda v: _walk(subject, v), ("node", "draw"))
        again = (control("again", "draw"),)
        graph_panel = replace(graph_panel, feeds=(*graph_panel.feeds, "walk"), controls=again)
    pictures = row(
        graph_panel,
        Panel(
            "embedding",
            "points",
            ("linear", "links", "coloured"),
            options={"legend": False},
            fixed={"colour": "label", "trails": True, "edges": False},
        ),
        Panel("curves", "chart", ("curves", "scores"), 0.85),
        grow=1.5,
    )
    controls = layer_control(run), *head_controls(run, "layer", with_mean=False)
    inside = Panel("inside", "worksheet", ("inside",), 0.4 if subject.recorded else 1, controls)
    layout = column(column(pictures, inside, explaining=False), why_panels(explaining=True))
    toolbar = control("switch", "explaining"), measure_control(subject, explaining=True)
    return Scene(
        run.key, layout, or_why_not(feeds | why_feeds(subject)), toolbar, epoch_timeline(run)
    )


def _walk(subject: Subject, view: View) -> Bundle:
    topology, length = subject.graph.topology, subject.run.settings.walk_length
    start, random = np.array([subject.centre(view)]), np.random.default_rng(view.draw)
    walk = random_walks(topology.walkways, start, length, random)[0]
    steps = " → ".join(topology.names[node] for node in walk[:6])
    return {"lines": np.column_stack([walk[:-1], walk[1:]]), "fieldNote": f"A walk: {steps} …"}


def _predicted(graph: Graph, trace: Trace) -> Bundle:
    known = graph.members("all")
    wrong = known[trace.predicted[known] != graph.labels[known]]
    caption = f"{len(known) - len(wrong):,} of {len(known):,} nodes are right"
    if 0 < len(wrong) <= 4:
        names = listed([graph.topology.names[node] for node in wrong])
        caption += f"; node {names} is not" if len(wrong) == 1 else f"; nodes {names} are not"
    elif len(wrong) and not np.ptp(trace.predicted):
        caption += f"; every node is called {graph.classes[trace.predicted[0]]}"
    shown = len(graph.members("train"))
    caption += f". Training sees {shown:,} of the labels."
    return marks(graph, "prediction", trace.predicted) | {
        "title": "Predictions",
        "caption": caption,
    }
