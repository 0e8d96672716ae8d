"""The pieces that worksheets are written in.

A sheet covers some nodes. A cell holds an array with an entry for each of them (`by` "node"), for
each edge into them ("edge"), or one entry for all ("all"), so one sheet serves any of its nodes.
"""

from collections.abc import Sequence

import numpy as np
import scipy.sparse as sp

from gnn_viz.graphs.features import Matrix, dense
from gnn_viz.views.formulas import mathml
from gnn_viz.views.marks import largest
from gnn_viz.views.scene import Bundle

ROWS_AT_ONCE = 128  # of sparse values made dense
SENDER = {"kind": "sender"}
FROM = {"kind": "count"}  # heads the senders, and says how many there are


class Sheet:
    def __init__(self, adjacency: sp.csr_array, nodes: np.ndarray) -> None:
        counts = np.diff(adjacency.indptr)[nodes]
        self.nodes = nodes
        self.offsets = np.append(0, np.cumsum(counts))
        self.owner = np.repeat(np.arange(len(nodes)), counts)
        starts = adjacency.indptr[nodes] - self.offsets[:-1]
        self.entries = starts[self.owner] + np.arange(len(self.owner))
        self.senders = adjacency.indices[self.entries]
        self.targets = nodes[self.owner]

    def of_senders(self, values: Matrix, columns: np.ndarray) -> np.ndarray:
        """Each sender's values, in the columns that its target shows."""
        shown = columns[self.owner]
        return dense(values[self.senders[:, None], shown]) if len(shown) else np.zeros(shown.shape)

    def bundle(
        self, title: str, steps: Sequence[Bundle], coefficients: np.ndarray | None = None
    ) -> Bundle:
        """In `title`, {node} stands for the node's name. `coefficients` label a picture's edges."""
        edges = {"nodes": self.nodes, "offsets": self.offsets, "senders": self.senders}
        return {"sheet": {**edges, "coefficients": coefficients, "title": title, "steps": steps}}


def strongest(values: Matrix, most: int) -> np.ndarray:
    """For each row, the columns of its `most` largest magnitudes, in column order."""
    if values.shape[0] > ROWS_AT_ONCE:
        starts = range(0, values.shape[0], ROWS_AT_ONCE)
        return np.vstack([strongest(values[k : k + ROWS_AT_ONCE], most) for k in starts])
    return np.sort(np.argsort(-abs(dense(values)), axis=1, kind="stable")[:, :most], axis=1)


def pick(values: Matrix, columns: np.ndarray) -> np.ndarray:
    return dense(values[np.arange(len(columns))[:, None], columns])


def step(title: str, *rows: Bundle, formula: str = "", note: str = "") -> Bundle:
    """A table. Its vectors share one colour scale."""
    vectors = [cell["values"] for row in rows for cell in row["cells"] if cell["kind"] == "vector"]
    limit = max((float(abs(values).max(initial=0)) for values in vectors), default=0) or 1.0
    typeset = formula and mathml(formula)
    return {"title": title, "formula": typeset, "rows": rows, "note": note, "limit": limit}


def head(*cells: Bundle | str) -> Bundle:
    return _row("head", cells)


def each_edge(*cells: Bundle | str) -> Bundle:
    return _row("edge", cells)


def line(*cells: Bundle | str) -> Bundle:
    return _row("line", cells)


def total(*cells: Bundle | str) -> Bundle:
    return _row("total", cells)


def _row(role: str, cells: Sequence[Bundle | str]) -> Bundle:
    written = [{"kind": "text", "text": c} if isinstance(c, str) else c for c in cells]
    return {"role": role, "cells": written}


def maths(latex: str) -> Bundle:
    return {"kind": "maths", "mathml": mathml(latex)}


def number(by: str, values: np.ndarray, pattern: str = "{}", term: str = "") -> Bundle:
    """`pattern` has a {} for each column of `values`. `term` is its colour, as in formulas."""
    return {"kind": "number", "by": by, "values": values, "pattern": pattern, "term": term}


def vector(by: str, values: np.ndarray, digits: int = 2) -> Bundle:
    return {"kind": "vector", "by": by, "values": values, "digits": digits}


def column_names(columns: np.ndarray, names: Sequence[str] | None = None) -> Bundle:
    """Headings for each node's columns; without `names` they are numbered from 1."""
    used, index = np.unique(columns, return_inverse=True)
    texts = [names[column] if names else str(column + 1) for column in used]
    return {"kind": "names", "by": "node", "values": index.reshape(columns.shape), "names": texts}


def heat(matrix: np.ndarray, rows: np.ndarray | None = None) -> Bundle:
    """The whole matrix or, for each node, these `rows` of it."""
    chosen = np.arange(len(matrix)) if rows is None else rows
    used, index = np.unique(chosen, return_inverse=True)
    cell = {"kind": "heat", "by": "all" if rows is None else "node", "matrix": matrix[used]}
    return cell | {"values": index.reshape(chosen.shape), "limit": largest(matrix[used])}


def bar(by: str, values: np.ndarray, colour: str, full: np.ndarray | None = None) -> Bundle:
    """A bar of length `values[:, 0]`, with a tick at each further column. `full` is by node."""
    return {"kind": "bar", "by": by, "values": values, "colour": colour, "full": full}


def how_many(shown: int, width: int, noun: str) -> str:
    return f"strongest {shown} of {width:,} {noun}" if shown < width else ""
