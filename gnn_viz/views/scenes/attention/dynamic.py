"""GAT beside GATv2 on the lookup task, whatever graph is open."""

from functools import partial

import numpy as np

from gnn_viz.analysis.attention import head_mean
from gnn_viz.graphs.catalogue import from_catalogue
from gnn_viz.graphs.catalogue.planted import GROUPS, KEYS
from gnn_viz.training.presets import settings_for
from gnn_viz.training.trainer import Trainer, catching_up
from gnn_viz.views.progress import worked_on
from gnn_viz.views.scene import Bundle, Feed, Panel, row
from gnn_viz.views.subject import Subject
from gnn_viz.views.tables import table, tinted
from gnn_viz.views.view import View

MODELS = {"gat": "static", "gatv2": "dynamic"}
PANELS = row(*(Panel(kind, "table", (kind,)) for kind in MODELS.values()), question="dynamic")


def dynamic_feeds(subject: Subject) -> dict[str, Feed]:
    return {
        kind: Feed("lookup", partial(_query_by_key, subject, model), ("draw",))
        for model, kind in MODELS.items()
    }


def _query_by_key(subject: Subject, model: str, view: View) -> Bundle:
    graph = from_catalogue("lookup")
    run = subject.remember(
        ("lookup", model), lambda: Trainer(graph, settings_for(graph, model=model))
    )
    progress = worked_on(catching_up([run], run.settings.epochs))
    queries, entries = np.arange(graph.size).reshape(GROUPS, 2, -1).transpose(1, 0, 2)
    weights = head_mean(run.history.trace(run.epoch).attending[0]).toarray()
    weights = weights[queries[:, :, None], entries[:, None, :]]
    weights /= weights.sum(axis=2, keepdims=True)
    favourite = weights.argmax(axis=2)
    agreed = (favourite == favourite[:, :1]).all(axis=1).sum()
    own = (favourite == np.arange(len(KEYS))).mean()

    group, names = view.draw % GROUPS, graph.topology.names
    rows = [
        [names[query], *(tinted(w) | {"strong": w == line.max()} for w in line)]
        for query, line in zip(queries[group], weights[group], strict=True)
    ]
    head = ["query ↓  entry →", *(names[entry] for entry in entries[group])]
    return (
        progress
        | table(head, rows, "fill")
        | {
            "title": f"{run.title}: {MODELS[model]}",
            "aside": f"Lookup, group {group + 1}; one layer and head, after {run.epoch} epochs",
            "caption": "Each row is scaled to sum to 1. "
            f"In {agreed} of {GROUPS} groups every query puts the same entry first. "
            f"{own:.0%} of queries put their own key first. "
            f"Test accuracy is {run.metrics[-1][-1]:.0%}.",
        }
    )
