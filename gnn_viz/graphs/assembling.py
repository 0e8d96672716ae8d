"""The step that every format ends in: a node table and an edge table become a Graph."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from gnn_viz.errors import InputError
from gnn_viz.graphs.cells import as_numbers, as_texts
from gnn_viz.graphs.columns import as_classes, as_features, as_split, is_categorical
from gnn_viz.graphs.features import Features, made_up
from gnn_viz.graphs.graph import Graph
from gnn_viz.graphs.joining import distinct_nodes, edge_ends, join
from gnn_viz.graphs.limits import check_limit
from gnn_viz.graphs.splits import TRAIN, UNLABELLED, stratified
from gnn_viz.graphs.tables import Roles, Tables
from gnn_viz.graphs.topology import Topology
from gnn_viz.graphs.vocabulary import suggests
from gnn_viz.text import counted, listed

NO_FEATURES = "No features were given or chosen, so each node is one-hot."


def assemble(tables: Tables, roles: Roles, remarks: Sequence[str] = ()) -> Graph:
    notes = [*tables.notes]
    ends, kept = edge_ends(tables.edges, roles, notes)
    nodes, known = pd.DataFrame(), None
    if tables.nodes is not None and roles.id is not None:
        nodes = distinct_nodes(tables.nodes, roles.id, notes)
        known = as_texts(nodes[roles.id])
    unused = [c for c in tables.edges if c not in (roles.source, roles.target, roles.weight)]
    if unused and "source" not in tables.known:
        notes.append(f"Edge columns that are not used: {listed(unused)}.")
    ids, pairs = join(ends, known, notes)
    if len(ids) > len(nodes):
        nodes = nodes.reindex([*nodes.index, *range(-1, len(nodes) - len(ids) - 1, -1)])

    weight = _weights(tables.edges[roles.weight][kept], notes) if roles.weight else None
    one_way = np.broadcast_to(tables.one_way, len(kept))[kept]
    if roles.directed and one_way.any() and not one_way.all():
        both = ~one_way & (pairs[:, 0] != pairs[:, 1])
        pairs = np.vstack([pairs, pairs[both, ::-1]])
        weight = None if weight is None else np.append(weight, weight[both])
        notes.append(f"Took {counted(both.sum(), 'undirected edge')} as an arrow each way.")
    topology = Topology.build(
        ids,
        pairs,
        weight=weight,
        directed=roles.directed,
        names=as_texts(nodes[roles.name]).fillna(pd.Series(ids, nodes.index))
        if roles.name
        else None,
        coordinates=_coordinates(nodes, roles, tables.y_down, notes),
    )
    labels, classes = _labels(nodes, roles, notes)
    split = _split(nodes, roles, labels, notes)
    features = _features(nodes, roles, notes) or tables.features
    if features is None:
        features = made_up("identity", topology)
        notes.append(NO_FEATURES)
    return Graph(tables.name, topology, features, labels, classes, split, (*notes, *remarks))


def _weights(column: pd.Series, notes: list[str]) -> np.ndarray:
    weights = as_numbers(column)
    if blanks := weights.isna().sum():
        notes.append(f"Took {counted(blanks, 'missing weight')} as 1.")
    if negative := (weights < 0).sum():
        notes.append(
            f"With {counted(negative, 'negative weight')}, weights cannot enter the maths."
        )
    return weights.fillna(1).to_numpy()


def _coordinates(
    nodes: pd.DataFrame, roles: Roles, y_down: bool, notes: list[str]
) -> np.ndarray | None:
    if not (roles.x and roles.y):
        return None
    places = np.column_stack([as_numbers(nodes[roles.x]), as_numbers(nodes[roles.y])])
    if np.isnan(places).any() or len(np.unique(places @ [1, 1j])) < len(places) / 2:
        notes.append(
            "Some positions are missing, or most coincide, so the graph is laid out afresh."
        )
        return None
    if len(roles.y) > 2 and suggests(roles.y, "y") and abs(places[:, 1]).max() <= 90:
        places[:, 0] *= np.cos(np.radians(places[:, 1].mean()))
    return places * [1, -1 if y_down else 1]


def _labels(
    nodes: pd.DataFrame, roles: Roles, notes: list[str]
) -> tuple[np.ndarray, tuple[str, ...]]:
    if not roles.label:
        return np.full(len(nodes), UNLABELLED), ()
    # Among classes numbered from 0, -1 is the usual mark for none; -1, 0 and 1 alone are a scale.
    numbered = as_texts(nodes[roles.label]).eq("2").any() or roles.split is not None
    labels, classes = as_classes(nodes[roles.label], unlabelled_at_minus_one=numbered)
    if not is_categorical(nodes[roles.label]):
        raise InputError(
            f"The label {roles.label} has {len(classes):,} different values for "
            f"{counted((labels != UNLABELLED).sum(), 'node')}, so it is a measurement or an id, "
            "and not a class. Bin it into a few classes, or choose another label or none."
        )
    check_limit("classes", len(classes))
    blanks = (labels == UNLABELLED).sum()
    without = f"; it is blank for {counted(blanks, 'node')}" if blanks else ""
    notes.append(
        f"The label is {roles.label}, with {counted(len(classes), 'class', 'classes')}{without}."
    )
    if alone := [classes[k] for k in np.flatnonzero(np.bincount(labels + 1)[1:] == 1)]:
        notes.append(f"A class of one node can train but not be tested: {listed(alone)}.")
    return labels, classes


def _split(nodes: pd.DataFrame, roles: Roles, labels: np.ndarray, notes: list[str]) -> np.ndarray:
    if roles.split:
        split = as_split(nodes[roles.split])
        if (split == TRAIN).any():
            return split
        notes.append(f"No node trains in {roles.split}, so that column is not used.")
    if roles.label:
        notes.append("Each class is split 30/20/50 into training, validation and test.")
    return stratified(labels)


def _features(nodes: pd.DataFrame, roles: Roles, notes: list[str]) -> Features | None:
    if roles.label in roles.features:
        raise InputError(
            f"{roles.label} is the label, so it cannot be a feature too. Leave it out."
        )
    if not roles.features:
        return None
    features, remarks = as_features(nodes[list(roles.features)])
    notes += remarks
    return features
