"""The canvas for editing, the selected node's fields, and what the edits have changed."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace

import numpy as np

from gnn_viz.analysis import projection
from gnn_viz.analysis.what_if import WhatIf, what_if
from gnn_viz.errors import InputError
from gnn_viz.graphs.features import dense
from gnn_viz.graphs.graph import Graph
from gnn_viz.graphs.splits import TRAIN, UNLABELLED
from gnn_viz.text import counted, listed
from gnn_viz.training.models import MODELS
from gnn_viz.views.marks import marks
from gnn_viz.views.networks import whole
from gnn_viz.views.progress import worked_on
from gnn_viz.views.scene import Bundle, Feed, Panel, Scene, action, column, control, remark, row
from gnn_viz.views.scenes.propagate import LAYERS, propagation_feeds
from gnn_viz.views.subject import Subject
from gnn_viz.views.view import NO_NODE, View
from gnn_viz.views.worksheets.sheet import how_many, strongest

MOST_FIELDS = 6
HINTS = {
    "select": "Click a node to edit it on the right, or drag it about.",
    "draw": "Click empty space for a new node. Click a node, then another, to join them.",
    "erase": "Click a node or an edge to remove it.",
    "label": "Type a class above, then click the nodes that belong to it.",
}


@dataclass(frozen=True)
class Frozen:
    """A run on an earlier version of the graph, and the epoch whose weights are held.

    `replay()` trains any epochs that the run still lacks, and yields the share done.
    """

    subject: Subject
    epoch: int
    replay: Callable[[], Iterable[float]]


def edit_scene(
    subject: Subject, view: View, frozen: Frozen | None, possible: tuple[str, ...]
) -> Scene:
    graph = subject.graph
    scene_key = graph.key + (f"/{frozen.subject.trainer.key}" if frozen else "")
    key = f"{scene_key}/{frozen and frozen.epoch}"
    feeds = propagation_feeds(subject, view) | {
        "editable": Feed(key, lambda v: _editable(subject, v, frozen), ("tool",)),
        "fields": Feed(graph.key, lambda v: _fields(graph, v.node), ("node",)),
    }
    picture = ("near" if subject.large else "whole", "values", "working", "editable")
    editable = {"editable": True}
    panels = [Panel("graph", "network", picture, 5 if subject.large else 7, options=editable)]
    if subject.large:
        feeds["marked"] = Feed(
            graph.key, lambda _: {"marks": marks(graph, "label")["marks"]}, subject.by_node
        )
        panels.insert(
            0,
            Panel(
                "overview",
                "network",
                ("whole", "marked"),
                3,
                options={**editable, "title": "Whole graph"},
            ),
        )
    side = [
        Panel("fields", "form", ("fields",), 0),
        Panel("working", "worksheet", ("working",), when={"beside": "working"} if frozen else {}),
    ]
    if frozen:
        feeds["what-if"] = Feed(key, lambda _: _what_if(subject, frozen))
        side.append(
            Panel(
                "what-if",
                "points",
                ("what-if",),
                fixed={"edges": False},
                when={"beside": "what-if"},
            )
        )
    controls = (
        control("tabs", "tool"),
        control("text", "brush", tool="label"),
        action("undo", "Undo"),
        action("redo", "Redo"),
        action("restore", "Undo all"),
        *([control("tabs", "beside")] if frozen else []),
        control("menu", "rule"),
        control("menu", "depth", {depth: str(depth) for depth in LAYERS.frames}),
    )
    layout = row(*panels, column(*side, grow=5.4))
    return Scene(f"{scene_key}/{feeds['values'].subject}", layout, feeds, controls, None, possible)


def _compare(subject: Subject, frozen: Frozen) -> WhatIf | str:
    """The comparison, or the reason why there can be none."""

    def make() -> WhatIf | str:
        trainer = frozen.subject.trainer
        try:
            return what_if(trainer, trainer.history.nearest(frozen.epoch), subject.graph)
        except InputError as error:
            return str(error)

    return subject.remember(("what-if", frozen.subject.trainer.key, frozen.epoch), make)


def _editable(subject: Subject, view: View, frozen: Frozen | None) -> Bundle:
    marked = marks(subject.graph, "label")
    progress = worked_on(frozen.replay()) if frozen else {}
    compared = _compare(subject, frozen) if frozen and not progress else None
    if isinstance(compared, WhatIf) and len(compared.changed):
        marked["flagged"] = compared.changed
        marked["legend"].insert(0, {"label": "prediction changed", "symbol": "flagged"})
    return progress | marked | {"caption": HINTS[view.tool]}


def _fields(graph: Graph, node: int) -> Bundle:
    """Each field's `edit` lacks only its last value, which the user gives."""
    if node == NO_NODE:
        return {"hint": "Select a node to edit its name, label and features.", "fields": []}
    name, own, label = graph.topology.names[node], graph.topology.ids[node], graph.labels[node]
    values = dense(graph.features.values[[node]])
    fields: list[Bundle] = [
        {"label": "Name", "value": name, "edit": ["rename", own]},
        {
            "label": "Label",
            "value": "" if label == UNLABELLED else graph.classes[label],
            "edit": ["set_label", own],
            "suggestions": graph.classes,
        },
        {"label": "Trains", "value": bool(graph.split[node] == TRAIN), "edit": ["flip", own]},
        {"label": "Join to", "value": "", "edit": ["add_edge", own], "node": True},
        {"label": "Remove", "edit": ["remove_node", own]},
    ]
    shown = strongest(values, MOST_FIELDS)[0].tolist()
    features = [
        {"label": graph.features.names[k], "value": values[0, k], "edit": ["set_feature", own, k]}
        for k in shown
    ]
    aside = how_many(len(shown), graph.features.width, "features")
    other = {"names": graph.features.names, "edit": ["set_feature", own]} if aside else None
    return {
        "title": f"Node {name}",
        "aside": aside,
        "fields": fields,
        "features": features,
        "other": other,
    }


def _what_if(subject: Subject, frozen: Frozen) -> Bundle:
    graph, trainer, nodes = subject.graph, frozen.subject.trainer, whole(subject).nodes
    title = f"What if? {MODELS[trainer.settings.model].title} frozen at epoch {frozen.epoch}"
    if progress := worked_on(frozen.replay()):
        return progress | remark(title, "Training the model…")
    compared = _compare(subject, frozen)
    if isinstance(compared, str):
        nothing = {"nodes": nodes[:0], "points": np.zeros((0, 2)), "marks": {}}
        return {"title": title, "caption": f"{compared} Retrain it.", **nothing}
    old, new = compared.before.layers[-1].output, compared.after.layers[-1].output
    basis = np.eye(old.shape[1], 2)
    if old.shape[1] > 2:
        basis = projection.leading_directions(np.cov(old, rowvar=False, ddof=0))
    before = np.where(compared.rows[:, None] >= 0, old[compared.rows], new) @ basis
    # A class has the colour that it has in the edited graph, which may have lost some.
    classes = tuple(dict.fromkeys([*graph.classes, *trainer.graph.classes]))
    indices = np.array([classes.index(name) for name in trainer.graph.classes])
    predicted = replace(graph, labels=indices[compared.after.predicted], classes=classes)
    return {
        "title": title,
        "aside": "class scores, coloured by prediction",
        "nodes": nodes,
        "points": (new @ basis)[nodes],
        "before": before[nodes],
        "marks": marks(predicted, "label")["marks"],
        "caption": _describe(graph, trainer.graph, compared),
    }


def _describe(graph: Graph, trained: Graph, compared: WhatIf) -> str:
    names, distance = graph.topology.names, compared.distance

    def called(nodes: np.ndarray, verb: str) -> str:
        classes = (trained.classes[k] for k in compared.after.predicted[nodes])
        return listed([f"{names[n]} {verb} {c}" for n, c in zip(nodes, classes, strict=True)], 3)

    parts = ["No prediction changed."]
    if len(changed := compared.changed):
        parts = [f"{counted(len(changed), 'prediction')} changed: {called(changed, 'is now')}."]
    if moved := int(np.count_nonzero(distance)):
        parts.append(
            f"{counted(moved, 'embedding')} moved, node {names[distance.argmax()]}'s most."
        )
    if len(new := np.flatnonzero(compared.rows < 0)):
        parts.append(f"New: {called(new, 'is called')}.")
    if compared.unseen_columns:
        parts.append("A new feature column has no weights.")
    return (
        " ".join(parts) if graph.key != trained.key else "Edit the graph to see what would change."
    )
