"""The models on offer. A new one is a layer in `nn/` and a line in `MODELS`."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

import scipy.sparse as sp
from numpy.random import Generator

from gnn_viz.graphs.graph import Graph
from gnn_viz.graphs.topology import Topology
from gnn_viz.nn import rules, sage
from gnn_viz.nn.cheb import ChebLayer
from gnn_viz.nn.deepwalk import EmbeddingTable
from gnn_viz.nn.gat import GATLayer
from gnn_viz.nn.gatv2 import GATv2Layer
from gnn_viz.nn.gcn import GCNLayer
from gnn_viz.nn.gin import GINLayer
from gnn_viz.nn.layer import Layer
from gnn_viz.nn.linear import LinearLayer
from gnn_viz.nn.network import Network

if TYPE_CHECKING:
    from gnn_viz.training.settings import Settings


class Place(NamedTuple):
    """The place in a network that a layer is to fill."""

    settings: Settings
    inputs: int
    width: int
    last: bool
    random: Generator

    @property
    def plain(self) -> tuple[int, int, bool, Generator]:
        return self.inputs, self.width, self.settings.bias, self.random

    @property
    def with_heads(self) -> tuple[int, int, int, bool, bool, Generator]:
        heads = 1 if self.last and self.settings.one_output_head else self.settings.heads
        return self.inputs, self.width, heads, not self.last, self.settings.bias, self.random


@dataclass(frozen=True)
class Model:
    """`own_settings` mean nothing to a model that does not list them."""

    title: str
    make_layer: Callable[[Place], Layer]
    adjacency: Callable[[Topology, Settings], sp.csr_array]
    own_settings: tuple[str, ...]
    attends: bool = False
    passes_messages: bool = True


def _with_self_loops(graph: Topology, _: Settings) -> sp.csr_array:
    return rules.coefficients(graph, "self-loops")


AGGREGATORS: dict[str, tuple[str, Callable[..., Layer]]] = {
    "mean": ("Mean", sage.MeanSAGELayer),
    "pool": ("Pool", sage.PoolSAGELayer),
    "lstm": ("LSTM", sage.LSTMSAGELayer),
}
STACKED = ("layers", "activation", "dropout", "residual", "readout", "normalise_features")
HEADS = (*STACKED, "heads", "one_output_head")

MODELS = {
    "gcn": Model(
        "GCN",
        lambda place: GCNLayer(*place.plain),
        lambda graph, settings: rules.coefficients(graph, settings.rule, settings.use_weights),
        (*STACKED, "rule", "use_weights"),
    ),
    "gat": Model(
        "GAT",
        lambda place: GATLayer(*place.with_heads),
        _with_self_loops,
        HEADS,
        attends=True,
    ),
    "gatv2": Model(
        "GATv2",
        lambda place: GATv2Layer(*place.with_heads),
        _with_self_loops,
        HEADS,
        attends=True,
    ),
    "sage": Model(
        "GraphSAGE",
        lambda place: AGGREGATORS[place.settings.aggregator][1](*place.plain),
        lambda graph, _: rules.neighbour_mean(graph),
        (*STACKED, "aggregator", "fan_out", "batch_size"),
    ),
    "gin": Model(
        "GIN",
        lambda s: GINLayer(s.inputs, s.settings.width, s.width, s.settings.bias, s.random),
        lambda graph, _: rules.sum_with_self(graph),
        STACKED,
    ),
    "cheb": Model(
        "ChebNet",
        lambda s: ChebLayer(s.inputs, s.width, s.settings.order, s.settings.bias, s.random),
        lambda graph, _: rules.scaled_laplacian(graph),
        (*STACKED, "order"),
    ),
    "deepwalk": Model(
        "DeepWalk",
        lambda place: EmbeddingTable(place.inputs, place.width, place.random),
        lambda graph, _: rules.no_edges(graph),
        ("walk_length", "window"),
        passes_messages=False,
    ),
    "mlp": Model(
        "MLP",
        lambda place: LinearLayer(*place.plain),
        lambda graph, _: rules.no_edges(graph),
        STACKED,
        passes_messages=False,
    ),
}


def build_network(settings: Settings, graph: Graph, outputs: int, random: Generator) -> Network:
    make = MODELS[settings.model].make_layer
    if not settings.applies("layers"):
        table = make(Place(settings, graph.size, settings.width, False, random))
        classifier = [LinearLayer(table.width, outputs, settings.bias, random)]
        return Network([table, *(classifier if settings.task == "nodes" else [])], "none")

    layers, inputs = [], graph.features.width
    for last in [False] * (settings.layers - 1) + [not settings.readout]:
        layers.append(
            make(Place(settings, inputs, outputs if last else settings.width, last, random))
        )
        inputs = layers[-1].width
    if settings.readout:
        layers.append(LinearLayer(inputs, outputs, settings.bias, random))
    return Network(layers, settings.activation, residual=settings.residual)
