"""Starting weights and dropout, drawn from a generator that the run owns."""

from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor, nn

from gnn_viz.nn.sparse import Sparse


def glorot(rows: int, columns: int, random: np.random.Generator) -> nn.Parameter:
    """Uniform within ±√(6 / (rows + columns)) (Glorot and Bengio 2010)."""
    limit = np.sqrt(6 / (rows + columns))
    return nn.Parameter(torch.tensor(random.uniform(-limit, limit, (rows, columns))).float())


@dataclass(frozen=True)
class Dropout:
    """Zeroes a share of the values and scales up the rest. With no generator, it does nothing."""

    rate: float = 0
    random: np.random.Generator | None = None

    def __call__[Values: Tensor | Sparse](self, values: Values) -> Values:
        if self.random is None or self.rate == 0:
            return values
        if isinstance(values, Sparse):
            # Dropping a zero changes nothing, so only stored values are drawn for.
            return Sparse(values.pattern, self(values.values))  # type: ignore[return-value]
        # Sixteen random bits a value are plenty, and several times faster than floats.
        count = values.numel()
        draws = self.random.bit_generator.random_raw(count // 4 + 1).view(np.uint16)[:count]
        mask = (draws >= round(self.rate * 2**16)).astype(np.float32)
        mask *= 1 / (1 - self.rate)
        return values * torch.from_numpy(mask.reshape(values.shape)).to(values.device)  # type: ignore


NO_DROPOUT = Dropout()
