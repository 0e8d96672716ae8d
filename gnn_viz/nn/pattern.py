"""Where a sparse matrix has entries, and the orderings of them that products need."""

from functools import cached_property
from typing import Self

import numpy as np
import scipy.sparse as sp
import torch
from torch import Tensor

# Up to this many entries, calling Python costs more than a clever product saves.
FEW_ENTRIES = 600


class Pattern:
    """Entries in row order. For a graph, rows are targets and columns are sources."""

    def __init__(self, offsets: Tensor, columns: Tensor, width: int) -> None:
        self.offsets, self.columns = offsets, columns
        self.shape = (len(offsets) - 1, width)
        # Whether torch's own gather and scatter are the way to go, as they are on a GPU.
        self.plain = len(columns) <= FEW_ENTRIES or not columns.is_cpu
        self._by_head: dict[tuple[int, bool], tuple[Pattern, Tensor]] = {}

    @classmethod
    def of(cls, matrix: sp.csr_array | sp.csc_array, width: int) -> Self:
        offsets, columns = (
            torch.tensor(a, dtype=torch.int64) for a in (matrix.indptr, matrix.indices)
        )
        return cls(offsets, columns, width)

    def to(self, device: torch.device) -> Pattern:
        moved = Pattern(self.offsets.to(device), self.columns.to(device), self.shape[1])
        moved.rows = self.rows.to(device)
        return moved

    @cached_property
    def rows(self) -> Tensor:
        return torch.repeat_interleave(self.offsets.diff())

    @cached_property
    def entries(self) -> Tensor:
        return torch.arange(len(self.columns), device=self.columns.device)

    @cached_property
    def transposed(self) -> tuple[Pattern, Tensor]:
        """The transpose, and which of our entries each of its entries is."""
        parts = (self.entries.numpy(), self.columns.numpy(), self.offsets.numpy())
        flipped = sp.csr_array(parts, shape=self.shape).tocsc()
        return Pattern.of(flipped, self.shape[0]), torch.tensor(flipped.data)

    def by_head(self, heads: int, transposed: bool = False) -> tuple[Pattern, Tensor]:
        """A row and a column for each node and head, and each entry's place in entries x heads.

        A node's heads lie together, so that its senders are fetched from memory once for all.
        """
        if (heads, transposed) not in self._by_head:
            base, entries = self.transposed if transposed else (self, self.entries)
            parts = (one.int().numpy() for one in (entries, base.columns, base.offsets))
            node, head = np.divmod(np.arange(base.shape[0] * heads, dtype=np.int32), heads)
            stacked = sp.csr_array(tuple(parts), shape=base.shape)[node]
            head = np.repeat(head.astype(np.int16), np.diff(stacked.indptr))
            for index in (stacked.indices, stacked.data):
                index *= heads
                index += head
            offsets, columns, places = map(
                torch.from_numpy, (stacked.indptr, stacked.indices, stacked.data)
            )
            self._by_head[heads, transposed] = (
                Pattern(offsets, columns, base.shape[1] * heads),
                places,
            )
        return self._by_head[heads, transposed]

    def in_turns(self, random: np.random.Generator | None) -> tuple[Tensor, list[int], Tensor]:
        """Order the entries as every row's first, then every row's second, with long rows leading.

        Also return how many there are at each turn, and where each row's last is (-1 for none).
        With a generator, each row's entries are shuffled first.
        """
        offsets, rows = self.offsets.numpy(), self.rows.numpy()
        lengths, entries = np.diff(offsets), self.entries.numpy()
        turn = entries - offsets[rows]
        order = np.lexsort((rows, -lengths[rows], turn))
        last = np.where(lengths > 0, np.append(np.argsort(order), -1)[offsets[1:] - 1], -1)
        if random is not None:
            order = np.argsort(rows + random.random(len(rows)))[order]
        return (
            torch.from_numpy(order),
            np.bincount(turn, minlength=1).tolist(),
            torch.from_numpy(last),
        )
