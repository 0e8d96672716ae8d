"""Propagation without weights, in double precision: raw sums outgrow single by layer 24."""

from collections.abc import Iterator
from itertools import islice

import numpy as np
import scipy.sparse as sp

from gnn_viz.errors import InputError
from gnn_viz.graphs.features import DENSE_SHARE, Matrix, dense


def layer_by_layer(matrix: sp.csr_array, values: Matrix) -> Iterator[Matrix]:
    """H, S H, S S H and so on. Sparse values stay sparse until they have filled in."""
    while True:
        if isinstance(values, sp.sparray) and values.nnz > DENSE_SHARE / 4 * np.prod(values.shape):
            values = dense(values)
        if isinstance(values, np.ndarray) and not np.isfinite(values).all():
            raise InputError(
                "The values grow too large to hold. Use fewer layers, or a normalised rule."
            )
        yield values
        values = matrix @ values


def propagated(matrix: sp.csr_array, values: Matrix, layers: int) -> np.ndarray:
    result = next(islice(layer_by_layer(matrix, values), layers, None))
    return dense(result.copy() if result is values else result)


def receptive_fields(matrix: sp.csr_array, node: int) -> Iterator[np.ndarray]:
    """For layer 0, 1, 2 and so on, a mask of the nodes whose features reach this node."""
    heard = np.arange(matrix.shape[0]) == node
    while True:
        yield heard
        heard = heard @ matrix > 0
