"""One layer's embedding as points in a plane."""

from collections.abc import Callable

import numpy as np

from gnn_viz.analysis import projection
from gnn_viz.graphs.features import dense
from gnn_viz.text import counted
from gnn_viz.training.recording import AnyRun
from gnn_viz.views.marks import class_colour
from gnn_viz.views.networks import OVERVIEW_EDGES, whole
from gnn_viz.views.scene import Bundle, Feed
from gnn_viz.views.subject import Subject
from gnn_viz.views.view import View


def point_feeds(subject: Subject) -> dict[str, Feed]:
    run, graph = subject.run, subject.graph
    return {
        "linear": Feed(run.key, lambda v: _linear(subject, v), ("layer", "epoch"), _fitted_to(run)),
        "classes": Feed(run.key, lambda v: _between_corners(subject, v), ("epoch",)),
        "tsne": Feed(run.key, lambda v: _tsne(subject, v), ("layer", "epoch"), slow=True),
        "input": Feed(run.key, lambda _: _input(subject)),
        "links": Feed(graph.topology.key, lambda _: _links(subject)),
    }


def _fitted_to(trainer: AnyRun) -> int:
    return trainer.epoch if trainer.finished else projection.last_milestone(trainer.epoch)


def _points(subject: Subject, places: np.ndarray, title: str, aside: str) -> Bundle:
    shown = places[whole(subject).nodes]
    return {"points": shown, "title": title, "aside": aside}


def _title(subject: Subject, layer: int) -> str:
    last = layer == subject.run.depth
    return f"Layer {layer}: class scores" if last else f"Layer {layer}"


def _linear(subject: Subject, view: View) -> Bundle:
    layer = subject.layer(view.layer)
    places, aside = in_plane(subject, layer, dense(subject.trace(view).embedding(layer)))
    return _points(subject, places, _title(subject, layer), aside)


def in_plane(subject: Subject, layer: int, values: np.ndarray) -> tuple[np.ndarray, str]:
    """A layer's values in the plane that all its epochs share, and what that plane is."""
    trainer = subject.run
    if values.shape[1] <= 2:
        return projection.as_plane(values), "raw values"
    pca = subject.remember(("pca", layer), lambda: projection.SharedPCA(trainer.history, layer))
    plane = pca.fitted_up_to(_fitted_to(trainer))
    return (
        values @ plane.basis,
        f"PCA of {values.shape[1]} values, {plane.explained:.0%} of variance",
    )


def _input(subject: Subject) -> Bundle:
    values = subject.run.history.trace(0).embedding(0)
    if values.shape[1] <= 2:
        return _points(subject, projection.as_plane(dense(values)), "Input", "raw values")
    places, share = projection.principal_components(values.astype(float))
    aside = f"PCA of {values.shape[1]:,} values, {share:.0%} of variance"
    return _points(subject, projection.as_plane(places), "Input", aside)


def _between_corners(subject: Subject, view: View) -> Bundle:
    classes = subject.graph.classes
    corners = projection.class_corners(len(classes))
    places = subject.trace(view).probabilities @ corners
    labels = [
        {"label": name, "colour": class_colour(k), "at": corners[k].tolist()}
        for k, name in enumerate(classes)
    ]
    aside = "the surer a node, the nearer its class's corner"
    return _points(subject, places, "Class probabilities", aside) | {"corners": labels}


def _tsne(subject: Subject, view: View) -> Callable[[], Bundle]:
    layer, nodes = subject.layer(view.layer), whole(subject).nodes
    values = subject.trace(view).embedding(layer)[nodes]
    aside = f"t-SNE of epoch {view.epoch} alone, so it has no motion to show"
    if len(nodes) > projection.TSNE_NODES:
        aside += f"; {counted(projection.TSNE_NODES, 'node')} drawn at random"
    return lambda: {
        "points": projection.tsne(values),
        "title": _title(subject, layer),
        "aside": aside,
    }


def _links(subject: Subject) -> Bundle:
    """Which node each point is, and the edges between points."""
    topology, part = subject.graph.topology, whole(subject)
    shown = part.contains(topology.source, topology.target)[:OVERVIEW_EDGES]
    ends = np.column_stack([topology.source[shown], topology.target[shown]])
    return {"nodes": part.nodes, "links": np.searchsorted(part.nodes, ends)}
