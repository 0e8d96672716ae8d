"""Edits. Each makes a new Graph, and is plain data, such as ("add_edge", "1", "5"), for links."""

import inspect
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import count
from typing import Any

import numpy as np
import scipy.sparse as sp

from gnn_viz.errors import InputError
from gnn_viz.graphs.communities import with_communities
from gnn_viz.graphs.features import FEATURE_KINDS, Features, made_up
from gnn_viz.graphs.graph import Graph
from gnn_viz.graphs.layout import MOST_NODES_PLACED
from gnn_viz.graphs.limits import check_limit
from gnn_viz.graphs.splits import (
    TEST,
    TRAIN,
    UNLABELLED,
    first_of_each_class,
    stratified,
    training_on,
)
from gnn_viz.graphs.strangers import strangers
from gnn_viz.graphs.topology import Topology, read_only
from gnn_viz.options import Option

type Edit = tuple[Any, ...]

_NUMBER = Option(0.0, "", low=-(10**12), high=10**12)
_PLACE = Option(0.0, "", low=-(10**6), high=10**6)
_COUNT = Option(0, "", low=1, high=10**6)
_SHARE = Option(0.0, "", high=10)
_SEED = Option(0, "", high=2**32 - 1)
_KIND = Option("given", "", choices=FEATURE_KINDS)
LONGEST_TEXT = 200
_REPLACED_NOTE = "Its own features are now replaced by"


def apply(graph: Graph, edit: Sequence[Any], origin: Graph) -> Graph:
    """`origin` is the graph as it was opened, which has the given features and split."""
    name, *values = edit or [None]
    if name == "features" and len(values) == 1:
        return _use_features(graph, _KIND.checked("features", values[0]), origin)
    if name == "given_split" and not values:
        rows = _rows_in(origin, graph)
        return replace(
            graph,
            split=np.where(
                (rows < 0) | (origin.labels[rows] == UNLABELLED),
                stratified(graph.labels),
                origin.split[rows],
            ),
        )
    try:
        inspect.signature(EDITS[name]).bind(graph, *values)
    except (KeyError, TypeError) as error:
        raise InputError(f"{list(edit)!r:.80} is not an edit that can be made.") from error
    return EDITS[name](graph, *values)


def _text(value: object) -> str:
    if not isinstance(value, str) or len(value) > LONGEST_TEXT:
        raise InputError(f"A name or a label must be text of at most {LONGEST_TEXT} letters.")
    return value.strip()


def _rows_in(other: Graph, graph: Graph) -> np.ndarray:
    return np.array([other.topology.rows.get(node, -1) for node in graph.topology.ids])


def _places(topology: Topology) -> np.ndarray | None:
    """Where the nodes are now. An edit pins them there, or the picture would jump."""
    return topology.positions if topology.size <= MOST_NODES_PLACED else topology.coordinates


def _rewired(graph: Graph, topology: dict[str, Any], **others: Any) -> Graph:
    changes = {"coordinates": _places(graph.topology), **topology}
    frozen: dict[str, Any] = {
        k: read_only(v, v.dtype.type) if isinstance(v, np.ndarray) else v
        for k, v in changes.items()
    }
    graph = replace(graph, topology=replace(graph.topology, **frozen), **others)
    if graph.features.kind == "degree":
        return replace(graph, features=made_up("degree", graph.topology))
    return graph


def find_unused_id(graph: Graph, *others: Graph) -> str:
    """The first number from `graph.size` up that is no node's id in any of these graphs."""
    candidates = map(str, count(graph.size))
    return next(k for k in candidates if all(k not in g.topology.rows for g in (graph, *others)))


def add_node(
    graph: Graph, x: float, y: float, neighbour: str | None, node: str | None = None
) -> Graph:
    """The new node is last. Its features are zeros, unless all nodes' follow a rule.

    `node` is its id; by default the first that this graph has free.
    """
    topology, features, places = graph.topology, graph.features, _places(graph.topology)
    check_limit("nodes", graph.size + 1)
    node = find_unused_id(graph) if node is None else _text(node)
    if not node or node in topology.rows:
        raise InputError(f"A new node cannot have the id {node!r}.")
    place = [_PLACE.checked("x", x), _PLACE.checked("y", y)]
    row = np.full((1, features.width), float(features.kind == "constant"))
    values, names = sp.vstack([sp.csr_array(features.values), sp.csr_array(row)]), features.names
    if features.kind == "identity":
        values, names = sp.block_diag([features.values, sp.eye_array(1)]), (*names, node)
    grown = _rewired(
        graph,
        {
            "ids": (*topology.ids, node),
            "names": (*topology.names, node),
            "coordinates": None if places is None else np.vstack([places, place]),
        },
        features=Features.build(values, names, features.kind),
        labels=np.append(graph.labels, UNLABELLED),
        split=np.append(graph.split, [TEST]),
    )
    return grown if neighbour is None else add_edge(grown, neighbour, node)


def remove_node(graph: Graph, node: str) -> Graph:
    topology, features, row = graph.topology, graph.features, graph.topology.row_of(node)
    if graph.size == 1:
        raise InputError("A graph needs at least one node.")
    stays = np.delete(np.arange(graph.size), row)
    edges = (topology.source != row) & (topology.target != row)
    source, target, places = topology.source[edges], topology.target[edges], _places(topology)
    smaller = _rewired(
        graph,
        {
            "ids": topology.ids[:row] + topology.ids[row + 1 :],
            "names": topology.names[:row] + topology.names[row + 1 :],
            **topology.edge_columns(edges),
            "source": source - (source > row),
            "target": target - (target > row),
            "coordinates": None if places is None else places[stays],
        },
        features=_rows_of(features, stays, row),
        labels=graph.labels[stays],
        split=graph.split[stays],
    )
    return _drop_class_if_empty(smaller, graph.labels[row])


def _drop_class_if_empty(graph: Graph, label: int) -> Graph:
    if label == UNLABELLED or (graph.labels == label).any():
        return graph
    classes = graph.classes[:label] + graph.classes[label + 1 :]
    return replace(graph, labels=graph.labels - (graph.labels > label), classes=classes)


def _rows_of(features: Features, stays: np.ndarray, gone: int) -> Features:
    """A one-hot node takes its column with it."""
    if features.kind != "identity" or features.width != len(stays) + 1:
        return Features.build(features.values[stays], features.names, features.kind)
    names = features.names[:gone] + features.names[gone + 1 :]
    return Features.build(features.values[stays][:, stays], names, features.kind)


def _is_edge(graph: Graph, source: str, target: str) -> np.ndarray:
    one, other, topology = (
        graph.topology.row_of(source),
        graph.topology.row_of(target),
        graph.topology,
    )
    found = (topology.source == one) & (topology.target == other)
    return (
        found if graph.directed else found | (topology.source == other) & (topology.target == one)
    )


def add_edge(graph: Graph, source: str, target: str) -> Graph:
    if _is_edge(graph, source, target).any():
        raise InputError("Those two nodes are already joined. Use Erase to part them.")
    return _joined(
        graph, np.array([[graph.topology.row_of(source)], [graph.topology.row_of(target)]])
    )


def _joined(graph: Graph, ends: np.ndarray) -> Graph:
    count = ends.shape[1]
    new = {"source": ends[0], "target": ends[1], "weight": np.ones(count)}
    new["planted"] = np.zeros(count, bool)
    columns = graph.topology.edge_columns()
    return _rewired(graph, {name: np.append(old, new[name]) for name, old in columns.items()})


def noise_edges(graph: Graph, share: float, seed: int) -> Graph:
    """Join strangers at random: `share` new edges for each old one.

    Unless some edges are planted already, all the old ones now count as planted.
    """
    topology = graph.topology
    count = round(_SHARE.checked("The share", share) * len(topology.source))
    check_limit("edges", len(topology.source) + count)
    random = np.random.default_rng(_SEED.checked("The seed", seed))
    ends = strangers(topology, count, random)
    ends = np.where(random.random(count) < 0.5, ends, ends[::-1])
    if topology.planted is None:
        graph = _rewired(graph, {"planted": np.ones(len(topology.source), bool)})
    return _joined(graph, ends)


def remove_edge(graph: Graph, source: str, target: str) -> Graph:
    stays = ~_is_edge(graph, source, target)
    if stays.all():
        raise InputError(f"There is no edge from {source} to {target}.")
    return _rewired(graph, graph.topology.edge_columns(stays))


def move(graph: Graph, node: str, x: float, y: float) -> Graph:
    if graph.size > MOST_NODES_PLACED:
        return graph
    places = graph.topology.positions.copy()
    places[graph.topology.row_of(node)] = _PLACE.checked("x", x), _PLACE.checked("y", y)
    return _rewired(graph, {"coordinates": places})


def rename(graph: Graph, node: str, name: str) -> Graph:
    names, row = graph.topology.names, graph.topology.row_of(node)
    names = (*names[:row], _text(name) or node, *names[row + 1 :])
    features = graph.features
    if features.kind == "identity" and features.width == graph.size:
        features = replace(features, names=names)
    return _rewired(graph, {"names": names}, features=features)


def set_feature(graph: Graph, node: str, column: int, value: float) -> Graph:
    features = graph.features
    column = Option(0, "", high=features.width - 1).checked("The column", column)
    at = ([graph.topology.row_of(node)], [column])
    values, old = features.values, features.values[at[0][0], column]
    for amount in (-old, _NUMBER.checked("The value", value)):
        values = values + sp.csr_array(([amount], at), shape=values.shape)
    # Degrees that have been edited no longer follow the edges.
    kind = "edited" if features.kind == "degree" else features.kind
    return replace(graph, features=Features.build(values, features.names, kind))


def set_label(graph: Graph, node: str, label: str) -> Graph:
    """An empty label takes it away. A node that had none trains on its new one."""
    row, label = graph.topology.row_of(node), _text(label)
    labels, split, classes = graph.labels.copy(), graph.split.copy(), graph.classes
    if label and label not in classes:
        classes = (*classes, label)
        check_limit("classes", len(classes))
    if labels[row] == UNLABELLED:
        split[row] = TRAIN
    labels[row] = classes.index(label) if label else UNLABELLED
    relabelled = replace(graph, labels=labels, split=split, classes=classes)
    return _drop_class_if_empty(relabelled, graph.labels[row])


def flip(graph: Graph, node: str) -> Graph:
    """Move a node into the training set, or out of it."""
    row = graph.topology.row_of(node)
    if graph.labels[row] == UNLABELLED:
        name = graph.topology.names[row]
        raise InputError(f"Node {name} has no class to show to training. Give it one under Edit.")
    return replace(
        graph, split=training_on(np.setxor1d(graph.members("train"), [row]), graph.split)
    )


def per_class(graph: Graph, number: int) -> Graph:
    rows = first_of_each_class(_COUNT.checked("The count", number), graph.labels, graph.split)
    return replace(graph, split=training_on(rows, graph.split))


def _use_features(graph: Graph, kind: str, origin: Graph) -> Graph:
    remarks = tuple(note for note in graph.remarks if not note.startswith(_REPLACED_NOTE))
    if kind not in ("given", origin.features.kind):
        remarks += (f"{_REPLACED_NOTE} {FEATURE_KINDS[kind].lower()} features.",)
    graph = replace(graph, remarks=remarks)
    if kind == "given" and origin.features.kind not in FEATURE_KINDS.keys() - {"given"}:
        given, rows = origin.features, _rows_in(origin, graph)
        values = sp.diags_array((rows >= 0).astype(float)) @ given.values[rows]
        return replace(graph, features=Features.build(values, given.names, given.kind))
    return replace(
        graph, features=made_up(origin.features.kind if kind == "given" else kind, graph.topology)
    )


EDITS: dict[str, Callable[..., Graph]] = {
    "add_node": add_node,
    "remove_node": remove_node,
    "add_edge": add_edge,
    "remove_edge": remove_edge,
    "noise_edges": noise_edges,
    "move": move,
    "rename": rename,
    "set_feature": set_feature,
    "set_label": set_label,
    "flip": flip,
    "per_class": per_class,
    "communities": with_communities,
}
