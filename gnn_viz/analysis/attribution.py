"""Why a node got its prediction: four measures of each message that can affect it."""

from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd
import scipy.sparse as sp

from gnn_viz.analysis.attention import head_mean
from gnn_viz.analysis.surroundings import Surroundings, within
from gnn_viz.graphs.topology import Topology
from gnn_viz.nn.trace import LayerTrace, Trace

MEASURES = {
    "attention": "Attention",
    "gatt": "GAtt",
    "gradient": "Gradient",
    "deletion": "Deletion",
}
# In units of `Surroundings.size`: one pass of reruns, and all of them.
BATCH_SIZE, MOST_RERUN = 60_000, 20_000_000
CURVE_STEPS, RANDOM_ORDERS = 12, 10


def gatt(layers: Sequence[LayerTrace], node: int) -> sp.csr_array:
    """Target x source credits for the node's output (Shin et al., arXiv:2406.04612)."""
    reach = (np.arange(layers[0].adjacency.shape[0]) == node).astype(float)
    credits = sp.csr_array(layers[0].adjacency.shape)
    for matrix in map(head_mean, reversed(layers)):
        credits = credits + sp.diags_array(reach) @ matrix
        reach = reach @ matrix
    return credits


class Explanation:
    """`table` has a row a message: source, target and edge as rows of the graph, and `MEASURES`.

    A measure that the run cannot give is NaN. Without `surroundings` there are no reruns.
    """

    def __init__(
        self, topology: Topology, trace: Trace, node: int, surroundings: Surroundings | None
    ) -> None:
        self.label, self.surroundings = int(trace.predicted[node]), surroundings
        layers = trace.attending
        links = sum(map(_structure, layers or trace.layers[:1]), topology.adjacency)
        listeners = surroundings.listeners if surroundings else within(links, node, len(layers) - 1)
        heard = links[listeners].tocoo()
        source, target = heard.col, listeners[heard.row]
        edge = topology.edges_between(source, target)
        self.table = pd.DataFrame(
            {"source": source, "target": target, "edge": np.where(source == target, -1, edge)}
            | dict.fromkeys(MEASURES, np.nan)
        )
        if layers and len(source):
            mean = np.mean([head_mean(layer)[target, source] for layer in layers], axis=0)
            self.table["attention"], self.table["gatt"] = mean, gatt(layers, node)[target, source]
        if surroundings and len(source):
            at = np.searchsorted(surroundings.nodes, [target, source])
            self.table["gradient"] = surroundings.gradient(self.label)[at[0], at[1]].astype(float)

    def ranked_edges(self, measure: str) -> np.ndarray:
        """The edges that can be deleted, the highest first by the sum of their two directions."""
        edges = self.table[self.table["edge"] >= 0].groupby("edge")[measure]
        scores = edges.mean() if measure == "deletion" else edges.sum()
        return scores.sort_values(ascending=False, kind="stable").index.to_numpy()

    def delete_each(self) -> Iterator[float]:
        """Fill in `deletion`, yielding the share done. A huge field gets its steepest edges'."""
        if self.surroundings is None:
            return
        slopes = self.table[self.table["edge"] >= 0].groupby("edge")["gradient"].sum().abs()
        edges = slopes.nlargest(max(1, MOST_RERUN // self.surroundings.size)).index.to_numpy()
        chances: list[float] = []
        for batch in self._reruns([[], *edges[:, None]]):
            chances += batch
            yield len(chances) / (len(edges) + 1)
        falls = pd.Series(chances[0] - np.array(chances[1:]), edges)
        self.table["deletion"] = self.table["edge"].map(falls)

    def deletion_curves(self) -> Iterator[tuple[str, np.ndarray]]:
        """The probability as each measure's top edges go one by one; "random" is a mean."""
        if self.surroundings is None:
            return
        random = np.random.default_rng(0)
        known = [m for m in MEASURES if self.table[m].notna().any()]
        orders = {measure: [self.ranked_edges(measure)] for measure in known}
        edges = self.ranked_edges("gradient")
        orders["random"] = [random.permutation(edges) for _ in range(RANDOM_ORDERS)]
        steps = range(min(CURVE_STEPS, len(edges)) + 1)
        for name, some in orders.items():
            batches = self._reruns([order[:count] for order in some for count in steps])
            yield name, np.concatenate(list(batches)).reshape(len(some), -1).mean(axis=0)

    def _reruns(self, removals: Sequence[Sequence[int] | np.ndarray]) -> Iterator[list[float]]:
        assert self.surroundings is not None
        count = max(1, BATCH_SIZE // self.surroundings.size)
        for start in range(0, len(removals), count):
            chances = self.surroundings.probabilities(removals[start : start + count])
            yield chances[:, self.label].tolist()


def _structure(layer: LayerTrace) -> sp.csr_array:
    links = layer.adjacency
    return sp.csr_array((np.ones(links.nnz), links.indices, links.indptr), shape=links.shape)
