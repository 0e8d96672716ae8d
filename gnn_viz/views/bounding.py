"""Bundles whose size does not grow with a graph that is too large to draw whole."""

import numpy as np

from gnn_viz.views.networks import OVERVIEW_NODES, close_up, whole
from gnn_viz.views.scene import Bundle
from gnn_viz.views.subject import Subject
from gnn_viz.views.view import View

BY_NODE = ("group", "ring", "cross", "field", "stressed")


def bounded(bundle: Bundle, subject: Subject, view: View) -> Bundle:
    """Arrays with a value for each node keep only those of nodes that can be on screen."""
    size = subject.graph.size
    if size <= OVERVIEW_NODES:
        return bundle
    if "marks" in bundle:
        bundle = bundle | {"marks": bounded(bundle["marks"], subject, view)}
    long = [key for key in BY_NODE if isinstance(bundle.get(key), np.ndarray)]
    if not long:
        return bundle
    rows = np.union1d(whole(subject).nodes, close_up(subject, subject.centre(view)).nodes)
    scattered = {"size": size, "rows": rows, "arrays": {key: bundle[key][rows] for key in long}}
    return {key: value for key, value in bundle.items() if key not in long} | {
        "$scattered": scattered
    }
