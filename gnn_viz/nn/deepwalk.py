"""DeepWalk (Perozzi, Al-Rfou and Skiena 2014, arXiv:1403.6652), with negative sampling."""

import numpy as np
import scipy.sparse as sp
import torch
from torch import Tensor, nn
from torch.nn.functional import embedding, softplus

from gnn_viz.nn.layer import Layer, Steps
from gnn_viz.nn.randomness import NO_DROPOUT, Dropout
from gnn_viz.nn.sparse import Sparse

# Each true pair is set against this many random ones, estimated from a few shared strangers.
NEGATIVES, STRANGERS = 5, 32


class EmbeddingTable(Layer):
    """A row of free numbers for each node. It hears neither features nor neighbours."""

    def __init__(self, nodes: int, width: int, random: np.random.Generator) -> None:
        super().__init__(width, bias=False)
        self.table = nn.Parameter(torch.tensor(random.normal(0, 0.1, (nodes, width))).float())
        self.context = nn.Parameter(torch.zeros(nodes, width))

    def forward(self, h: Tensor | Sparse, adjacency: Sparse, drop: Dropout = NO_DROPOUT) -> Steps:
        # Only the walks teach the table, so labels never reach it.
        return {"result": self.table.detach()}

    def skip_gram_loss(self, walks: np.ndarray, window: int, random: np.random.Generator) -> Tensor:
        """-log σ(z_i · c_j) for j within `window` steps of i; -log σ(-z_i · c_k) for random k."""
        nodes = torch.from_numpy(walks)
        z = embedding(nodes, self.table)
        apart = (torch.arange(nodes.shape[1])[:, None] - torch.arange(nodes.shape[1])).abs()
        near = ((apart > 0) & (apart <= window)).float()
        together = softplus(-z @ embedding(nodes, self.context).transpose(1, 2)).mean(dim=0)
        strangers = torch.from_numpy(random.choice(walks.ravel(), (len(walks), STRANGERS)))
        by_chance = softplus(z @ embedding(strangers, self.context).transpose(1, 2))
        return (together * near).sum() / near.sum() + NEGATIVES * by_chance.mean()


def random_walks(
    links: sp.csr_array, starts: np.ndarray, length: int, random: np.random.Generator
) -> np.ndarray:
    """Starts x length. Row i of `links` lists where i can step; at a dead end a walk stays put."""
    walks = np.repeat(starts[:, None], length, axis=1).astype(np.int64)
    degree, steps = np.diff(links.indptr), np.append(links.indices, 0)
    for turn, draw in enumerate(random.random((length - 1, len(starts))), 1):
        here = walks[:, turn - 1]
        onward = steps[links.indptr[here] + (draw * degree[here]).astype(int)]
        walks[:, turn] = np.where(degree[here] > 0, onward, here)
    return walks
