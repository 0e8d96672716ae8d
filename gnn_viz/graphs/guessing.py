"""Which column is which. Every guess can be overruled, and what follows from it is guessed anew."""

from typing import Any

import numpy as np
import pandas as pd

from gnn_viz.errors import InputError
from gnn_viz.graphs.cells import as_texts, numbers_or_none, numeric_share
from gnn_viz.graphs.columns import SPLIT_WORDS, as_classes, is_categorical, is_vector
from gnn_viz.graphs.joining import among, loosely
from gnn_viz.graphs.tables import Roles, Tables
from gnn_viz.graphs.vocabulary import best_named, is_row_number, rank, suggests, words_in

EDGE_ROLES = ("source", "target", "weight")
MOST_CATEGORIES = 60
SAMPLE_ROWS = 5000


def guess_roles(tables: Tables, **chosen: Any) -> tuple[Roles, list[str]]:
    """Fill in the roles that are not `chosen`. Also return notes on columns left out."""
    edges = tables.edges
    nodes = pd.DataFrame() if tables.nodes is None else tables.nodes
    roles: dict[str, Any] = dict(tables.known)
    for role, value in chosen.items():
        roles[role] = (
            value
            if role == "directed"
            else _resolve(role, value, edges if role in EDGE_ROLES else nodes)
        )

    def free(table: pd.DataFrame) -> list[str]:
        mine = [
            roles[r] for r in roles if (r in EDGE_ROLES) == (table is edges) and r != "features"
        ]
        return [name for name in table.columns if name not in mine]

    def fill(role: str, guess: Any, table: pd.DataFrame, *more: Any) -> None:
        if role not in roles:
            roles[role] = guess(table[free(table)], *more)

    fill("source", _source, edges, roles.get("target"))
    fill("target", _target, edges, edges[roles["source"]])
    fill("weight", _weight, edges)
    # A name may also serve as the id, so the id is sought among all the columns.
    if "id" not in roles:
        roles["id"] = _id(
            nodes, pd.concat([edges[roles[end]].head(SAMPLE_ROWS) for end in EDGE_ROLES[:2]])
        )
    fill("split", _split, nodes)
    fill("name", _name, nodes)
    if "x" not in roles and "y" not in roles:
        roles["x"], roles["y"] = _position(nodes[free(nodes)])
    fill("label", _label, nodes)
    notes: list[str] = []
    if "features" not in roles:
        # A place on the globe is a fact about a node; a place in a drawing is not.
        on_globe = [
            name
            for axis in "xy"
            if len(name := roles.get(axis) or "") > 2 and "pos" not in name.lower()
        ]
        offered = [] if tables.features else [c for c in nodes if c in on_globe or c in free(nodes)]
        label = nodes[roles["label"]] if roles["label"] else None
        roles["features"], notes = _features(nodes[offered], label)
    roles.setdefault("directed", bool(np.any(tables.one_way)))
    return Roles(**roles), notes


def _resolve(role: str, value: Any, table: pd.DataFrame) -> Any:
    """The table's own spelling of a column's name, or of several."""
    if role == "features":
        return tuple(_resolve("feature", name, table) for name in value)
    if value is None or value in table.columns:
        return value
    for name in table.columns:
        if name.casefold() == str(value).casefold():
            return name
    kind = "edges" if role in EDGE_ROLES else "nodes"
    offer = (
        f"They have: {', '.join(table.columns[:30])}."
        if len(table.columns)
        else "Give a node table."
    )
    raise InputError(f"The {kind} have no column {value!r} to use as the {role}. {offer}")


def _source(edges: pd.DataFrame, target: str | None) -> str:
    if len(edges.columns) < (1 if target else 2):
        raise InputError("An edge list needs two columns, a source and a target.")
    named = best_named(edges.columns, "source")
    if named and (target or best_named(edges.columns.drop(named), "target")):
        return named
    for name in edges.columns[:20]:
        if _partner(name, edges.columns.drop(name)):
            return str(name)
    # A first column that numbers or dates the rows is not a node.
    first, *others = map(str, edges.columns)
    numbering = _beside_the_point(first) and (edges[first].is_unique or suggests(first, "moment"))
    return others[0] if numbering and len(others) > 1 else first


def _beside_the_point(name: str) -> bool:
    return is_row_number(name) or any(suggests(name, role, whole=True) for role in ("id", "moment"))


def _target(edges: pd.DataFrame, source: pd.Series) -> str:
    if edges.columns.empty:
        raise InputError("An edge list needs two columns, a source and a target.")
    if suggests(source.name, "source") and (named := best_named(edges.columns, "target")):
        return named
    if partner := _partner(str(source.name), edges.columns):
        return partner
    rest = [c for c in edges.columns if not _beside_the_point(c)]
    rest = rest or list(edges.columns)
    # In "a likes b" the target is the column that shares its values with the source.
    sources = source.head(SAMPLE_ROWS)
    shared = [name for name in rest[:2] if among(edges[name].head(SAMPLE_ROWS), sources).any()]
    if shared and shared[0] != rest[0] and numbers_or_none(edges[rest[0]].head(100)) is None:
        return (
            str(shared[0]) if numbers_or_none(sources) is None or _few(edges[rest[0]]) else rest[0]
        )
    return str(rest[0])


def _partner(name: str, others: pd.Index) -> str | None:
    """gene2 for gene1, or node_b for node_a."""
    *stem, last = words_in(name) or [""]
    if not stem or stem == ["column"] or last not in ("1", "a"):
        return None
    wanted = [*stem, "2" if last == "1" else "b"]
    return next((other for other in others if words_in(other) == wanted), None)


def _weight(edges: pd.DataFrame) -> str | None:
    named = best_named(edges.columns, "weight", whole=True)
    if named and rank(named, "weight") <= 4:
        return named
    # One bad cell does not make it another kind of column; it earns a message later.
    numeric = [name for name in edges if numeric_share(edges[name].head(SAMPLE_ROWS)) > 0.8]
    if named := best_named(numeric, "weight"):
        return named
    if "column 3" in numeric:
        # SNAP's temporal graphs have Unix times there.
        times = edges["column 3"].head(SAMPLE_ROWS).str.fullmatch(r"[0-9]{9,13}").all()
        return None if times else "column 3"
    if len(numeric) != 1 or edges[numeric[0]].nunique() < 2:
        return None
    doubts = ("id", "label", "moment", "name", "styling")
    unnamed = is_row_number(numeric[0])
    return None if unnamed or any(suggests(numeric[0], role) for role in doubts) else numeric[0]


def _id(nodes: pd.DataFrame, ends: pd.Series) -> str | None:
    """The column in which most of the edges' ends are found."""
    wanted = loosely(as_texts(ends.reset_index(drop=True)).dropna().drop_duplicates())

    def fit(name: str) -> tuple[bool, float, float]:
        ids = loosely(as_texts(nodes[name]))
        found = among(wanted, ids).mean() if len(wanted) else 0
        return found > 0 and _mostly_distinct(ids), round(found, 1), -rank(name, "id")

    candidates = dict.fromkeys(
        [*nodes.columns[:6], *filter(lambda c: suggests(c, "id"), nodes)][:20]
    )
    return max(candidates, key=fit, default=None)


def _split(nodes: pd.DataFrame) -> str | None:
    for name, column in nodes.items():
        words = as_texts(column.dropna().head(200)).dropna().str.lower()
        if (
            len(words)
            and words.isin([*SPLIT_WORDS, "none", "unused"]).all()
            and words.isin(SPLIT_WORDS).any()
        ):
            return str(name)
    return None


def _name(nodes: pd.DataFrame) -> str | None:
    """A column with a different text for most nodes."""
    named = [name for name in nodes if suggests(name, "name")]
    texts = [name for name in nodes.columns[:12] if numeric_share(nodes[name].head(100)) < 0.5]
    for name in [*sorted(named, key=lambda name: rank(name, "name")), *texts]:
        cells = as_texts(nodes[name])
        usable = cells.notna().mean() > 0.5 and not (
            is_vector(nodes[name]) or suggests(name, "styling")
        )
        if usable and _mostly_distinct(cells) and (name in named or not suggests(name, "label")):
            return str(name)
    return None


def _position(nodes: pd.DataFrame) -> tuple[str | None, str | None]:
    x, y = (best_named(nodes.columns, axis, whole=True) for axis in "xy")
    if x and y and all(numbers_or_none(nodes[name]) is not None for name in (x, y)):
        return x, y
    return None, None


def _label(nodes: pd.DataFrame) -> str | None:
    """A column with a few repeated values. Numbers must also be named like a class."""
    scores = {}
    for name, column in nodes.items():
        named = rank(name, "label") if str(name).lower() != "y" else 50
        naming = any(suggests(name, role, whole=True) for role in ("id", "name", "styling"))
        naming = naming or (suggests(name, "name") and named == np.inf)
        if (naming and named > 4) or is_vector(column) or not _few(column):
            continue
        if named == np.inf and (numbers_or_none(column) is not None or suggests(name, "id")):
            continue
        if not is_categorical(column):
            continue
        yes_or_no = as_texts(column).dropna().str.lower().isin(["true", "false"]).all()
        scores[name] = (named == np.inf, yes_or_no, numbers_or_none(column) is not None, named)
    return min(scores, key=scores.__getitem__, default=None)


def _features(nodes: pd.DataFrame, label: pd.Series | None) -> tuple[tuple[str, ...], list[str]]:
    features, notes = [], []
    classes = None if label is None else as_classes(label)[0]
    for name, column in nodes.items():
        if is_vector(column):
            features.append(name)
            continue
        numbers = numbers_or_none(column)
        values = as_texts(column) if numbers is None else numbers
        counting = numbers is not None and (numbers.diff().dropna() == 1).all() and len(numbers) > 5
        naming = (suggests(name, "id") or is_row_number(name)) and _mostly_distinct(values)
        naming = naming or "mask" in words_in(name)
        if values.nunique() < 2 or counting or naming or suggests(name, "styling", whole=True):
            continue
        if classes is not None and _restates(values, classes):
            notes.append(f"{name} gives the label away, so it is not a feature.")
        elif numbers is not None or _few(column):
            features.append(name)
        elif numeric_share(column) > 0.8:
            notes.append(f"{name} is not a feature, as not all of its cells are numbers.")
    return tuple(features), notes


def _restates(values: pd.Series, classes: np.ndarray) -> bool:
    """Whether the column repeats itself, and each of its values goes with one class only."""
    pairs = pd.DataFrame({"value": values.to_numpy(), "class": classes})[classes >= 0].dropna()
    distinct, count = pairs["value"].nunique(), pairs["class"].nunique()
    if count < 2 or not (distinct <= len(pairs) / 3 or distinct == count < len(pairs)):
        return False
    agreeing = pairs.value_counts().groupby("value").max().sum()
    # A typing error or two in the label does not make its copy an honest feature.
    enough = 0.94 * len(pairs) if distinct <= count else len(pairs)
    return bool(agreeing >= enough)


def _few(column: pd.Series) -> bool:
    cells = as_texts(column).dropna()
    return 2 <= cells.nunique() <= MOST_CATEGORIES and not _mostly_distinct(cells)


def _mostly_distinct(cells: pd.Series) -> bool:
    return bool(cells.nunique() > 0.7 * cells.count())
