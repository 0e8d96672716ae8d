"""Finding each edge's ends among the nodes."""

import numpy as np
import pandas as pd

from gnn_viz.errors import InputError
from gnn_viz.graphs.cells import as_texts
from gnn_viz.graphs.limits import check_limit
from gnn_viz.graphs.tables import Roles
from gnn_viz.text import counted, listed

MOST_IDS_COMPARED = 50_000


def loosely(ids: pd.Series) -> pd.Series:
    """Ids without what a spreadsheet may have changed: letter case, and zeros that add nothing."""
    return ids.str.lower().str.replace(r"^0*([1-9][0-9]*|0)(?:\.0+)?$", r"\1", regex=True)


def among(ids: pd.Series, others: pd.Series) -> np.ndarray:
    """`ids.isin(others)`, which on text is a hundred times slower than this."""
    return pd.Index(others.drop_duplicates()).get_indexer(ids) >= 0


def edge_ends(
    edges: pd.DataFrame, roles: Roles, notes: list[str]
) -> tuple[pd.DataFrame, np.ndarray]:
    """The two ends of each edge as text, and a mask of the rows that are edges."""
    check_limit("edges", len(edges))
    if roles.source == roles.target:
        raise InputError(f"{roles.source} cannot be both source and target. Choose two columns.")
    ends = pd.DataFrame({end: as_texts(edges[getattr(roles, end)]) for end in ("source", "target")})
    missing = ends.isna()
    if (broken := missing["source"] != missing["target"]).any():
        row = broken.idxmax()
        has, lacks = ("target", "source") if missing["source"][row] else ("source", "target")
        raise InputError(
            f"Row {row} of the edges has the {has} {ends[has][row]!r:.60} but no {lacks}. "
            "Complete or delete that row, or choose other columns."
        )
    kept = ~missing["source"].to_numpy()
    if not kept.all():
        notes.append(f"Skipped {counted((~kept).sum(), 'row')} with neither source nor target.")
    return ends[kept], kept


def distinct_nodes(nodes: pd.DataFrame, column: str, notes: list[str]) -> pd.DataFrame:
    """The node table with one row for each id."""
    ids = as_texts(nodes[column])
    if ids.isna().any():
        raise InputError(f"Row {ids.isna().idxmax()} of the nodes has no {column}. Give it one.")
    repeated = ids.duplicated()
    if not repeated.any():
        return nodes
    if (conflict := repeated & ~nodes.apply(as_texts).duplicated()).any():
        row = conflict.idxmax()
        raise InputError(
            f"Rows {(ids == ids[row]).idxmax()} and {row} both have the id {ids[row]!r:.60}. "
            "Give each node its own id, or choose another id column."
        )
    notes.append(f"Skipped {counted(repeated.sum(), 'repeated row')} of the node table.")
    return nodes[~repeated]


def join(
    ends: pd.DataFrame, known: pd.Series | None, notes: list[str]
) -> tuple[list[str], np.ndarray]:
    """All ids, `known` ones first and the others as they appear, and each edge's two rows."""
    codes, named = pd.factorize(pd.concat([ends["source"], ends["target"]], ignore_index=True))
    # Number the ids in reading order: row by row, not column by column.
    codes, order = pd.factorize(codes.reshape(2, -1).T.ravel())
    named = pd.Series(named[order], dtype="str")
    check_limit("nodes", len(named))
    if named.str.endswith(".0").any() and named.str.fullmatch(r"[0-9]+(\.0)?").all():
        # A column of whole numbers that has been through floats.
        same, whole = pd.factorize(named.str.removesuffix(".0"))
        codes, named = same[codes], pd.Series(whole, dtype="str")
    if known is None and len(named) <= MOST_IDS_COMPARED:
        plain = named.str.normalize("NFKC").str.lower()
        if (alike := plain.duplicated()).any():
            pair = named[plain == plain[alike.idxmax()]].tolist()
            notes.append(f"Ids that look alike are kept apart: {listed(pair)}.")
    if known is None:
        return named.tolist(), codes.reshape(-1, 2)

    rows = pd.Index(known).get_indexer(named)
    if (rows < 0).any() and (relaxed := pd.Index(loosely(known))).is_unique:
        nearly = np.where(rows < 0, relaxed.get_indexer(loosely(named)), rows)
        if len(matched := np.flatnonzero(nearly != rows)):
            example = f"{named[matched[0]]} as {known.iloc[nearly[matched[0]]]}"
            notes.append(f"Matched {counted(len(matched), 'id')} despite zeros or case: {example}.")
        rows = nearly
    extra = named[rows < 0].tolist()
    if extra and len(extra) == len(named):
        raise InputError(
            f"The edges join {listed(extra, 3)}, but none of them is in the nodes' column "
            f"{known.name}, which has {listed(known.tolist(), 3)}. Choose the column that they use."
        )
    if extra:
        rows[rows < 0] = len(known) + np.arange(len(extra))
        notes.append(
            f"Added {counted(len(extra), 'node')} that only the edges name: {listed(extra)}."
        )
    return [*known.tolist(), *extra], rows[codes].reshape(-1, 2)
