"""torch's fused updates, called directly: on a small graph, `step` costs more than the update."""

from typing import Any

import torch
from torch import Tensor, nn
from torch.optim.adam import adam
from torch.optim.sgd import sgd

from gnn_viz.nn.network import Network
from gnn_viz.training.settings import Settings

MOMENTUM, BETAS, EPSILON = 0.9, (0.9, 0.999), 1e-8


class Optimiser:
    """`state` holds, for each parameter, what torch's optimiser would, under the same names."""

    def __init__(self, network: Network, settings: Settings) -> None:
        self._kind, self._rate = settings.optimiser, settings.rate
        first, rest = (list(part.parameters()) for part in (network.layers[:1], network.layers[1:]))
        decay = settings.weight_decay
        groups = (
            [(first, decay), (rest, 0.0)] if settings.decay_first_only else [(first + rest, decay)]
        )
        if settings.applies("walk_length"):
            # A table of embeddings is not decayed; its classifier is.
            groups = [(first, 0.0), (rest, decay)]
        self._groups = [group for group in groups if group[0]]
        self.state = {parameter: self._fresh(parameter) for parameter in first + rest}

    def _fresh(self, parameter: nn.Parameter) -> dict[str, Tensor]:
        if self._kind == "sgd":
            return {"momentum_buffer": torch.zeros_like(parameter)}
        moments = {name: torch.zeros_like(parameter) for name in ("exp_avg", "exp_avg_sq")}
        return {"step": parameter.new_zeros(()), **moments}

    def step(self, loss: Tensor) -> None:
        found = torch.autograd.grad(loss, list(self.state), materialize_grads=True)
        gradients = dict(zip(self.state, found, strict=True))
        with torch.no_grad():
            for parameters, decay in self._groups:
                # The fused kernels read a gradient's memory in order, whatever its strides.
                self._update(parameters, [gradients[p].contiguous() for p in parameters], decay)

    def _update(self, parameters: list[Any], gradients: list[Tensor], decay: float) -> None:
        held: list[Any] = [
            list(one) for one in zip(*(self.state[p].values() for p in parameters), strict=True)
        ]
        common: dict[str, Any] = {
            "lr": self._rate,
            "weight_decay": decay,
            "fused": True,
            "maximize": False,
        }
        if self._kind == "sgd":
            sgd(
                parameters,
                gradients,
                *held,
                momentum=MOMENTUM,
                dampening=0,
                nesterov=False,
                **common,
            )
            return
        steps, means, squares = held
        common |= {"beta1": BETAS[0], "beta2": BETAS[1], "eps": EPSILON, "amsgrad": False}
        adam(
            parameters,
            gradients,
            means,
            squares,
            [],
            steps,
            decoupled_weight_decay=self._kind == "adamw",
            **common,
        )
