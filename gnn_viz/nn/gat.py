"""Graph attention (Veličković et al. 2018, arXiv:1710.10903)."""

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import leaky_relu

from gnn_viz.nn.layer import Layer, Steps
from gnn_viz.nn.randomness import NO_DROPOUT, Dropout, glorot
from gnn_viz.nn.sparse import Sparse

NEGATIVE_SLOPE = 0.2
FEW_VALUES = 8000


class AttentionLayer(Layer):
    """h'_i = Σ_j α_ij z_j + b for each head, over i's neighbours j and i itself.

    The heads are concatenated or, in a network's last layer, averaged.
    """

    def __init__(
        self,
        inputs: int,
        width: int,
        heads: int,
        concatenate: bool,
        bias: bool,
        random: np.random.Generator,
    ) -> None:
        super().__init__(heads * width if concatenate else width, bias)
        self.heads, self.concatenate = heads, concatenate
        self.weight = glorot(inputs, heads * width, random)

    def attend(self, adjacency: Sparse, scores: Tensor, z: Tensor, drop: Dropout) -> Steps:
        # α_ij = softmax over j                         edges x heads
        attention = adjacency.along(adjacency.softmax(scores))

        # Σ_j α_ij z_j. The authors' code drops out z as well as α.
        summed = Sparse(adjacency.pattern, drop(attention)) @ drop(z)

        joined = summed.flatten(1) if self.concatenate or self.heads == 1 else summed.mean(dim=1)
        steps = {"attention": attention, "summed": summed, "joined": joined}
        return steps | {"result": self.plus_bias(joined)}


class GATLayer(AttentionLayer):
    def __init__(
        self,
        inputs: int,
        width: int,
        heads: int,
        concatenate: bool,
        bias: bool,
        random: np.random.Generator,
    ) -> None:
        super().__init__(inputs, width, heads, concatenate, bias, random)
        # The paper's vector a, cut into the half that meets z_j and the half that meets z_i.
        self.a_source = glorot(heads, width, random)
        self.a_target = glorot(heads, width, random)

    def forward(self, h: Tensor | Sparse, adjacency: Sparse, drop: Dropout = NO_DROPOUT) -> Steps:
        # z_i = h_i W                                   nodes x heads x width
        z = (drop(h) @ self.weight).unflatten(1, (self.heads, -1))

        # e_ij = a_source · z_j + a_target · z_i        edges x heads
        as_source, as_target = dot_by_head(z, self.a_source, self.a_target)
        score = adjacency.at_source(as_source).add_(adjacency.at_target(as_target))
        rectified = leaky_relu(score, NEGATIVE_SLOPE)

        return {
            "projection": z,
            "as_source": as_source,
            "as_target": as_target,
            "score": score,
            "rectified": rectified,
            **self.attend(adjacency, rectified, z, drop),
        }


def dot_by_head(z: Tensor, *vectors: Tensor) -> list[Tensor]:
    """a · z for each row and head, for each a of heads x width."""
    if z.numel() <= FEW_VALUES:
        return [(z * a).sum(dim=2) for a in vectors]
    # Summing over a short axis is slow, so each a becomes a block-diagonal matrix.
    eye = torch.eye(z.shape[1], dtype=z.dtype, device=z.device)[:, None, :]
    return [z.flatten(1) @ (eye * a[:, :, None]).flatten(0, 1) for a in vectors]
