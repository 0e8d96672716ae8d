"""The peer: PyTorch Geometric, as its examples use it, or at its best."""

import numpy as np
import torch
from torch import Tensor
from torch.nn import Linear, ReLU, Sequential, functional
from torch_geometric.nn import ChebConv, GATConv, GATv2Conv, GCNConv, GINConv, SAGEConv
from torch_geometric.utils import add_self_loops, to_torch_csr_tensor

from gnn_viz import Graph, Settings
from gnn_viz.graphs.features import dense, rows_summing_to_one
from gnn_viz.graphs.splits import SPLITS
from gnn_viz.nn.network import ACTIVATIONS


class PygModel(torch.nn.Module):
    """Two layers with the given settings, on one graph.

    The examples have dense features and an edge list. `tuned` keeps sparse features sparse, drops
    out only their non-zeros, fuses Adam, and gives GCN a cached CSR matrix.
    """

    def __init__(self, graph: Graph, settings: Settings, tuned: bool = False) -> None:
        super().__init__()
        self.settings = settings
        values = graph.features.values
        values = rows_summing_to_one(values) if settings.normalise_features else values
        self.x = torch.tensor(dense(values), dtype=torch.float32)
        self.edge_index = torch.tensor(np.array(graph.topology.messages[:2]))
        self.y = torch.tensor(graph.labels)
        self.splits = [torch.tensor(graph.members(split)) for split in SPLITS]
        self.first, self.second = _layers(settings, graph.features.width, len(graph.classes))
        if tuned and not isinstance(values, np.ndarray):
            self.x = self.x.to_sparse_csr()
        if tuned and settings.model == "gcn":
            self.edge_index = to_torch_csr_tensor(self.edge_index.flip(0), size=graph.size)
            self.first.cached = self.second.cached = True
        if tuned and settings.model == "gat":
            # An edge list is GATConv's quicker input, and self-loops need adding only once.
            self.edge_index = add_self_loops(self.edge_index, num_nodes=graph.size)[0]
            self.first.add_self_loops = self.second.add_self_loops = False
        self.optimiser = torch.optim.Adam(
            self.parameters(), lr=settings.rate, weight_decay=settings.weight_decay, fused=tuned
        )

    def forward(self) -> Tensor:
        x = self.x
        if x.is_sparse_csr:
            kept = functional.dropout(x.values(), self.settings.dropout, self.training)
            x = torch.sparse_csr_tensor(x.crow_indices(), x.col_indices(), kept, x.shape)
        else:
            x = functional.dropout(x, self.settings.dropout, self.training)
        x = ACTIVATIONS[self.settings.activation][1](self.first(x, self.edge_index))
        x = functional.dropout(x, self.settings.dropout, self.training)
        return self.second(x, self.edge_index)

    def epoch(self) -> list[float]:
        self.step()
        return self.accuracies()

    def step(self) -> None:
        self.train()
        self.optimiser.zero_grad()
        train = self.splits[0]
        functional.cross_entropy(self()[train], self.y[train]).backward()
        self.optimiser.step()

    def accuracies(self) -> list[float]:
        self.eval()
        with torch.no_grad():
            right = self().argmax(dim=1) == self.y
        return [right[rows].float().mean().item() for rows in self.splits]


class _Alone(Linear):
    def forward(self, x: Tensor, _: Tensor) -> Tensor:
        return super().forward(x)


def _layers(settings: Settings, inputs: int, classes: int) -> tuple[torch.nn.Module, ...]:
    width, heads, bias = settings.width, settings.heads, settings.bias
    if settings.model == "gcn":
        return GCNConv(inputs, width, bias=bias), GCNConv(width, classes, bias=bias)
    sizes = (inputs, width), (width, classes)
    if settings.model == "sage":
        return tuple(SAGEConv(*size, bias=bias) for size in sizes)
    if settings.model == "cheb":
        return tuple(ChebConv(*size, settings.order, bias=bias) for size in sizes)
    if settings.model == "gin":
        mlps = (Sequential(Linear(i, width), ReLU(), Linear(width, o, bias=bias)) for i, o in sizes)
        return tuple(map(GINConv, mlps))
    if settings.model == "mlp":
        return tuple(_Alone(*size, bias=bias) for size in sizes)
    last_heads = 1 if settings.one_output_head else heads
    attend = GATv2Conv if settings.model == "gatv2" else GATConv
    return (
        attend(inputs, width, heads, dropout=settings.dropout),
        attend(width * heads, classes, last_heads, concat=False, dropout=settings.dropout),
    )
