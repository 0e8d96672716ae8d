"""Sparse products and the softmax for large graphs on a CPU, with their gradients.

All run on `embedding_bag` with per-sample weights, which is a quick CSR product.
"""

from typing import Any

import torch
from torch import Tensor

from gnn_viz.nn.pattern import Pattern

SUM, MAX = 0, 2  # embedding_bag's modes
CACHED_VALUES = 1 << 17  # about what stays in a processor's cache


def bags(
    dense: Tensor, index: Tensor, offsets: Tensor, weights: Tensor | None = None, mode: int = SUM
) -> Tensor:
    """Row i combines `dense[index[k]]` for k from `offsets[i]` up to `offsets[i + 1]`."""
    table = dense.detach().contiguous()
    scale = None if weights is None else weights.detach().contiguous()
    return torch.embedding_bag(table, index, offsets, False, mode, False, scale, True)[0]


def _product(pattern: Pattern, values: Tensor, dense: Tensor, transposed: bool) -> Tensor:
    if values.dim() == 1:
        if transposed:
            pattern, order = pattern.transposed
            values = values.index_select(0, order)
        return bags(dense, pattern.columns, pattern.offsets, values)
    stacked, places = pattern.by_head(values.shape[1], transposed)
    weights = values.reshape(-1).index_select(0, places)
    return bags(dense.flatten(0, 1), stacked.columns, stacked.offsets, weights).view(
        -1, *dense.shape[1:]
    )


def _dots(pattern: Pattern, at_rows: Tensor, at_columns: Tensor) -> Tensor:
    """For each entry and head, its row's vector · its column's, a cacheful at a time."""
    left, right, width = at_rows.flatten(1), at_columns.flatten(1), at_rows.shape[-1]
    by_head = torch.eye(left.shape[1] // width, dtype=left.dtype).repeat_interleave(width, dim=0)
    dots, step = (
        left.new_empty(len(pattern.columns), by_head.shape[1]),
        1 + CACHED_VALUES // left.shape[1],
    )
    for rows, columns, out in zip(
        *(t.split(step) for t in (pattern.rows, pattern.columns, dots)), strict=True
    ):
        torch.mm(left.index_select(0, rows).mul_(right.index_select(0, columns)), by_head, out=out)
    return dots


class Product(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, values: Tensor, dense: Tensor, pattern: Pattern) -> Tensor:
        ctx.pattern = pattern
        ctx.save_for_backward(values, dense if values.requires_grad else None)
        return _product(pattern, values, dense, transposed=False)

    @staticmethod
    def backward(ctx: Any, *gradients: Tensor) -> tuple[Tensor | None, Tensor | None, None]:
        gradient, (values, dense) = gradients[0].contiguous(), ctx.saved_tensors
        of_values = of_dense = None
        if ctx.needs_input_grad[1]:
            of_dense = _product(ctx.pattern, values, gradient, transposed=True)
        if ctx.needs_input_grad[0]:
            of_values = _dots(ctx.pattern, gradient, dense).view_as(values)
        return of_values, of_dense, None


class Gather(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, dense: Tensor, pattern: Pattern, by_column: bool) -> Tensor:
        ctx.pattern, ctx.by_column = pattern, by_column
        return dense.index_select(0, pattern.columns if by_column else pattern.rows)

    @staticmethod
    def backward(ctx: Any, *gradients: Tensor) -> tuple[Tensor, None, None]:
        at, order = ctx.pattern.transposed if ctx.by_column else (ctx.pattern, ctx.pattern.entries)
        return bags(gradients[0], order, at.offsets), None, None


def _over_row(pattern: Pattern, per_entry: Tensor, mode: int = SUM) -> Tensor:
    """Give each entry the sum, or the maximum, of the entries in its row."""
    return bags(per_entry, pattern.entries, pattern.offsets, mode=mode).index_select(
        0, pattern.rows
    )


class Softmax(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, scores: Tensor, pattern: Pattern) -> Tensor:
        # Softmax ignores a shift, which is needed, and slow, only where exp could overflow.
        low, high = scores.aminmax()
        if not -40 < low <= high < 40:
            scores = scores - _over_row(pattern, scores, MAX)
        weights = scores.exp()
        weights /= _over_row(pattern, weights)
        ctx.pattern = pattern
        ctx.save_for_backward(weights)
        return weights

    @staticmethod
    def backward(ctx: Any, *gradients: Tensor) -> tuple[Tensor, None]:
        (weights,) = ctx.saved_tensors
        scaled = weights * gradients[0]
        return scaled.addcmul_(weights, _over_row(ctx.pattern, scaled), value=-1), None
