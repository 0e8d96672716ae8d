"""A CNN's 3 x 3 filter, worked through as messages on a grid."""

from functools import cache

import numpy as np
import scipy.sparse as sp

from gnn_viz.graphs.catalogue.generated import GRID_SIDE, pixel_edges
from gnn_viz.graphs.features import Features
from gnn_viz.graphs.graph import Graph
from gnn_viz.graphs.topology import Topology
from gnn_viz.labs import weights
from gnn_viz.views.marks import largest, shaded
from gnn_viz.views.networks import graph_feeds
from gnn_viz.views.scene import Bundle, Feed, Panel, Scene, column, row
from gnn_viz.views.subject import Subject
from gnn_viz.views.view import View
from gnn_viz.views.worksheets import sheet as s

FILTER = weights.Weights({"F": [[0, 0, 0], [-1, 0, 1], [0, 0, 0]]})


@cache
def graph() -> Graph:
    down, across = np.divmod(np.arange(GRID_SIDE**2), GRID_SIDE)
    square = (abs(down - 3.5) < 2) & (abs(across - 3.5) < 2)
    places = np.column_stack([across, -down])
    topology = Topology.build(range(len(down)), pixel_edges(), coordinates=places)
    none = np.full(len(down), -1)
    return Graph("filter", topology, Features.build(square, ["brightness"]), none, (), none)


def as_matrix(kernel: np.ndarray) -> sp.csr_array:
    """Row i holds the filter, laid over pixel i."""
    shifts = [sp.eye_array(GRID_SIDE, k=step) for step in (-1, 0, 1)]
    parts = (weight * sp.kron(shifts[i], shifts[j]) for (i, j), weight in np.ndenumerate(kernel))
    matrix = sp.csr_array(sum(parts))
    matrix.eliminate_zeros()
    return matrix


def scene(subject: Subject, view: View) -> Scene:
    feeds = graph_feeds(subject) | {
        "image": Feed(
            "filter", lambda _: shaded(graph().features.values[:, 0], 1) | {"title": "Image"}
        ),
        "filtered": Feed("filter", _filtered, ("weights",)),
        "working": Feed("filter", _working, ("weights",)),
        "weights": FILTER.feed("filter"),
    }
    layout = row(
        Panel("image", "network", ("whole", "image", "working")),
        Panel("filtered", "network", ("whole", "filtered")),
        column(
            weights.PANEL,
            Panel("working", "worksheet", ("working",), options={"zoom": 1.2}),
            grow=0.8,
        ),
    )
    return Scene("filter", layout, feeds)


def _filtered(view: View) -> Bundle:
    result = as_matrix(*FILTER.of(view)) @ graph().features.values[:, 0]
    return shaded(result, largest(result)) | {"title": "Filtered"}


def _working(view: View) -> Bundle:
    matrix, image = as_matrix(*FILTER.of(view)), graph().features.values
    sheet = s.Sheet(matrix, np.arange(graph().size))
    step = s.step(
        "",
        s.head(s.FROM, "weight", "", "value"),
        s.each_edge(
            s.SENDER,
            s.number("edge", matrix.data, term="w"),
            "×",
            s.vector("edge", image[sheet.senders]),
        ),
        s.total("sum", "", "=", s.vector("node", matrix @ image)),
    )
    return sheet.bundle("Pixel {node}", [step], matrix.data)
