"""The sparse matrix that features, propagation and attention all run on.

Each operation is written here in plain torch, which serves small graphs and GPUs. `kernels` has the
same for large graphs on a CPU.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import scipy.sparse as sp
import torch
from torch import Tensor
from torch.nn.functional import embedding_bag

from gnn_viz.nn import kernels
from gnn_viz.nn.pattern import Pattern

DENSE_CELLS = 10_000


@dataclass(frozen=True, eq=False)
class Sparse:
    """With values of entries x heads, it is one matrix for each head.

    `tamper` lets an experiment change what a layer sends along the entries: to mask each message,
    or to replace attention.
    """

    pattern: Pattern
    values: Tensor
    tamper: Callable[[Tensor], Tensor] | None = None

    @classmethod
    def from_scipy(cls, matrix: sp.csr_array, dtype: torch.dtype = torch.float32) -> Self:
        return cls(Pattern.of(matrix, matrix.shape[1]), torch.tensor(matrix.data, dtype=dtype))

    def to_scipy(self) -> sp.csr_array:
        parts = (self.values.numpy(), self.pattern.columns.numpy(), self.pattern.offsets.numpy())
        return sp.csr_array(parts, shape=self.pattern.shape)

    def to(self, device: torch.device) -> Sparse:
        return (
            self
            if device == self.values.device
            else Sparse(self.pattern.to(device), self.values.to(device))
        )

    def at_source(self, per_node: Tensor) -> Tensor:
        """Copy each node's row to the edges that leave it."""
        if self.pattern.plain:
            return _gathered(per_node, self.pattern.columns)
        return kernels.Gather.apply(per_node, self.pattern, True)

    def at_target(self, per_node: Tensor) -> Tensor:
        """Copy each node's row to the edges that enter it."""
        if self.pattern.plain:
            return _gathered(per_node, self.pattern.rows)
        return kernels.Gather.apply(per_node, self.pattern, False)

    def softmax(self, scores: Tensor) -> Tensor:
        """Turn edges x heads into weights that sum to 1 over each target's edges."""
        if not self.pattern.plain:
            return kernels.Softmax.apply(scores, self.pattern)
        rows = _spread(self.pattern.rows, scores)
        zeros = scores.new_zeros(self.pattern.shape[0], scores.shape[1])
        peaks = zeros.scatter_reduce(0, rows, scores.detach(), "amax", include_self=False)
        powers = (scores - peaks.gather(0, rows)).exp()
        return powers / zeros.scatter_add(0, rows, powers).gather(0, rows)

    def along(self, per_entry: Tensor) -> Tensor:
        return per_entry if self.tamper is None else self.tamper(per_entry)

    def largest(self, per_node: Tensor) -> Tensor:
        """Each target's largest value among its senders, column by column; 0 if it has none."""
        at, index = self.pattern, self.pattern.columns
        if self.tamper is not None:
            per_node, index = self.tamper(self.at_source(per_node)), at.entries
        return embedding_bag(index, per_node, at.offsets, mode="max", include_last_offset=True)

    def __matmul__(self, dense: Tensor) -> Tensor:
        """Multiply by nodes x width or, head by head, by nodes x heads x width."""
        at = self.pattern
        if self.values.dim() == 1 and at.shape[0] * at.shape[1] <= DENSE_CELLS:
            return self._dense @ dense
        if not at.plain:
            return kernels.Product.apply(self.values, dense, at)
        messages = self.values.unsqueeze(-1) * _gathered(dense, at.columns)
        sums = dense.new_zeros(at.shape[0], *dense.shape[1:])
        return sums.scatter_add_(0, _spread(at.rows, messages), messages)

    @cached_property
    def _dense(self) -> Tensor:
        at = self.pattern
        return self.values.new_zeros(at.shape).index_put((at.rows, at.columns), self.values)


def _spread(index: Tensor, like: Tensor) -> Tensor:
    return index.view(-1, *[1] * (like.dim() - 1)).expand(-1, *like.shape[1:])


def _gathered(values: Tensor, index: Tensor) -> Tensor:
    # Unlike `index_select`, `gather` has a gradient that is quick on small tensors.
    return values.gather(0, _spread(index, values))
