"""One graph taken through the lecture's rules, a layer at a time and only as far as asked."""

from collections.abc import Iterator
from functools import cached_property

import numpy as np
import scipy.sparse as sp
from cachetools import LRUCache

from gnn_viz.analysis.propagation import layer_by_layer, receptive_fields
from gnn_viz.analysis.symptoms import identity_classes, probe
from gnn_viz.graphs.features import dense
from gnn_viz.graphs.graph import Graph
from gnn_viz.nn.gcn import GCNLayer
from gnn_viz.nn.network import Network
from gnn_viz.nn.rules import RULES, coefficients
from gnn_viz.nn.sparse import Sparse
from gnn_viz.nn.trace import LayerTrace, Trace
from gnn_viz.training.inputs import as_input

DEPTH = 32
SHOWN_COLUMNS = 6
GCN_WIDTH = 4


class _Remembered[T]:
    """Indexing into an endless iterator."""

    def __init__(self, items: Iterator[T]) -> None:
        self._items = items
        self._seen: list[T] = []

    def __getitem__(self, index: int) -> T:
        while len(self._seen) <= index:
            self._seen.append(next(self._items))
        return self._seen[index]


class Walkthrough:
    """Columns propagate independently, so only those on show are computed."""

    def __init__(self, graph: Graph, use_weights: bool = False) -> None:
        self.graph, self.use_weights = graph, use_weights
        self.matrices = {rule: coefficients(graph.topology, rule, use_weights) for rule in RULES}
        start = probe(graph.features.values)
        self._probes = {r: _Remembered(layer_by_layer(m, start)) for r, m in self.matrices.items()}
        self._sequences: LRUCache[tuple[object, ...], _Remembered[np.ndarray]] = LRUCache(8)

    def strongest_columns(self, node: int | None) -> tuple[int, ...]:
        """The columns with most weight around this node, or else in the whole graph."""
        magnitudes = abs(self.graph.features.values)
        overall = magnitudes.sum(axis=0)
        nearby = overall
        if node is not None:
            nearby = dense(self.matrices["symmetric"][[node]] @ magnitudes)[0]
        return tuple(sorted(np.lexsort((-overall, -nearby))[:SHOWN_COLUMNS].tolist()))

    def values(self, rule: str, columns: tuple[int, ...], depth: int) -> np.ndarray:
        if (rule, columns) not in self._sequences:
            start = dense(self.graph.features.values[:, list(columns)])
            self._sequences[rule, columns] = _Remembered(layer_by_layer(self.matrices[rule], start))
        return self._sequences[rule, columns][depth]

    def layer(self, rule: str, columns: tuple[int, ...], depth: int) -> LayerTrace:
        inputs, output = (self.values(rule, columns, d) for d in (depth - 1, depth))
        return LayerTrace(None, self.matrices[rule], inputs, output)

    def receptive_field(self, rule: str, node: int, depth: int) -> np.ndarray:
        if (rule, node) not in self._sequences:
            self._sequences[rule, node] = _Remembered(receptive_fields(self.matrices[rule], node))
        return self._sequences[rule, node][depth]

    def totals(self, rule: str, depth: int) -> np.ndarray:
        """Each node's sum of magnitudes, over all columns."""
        return abs(self._probes[rule][depth]).sum(axis=1)

    def identity_classes(self, rule: str, depth: int) -> np.ndarray:
        return identity_classes(self._probes[rule][depth])

    @cached_property
    def looped_degree(self) -> np.ndarray:
        looped: sp.csr_array = self.matrices["self-loops"]
        return looped.sum(axis=1)

    @cached_property
    def untrained_gcn(self) -> Trace:
        """The complete rule, with Glorot weights that nothing has trained."""
        random = np.random.default_rng(0)
        inputs = [self.graph.features.width] + [GCN_WIDTH] * (DEPTH - 1)
        layers = [GCNLayer(width, GCN_WIDTH, False, random) for width in inputs]
        adjacency = Sparse.from_scipy(self.matrices["symmetric"])
        features = as_input(self.graph.features.values)
        return Network(layers, "relu", activate_last=True).trace(features, adjacency)
