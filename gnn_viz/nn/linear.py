"""A layer that ignores the graph: the MLP's, and the read-out after any model."""

import numpy as np
from torch import Tensor

from gnn_viz.nn.layer import Layer, Steps
from gnn_viz.nn.randomness import NO_DROPOUT, Dropout, glorot
from gnn_viz.nn.sparse import Sparse


class LinearLayer(Layer):
    """H' = H W + b."""

    def __init__(self, inputs: int, width: int, bias: bool, random: np.random.Generator) -> None:
        super().__init__(width, bias)
        self.weight = glorot(inputs, width, random)

    def forward(self, h: Tensor | Sparse, adjacency: Sparse, drop: Dropout = NO_DROPOUT) -> Steps:
        transformed = drop(h) @ self.weight
        return {"transformed": transformed, "result": self.plus_bias(transformed)}
