"""Adjacency matrices, from a grid of cells or from a sparse array."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
import scipy.sparse as sp

from gnn_viz.errors import InputError
from gnn_viz.graphs.cells import as_numbers, numbers_or_none, numeric_share
from gnn_viz.graphs.joining import loosely
from gnn_viz.graphs.limits import check_limit
from gnn_viz.graphs.tables import Tables, numbered
from gnn_viz.graphs.vocabulary import suggests

# A square of numbers up to this size could as well be a short edge list.
AMBIGUOUS_SIZE = 4
# A table of numbers this wide is no edge list.
MATRIX_WIDTH = 10


def from_matrix(
    matrix: sp.sparray, ids: Sequence[object], triangle_is_undirected: bool = False
) -> Tables:
    """Row i, column j is an edge from i to j. A symmetric matrix is an undirected graph."""
    if matrix.shape[0] != matrix.shape[1]:
        raise InputError(
            f"The matrix is {matrix.shape[0]:,} × {matrix.shape[1]:,}, but must be square."
        )
    check_limit("nodes", matrix.shape[0])
    matrix = sp.csr_array(matrix, dtype=float)
    matrix.eliminate_zeros()
    symmetric = (matrix != matrix.T).nnz == 0
    triangle = triangle_is_undirected and not (sp.triu(matrix, 1).nnz and sp.tril(matrix, -1).nnz)
    cells = sp.coo_array(sp.triu(matrix) if symmetric else matrix)
    check_limit("edges", cells.nnz)
    names = pd.array(list(map(str, ids)), dtype="str")
    edges = numbered({"source": names[cells.row], "target": names[cells.col], "weight": cells.data})
    known: dict[str, str | None] = {role: role for role in ("source", "target", "weight", "id")}
    note = "The matrix is not symmetric, so each entry is an arrow from its row to its column."
    if symmetric or triangle:
        note = f"The matrix is {'symmetric' if symmetric else 'one triangle'}, so it is undirected."
    one_way = not (symmetric or triangle)
    return Tables("", edges, numbered({"id": names}), one_way, known, notes=(note,))


def as_matrix(cells: pd.DataFrame) -> Tables | None:
    """None if the grid is not an adjacency matrix."""
    # Spreadsheets leave stray marks below a matrix, in rows that have no name.
    if cells.shape[1] >= MATRIX_WIDTH:
        cells = cells[(cells.notna().sum(axis=1) > 1) | cells.iloc[:, 0].notna()]
    rows, columns = cells.shape
    if columns < 2 or rows < 2 or (rows > max(columns + 1, 500) and columns < MATRIX_WIDTH):
        return None
    top, side = cells.iloc[0].astype("str"), cells.iloc[1:, 0]
    # A header may have a corner cell, or be one cell short.
    for names in (top.iloc[1:], top.iloc[:-1]) if pd.isna(top.iloc[-1]) else (top.iloc[1:],):
        order = pd.Index(loosely(names).drop_duplicates()).get_indexer(loosely(side))
        if (
            len(names) > 1
            and names.notna().all()
            and (order >= 0).all()
            and len(set(order)) == len(order)
        ):
            body = cells.iloc[1:, 1:]
            if len(side) == len(names) and (
                len(names) > 2 or numbers_or_none(top) is None or pd.isna(top.iloc[0])
            ):
                if _numeric(body.head(3)):
                    return _read(body.iloc[:, order], side.tolist())
            elif len(names) > len(side) > 1 and columns > AMBIGUOUS_SIZE and _numeric(body.head(3)):
                raise InputError(
                    f"The matrix names {len(names)} columns but ends after {len(side)} rows, "
                    f"at row {cells.index[-1]}. Is it cut off?"
                )
    if (
        pd.isna(top.iloc[0])
        and columns > AMBIGUOUS_SIZE - 1
        and cells.iloc[1:, 1:].isin(["0", "1"]).all(axis=None)
    ):
        raise InputError(_not_square(rows - 1, columns - 1))
    if any(suggests(cell, "source", whole=True) for cell in top.head(MATRIX_WIDTH).dropna()):
        return None
    cornered = pd.isna(top.iloc[0]) and top.count() > columns / 2
    if rows == columns and not cornered and _numeric(cells) and _plausible(cells):
        return _read(cells, range(rows))
    if (
        rows == columns + 1
        and top.is_unique
        and _numeric(cells.iloc[1:])
        and _plausible(cells.iloc[1:])
    ):
        return _read(cells.iloc[1:], top.tolist())
    if (
        rows + 1 == columns > AMBIGUOUS_SIZE
        and not _numeric(cells.iloc[:, :1])
        and _numeric(cells.iloc[:, 1:])
    ):
        return _read(cells.iloc[:, 1:], cells.iloc[:, 0].tolist())
    if (
        columns >= MATRIX_WIDTH
        and _numeric(cells.iloc[1:20, 1:])
        and (cornered or abs(rows - columns) <= 2 or _numeric(cells.head(1)))
    ):
        raise InputError(_not_square(rows, columns))
    return None


def _not_square(rows: int, columns: int) -> str:
    return (
        f"This looks like a matrix of {rows:,} rows and {columns:,} columns, but an adjacency "
        "matrix is square, with the same names along its top and its side."
    )


def _flat(cells: pd.DataFrame) -> pd.Series:
    flat = pd.concat([column for _, column in cells.items()], ignore_index=True)
    flat.attrs = cells.attrs
    return flat


def _numeric(cells: pd.DataFrame) -> bool:
    """A few bad cells are let through, to be named when the matrix is read."""
    flat = _flat(cells.head(50)).dropna()
    return flat.empty or numeric_share(flat) > 0.9


def _values(cells: pd.DataFrame) -> np.ndarray:
    flat = _flat(cells).rename("of the matrix")
    try:
        numbers = as_numbers(flat)
    except InputError:
        # Again by column, so that the message gives the cell's true place.
        for k, column in cells.items():
            as_numbers(column.rename(k + 1))
        raise
    return numbers.fillna(0).to_numpy().reshape(cells.shape[::-1]).T


def _plausible(cells: pd.DataFrame) -> bool:
    if len(cells) > AMBIGUOUS_SIZE:
        return True
    values = _values(cells)
    mirrored = not values.diagonal().any() and (values == values.T).all()
    return bool(mirrored or np.isin(values, [0, 1]).all())


def _read(cells: pd.DataFrame, ids: Sequence[object]) -> Tables:
    return from_matrix(sp.csr_array(_values(cells)), ids, triangle_is_undirected=True)
