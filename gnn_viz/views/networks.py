"""Graphs as pyvis networks. The player keeps each alive, and only restyles it."""

import json
from dataclasses import dataclass
from weakref import WeakKeyDictionary

import numpy as np
import scipy.sparse as sp
from pyvis.edge import Edge
from pyvis.network import Network
from pyvis.node import Node
from scipy.sparse.csgraph import connected_components
from scipy.spatial import KDTree

from gnn_viz.analysis.neighbourhood import around, is_large
from gnn_viz.graphs.layout import CANVAS, MOST_NODES_PLACED, fitted, lay_out, rings
from gnn_viz.graphs.topology import Topology, fingerprint
from gnn_viz.text import counted
from gnn_viz.views.scene import Bundle, Feed
from gnn_viz.views.subject import Subject

MOST_IN_A_PIECE = 10
MAX_GROUP_EDGES, MAX_GROUP_COMPONENTS = 16, 4
OVERVIEW_NODES, OVERVIEW_EDGES = MOST_NODES_PLACED, 15000
# The player paints the nodes itself: vis would take a tenth of a second to recolour Cora.
OPTIONS = {
    "physics": False,
    "autoResize": False,
    "layout": {"improvedLayout": False},
    "nodes": {"color": "rgba(0,0,0,0)", "borderWidth": 0, "chosen": False},
    "edges": {"smooth": False, "chosen": False, "arrowStrikethrough": False},
    "interaction": {"selectConnectedEdges": False, "zoomSpeed": 0.6},
}


@dataclass(frozen=True)
class Part:
    """Some nodes of a graph, and where they are drawn."""

    key: str
    nodes: np.ndarray
    positions: np.ndarray
    overview: bool = False
    camera: str = ""  # set where the positions are the graph's own

    def contains(self, source: np.ndarray, target: np.ndarray) -> np.ndarray:
        return np.flatnonzero(np.isin(source, self.nodes) & np.isin(target, self.nodes))


# Every page and run on one graph shares its overview.
_OVERVIEWS: WeakKeyDictionary[Topology, Part] = WeakKeyDictionary()


def whole(subject: Subject) -> Part:
    """The whole graph or, past what a browser can draw, the part around its busiest node."""
    topology = subject.graph.topology

    if topology.size <= OVERVIEW_NODES:
        nodes = np.arange(topology.size)
        return Part(topology.key, nodes, topology.positions, is_large(topology), subject.graph.name)
    if topology not in _OVERVIEWS:
        nodes = _best_connected(topology)
        _OVERVIEWS[topology] = Part(topology.key, nodes, _placed(topology, nodes), overview=True)
    return _OVERVIEWS[topology]


def in_detail(subject: Subject, node: int) -> Part:
    """What can be drawn with names and values: all of a small graph, or one neighbourhood."""
    return close_up(subject, node) if subject.large else whole(subject)


def close_up(subject: Subject, node: int) -> Part:
    """The node's neighbourhood or, where the graph is laid out in small pieces, its piece."""
    topology = subject.graph.topology

    def make() -> Part:
        piece = np.flatnonzero(topology.component == topology.component[node])
        if topology.coordinates is not None and len(piece) <= MOST_IN_A_PIECE:
            places = 0.8 * fitted(topology.coordinates[piece])
            return Part(f"{topology.key}/piece-{piece[0]}", piece, places)
        nodes = around(topology, node)
        return Part(f"{topology.key}/{node}", nodes, rings(topology.adjacency[nodes][:, nodes]))

    return subject.remember(("around", node), make)


def get_component_group(subject: Subject, node: int) -> Part:
    """As `in_detail`, but a graph that is laid out in tiny components shows a few at a time."""
    topology = subject.graph.topology
    count = count_components_per_group(subject)
    if not subject.large or count < 2:
        return in_detail(subject, node)
    group = topology.component[node] // count

    def tile_components() -> Part:
        assert topology.coordinates is not None
        nodes = np.flatnonzero(topology.component // count == group)
        index, positions = topology.component[nodes] % count, topology.coordinates[nodes]
        for k in np.unique(index):
            positions[index == k] -= positions[index == k].mean(axis=0)
        row, column = np.divmod(index, 2)
        positions += 1.45 * np.ptp(positions, axis=0) * np.column_stack([column, -row])
        return Part(f"{topology.key}/group-{group}", nodes, fitted(positions))

    return subject.remember(("group", group), tile_components)


def count_components_per_group(subject: Subject) -> int:
    topology = subject.graph.topology
    if topology.coordinates is None or topology.size > OVERVIEW_NODES:
        return 1
    edge_counts = np.bincount(topology.component[topology.source], minlength=1)
    return min(MAX_GROUP_COMPONENTS, MAX_GROUP_EDGES // int(edge_counts.max() or 1))


def _best_connected(topology: Topology) -> np.ndarray:
    reached = sp.csgraph.breadth_first_order(topology.walkways, topology.degree.argmax())[0]
    others = np.setdiff1d(np.arange(topology.size), reached)
    others = others[np.argsort(topology.component[others], kind="stable")]
    return np.sort(np.append(reached, others)[:OVERVIEW_NODES])


def _placed(topology: Topology, nodes: np.ndarray) -> np.ndarray:
    if topology.coordinates is not None:
        return fitted(topology.coordinates[nodes])
    links = topology.adjacency[nodes][:, nodes]
    return lay_out(links, connected_components(links, directed=False)[1])


def undirected_network(topology: Topology, part: Part) -> Bundle:
    """Edges as the graph has them: lines, or arrows if it is directed."""
    shown = part.contains(topology.source, topology.target)[:OVERVIEW_EDGES]
    ends = topology.source[shown], topology.target[shown]
    network = _network(part, *ends, arrows=topology.directed and not part.overview)
    if not part.overview and np.ptp(np.append(topology.weight, 1)) > 0:
        strength = abs(topology.weight[shown]) / abs(topology.weight).max(initial=1e-300)
        for edge, share in zip(network["edges"], strength.tolist(), strict=True):
            edge["width"] = 1 + 7 * share
    return {"network": network, "aside": _how_much(topology, part, len(shown))}


def arrow_network(topology: Topology, part: Part, source: np.ndarray, target: np.ndarray) -> Bundle:
    """A curved arrow for each message, so that both directions and self-loops can be seen."""
    shown = part.contains(source, target)
    network = _network(part, source[shown], target[shown], arrows=True)
    network["key"] += f"/arrows/{fingerprint(source[shown], target[shown])}"
    network["options"]["nodes"]["size"] *= 0.8
    network["options"]["edges"]["smooth"] = {"enabled": True, "type": "curvedCW", "roundness": 0.13}
    return {"network": network, "aside": _how_much(topology, part, len(topology.source))}


def _network(part: Part, source: np.ndarray, target: np.ndarray, arrows: bool) -> Bundle:
    places = part.positions * [1, -1]
    spacing = np.median(KDTree(places).query(places, k=[2])[0])
    radius = float(np.clip(0.27 * spacing, 4.5 if part.overview else 13, 36))
    if part.overview:
        radius = max(radius, min(11, 105 / np.sqrt(len(places))))

    network = Network(directed=arrows)
    # `add_node` and `add_edge` each scan all that came before, so fill the lists directly.
    network.nodes = [
        Node(node, "dot", "", x=x, y=y).options
        for node, (x, y) in zip(part.nodes.tolist(), places.round(1).tolist(), strict=True)
    ]
    network.edges = [
        Edge(start, end, id=number).options
        for number, (start, end) in enumerate(zip(source.tolist(), target.tolist(), strict=True))
    ]
    network.set_options(json.dumps(OPTIONS))
    nodes, edges, *_, options_json = network.get_network_data()
    options = json.loads(options_json)
    options["nodes"]["size"] = radius
    options["edges"] |= {
        "width": 1 if part.overview else max(1.6, radius / 12),
        "arrows": {"to": {"enabled": arrows, "scaleFactor": max(0.5, radius / 36)}},
        "selfReference": {"size": 0.75 * radius},
    }
    return {
        "key": part.key,
        "space": part.key,
        "camera": part.camera or part.key,
        "placed": bool(part.camera),
        "canvas": CANVAS.tolist(),
        "overview": part.overview,
        "nodes": nodes,
        "edges": edges,
        "options": options,
    }


def _how_much(topology: Topology, part: Part, edges: int) -> str:
    if len(part.nodes) < topology.size:
        return f"{len(part.nodes):,} of {counted(topology.size, 'node')}"
    if edges < len(topology.source):
        return f"{edges:,} of {counted(len(topology.source), 'edge')}"
    return ""


def _names(topology: Topology) -> Bundle:
    """Sent once a graph. Names that are just the row numbers need not be sent at all."""
    numbered = topology.names == tuple(map(str, range(topology.size)))
    ids = {} if topology.ids == topology.names else {"ids": topology.ids}
    return ({"count": topology.size} if numbered else {"names": topology.names}) | ids


def graph_feeds(subject: Subject) -> dict[str, Feed]:
    """The feeds that every page shares, and that the player keeps from page to page."""
    topology = subject.graph.topology
    return {
        "names": Feed(topology.key, lambda _: _names(topology)),
        "whole": Feed(topology.key, lambda _: undirected_network(topology, whole(subject))),
        "near": Feed(
            topology.key,
            lambda view: undirected_network(topology, in_detail(subject, subject.centre(view))),
            subject.by_node,
        ),
    }
