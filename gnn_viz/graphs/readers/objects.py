"""Graphs that are already in Python: networkx graphs and PyG's Data."""

from dataclasses import replace
from typing import Any

import networkx as nx
import numpy as np
import scipy.sparse as sp
import torch

from gnn_viz.errors import InputError
from gnn_viz.graphs.features import Features
from gnn_viz.graphs.limits import check_limit
from gnn_viz.graphs.tables import Tables, numbered
from gnn_viz.text import counted

SPLIT_ATTRIBUTES = {
    part: tuple(
        pattern.format(word)
        for word in words
        for pattern in ("{}_mask", "{}_idx", "{}_index", "idx_{}")
    )
    for part, words in {"test": ["test"], "val": ["val", "valid"], "train": ["train"]}.items()
}


def from_networkx(network: nx.Graph) -> Tables:
    check_limit("nodes", len(network))
    check_limit("edges", network.number_of_edges())
    nodes = numbered([data for _, data in network.nodes(data=True)])
    nodes = nodes.rename(columns={"id": "id (data)"}).assign(id=list(map(str, network)))
    if not nodes["id"].is_unique:
        twin = nodes["id"][nodes["id"].duplicated()].iloc[0]
        raise InputError(f"Two nodes have the id {twin!r} when written as text. Rename one.")
    if "pos" in nodes and all(np.shape(place) == (2,) for place in nodes["pos"]):
        nodes[["x", "y"]] = np.array(nodes.pop("pos").tolist(), dtype=float)
    rows = [{**data, "source": str(u), "target": str(v)} for u, v, data in network.edges(data=True)]
    edges = numbered(rows, ["source", "target"])
    known = {"source": "source", "target": "target", "id": "id"}
    weight = {"weight": "weight" if "weight" in edges else None}
    return Tables(
        str(network.name) or "graph", edges, nodes, network.is_directed(), {**known, **weight}
    )


def is_pyg_data(source: object) -> bool:
    return type(source).__module__.startswith("torch_geometric.data") or hasattr(
        source, "edge_index"
    )


def read_splits(data: Any) -> dict[str, np.ndarray]:
    """The node indices of each split that `data` has, with "train" last."""
    splits, size = {}, data.num_nodes
    for part, names in SPLIT_ATTRIBUTES.items():
        name = next((name for name in names if getattr(data, name, None) is not None), None)
        if name is None:
            continue
        values = _to_numpy(torch.as_tensor(getattr(data, name)))
        # Some data sets list indices under the name of a mask.
        is_mask = values.dtype == bool or (
            name.endswith("mask") and len(values) == size and values.max() <= 1
        )
        if is_mask and len(values) != size:
            raise InputError(f"{name} has {len(values):,} entries for {counted(size, 'node')}.")
        rows = np.flatnonzero(values.reshape(size, -1)[:, 0]) if is_mask else values.ravel()
        if not ((rows >= 0) & (rows < size)).all():
            raise InputError(f"{name} names nodes outside 0 to {size - 1}.")
        splits[part] = rows.astype(int)
    return splits


def _to_numpy(tensor: torch.Tensor) -> np.ndarray:
    # NumPy has no bfloat16, and SciPy no float16.
    is_half = tensor.is_floating_point() and tensor.itemsize < 4
    return (tensor.float() if is_half else tensor).detach().cpu().to_dense().numpy()


def from_pyg(data: Any) -> Tables:
    """An edge that is listed both ways with one weight is one undirected edge, if all are."""
    edge_index = None if hasattr(data, "node_types") else getattr(data, "edge_index", None)
    if edge_index is None and torch.is_tensor(getattr(data, "adj_t", None)):
        edge_index = data.adj_t.to_sparse_coo().coalesce().indices().flip(0)
    if edge_index is None:
        raise InputError("Give one Data object with an edge_index, such as dataset[0].")

    def array(name: str) -> np.ndarray | None:
        value = getattr(data, name, None)
        return _to_numpy(value) if torch.is_tensor(value) else None

    size, (source, target) = data.num_nodes, edge_index.cpu().numpy()
    check_limit("nodes", size)
    check_limit("edges", len(source) // 2)
    if (
        len(source)
        and not 0 <= min(source.min(), target.min()) <= max(source.max(), target.max()) < size
    ):
        raise InputError(f"edge_index names nodes outside 0 to {size - 1}. Check num_nodes.")
    weight = array("edge_weight")
    links = sp.csr_array(
        (np.ones(len(source)) if weight is None else weight, (source, target)), (size, size)
    )
    directed = (links != links.T).nnz > 0
    edges = numbered(
        {"source": source, "target": target} | ({} if weight is None else {"weight": weight})
    )

    nodes, notes = numbered({"id": np.arange(size)}), []
    labels = array("y")
    if (
        labels is not None
        and labels.size == size
        and (labels == labels.round())[labels == labels].all()
    ):
        nodes["label"] = np.where(labels.ravel() >= 0, labels.ravel(), np.nan)
    elif labels is not None:
        notes.append("y is not one class for each node, so it is not used.")
    listings = np.zeros(size, int)
    for part, rows in read_splits(data).items():
        nodes.loc[nodes.index[rows], "split"] = part
        listings[rows] += 1
    if (mask := array("train_mask")) is not None and mask.ndim == 2 and mask.shape[1] > 1:
        notes.append(f"The masks hold {mask.shape[1]} splits, and the first is used.")
    if array("edge_attr") is not None:
        notes.append("edge_attr is not used.")
    if shared := int((listings > 1).sum()):
        notes.append(f"The masks share {counted(shared, 'node')}: train goes first, then val.")
    if (places := array("pos")) is not None and places.ndim == 2 and places.shape[1] >= 2:
        nodes[["x", "y"]] = places[:, :2]
    known = {
        role: role if role in (*nodes, *edges) else None
        for role in ("source", "target", "weight", "id", "label", "split")
    }
    values = array("x")
    features = None if values is None else Features.build(values)
    tables = Tables("graph", edges, nodes, directed, known, features, notes=tuple(notes))
    return tables if directed else replace(tables, edges=edges[source <= target])
