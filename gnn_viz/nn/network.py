"""Layers in a row, with an activation between them."""

from collections.abc import Callable, Iterable

import torch
from torch import Tensor, nn

from gnn_viz.nn.layer import Layer
from gnn_viz.nn.randomness import NO_DROPOUT, Dropout
from gnn_viz.nn.sparse import Sparse
from gnn_viz.nn.trace import LayerTrace, Trace

ACTIVATIONS: dict[str, tuple[str, Callable[[Tensor], Tensor]]] = {
    "relu": ("ReLU", torch.relu),
    "elu": ("ELU", nn.functional.elu),
    "tanh": ("tanh", torch.tanh),
    "none": ("none", lambda values: values),
}


class Network(nn.Module):
    """The last layer gives class scores, so it has no activation unless `activate_last`.

    With `residual`, each layer between the first and the last adds its input to its output.
    """

    def __init__(
        self,
        layers: Iterable[Layer],
        activation: str,
        activate_last: bool = False,
        residual: bool = False,
    ) -> None:
        super().__init__()
        self.layers = nn.ModuleList(layers)
        self.activations = [activation] * len(self.layers)
        if not activate_last:
            self.activations[-1] = "none"
        self.skips = [residual and 0 < k < len(self.layers) - 1 for k in range(len(self.layers))]

    def forward(
        self, h: Tensor | Sparse, adjacency: Sparse | list[Sparse], drop: Dropout = NO_DROPOUT
    ) -> Tensor:
        """With a list of adjacencies, each layer takes its own."""
        each = [adjacency] if isinstance(adjacency, Sparse) else adjacency
        for k, layer in enumerate(self.layers):
            result = layer.forward(h, each[min(k, len(each) - 1)], drop)["result"]
            h = output = self._finish(k, h, result)
        return output

    def _finish(self, k: int, h: Tensor | Sparse, result: Tensor) -> Tensor:
        output = ACTIVATIONS[self.activations[k]][1](result)
        return output + h if self.skips[k] and isinstance(h, Tensor) else output

    @torch.no_grad()
    def trace(self, h: Tensor | Sparse, adjacency: Sparse) -> Trace:
        """A forward pass without dropout that keeps every step."""
        traces = []
        matrix = adjacency.to_scipy()
        for k, layer in enumerate(self.layers):
            steps = layer(h, adjacency)
            output = self._finish(k, h, steps["result"])
            traces.append(
                LayerTrace(
                    kind=type(layer),
                    adjacency=matrix,
                    inputs=h.to_scipy() if isinstance(h, Sparse) else h.numpy(),
                    weights={name: p.detach().numpy() for name, p in layer.named_parameters()},
                    steps={name: step.numpy() for name, step in steps.items()},
                    activation=self.activations[k],
                    residual=self.skips[k],
                    output=output.numpy(),
                )
            )
            h = output
        return Trace(tuple(traces))
