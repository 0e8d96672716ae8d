"""Twins: pairs of graphs that message passing cannot tell apart, and what an aggregate forgets."""

from collections import Counter
from collections.abc import Callable
from functools import cache, partial

import numpy as np
import torch

from gnn_viz.graphs.features import dense, made_up
from gnn_viz.graphs.graph import Graph
from gnn_viz.graphs.layout import fitted
from gnn_viz.graphs.topology import Topology
from gnn_viz.nn.gin import GINLayer
from gnn_viz.nn.network import Network
from gnn_viz.nn.rules import neighbour_mean, sum_with_self
from gnn_viz.nn.sparse import Sparse
from gnn_viz.text import counted
from gnn_viz.training.inputs import as_input
from gnn_viz.views.marks import class_colour
from gnn_viz.views.networks import Part, graph_feeds, undirected_network
from gnn_viz.views.scene import Bundle, Feed, Panel, Scene, Timeline, column, control, row
from gnn_viz.views.subject import Subject
from gnn_viz.views.tables import table
from gnn_viz.views.view import TWINS, View

ROUNDS, WIDTH, WALK_STEPS = 4, 32, 6
# Each graph is paths through its nodes, which are the letters of the drawing.
DRAWINGS = {
    "rings": (
        ("abcdefa", [" a b ", "     ", "f   c", "     ", " e d "]),
        ("abca defd", ["a   d", "     ", " c f ", "     ", "b   e"]),
    ),
    "molecules": (
        ("abcdefa cghijd", ["  b   g  ", "a   c   h", "         ", "f   d   i", "  e   j  "]),
        ("abcdea cf fghijf", [" b     g ", "a       h", "   c f   ", "e       i", " d     j "]),
    ),
    "trees": (
        ("abcde cf", ["       ", "a b c d", "       ", "    f e", "       "]),
        ("abcde bf", ["       ", "a b c d", "       ", "  f   e", "       "]),
    ),
    "copies": (("abcdefa", [" a b ", "     ", "f   c", "     ", " e d "]),) * 2,
}
NEIGHBOURHOODS = (("aa", "aaa"), ("ab", "aabb"), ("ab", "abb"), ("aa", "ab"))
AGGREGATES: dict[str, Callable[..., np.ndarray]] = {"sum": np.sum, "mean": np.mean, "max": np.max}


@cache
def graph() -> Graph:
    """All the pairs at once. A node's label says which of the graphs it is in."""
    names, places, edges, labels = list[str](), [], [], []
    for number, (paths, drawing) in enumerate(one for pair in DRAWINGS.values() for one in pair):
        shift = (number % 2) * (len(drawing[0]) + 1)
        found = {c: (x + shift, -y) for y, text in enumerate(drawing) for x, c in enumerate(text)}
        rows = {letter: len(names) + k for k, letter in enumerate(sorted(found.keys() - {" "}))}
        names += [letter.upper() if number % 2 else letter for letter in rows]
        places += [found[letter] for letter in rows]
        labels += [number] * len(rows)
        edges += [(rows[p[k - 1]], rows[p[k]]) for p in paths.split() for k in range(1, len(p))]
    topology = Topology.build(range(len(names)), edges, names=names, coordinates=places)
    classes = tuple(map(str, range(2 * len(DRAWINGS))))
    split = np.full(len(names), -1)
    return Graph("twins", topology, made_up("constant", topology), np.array(labels), classes, split)


def compute_return_probabilities() -> np.ndarray:
    """Nodes x `WALK_STEPS`: the chance that a random walk is back at its start after each step."""
    step = neighbour_mean(graph().topology).toarray()
    powers = (np.linalg.matrix_power(step, k) for k in range(1, WALK_STEPS + 1))
    return np.column_stack([power.diagonal() for power in powers]).round(9)


def _start(one_hot: bool, structural: bool) -> np.ndarray:
    values = dense(made_up("identity" if one_hot else "constant", graph().topology).values)
    return np.hstack([values, compute_return_probabilities()]) if structural else values


def refined(one_hot: bool, rounds: int, structural: bool = False) -> np.ndarray:
    """Colour refinement: a node's next colour stands for its own and its neighbours' multiset."""
    colours = np.unique(_start(one_hot, structural), axis=0, return_inverse=True)[1]
    for _ in range(rounds):
        counts = graph().topology.adjacency @ np.eye(colours.max() + 1)[colours]
        colours = np.unique(np.column_stack([colours, counts]), axis=0, return_inverse=True)[1]
    return colours


def embedded(one_hot: bool, rounds: int, structural: bool = False) -> np.ndarray:
    """For each node, the first node that an untrained GIN gives the same embedding."""
    values, random = _start(one_hot, structural), np.random.default_rng(0)
    if rounds:
        inputs = [values.shape[1], *[WIDTH] * (rounds - 1)]
        layers = [GINLayer(count, WIDTH, WIDTH, True, random) for count in inputs]
        for layer in layers:
            # With biases of zero, ReLU would only scale a constant input, and so count walks.
            layer.inner_bias.data = torch.tensor(random.standard_normal(WIDTH)).float()
        network = Network(layers, "relu")
        adjacency = Sparse.from_scipy(sum_with_self(graph().topology))
        values = network.trace(as_input(values), adjacency).embedding(-1)
    distance = abs(values[:, None] - values).max(axis=2)
    return (distance <= 1e-5 * abs(values).max()).argmax(axis=1)


def told_apart(colours: np.ndarray, pair: str) -> bool:
    first = 2 * list(TWINS).index(pair)
    left, right = (Counter(colours[graph().labels == first + side].tolist()) for side in (0, 1))
    return left != right


def scene(subject: Subject, view: View) -> Scene:
    shown = ("twins", "one_hot", "structural", "depth")
    feeds = graph_feeds(subject) | {
        "pair": Feed("twins", _pair, ("twins",)),
        "embedded": Feed("twins", partial(_coloured, True), shown),
        "refined": Feed("twins", partial(_coloured, False), shown),
        "aggregates": Feed("twins", _aggregates),
    }
    pictures = row(*(Panel(name, "network", ("pair", name)) for name in ("embedded", "refined")))
    layout = column(pictures, Panel("aggregates", "table", ("aggregates",), 0))
    controls = (
        control("menu", "twins"),
        control("switch", "one_hot"),
        control("switch", "structural"),
    )
    return Scene("twins", layout, feeds, controls, Timeline("depth", list(range(ROUNDS + 1))))


def _nodes(view: View) -> np.ndarray:
    return np.flatnonzero(graph().labels // 2 == list(TWINS).index(view.twins))


def _pair(view: View) -> Bundle:
    topology, nodes = graph().topology, _nodes(view)
    part = Part(f"twins/{view.twins}", nodes, fitted(topology.positions[nodes]))
    return undirected_network(topology, part) | {
        "aside": "small letters are one graph, and capitals the other"
    }


def _coloured(by_network: bool, view: View) -> Bundle:
    rounds = min(view.depth, ROUNDS)
    colours, nodes = (
        (embedded if by_network else refined)(view.one_hot, rounds, view.structural),
        _nodes(view),
    )
    kinds = list(dict.fromkeys(colours[nodes].tolist()))
    group = np.zeros(graph().size, int)
    group[nodes] = [kinds.index(colour) for colour in colours[nodes]]
    styles = [
        {"label": f"kind {k + 1}", "colour": class_colour(k), "shape": k} for k in range(len(kinds))
    ]
    if not told_apart(colours, view.twins):
        verdict = "Both graphs have the same number of each, so this does not tell them apart."
    elif told_apart(colours, "copies"):
        verdict = "The tallies differ, as they do for a graph and its copy: ids are not structure."
    else:
        verdict = "The two graphs have different tallies, so they can be told apart."
    step, kind = ("layer", "distinct embedding") if by_network else ("round", "colour")
    found = counted(len(kinds), kind)
    return {
        "title": "An untrained GIN" if by_network else "Colour refinement",
        "marks": {"group": group, "styles": styles},
        "caption": f"After {counted(rounds, step)}: {found}. {verdict}",
    }


def _aggregates(view: View) -> Bundle:
    rows = []
    for name, aggregate in AGGREGATES.items():
        cells: list[object] = [name]
        for pair in NEIGHBOURHOODS:
            one, other = (
                aggregate(np.eye(2)[["ab".index(c) for c in some]], axis=0) for some in pair
            )
            same = np.allclose(one, other)
            left, right = (", ".join(f"{value:.2g}" for value in result) for result in (one, other))
            cells.append(
                {"text": f"[{left}] {'=' if same else '≠'} [{right}]", "tone": 0.35 - 0.9 * same}
            )
        rows.append(cells)
    head = [
        "Neighbours",
        *(" against ".join("{" + ", ".join(s) + "}" for s in pair) for pair in NEIGHBOURHOODS),
    ]
    aside = "a is [1, 0] and b is [0, 1]; red cannot tell the two neighbourhoods apart"
    return table(head, rows) | {"title": "What each aggregate forgets", "aside": aside}
