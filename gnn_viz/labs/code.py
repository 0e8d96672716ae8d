"""The GCN layer's code three ways, each with what it gives for the selected node."""

import inspect
import re
from collections.abc import Callable
from functools import partial

import numpy as np
import torch

from gnn_viz.labs import three_ways
from gnn_viz.views.networks import graph_feeds
from gnn_viz.views.scene import Bundle, Feed, Panel, Scene, row
from gnn_viz.views.subject import Subject
from gnn_viz.views.view import View

WAYS = {
    "dense": ("Dense matrices", three_ways.dense_matrices),
    "gather": ("Gather and index_add_", three_ways.gather_and_add),
    "pyg": ("PyTorch Geometric", three_ways.with_pyg),
}


def scene(subject: Subject, view: View) -> Scene:
    feeds = graph_feeds(subject)
    for name, (title, layer) in WAYS.items():
        source = re.sub(r": Tensor| -> Tensor", "", inspect.getsource(layer))
        feeds[name] = Feed("code", partial(_listing, title, source))
        feeds[f"{name}-result"] = Feed(
            "code", partial(_result, subject, layer), ("node",), slow=name == "pyg"
        )
    panels = (Panel(name, "listing", (name, f"{name}-result")) for name in WAYS)
    return Scene("code", row(*panels), feeds)


def _listing(title: str, source: str, view: View) -> Bundle:
    return {"title": title, "code": source}


def _result(subject: Subject, layer: Callable[..., torch.Tensor], view: View) -> Bundle:
    graph, node = subject.graph, subject.centre(view)
    edges = torch.tensor(np.array(graph.topology.messages[:2]))
    try:
        output = layer(torch.tensor(graph.features.values).float(), edges, torch.eye(3))
    except ImportError, AttributeError, TypeError:  # PyG 2.8, on torch 2.16 or Python 3.15
        return {"caption": "No working PyG is installed here, so this one has not been run."}
    values = ", ".join(f"{value:.3f}" for value in output[node].tolist())
    return {"caption": f"With W = I, node {graph.topology.names[node]} becomes [{values}]."}
