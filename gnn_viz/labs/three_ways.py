"""One GCN layer, written three ways. The Code lab shows these functions as they stand here."""

import torch
from torch import Tensor


def dense_matrices(h: Tensor, edges: Tensor, w: Tensor) -> Tensor:
    source, target = edges
    a = torch.eye(len(h))
    a[target, source] = 1

    # Degrees count the self-loop.
    d = a.sum(dim=1).rsqrt().diag()

    return torch.relu(d @ a @ d @ h @ w)


def gather_and_add(h: Tensor, edges: Tensor, w: Tensor) -> Tensor:
    loops = torch.arange(len(h)).expand(2, -1)
    source, target = torch.cat([edges, loops], 1)
    d = torch.bincount(target).rsqrt()

    # One message for each edge.
    scale = d[source] * d[target]
    messages = scale[:, None] * h[source]

    sums = torch.zeros_like(h)
    sums.index_add_(0, target, messages)
    return torch.relu(sums @ w)


def with_pyg(h: Tensor, edges: Tensor, w: Tensor) -> Tensor:
    from torch_geometric.nn import GCNConv

    layer = GCNConv(*w.shape, bias=False)

    # PyG keeps W transposed.
    layer.lin.weight.data = w.T

    return torch.relu(layer(h, edges))
