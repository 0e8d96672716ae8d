"""A grid as an edge list, a node table or an adjacency matrix."""

import re
from dataclasses import replace

import numpy as np
import pandas as pd

from gnn_viz.errors import InputError
from gnn_viz.graphs.cells import as_texts, numbers_or_none, numeric_share
from gnn_viz.graphs.joining import among, loosely
from gnn_viz.graphs.readers.grids import Grid
from gnn_viz.graphs.readers.headers import (
    SAMPLE_ROWS,
    data_rows,
    has_header,
    with_column_names,
    without_titles,
)
from gnn_viz.graphs.readers.matrix import as_matrix
from gnn_viz.graphs.tables import Tables
from gnn_viz.graphs.vocabulary import best_named, suggests, words_in
from gnn_viz.text import counted, listed

TWO_MODE_ITEMS = {"movie", "item", "product", "book", "song", "paper", "event", "group", "business"}


def from_grid(grid: Grid, header: bool | None) -> Tables:
    cells, notes = without_titles(grid.cells)
    if matrix := as_matrix(cells):
        return replace(matrix, notes=(*notes, *matrix.notes))
    if cells.shape[1] < 2:
        raise InputError("The table has one column, but an edge list needs a source and a target.")
    if header is None:
        header = has_header(cells)
        if not header:
            notes.append(f"Row {cells.index[0]} is taken as an edge, and not as a header.")
    edges = data_rows(with_column_names(cells, header), header, notes)
    if edges.empty:
        raise InputError(f"There is a header in row {cells.index[0]}, but no edge beneath it.")
    edges = _two_kinds_apart(edges, grid.comments, notes)
    return Tables("", edges, one_way=_direction(edges, grid.comments), notes=tuple(notes))


def from_workbook(sheets: dict[str, Grid], header: bool | None) -> Tables:
    """Edges and nodes may each have a sheet."""

    def called(pattern: str) -> str | None:
        return next((name for name in sheets if re.search(pattern, name, re.IGNORECASE)), None)

    nodes = called("node|vertices|nodo|knoten|sommet") if len(sheets) > 1 else None
    others = [name for name in sheets if name != nodes]
    edges = called("edge|link|matri") or max(others, key=lambda name: _edge_likeness(sheets[name]))
    if nodes is None:
        nodes = next(
            (
                n
                for n in others
                if n != edges and suggests(sheets[n].cells.iat[0, 0], "id", whole=True)
            ),
            None,
        )
    tables = from_grid(sheets[edges], header)
    if len(sheets) > 1:
        tables = replace(tables, notes=(f"The edges are from the sheet {edges}.", *tables.notes))
    return with_node_table(tables, sheets[nodes]) if nodes and nodes != edges else tables


def _edge_likeness(grid: Grid) -> tuple[bool, int]:
    """An edge list's first two columns share values."""
    cells = grid.cells.head(SAMPLE_ROWS)
    return cells.shape[1] > 1 and bool(among(cells[0].dropna(), cells[1]).any()), len(grid.cells)


def with_node_table(tables: Tables, grid: Grid) -> Tables:
    cells, notes = without_titles(grid.cells)
    ends = pd.concat([as_texts(tables.edges[name]) for name in tables.edges.columns[:2]])
    headless = (
        numeric_share(cells.iloc[0]) == 1
        or among(loosely(cells.iloc[0, :1].astype("str")), loosely(ends.drop_duplicates())).all()
    )
    header = not headless and (has_header(cells) or numbers_or_none(cells.iloc[0, :1]) is None)
    nodes = data_rows(with_column_names(cells, header), header, notes)
    nodes = _with_split_from_masks(nodes)
    ids = as_texts(ends).drop_duplicates()
    if not header and numeric_share(ids.head(SAMPLE_ROWS)) == 1 and not nodes.iloc[:, 0].is_unique:
        notes.append("The node table has no ids, so its rows are nodes 0, 1, 2 and so on.")
        nodes = nodes.set_axis(["label"], axis=1) if nodes.shape[1] == 1 else nodes
        nodes.insert(0, "id", range(len(nodes)))
    if nodes.empty:
        raise InputError("The node table has a header, but no node beneath it.")
    known = {
        role: name for role, name in tables.known.items() if role in ("source", "target", "weight")
    }
    if tables.nodes is not None:
        # Nodes without edges are in the first file alone, and must not be lost.
        own = as_texts(tables.nodes[tables.known.get("id") or tables.nodes.columns[0]])
        listed = pd.concat([loosely(column) for _, column in nodes.iloc[:, :6].items()])
        alone = own[~among(own, ends) & ~among(loosely(own), listed)]
        if len(alone):
            notes.append(f"Left out {counted(len(alone), 'node')} with no edge and no row here.")
    return replace(tables, nodes=nodes, known=known, features=None, notes=(*tables.notes, *notes))


def _with_split_from_masks(nodes: pd.DataFrame) -> pd.DataFrame:
    masks = {words[0]: name for name in nodes if (words := words_in(name))[1:] == ["mask"]}
    if "train" not in masks or "split" in nodes:
        return nodes
    chosen = [nodes[name].str.lower().isin(["1", "1.0", "true"]) for name in masks.values()]
    return nodes.assign(split=np.select(chosen, list(masks), ""))


def _two_kinds_apart(edges: pd.DataFrame, comments: str, notes: list[str]) -> pd.DataFrame:
    """In a table of userId and movieId, or KONECT's "bip", user 1 and movie 1 are two nodes."""
    one, other = edges.columns[:2]
    kinds = [words_in(name)[:-1] for name in (one, other) if words_in(name)[-1:] == ["id"]]
    things = {kind[0] for kind in kinds if len(kind) == 1}
    if re.search(r"^%\s*bip\b", comments):
        prefixes = ["left", "right"]
    elif len(things) == 2 and things & TWO_MODE_ITEMS and numeric_share(edges[one].head(100)) == 1:
        prefixes = [kind[0] for kind in kinds]
    else:
        return edges
    notes.append(f"The two ends are two kinds of node, so ids begin with {listed(prefixes)}.")
    return edges.assign(
        **{end: f"{p} " + edges[end] for end, p in zip((one, other), prefixes, strict=True)}
    )


def _direction(edges: pd.DataFrame, comments: str) -> bool | np.ndarray:
    """Gephi says it in a Type column, and SNAP and KONECT in a comment."""
    if column := best_named(edges.columns, "direction", whole=True):
        words = edges[column].str.lower()
        yes, no = ("true", "false") if column.lower() == "directed" else ("directed", "undirected")
        if words.dropna().isin([yes, no]).all():
            return (words == yes).to_numpy()
    if re.search(r"^%\s*asym\b", comments):
        return True
    if re.search(r"\bdirected graph", comments, re.IGNORECASE):
        # SNAP says this of undirected graphs too, and then lists each edge both ways.
        one, other = edges.iloc[:, 0], edges.iloc[:, 1]
        return not among(one + "\n" + other, other + "\n" + one).all()
    return False
