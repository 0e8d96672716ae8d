"""A graph in a saved file."""

from dataclasses import replace
from typing import Any

import numpy as np
import scipy.sparse as sp

from gnn_viz.graphs.features import Features
from gnn_viz.graphs.graph import Graph
from gnn_viz.graphs.layout import MOST_NODES_PLACED
from gnn_viz.graphs.limits import check_limit
from gnn_viz.graphs.splits import SPLITS
from gnn_viz.graphs.topology import Topology, read_only
from gnn_viz.training.saving.arrays import BOOLEANS, FLOATS, INTEGERS, Arrays, expect, expect_value


def pack_graph(graph: Graph, arrays: Arrays) -> dict[str, Any]:
    topology, features = graph.topology, graph.features
    arrays |= {
        "edges": np.column_stack([topology.source, topology.target]),
        "edge_weights": topology.weight,
        "labels": graph.labels,
        "split": graph.split,
    }
    if topology.planted is not None:
        arrays["planted"] = topology.planted
    if topology.coordinates is not None or graph.size <= MOST_NODES_PLACED:
        arrays["positions"] = topology.positions
    if isinstance(features.values, np.ndarray):
        arrays["features"] = features.values
    else:
        arrays |= {
            f"features_{p}": getattr(features.values, p) for p in ("data", "indices", "indptr")
        }
    return {
        "name": graph.name,
        "directed": graph.directed,
        "ids": topology.ids,
        "names": topology.names,
        "classes": graph.classes,
        "feature_names": features.names,
        "feature_kind": features.kind,
        "notes": graph.notes,
    }


def read_graph(saved: dict[str, Any], arrays: Arrays) -> Graph:
    size, classes = len(saved["ids"]), tuple(map(str, saved["classes"]))
    check_limit("edges", len(arrays["edges"]) // 2)
    check_limit("classes", len(classes))
    expect(arrays, "edges", INTEGERS, (len(arrays["edge_weights"]), 2), 0, size)
    expect(arrays, "edge_weights", FLOATS, (len(arrays["edges"]),))
    expect(arrays, "labels", INTEGERS, (len(saved["names"]),), -1, len(classes))
    expect(arrays, "split", INTEGERS, (size,), -1, len(SPLITS))
    if len(saved["names"]) != size:
        raise ValueError("names and ids differ in length")
    topology = Topology.build(
        saved["ids"],
        arrays["edges"],
        weight=arrays["edge_weights"],
        directed=expect_value(saved, "directed", bool),
        names=saved["names"],
    )
    if "planted" in arrays:
        planted = expect(arrays, "planted", BOOLEANS, topology.source.shape)
        topology = replace(topology, planted=read_only(planted, bool))
    if "positions" in arrays:
        positions = expect(arrays, "positions", FLOATS, (size, 2), -1e9, 1e9)
        topology = replace(topology, coordinates=read_only(positions, float))
    shape = (size, len(saved["feature_names"]))
    if "features" in arrays:
        values = expect(arrays, "features", FLOATS, shape)
    else:
        values = sp.csr_array(
            tuple(arrays[f"features_{p}"] for p in ("data", "indices", "indptr")), shape
        )
        values.check_format(full_check=True)
    features = Features.build(
        values, list(map(str, saved["feature_names"])), str(saved["feature_kind"])
    )
    notes = tuple(map(str, saved["notes"]))
    return Graph(
        str(saved["name"]), topology, features, arrays["labels"], classes, arrays["split"], notes
    )
