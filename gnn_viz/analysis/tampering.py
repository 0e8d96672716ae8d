"""Controls for attention: the trained model run again with its weights on the edges replaced."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
import torch
from torch import Tensor

from gnn_viz.training.history import History

SWAPS = {
    "learned": "As learned",
    "uniform": "Uniform",
    "shuffled": "Shuffled",
    "untrained": "Untrained",
    "head-off": "One head off",
}


@torch.no_grad()
def scores_with(
    history: History, epoch: int, swap: str, layer: int = 1, head: int = 1
) -> np.ndarray:
    """The class scores. A swap is made in every layer, but "head-off" is for one head of one."""
    features, adjacency = history.inputs
    edges, random = adjacency.pattern, np.random.default_rng(0)

    def in_layer(number: int) -> Callable[[Tensor], Tensor]:
        def tamper(attention: Tensor) -> Tensor:
            if swap == "uniform":
                return adjacency.softmax(torch.zeros_like(attention))
            if swap == "shuffled":
                # Within each target's edges, so that the weights still sum to 1.
                places = edges.rows.numpy()[:, None] + random.random(attention.shape)
                return attention.gather(0, torch.from_numpy(places.argsort(axis=0)))
            if swap == "untrained":
                return torch.from_numpy(untrained[number - 1].steps["attention"])
            if swap == "head-off" and number == layer:
                return attention * (torch.arange(attention.shape[1]) != head - 1)
            return attention

        return tamper

    untrained = history.untrained.attending
    tampered = [replace(adjacency, tamper=in_layer(k + 1)) for k in range(len(untrained))]
    return history.network_at(epoch)(features, tampered).numpy()
