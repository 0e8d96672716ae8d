"""GraphSAGE (Hamilton, Ying and Leskovec 2017, arXiv:1706.02216).

h'_i = [h_i ‖ aggregate of i's neighbours] W + b. The two halves of W are applied apart, which is
the same and spares the concatenation. As in PyG, the output is not scaled to length 1.
"""

import numpy as np
import torch
from torch import Tensor, nn

from gnn_viz.nn.layer import Layer, Steps
from gnn_viz.nn.randomness import NO_DROPOUT, Dropout, glorot
from gnn_viz.nn.sparse import Sparse

# PyG keeps the input's width in these two aggregators, which on Cora means millions of weights.
WIDEST_AGGREGATE = 32


class MeanSAGELayer(Layer):
    """`adjacency` holds 1/degree on each edge, and no self-loops of its own."""

    def __init__(self, inputs: int, width: int, bias: bool, random: np.random.Generator) -> None:
        super().__init__(width, bias)
        self.weight = glorot(2 * inputs, width, random)

    def forward(self, h: Tensor | Sparse, adjacency: Sparse, drop: Dropout = NO_DROPOUT) -> Steps:
        h, (for_self, for_neighbours) = drop(h), self.weight.chunk(2)
        transformed = h @ for_self + adjacency @ (h @ for_neighbours)
        return {"transformed": transformed, "result": self.plus_bias(transformed)}


class _LearnedAggregate(Layer):
    def __init__(self, inputs: int, width: int, bias: bool, random: np.random.Generator) -> None:
        super().__init__(width, bias)
        self.size = min(inputs, WIDEST_AGGREGATE)
        self.weight = glorot(inputs + self.size, width, random)

    def aggregate(self, h: Tensor | Sparse, adjacency: Sparse, drop: Dropout) -> Steps:
        raise NotImplementedError

    def forward(self, h: Tensor | Sparse, adjacency: Sparse, drop: Dropout = NO_DROPOUT) -> Steps:
        h = drop(h)
        steps = self.aggregate(h, adjacency, drop)
        transformed = h @ self.weight[: -self.size] + steps["aggregate"] @ self.weight[-self.size :]
        return steps | {"transformed": transformed, "result": self.plus_bias(transformed)}


class PoolSAGELayer(_LearnedAggregate):
    """The aggregate is the largest ReLU(h_j P + c) among the neighbours, column by column."""

    def __init__(self, inputs: int, width: int, bias: bool, random: np.random.Generator) -> None:
        super().__init__(inputs, width, bias, random)
        self.pool_weight = glorot(inputs, self.size, random)
        self.pool_bias = nn.Parameter(torch.zeros(self.size))

    def aggregate(self, h: Tensor | Sparse, adjacency: Sparse, drop: Dropout) -> Steps:
        pooled = torch.relu(h @ self.pool_weight + self.pool_bias)
        return {"pooled": pooled, "aggregate": adjacency.largest(pooled)}


class LSTMSAGELayer(_LearnedAggregate):
    """The aggregate is an LSTM's state after the last real neighbour; PyG reads it after padding.

    Training reads the neighbours in a fresh random order each time, and evaluation in row order.
    """

    def __init__(self, inputs: int, width: int, bias: bool, random: np.random.Generator) -> None:
        super().__init__(inputs, width, bias, random)
        self.input_gates = glorot(inputs, 4 * self.size, random)
        self.state_gates = glorot(self.size, 4 * self.size, random)
        self.gate_bias = nn.Parameter(torch.zeros(4 * self.size))

    def aggregate(self, h: Tensor | Sparse, adjacency: Sparse, drop: Dropout) -> Steps:
        edges = adjacency.pattern
        order, counts, last = edges.in_turns(drop.random)
        messages = adjacency.along(adjacency.at_source(h @ self.input_gates))
        heard = messages.index_select(0, order) + self.gate_bias
        state = memory = heard.new_zeros(edges.shape[0], self.size)
        states = []
        # At each turn, every node that has a neighbour left reads one. Such nodes come first.
        for gates in heard.split(counts):
            gates = torch.addmm(gates, state[: len(gates)], self.state_gates)
            write, keep, _, show = gates.sigmoid().chunk(4, dim=1)
            candidate = gates[:, 2 * self.size : 3 * self.size].tanh()
            memory = keep * memory[: len(gates)] + write * candidate
            state = show * memory.tanh()
            states.append(state)
        after = torch.cat([*states, heard.new_zeros(1, self.size)])
        return {"states": after[torch.argsort(order)], "aggregate": after[last]}
