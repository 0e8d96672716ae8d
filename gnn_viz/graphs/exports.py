"""A graph as GraphML, and any table as CSV that a spreadsheet leaves alone."""

import csv
import io

import networkx as nx
import numpy as np
import pandas as pd
import scipy.sparse as sp

from gnn_viz.graphs.graph import Graph
from gnn_viz.graphs.layout import MOST_NODES_PLACED
from gnn_viz.text import escape_control_characters

_MONTH = "jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec"
# What a spreadsheet would run as a formula, or rewrite as a number, a date or a truth value.
_REWRITTEN = (
    r"(?is)\s*[=+\-@\t\r].*|0\d+|\d{12,}|\d*[.,]\d+|\d+e[-+]?\d+|\d+%|\d+([-/:.]\d+)+|true|false"
    rf"|({_MONTH})[a-z]{{0,6}}[- ]?\d{{1,4}}|\d{{1,2}}[- ]?({_MONTH})[a-z]*"
)


def to_csv(table: pd.DataFrame) -> bytes:
    """Text that would not stay text starts with an apostrophe. The BOM tells Excel it is UTF-8."""
    table = table.copy()
    for name in table.select_dtypes(exclude="number"):
        texts = table[name].astype("str")
        table[name] = texts.mask(texts.str.fullmatch(_REWRITTEN), "'" + texts)
    return table.to_csv(index=False, quoting=csv.QUOTE_NONNUMERIC).encode("utf-8-sig")


def to_graphml(graph: Graph) -> bytes:
    """With names, labels, split, positions and features. One-hot features are left out."""
    topology, features = graph.topology, graph.features
    table = graph.nodes.drop(columns="id")
    if topology.coordinates is not None or graph.size <= MOST_NODES_PLACED:
        table[["x", "y"]] = topology.positions
    nodes = [
        {k: _valid(v) for k, v in row.items() if pd.notna(v)} for row in table.to_dict("records")
    ]
    network = nx.DiGraph() if graph.directed else nx.Graph()
    if features.kind != "identity":
        taken = {"id", "name", "label", "split", "x", "y"}
        names = [
            _valid(f"{n} ({k + 1})" if n in taken else n) for k, n in enumerate(features.names)
        ]
        # Zeros are each column's default, so sparse features stay small.
        network.graph["node_default"] = dict.fromkeys(names, 0.0)
        cells = sp.coo_array(features.values)
        nodes[0] |= network.graph["node_default"]
        for row, column, value in zip(
            *(part.tolist() for part in (*cells.coords, cells.data)), strict=True
        ):
            nodes[row][names[column]] = value
    ids = np.array([_valid(node) for node in topology.ids], dtype=object)
    network.add_nodes_from(zip(ids, nodes, strict=True))
    ends = ids[topology.source], ids[topology.target]
    network.add_weighted_edges_from(zip(*ends, topology.weight.tolist(), strict=True))
    buffer = io.BytesIO()
    nx.write_graphml_xml(network, buffer)
    return buffer.getvalue()


def _valid(value: str | float) -> str | float:
    return escape_control_characters(value) if isinstance(value, str) else value
