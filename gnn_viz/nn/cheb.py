"""ChebNet (Defferrard, Bresson and Vandergheynst 2016, arXiv:1606.09375)."""

import numpy as np
import torch
from torch import Tensor

from gnn_viz.nn.layer import Layer, Steps
from gnn_viz.nn.randomness import NO_DROPOUT, Dropout, glorot
from gnn_viz.nn.sparse import Sparse


class ChebLayer(Layer):
    """H' = Σ_k T_k(L̂) H W_k + b, for k from 0 to K - 1. `adjacency` is L̂, the scaled Laplacian."""

    def __init__(
        self, inputs: int, width: int, order: int, bias: bool, random: np.random.Generator
    ) -> None:
        super().__init__(width, bias)
        self.order = order
        self.weight = glorot(inputs, order * width, random)

    def forward(self, h: Tensor | Sparse, adjacency: Sparse, drop: Dropout = NO_DROPOUT) -> Steps:
        # T_0 = I, T_1 = L̂ and T_k = 2 L̂ T_k-1 - T_k-2, applied to all the H W_k side by side.
        filtered = [drop(h) @ self.weight]
        for k in range(1, self.order):
            step = adjacency @ filtered[-1]
            filtered.append(step if k == 1 else 2 * step - filtered[-2])
        terms = torch.stack([t.chunk(self.order, dim=1)[k] for k, t in enumerate(filtered)], dim=1)
        transformed = terms.sum(dim=1)
        steps = {"projection": filtered[0], "terms": terms, "transformed": transformed}
        return steps | {"result": self.plus_bias(transformed)}
