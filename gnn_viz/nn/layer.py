"""What every layer has in common."""

import torch
from torch import Tensor, nn

from gnn_viz.nn.randomness import Dropout
from gnn_viz.nn.sparse import Sparse

# What a layer computed, by name and in order. "result" is what it hands on, before the activation.
type Steps = dict[str, Tensor]


class Layer(nn.Module):
    """Maps nodes x inputs to nodes x `width`, and reports each step on the way."""

    def __init__(self, width: int, bias: bool) -> None:
        super().__init__()
        self.width = width
        self.bias = nn.Parameter(torch.zeros(width)) if bias else None

    def forward(self, h: Tensor | Sparse, adjacency: Sparse, drop: Dropout) -> Steps:
        raise NotImplementedError

    def plus_bias(self, values: Tensor) -> Tensor:
        return values if self.bias is None else values + self.bias
