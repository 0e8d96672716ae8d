"""What one forward pass really computed. Pictures read this, and never redo the maths."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import scipy.sparse as sp
from scipy.special import softmax

from gnn_viz.graphs.features import Matrix


@dataclass(frozen=True, eq=False)
class LayerTrace:
    """Steps that belong to edges follow the order of `adjacency`'s entries."""

    kind: type | None  # the layer's class; None for propagation without weights
    adjacency: sp.csr_array
    inputs: Matrix
    output: np.ndarray
    weights: dict[str, np.ndarray] = field(default_factory=dict)
    steps: dict[str, np.ndarray] = field(default_factory=dict)
    activation: str = "none"
    residual: bool = False

    @property
    def sources(self) -> np.ndarray:
        return self.adjacency.indices

    @property
    def targets(self) -> np.ndarray:
        return np.repeat(np.arange(self.adjacency.shape[0]), np.diff(self.adjacency.indptr))

    def neighbour_sums(self, rows: np.ndarray) -> Matrix:
        """These rows of S H: the sum before W, which training skips."""
        return self.adjacency[rows] @ self.inputs


@dataclass(frozen=True, eq=False)
class Trace:
    layers: tuple[LayerTrace, ...]

    @cached_property
    def probabilities(self) -> np.ndarray:
        return softmax(self.layers[-1].output, axis=1)

    @cached_property
    def predicted(self) -> np.ndarray:
        return self.layers[-1].output.argmax(axis=1)

    @property
    def attending(self) -> list[LayerTrace]:
        """The layers that have attention. Users count them from 1."""
        return [layer for layer in self.layers if "attention" in layer.steps]

    @property
    def nbytes(self) -> int:
        arrays = (a for layer in self.layers for a in (layer.output, *layer.steps.values()))
        return sum(array.nbytes for array in arrays)

    def embedding(self, layer: int) -> Matrix:
        """Layer 0 is the input, 1 the first layer's output, and -1 the last's."""
        return [self.layers[0].inputs, *(traced.output for traced in self.layers)][layer]
