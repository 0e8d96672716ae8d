"""A sheet of exercises on a graph, with its answer key on a page of its own."""

from dataclasses import replace

import numpy as np

from gnn_viz.analysis import friends
from gnn_viz.analysis.neighbourhood import worth_a_look
from gnn_viz.analysis.surroundings import within
from gnn_viz.analysis.walkthrough import Walkthrough
from gnn_viz.exports.templates import rendered
from gnn_viz.graphs.features import dense
from gnn_viz.graphs.graph import Graph
from gnn_viz.graphs.layout import fitted, lay_out
from gnn_viz.graphs.topology import Topology
from gnn_viz.nn.rules import coefficients
from gnn_viz.text import counted, listed
from gnn_viz.views.subject import Subject
from gnn_viz.views.view import View

MOST_NODES, MOST_SENDERS, COLUMNS, RADIUS = 12, 5, 3, 34
RULES = {
    "sum": "the raw sum, A H",
    "self-loops": "self-loops, (A + I) H",
    "symmetric": "the normalised rule, with self-loops counted in the degrees",
}


def exercise_sheet(subject: Subject, view: View) -> str:
    """The sheet stands alone: a large graph's part is a graph of its own, with rounded features."""
    graph, chosen = subject.graph, subject.centre(view)
    if not 0 < graph.topology.degree[chosen] <= MOST_SENDERS:
        chosen = worth_a_look(graph)
    nodes = _nearest(graph, chosen)
    part, node = _part(graph.topology, nodes), int(np.searchsorted(nodes, chosen))
    columns = list(Walkthrough(graph).strongest_columns(chosen)[:COLUMNS])
    values = dense(graph.features.values[nodes][:, columns]).round(2)
    places = part.positions * [1, -1]
    return rendered(
        "exercises.html",
        title=graph.name,
        partial=len(nodes) < graph.size,
        directed=part.directed,
        radius=RADIUS,
        nodes=[
            (name, *place, _vector(row))
            for name, place, row in zip(part.names, places.round(), values, strict=True)
        ],
        lines=[
            _line(places[one], places[other])
            for one, other in zip(part.source, part.target, strict=True)
        ],
        columns=[graph.features.names[k] for k in columns],
        exercises=_exercises(part, values, node),
    )


def _nearest(graph: Graph, node: int) -> np.ndarray:
    if graph.size <= MOST_NODES:
        return np.arange(graph.size)
    rings = [within(graph.topology.walkways, node, hops) for hops in range(3)]
    return np.sort(list(dict.fromkeys(np.concatenate(rings).tolist()))[:MOST_NODES])


def _part(topology: Topology, nodes: np.ndarray) -> Topology:
    ends = np.column_stack([topology.source, topology.target])
    pairs = np.searchsorted(nodes, ends[np.isin(ends, nodes).all(axis=1)])
    # Names may repeat, and then only ids say which node is meant.
    names = [topology.names[k] for k in nodes]
    names = names if len(set(names)) == len(names) else [topology.ids[k] for k in nodes]
    part = Topology.build(names, pairs, directed=topology.directed)
    whole = len(nodes) == topology.size
    return replace(
        part,
        coordinates=fitted(topology.positions)
        if whole
        else lay_out(part.adjacency, part.component),
    )


def _line(start: np.ndarray, end: np.ndarray) -> str:
    """An SVG path that stops at the target's rim."""
    length = np.linalg.norm(end - start)
    if not length:
        return f"M{start[0]:.0f} {start[1] - RADIUS:.0f}a26 26 0 1 1 {RADIUS} {RADIUS}"
    end = end - (end - start) * RADIUS / length
    return f"M{start[0]:.0f} {start[1]:.0f}L{end[0]:.0f} {end[1]:.0f}"


def _vector(values: np.ndarray) -> str:
    return "[" + ", ".join(f"{round(value, 3):zg}" for value in values.tolist()) + "]"


def _exercises(part: Topology, values: np.ndarray, node: int) -> list[tuple[str, str]]:
    names, name, row = part.names, part.names[node], dense(part.adjacency[[node]])[0]
    exercises = [
        (
            f"Write node {name}'s row of the adjacency matrix A. How many nodes does it hear?",
            f"{_vector(row)}. It hears {part.degree[node]}.",
        )
    ]
    for rule, words in RULES.items():
        heard = coefficients(part, rule)[[node]]
        terms = [
            f"{round(c, 4):g} × {_vector(values[k])}"
            for c, k in zip(heard.data, heard.indices, strict=True)
        ]
        working = f"{' + '.join(terms) or 'An empty sum'} = {_vector((heard @ values)[0])}"
        exercises.append((f"What does node {name} become after one layer of {words}?", working))
    reached = [names[k] for k in within(part.adjacency, node, 2)]
    exercises.append(
        (
            f"With self-loops, whose features reach node {name} in two layers?",
            f"{listed(reached, MOST_NODES)}.",
        )
    )
    links = friends.friendships(part)
    strangers = np.setdiff1d(np.arange(part.size), [node, *links[[node]].indices])
    if len(strangers):
        shared = friends.common_neighbours(
            links, np.array([np.full(len(strangers), node), strangers])
        )
        best = listed([names[k] for k in strangers[shared == shared.max()]], MOST_NODES)
        exercises.append(
            (
                f"Which stranger has the most friends in common with node {name}?",
                f"{best}, with {counted(int(shared.max()), 'common friend')}.",
            )
        )
    return exercises
