"""The graph beside its adjacency and feature matrices."""

import numpy as np
import scipy.sparse as sp

from gnn_viz.graphs.graph import Graph
from gnn_viz.graphs.splits import SPLITS, UNLABELLED
from gnn_viz.text import counted
from gnn_viz.views.marks import marks, value_legend
from gnn_viz.views.matrices import heat_map
from gnn_viz.views.networks import graph_feeds, whole
from gnn_viz.views.scene import Bundle, Feed, Panel, Scene, column, control, row
from gnn_viz.views.subject import Subject
from gnn_viz.views.view import View

MOST_CELLS = 150_000
HISTOGRAM_BARS = 20


def graph_scene(subject: Subject, view: View) -> Scene:
    graph = subject.graph
    feeds = graph_feeds(subject) | {
        "labels": Feed(graph.key, lambda view: _labels(graph, view), ("graph_colour",)),
        "matrices": Feed(graph.key, lambda _: _matrices(subject)),
        "facts": Feed(graph.key, lambda _: _facts(graph)),
    }
    controls = control("tabs", "graph_colour"), control("tabs", "clicking")
    layout = row(
        Panel("graph", "network", ("whole", "labels"), options={"labels": True}),
        column(
            Panel("facts", "facts", ("facts",), 0), Panel("matrices", "matrices", ("matrices",))
        ),
    )
    return Scene(graph.key, layout, feeds, controls)


def preview_scene(subject: Subject, view: View) -> Scene:
    """A graph that is not yet the user's, so none of its nodes is the selected one."""
    feeds = graph_scene(subject, view).feeds
    marked = Feed(subject.graph.key, lambda _: marks(subject.graph, "label"))
    layout = column(
        Panel("facts", "facts", ("facts",), 0), Panel("graph", "network", ("whole", "marked"))
    )
    return Scene(f"preview/{subject.graph.key}", layout, {**feeds, "marked": marked})


def _labels(graph: Graph, view: View) -> Bundle:
    return marks(graph, view.graph_colour) | {"caption": " ".join(graph.notes)}


def _matrices(subject: Subject) -> Bundle:
    graph, topology = subject.graph, subject.graph.topology
    nodes = whole(subject).nodes
    features = graph.features.values
    stored = features.nnz if isinstance(features, sp.sparray) else features.size
    nodes = nodes[:: 1 + int(len(nodes) * stored / graph.size / MOST_CELLS)]
    sorted_by_class = graph.size > 20 and len(graph.classes) > 1
    if sorted_by_class:
        nodes = nodes[np.argsort(graph.labels[nodes], kind="stable")]
    source, target, weight = topology.messages
    links = sp.csr_array((weight, (target, source)), shape=(graph.size,) * 2)[nodes][:, nodes]
    names = graph.features.names
    values = heat_map("<v>X</>", features[nodes], rows=nodes, columns=names)
    return {
        "title": "Adjacency and features",
        "aside": f"{len(nodes):,} of {graph.size:,} rows" if len(nodes) < graph.size else "",
        "legend": [value_legend(values["limit"], bool(features.min() < 0))],
        "blocks": [
            heat_map("<c>A</>", links, rows=nodes, columns=nodes, ramp="coefficient"),
            values,
        ],
        "caption": _about_homophily(graph, sorted_by_class),
    }


def _about_homophily(graph: Graph, sorted_by_class: bool) -> str:
    if graph.homophily is None:
        return "Row i of A marks the nodes that node i hears; row i of X is what it starts with."
    labels = graph.labels[np.append(graph.topology.source, graph.topology.target)].reshape(2, -1)
    is_counted = (labels != UNLABELLED).all(axis=0) & (
        graph.topology.source != graph.topology.target
    )
    ends = labels[:, is_counted].ravel()
    chance = ((np.bincount(ends) / len(ends)) ** 2).sum()
    order = "Rows are sorted by class. " if sorted_by_class else ""
    return (
        f"{order}{graph.homophily:.0%} of edges stay within a class, "
        f"against {chance:.0%} if their ends were paired at random."
    )


def _facts(graph: Graph) -> Bundle:
    topology = graph.topology
    degree = topology.degree
    sizes = [len(graph.members(split)) for split in SPLITS]
    components = int(topology.component.max()) + 1
    homophily = "–" if graph.homophily is None else f"{graph.homophily:.2f}"
    facts: list[Bundle] = [
        {"value": f"{graph.size:,}", "label": "nodes"},
        {"value": f"{len(topology.source):,}", "label": "arrows" if graph.directed else "edges"},
        {"value": f"{graph.features.width:,}", "label": "features"},
        {"value": f"{components:,}", "label": counted(components, "component").split()[1]},
        {"value": homophily, "label": "homophily"},
        {
            "bars": np.bincount(np.minimum(degree, HISTOGRAM_BARS - 1)),
            "label": f"degree {degree.min()}–{degree.max():,}, mean {degree.mean():.1f}",
        },
        {"value": " / ".join(f"{size:,}" for size in sizes), "label": "train / val / test"},
    ]
    return {"facts": facts}
