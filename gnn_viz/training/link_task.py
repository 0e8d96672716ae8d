"""Friend prediction: some edges are held out, and a pair's score is its embeddings' dot product."""

from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import softplus

from gnn_viz.errors import InputError
from gnn_viz.graphs.graph import Graph
from gnn_viz.graphs.splits import SPLITS
from gnn_viz.graphs.strangers import joined_pairs, pair_codes, pair_ends, strangers
from gnn_viz.graphs.subgraphs import with_edges

VALIDATION_SHARE, TEST_SHARE = 0.05, 0.10
FEWEST_EDGES = 4
MOST_PAIRS_MEASURED = 20_000


@dataclass(frozen=True)
class Pairs:
    """Edges, and as many pairs that are not joined. Each is 2 x pairs."""

    joined: np.ndarray
    apart: np.ndarray


class LinkTask:
    """The split depends on the graph alone, so that every model and seed meets the same one."""

    metrics = ("loss", "validation_loss", *(f"{split}_auc" for split in SPLITS))

    def __init__(self, graph: Graph) -> None:
        topology, self._size = graph.topology, graph.size
        # A pair is held out in both directions at once.
        codes = pair_codes(np.array([topology.source, topology.target]), self._size)
        edges = joined_pairs(topology)
        held = [max(1, round(share * len(edges))) for share in (VALIDATION_SHARE, TEST_SHARE)]
        free = self._size * (self._size - 1) // 2 - len(edges)
        if len(edges) < FEWEST_EDGES:
            raise InputError(f"Friend prediction needs at least {FEWEST_EDGES} edges. Add some.")
        if free <= sum(held):
            raise InputError(
                "Nearly every pair of nodes is joined, so there are no strangers to tell friends "
                "from. Use a sparser graph."
            )
        random = np.random.default_rng(0)
        joined = np.split(random.permutation(edges), np.cumsum(held))
        wanted = min(free, sum(held) + min(len(edges), MOST_PAIRS_MEASURED))
        apart = np.split(strangers(topology, wanted, random), np.cumsum(held), axis=1)
        self.pairs = {
            split: Pairs(
                pair_ends(joined[k][:MOST_PAIRS_MEASURED], self._size),
                apart[k][:, :MOST_PAIRS_MEASURED],
            )
            for split, k in zip(SPLITS, (2, 0, 1), strict=True)
        }
        self._taught = np.sort(joined[2])
        self._taught_ends = pair_ends(self._taught, self._size)
        self.seen = with_edges(graph, ~np.isin(codes, np.concatenate(joined[:2])))

    def loss(self, embedding: Tensor, random: np.random.Generator) -> Tensor:
        """Training's edges against fresh random pairs, drawn without regard to held-out ones."""
        apart = random.integers(self._size, size=(2, len(self._taught)))
        codes = pair_codes(apart, self._size)
        is_edge = self._taught[np.searchsorted(self._taught[:-1], codes)] == codes
        apart = apart[:, ~is_edge & (apart[0] != apart[1])]
        return _loss(pair_scores(embedding, self._taught_ends), pair_scores(embedding, apart))

    def scores(self, embedding: Tensor, split: str) -> tuple[Tensor, Tensor]:
        pairs = self.pairs[split]
        return pair_scores(embedding, pairs.joined), pair_scores(embedding, pairs.apart)

    def measure(self, embedding: Tensor) -> tuple[float, ...]:
        scored = [self.scores(embedding.detach(), split) for split in SPLITS]
        losses = (float(_loss(*pair)) for pair in scored[:2])
        return (*losses, *(auc(joined.numpy(), apart.numpy()) for joined, apart in scored))


def pair_scores(embedding: Tensor, ends: np.ndarray) -> Tensor:
    one, other = (
        embedding.index_select(0, torch.from_numpy(np.ascontiguousarray(e)).to(embedding.device))
        for e in ends
    )
    return torch.linalg.vecdot(one, other)


def _loss(joined: Tensor, apart: Tensor) -> Tensor:
    return (softplus(-joined).mean() + softplus(apart).sum() / max(len(apart), 1)) / 2


def auc(joined: np.ndarray, apart: np.ndarray) -> float:
    """The chance that an edge outscores a pair of strangers; a tie counts half."""
    ranked = np.sort(apart)
    beaten = np.searchsorted(ranked, joined, "left") + np.searchsorted(ranked, joined, "right")
    return float(beaten.mean() / (2 * len(apart)))


def average_precision(joined: np.ndarray, apart: np.ndarray) -> float:
    """The mean, over the edges, of the share of edges among pairs that score at least as high."""
    edges, others = (len(s) - np.searchsorted(np.sort(s), joined) for s in (joined, apart))
    return float((edges / (edges + others)).mean())
