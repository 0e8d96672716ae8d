"""A run as a script in PyTorch Geometric."""

import io
import textwrap
from base64 import b85encode
from typing import Any

import numpy as np
import scipy.sparse as sp

from gnn_viz.errors import InputError
from gnn_viz.exports.templates import rendered
from gnn_viz.graphs.catalogue import is_unchanged
from gnn_viz.graphs.graph import Graph
from gnn_viz.graphs.splits import SPLITS
from gnn_viz.training.settings import Settings
from gnn_viz.training.trainer import Trainer

MOST_WRITTEN_OUT = 1500  # numbers
ACTIVATIONS = {"relu": "F.relu({})", "elu": "F.elu({})", "tanh": "torch.tanh({})", "none": "{}"}
CLASSES = {"gcn": "GCNConv", "gat": "GATConv", "gatv2": "GATv2Conv", "sage": "SAGEConv"}
CLASSES |= {"gin": "GINConv", "cheb": "ChebConv", "mlp": "nn.Linear"}
AGGREGATORS = {"mean": "", "pool": 'aggr="max", project=True', "lstm": 'aggr="lstm"'}


def can_script(run: object) -> bool:
    return isinstance(run, Trainer) and run.settings.model in CLASSES


def to_script(run: Trainer) -> str:
    if not can_script(run):
        raise InputError("DeepWalk is not made of PyG's layers, so there is no script for it.")
    settings, graph = run.settings, run.graph
    return rendered(
        "script.py.jinja",
        s=settings,
        title=run.title,
        epochs=max(run.goal, run.epoch),
        conv=CLASSES[settings.model] if settings.model != "mlp" else "",
        layers=_layers(run),
        activated=ACTIVATIONS[settings.activation].format,
        weighted=settings.model == "gcn" and (settings.use_weights or settings.rule != "symmetric"),
        sampled=settings.applies("fan_out") and bool(settings.fan_out or settings.batch_size),
        unseen=run.unseen.tolist(),
        directed=graph.directed,
        **_data(graph, settings),
    )


def _layers(run: Trainer) -> list[str]:
    settings, inputs, lines = run.settings, run.graph.features.width, []
    layer: Any
    for number, layer in enumerate(run.network.layers):
        kind = "mlp" if number == settings.layers else settings.model
        arguments = [str(inputs), str(layer.width)]
        if kind in ("gat", "gatv2"):
            arguments[1] = str(layer.width // layer.heads if layer.concatenate else layer.width)
            arguments += [f"heads={layer.heads}", "" if layer.concatenate else "concat=False"]
            arguments.append(f"dropout={settings.dropout}" if settings.dropout else "")
        elif kind == "gcn" and settings.rule != "symmetric":
            arguments.append("normalize=False")
        elif kind == "sage":
            arguments.append(AGGREGATORS[settings.aggregator])
        elif kind == "cheb":
            arguments.append(f"K={settings.order}")
        arguments.append("" if settings.bias else "bias=False")
        if kind == "gin":
            last = ", ".join(filter(None, [str(settings.width), *arguments[1:]]))
            first = f"nn.Linear({inputs}, {settings.width})"
            arguments = [f"nn.Sequential({first}, nn.ReLU(), nn.Linear({last}))"]
        lines.append(f"{CLASSES[kind]}({', '.join(filter(None, arguments))})")
        inputs = layer.width
    return lines


def _data(graph: Graph, settings: Settings) -> dict[str, object]:
    """A small graph is written out, one of ours is loaded by name, and any other is packed."""
    source, target, weight = graph.topology.messages
    arrays = {"edge_index": np.array([source, target]), "y": graph.labels}
    arrays |= {split: graph.members(split) for split in SPLITS}
    if settings.model == "gcn" and settings.use_weights:
        arrays["edge_weight"] = weight.astype(np.float32)
    values = sp.coo_array(graph.features.values)
    one_hot = (
        graph.features.kind == "identity"
        and not (values - sp.eye_array(*values.shape)).count_nonzero()
    )
    size = sum(array.size for array in arrays.values()) + (0 if one_hot else np.prod(values.shape))
    data: dict[str, object] = {
        "one_hot": one_hot,
        "shape": tuple(map(int, values.shape)),
        "written": {},
        "name": "",
        "packed": "",
    }
    if size <= MOST_WRITTEN_OUT:
        if not one_hot:
            arrays["x"] = values.toarray()
        return data | {"written": {name: _literal(array) for name, array in arrays.items()}}
    if is_unchanged(graph):
        return data | {"name": graph.name}
    file = io.BytesIO()
    arrays |= {
        "cells": np.array(values.coords, dtype=np.int64),
        "values": values.data.astype(np.float32),
    }
    np.savez_compressed(file, allow_pickle=False, **arrays)
    return data | {"packed": b85encode(file.getvalue()).decode()}


def _literal(array: np.ndarray) -> str:
    floats = array.dtype.kind == "f"
    numbers = np.vectorize(lambda v: float(f"{v:.7g}"), otypes=[float])(array) if floats else array
    text = f"torch.tensor({numbers.tolist()}{'' if floats or array.size else ', dtype=torch.long'})"
    return textwrap.fill(text, 88, subsequent_indent="    ", break_on_hyphens=False)
