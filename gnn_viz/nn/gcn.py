"""Graph convolution (Kipf and Welling 2017, arXiv:1609.02907)."""

import numpy as np
from torch import Tensor

from gnn_viz.nn.layer import Layer, Steps
from gnn_viz.nn.randomness import NO_DROPOUT, Dropout, glorot
from gnn_viz.nn.sparse import Sparse


class GCNLayer(Layer):
    """H' = S H W + b, where S is a propagation rule: in the paper, D̂^-½ Â D̂^-½.

    H is nodes x inputs, W is inputs x width, and S is nodes x nodes.
    """

    def __init__(self, inputs: int, width: int, bias: bool, random: np.random.Generator) -> None:
        super().__init__(width, bias)
        self.weight = glorot(inputs, width, random)

    def forward(self, h: Tensor | Sparse, adjacency: Sparse, drop: Dropout = NO_DROPOUT) -> Steps:
        # S (H W) equals the lecture's (S H) W, and is far cheaper when H is wide.
        transformed = adjacency @ (drop(h) @ self.weight)
        return {"transformed": transformed, "result": self.plus_bias(transformed)}
