"""Every epoch of a run, within a budget of memory."""

import copy
from abc import ABC, abstractmethod
from functools import cached_property

from cachetools import LRUCache
from torch import Tensor
from torch.nn.utils import vector_to_parameters

from gnn_viz.errors import InputError
from gnn_viz.nn.network import Network
from gnn_viz.nn.sparse import Sparse
from gnn_viz.nn.trace import Trace

BUDGET = 256 << 20
TRACE_BYTES = 64 << 20


class KeptEpochs[T: (Tensor, Trace)](ABC):
    """Past its budget it keeps every second epoch, then every fourth, and so on."""

    def __init__(self, budget: int) -> None:
        self._budget = budget
        self.stride = 1
        self._exempt: set[int] = set()
        self.kept: dict[int, T] = {}

    @property
    def epochs(self) -> list[int]:
        return list(self.kept)

    def record(self, epoch: int, value: T, best: int = 0) -> None:
        """Keep this epoch. The latest epoch and the best are never thinned away."""
        self.kept[epoch] = value
        doubtful, self._exempt = self._exempt, {epoch, best}
        while True:
            for old in doubtful - self._exempt:
                if old % self.stride:
                    del self.kept[old]
            if len(self.kept) <= max(4, self._budget // value.nbytes):
                return
            self.stride *= 2
            doubtful = set(self.kept)

    def restore(self, kept: dict[int, T], stride: int, best: int = 0) -> None:
        self.kept, self.stride = kept, stride
        self._exempt = {max(kept), best}

    @property
    def nbytes(self) -> int:
        return len(self.kept) * self.kept[0].nbytes

    def nearest(self, epoch: int) -> int:
        return epoch if epoch in self.kept else min(self.kept, key=lambda e: abs(e - epoch))

    def trace(self, epoch: int) -> Trace:
        if epoch in self.kept:
            return self._trace(epoch)
        raise InputError(
            f"Epoch {epoch} was not kept, to stay within the memory budget. "
            f"The nearest kept epoch is {self.nearest(epoch)}."
        )

    @cached_property
    def untrained(self) -> Trace:
        """Epoch 0, kept for good: every scene reads the network's shape from it."""
        return self.trace(0)

    @abstractmethod
    def _trace(self, epoch: int) -> Trace: ...


class RecordedHistory(KeptEpochs[Trace]):
    """For a model that is not ours, and so cannot be run again."""

    def _trace(self, epoch: int) -> Trace:
        return self.kept[epoch]


class History(KeptEpochs[Tensor]):
    """Keeps weights, and runs a forward pass on demand."""

    def __init__(
        self, network: Network, features: Tensor | Sparse, adjacency: Sparse, budget: int = BUDGET
    ) -> None:
        super().__init__(budget)
        self._network = copy.deepcopy(network)
        self.inputs = features, adjacency
        self._traces: LRUCache[int, Trace] = LRUCache(
            TRACE_BYTES, getsizeof=lambda trace: min(trace.nbytes, TRACE_BYTES // 2)
        )

    def restore(self, kept: dict[int, Tensor], stride: int, best: int = 0) -> None:
        super().restore(kept, stride, best)
        self._traces.clear()

    def network_at(self, epoch: int) -> Network:
        """A network with this epoch's weights, good until the next call."""
        vector_to_parameters(self.kept[epoch], self._network.parameters())
        return self._network

    def _trace(self, epoch: int) -> Trace:
        if epoch not in self._traces:
            self._traces[epoch] = self.network_at(epoch).trace(*self.inputs)
        return self._traces[epoch]
