"""Where a table's data begins and ends: titles, the header, units and totals."""

import re

import numpy as np
import pandas as pd

from gnn_viz.graphs.cells import NO_NUMBER, PLAIN, numbers_or_none, numeric_share
from gnn_viz.graphs.vocabulary import suggests
from gnn_viz.text import counted

MOST_TITLE_ROWS = 12
SAMPLE_ROWS = 2000


def without_titles(cells: pd.DataFrame) -> tuple[pd.DataFrame, list[str]]:
    """Drop leading rows that stand above a named header, or are not shaped like the rest."""
    top = cells.head(MOST_TITLE_ROWS).to_numpy()
    start = next((k for k, row in enumerate(top) if _names_its_columns(row)), None)
    if start is None:
        start = next((k for k in range(len(top) - 1) if not _is_title(cells, k)), len(top) - 1)
    notes = [f"Skipped {counted(start, 'title row')}."] if start else []
    return cells.iloc[start:].dropna(how="all", axis=1), notes


def _is_title(cells: pd.DataFrame, k: int) -> bool:
    sample = cells.head(SAMPLE_ROWS)
    filled = sample.notna().sum(axis=1).to_numpy()
    later = filled[len(filled) // 3 :]
    usual = np.bincount(later).argmax()
    gaps = np.diff(cells.index[: MOST_TITLE_ROWS + 1]) > 1

    def header_at(row: int) -> bool:
        return has_header(cells.iloc[row:].dropna(how="all", axis=1))

    narrow = filled[k] == 1 < usual or filled[k] < (usual - 1) / 2
    # A row that is too wide, or set apart by a blank one, is a title only if a header follows.
    wide = filled[k] > later.max() and header_at(k + 1)
    apart = k < 3 and gaps[k:].any() and gaps.sum() <= 2 and header_at(k + 1 + gaps[k:].argmax())
    if not (narrow or wide or apart):
        return False
    mentions = sample.iloc[:, :2].stack().value_counts()
    return bool((mentions[cells.iloc[k, :2].dropna()] == 1).all())


def _names_its_columns(row: np.ndarray) -> bool:
    names = [cell for cell in row[:30] if isinstance(cell, str) and len(cell) > 1]
    ends = all(
        any(suggests(name, end, whole=True) for name in names) for end in ("source", "target")
    )
    sentence = any(re.search(r"[.:]$", name) for name in names)
    return not sentence and (ends or (len(names) > 1 and names[0].lower() == "id"))


def has_header(cells: pd.DataFrame) -> bool:
    first, body = cells.iloc[0], cells.iloc[1:SAMPLE_ROWS]
    if _names_its_columns(first.to_numpy()) or pd.isna(first.iloc[0]):
        return True
    for k in cells.columns[:10]:
        if _is_word(first[k]) and numbers_or_none(body[k]) is not None:
            # Unless it is a named node among numbered ones, which turns up again further down.
            return not _recurs(first[[k]], cells)
    pair = first.iloc[:2]
    if len(pair) < 2 or body.empty or not pair.map(_is_word).all() or _recurs(pair, cells):
        return False
    return _look_like_headings(pair, body)


def _is_word(cell: object) -> bool:
    if not isinstance(cell, str) or cell.lower() in NO_NUMBER:
        return False
    return bool(re.search(r"[^\W\d]", cell)) and not re.fullmatch(PLAIN, cell)


def _recurs(words: pd.Series, cells: pd.DataFrame) -> bool:
    """Whether any of the words is an end of an edge below the first row."""
    return bool(cells.iloc[1:, :2].isin(words.tolist()).any(axis=None))


def _look_like_headings(pair: pd.Series, body: pd.DataFrame) -> bool:
    """Two words that no other row has may still be an edge that stands alone."""
    sources = body.iloc[:, 0].dropna().str.lower()
    stems = pair.str.lower().str.replace(r"[\W_]{0,4}\d$|[\W_][ab]$", "", regex=True)
    if stems.nunique() == 1 < pair.nunique() and not sources.str.startswith(stems.iloc[0]).any():
        return True
    roles = ("source", "target", "id", "name")
    if any(suggests(cell, role) for cell in pair for role in roles if len(cell) > 1):
        return not all(suggests(cell, "id") for cell in sources.head(20))
    # Where nearly every edge touches another, one that does not is unlikely.
    touches = body.iloc[:, :2].stack().duplicated(keep=False).unstack().any(axis=1)
    return len(body) >= 20 and touches.mean() > 0.95


def with_column_names(cells: pd.DataFrame, header: bool) -> pd.DataFrame:
    top, row_names = cells.iloc[0], cells.iloc[1:, 0]
    short = pd.isna(top.iloc[-1]) and top.count() == len(top) - 1 > 1
    if header and short and (row_names.to_numpy() == np.arange(1, len(cells)).astype(str)).all():
        # R writes row numbers, and no name above them.
        cells = cells.copy()
        cells.iloc[0] = top.shift(1)
    names: dict[str, None] = {}
    for k, cell in enumerate(cells.iloc[0], 1):
        name = (
            cell
            if header and isinstance(cell, str)
            else "(unnamed)"
            if header and k == 1
            else f"column {k}"
        )
        names[f"{name} ({k})" if name in names else name] = None
    table = cells.iloc[int(header) :].set_axis(list(names), axis=1)
    if header:
        # Joined exports repeat their header.
        again = table[table.iloc[:, -1] == cells.iloc[0, -1]]
        table = table.drop(
            again.index[(again.fillna("") == cells.iloc[0].fillna("").to_numpy()).all(axis=1)]
        )
    return table


def data_rows(table: pd.DataFrame, header: bool, notes: list[str]) -> pd.DataFrame:
    """Without a row of units beneath the header, or of totals at the foot."""
    if len(table) < 5:
        return table

    def stands_alone(row: pd.Series) -> bool:
        return table.iloc[:, :2].isin(row.iloc[:2].dropna().tolist()).any(axis=1).sum() <= 1

    first, rest = table.iloc[0], table.iloc[1:SAMPLE_ROWS]
    numeric = [name for name in table.columns[:10] if numeric_share(rest[name]) == 1]
    wordy = first[numeric].dropna().str.lower()
    if (
        header
        and not wordy.isin(NO_NUMBER).all()
        and not numeric_share(first)
        and stands_alone(first)
    ):
        notes.append(f"Skipped row {first.name}, which is more header or a row of units.")
        table = table.iloc[1:]
    last = table.iloc[-1]
    if re.fullmatch(r"(grand )?totals?:?", str(last.dropna().iloc[0]).lower()) and stands_alone(
        last
    ):
        notes.append(f"Skipped row {last.name}, which holds totals.")
        table = table.iloc[:-1]
    return table
