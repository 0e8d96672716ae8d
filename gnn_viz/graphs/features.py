"""Node features, and the kinds that can be made up for any graph."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
import scipy.sparse as sp
from numpy.typing import ArrayLike

from gnn_viz.capacity import check_room
from gnn_viz.errors import InputError
from gnn_viz.graphs.limits import check_limit
from gnn_viz.graphs.topology import Topology, fingerprint, read_only

type Matrix = np.ndarray | sp.csr_array

FEATURE_KINDS = {
    "given": "Given",
    "identity": "One-hot",
    "degree": "Degree",
    "random": "Random",
    "constant": "Constant",
}
RANDOM_WIDTH = 8
# Below this many cells, or above this share of non-zeros, dense products are faster.
DENSE_CELLS, DENSE_SHARE = 10_000, 0.2


@dataclass(frozen=True, eq=False)
class Features:
    """A nodes x features matrix, kept sparse when that pays, with a name for each column."""

    values: Matrix
    names: tuple[str, ...]
    kind: str = "given"

    @classmethod
    def build(
        cls, values: ArrayLike | sp.sparray, names: Sequence[str] | None = None, kind: str = "given"
    ) -> Self:
        matrix = _numeric(values)
        stored = matrix.data if isinstance(matrix, sp.csr_array) else matrix
        cells = matrix.shape[0] * matrix.shape[1]
        filled = np.count_nonzero(stored)
        keep_sparse = cells > DENSE_CELLS and filled < DENSE_SHARE * cells
        check_limit("feature values", int(filled) if keep_sparse else cells)
        matrix = sp.csr_array(matrix) if keep_sparse else read_only(dense(matrix), float)
        if names is None:
            names = [f"x{column + 1}" for column in range(matrix.shape[1])]
        return cls(matrix, tuple(names), kind)

    @cached_property
    def key(self) -> str:
        values = self.values
        parts = (
            (values,)
            if isinstance(values, np.ndarray)
            else (values.data, values.indices, values.indptr)
        )
        return fingerprint(self.names, self.kind, *parts)

    @cached_property
    def is_row_normalised(self) -> bool:
        """Whether `rows_summing_to_one` would leave the values as they are."""
        return bool(np.isin(abs(self.values).sum(axis=1), (0, 1)).all())

    @property
    def width(self) -> int:
        return len(self.names)


def dense(matrix: Matrix) -> np.ndarray:
    if not isinstance(matrix, sp.sparray):
        return matrix
    if (needed := math.prod(matrix.shape) * matrix.dtype.itemsize) > 1e8:
        check_room(needed, "A dense array of these features", "Use narrower features.")
    return matrix.toarray()


def made_up(kind: str, topology: Topology) -> Features:
    """Features of any kind but "given"."""
    size = topology.size
    match kind:
        case "identity":
            return Features.build(sp.eye_array(size), topology.names, kind)
        case "degree":
            return Features.build(topology.degree, ["degree"], kind)
        case "random":
            noise = np.random.default_rng(0).standard_normal((size, RANDOM_WIDTH))
            return Features.build(noise, kind=kind)
        case "constant":
            return Features.build(np.ones(size), ["one"], kind)
    raise InputError(f"There are no features called {kind!r}. Use {', '.join(FEATURE_KINDS)}.")


def rows_summing_to_one(matrix: Matrix) -> Matrix:
    """Divide each row by the sum of its magnitudes; a row of zeros stays so."""
    totals = abs(matrix).sum(axis=1)
    return sp.diags_array(1 / np.where(totals == 0, 1, totals)) @ matrix


def _numeric(values: ArrayLike | sp.sparray) -> Matrix:
    matrix: Matrix
    if sp.issparse(values):
        matrix = sp.csr_array(values, dtype=float, copy=True)
        matrix.sum_duplicates()
    else:
        try:
            matrix = np.asarray(values, dtype=float)
        except (TypeError, ValueError) as error:
            raise InputError(f"Features must be a table of numbers: {error}.") from error
        if matrix.ndim == 1:
            matrix = matrix[:, None]
    if matrix.ndim != 2 or matrix.shape[1] == 0:
        raise InputError(f"The features have shape {matrix.shape}. Give nodes x features.")
    if not np.isfinite(matrix.data if isinstance(matrix, sp.csr_array) else matrix).all():
        cells = sp.coo_array(matrix)
        k = int(np.argmin(np.isfinite(cells.data)))
        raise InputError(
            f"The features hold {cells.data[k]} in row {cells.row[k]}, column {cells.col[k]} "
            "(counted from 0). Replace it with a finite number."
        )
    return matrix
