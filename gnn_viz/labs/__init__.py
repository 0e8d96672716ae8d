"""Experiments on graphs of their own."""

from collections.abc import Callable
from dataclasses import dataclass

from gnn_viz.graphs.graph import Graph
from gnn_viz.labs import by_hand, code, filters, heterophily, smoothing, spectral, stripes, twins
from gnn_viz.views.scene import Scene
from gnn_viz.views.subject import Subject
from gnn_viz.views.view import NO_NODE, View


@dataclass(frozen=True)
class Lab:
    graph: Callable[[], Graph]
    scene: Callable[[Subject, View], Scene]
    node: int = NO_NODE  # the row selected at first


LAB_SCENES = {
    "smoothing": Lab(smoothing.graph, smoothing.scene),
    "heterophily": Lab(heterophily.graph, heterophily.scene),
    "twins": Lab(twins.graph, twins.scene),
    "stripes": Lab(stripes.graph, stripes.scene),
    "spectral": Lab(spectral.graph, spectral.scene),
    "filter": Lab(filters.graph, filters.scene, 26),
    "sage": Lab(by_hand.two_columns, by_hand.sage_scene, 5),
    "gat": Lab(by_hand.graph, by_hand.gat_scene, 5),
    "masking": Lab(by_hand.graph, by_hand.masking_scene, 5),
    "heads": Lab(by_hand.graph, by_hand.heads_scene, 5),
    "code": Lab(by_hand.graph, code.scene, 5),
}
