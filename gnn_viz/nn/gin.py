"""The graph isomorphism network (Xu, Hu, Leskovec and Jegelka 2019, arXiv:1810.00826)."""

import numpy as np
import torch
from torch import Tensor, nn

from gnn_viz.nn.layer import Layer, Steps
from gnn_viz.nn.randomness import NO_DROPOUT, Dropout, glorot
from gnn_viz.nn.sparse import Sparse


class GINLayer(Layer):
    """h'_i = MLP(h_i + Σ_j h_j): GIN-0, with an MLP of two layers. `adjacency` is A + I."""

    def __init__(
        self, inputs: int, inner: int, width: int, bias: bool, random: np.random.Generator
    ) -> None:
        super().__init__(width, bias)
        self.weight = glorot(inputs, inner, random)
        self.inner_bias = nn.Parameter(torch.zeros(inner))
        self.second_weight = glorot(inner, width, random)

    def forward(self, h: Tensor | Sparse, adjacency: Sparse, drop: Dropout = NO_DROPOUT) -> Steps:
        # The MLP's first product is linear, so it may come before the sum.
        inner = torch.relu(adjacency @ (drop(h) @ self.weight) + self.inner_bias)
        transformed = inner @ self.second_weight
        return {"inner": inner, "transformed": transformed, "result": self.plus_bias(transformed)}
