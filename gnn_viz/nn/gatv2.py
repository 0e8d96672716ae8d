"""Dynamic graph attention (Brody, Alon and Yahav 2022, arXiv:2105.14491)."""

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import leaky_relu

from gnn_viz.nn.gat import NEGATIVE_SLOPE, AttentionLayer, dot_by_head
from gnn_viz.nn.layer import Steps
from gnn_viz.nn.randomness import NO_DROPOUT, Dropout, glorot
from gnn_viz.nn.sparse import Sparse


class GATv2Layer(AttentionLayer):
    """As GAT, but LeakyReLU comes before a, so each node can rank its senders its own way."""

    def __init__(
        self,
        inputs: int,
        width: int,
        heads: int,
        concatenate: bool,
        bias: bool,
        random: np.random.Generator,
    ) -> None:
        super().__init__(inputs, width, heads, concatenate, bias, random)
        self.query_weight = glorot(inputs, heads * width, random)
        self.a = glorot(heads, width, random)
        # As in PyG, each of the two projections has its own bias.
        self.inner_bias = nn.Parameter(torch.zeros(2, heads * width)) if bias else None

    def forward(self, h: Tensor | Sparse, adjacency: Sparse, drop: Dropout = NO_DROPOUT) -> Steps:
        h = drop(h)

        # z_j = h_j W and q_i = h_i Q                   nodes x (heads · width)
        z, q = h @ self.weight, h @ self.query_weight
        if self.inner_bias is not None:
            z, q = z + self.inner_bias[0], q + self.inner_bias[1]

        # e_ij = a · LeakyReLU(z_j + q_i)               edges x heads
        mixed = leaky_relu(
            adjacency.at_source(z).add_(adjacency.at_target(q)), NEGATIVE_SLOPE, inplace=True
        )
        (score,) = dot_by_head(mixed.unflatten(1, (self.heads, -1)), self.a)

        by_head = z.unflatten(1, (self.heads, -1))
        steps = {"projection": by_head, "query": q.view_as(by_head), "score": score}
        return steps | self.attend(adjacency, score, by_head, drop)
