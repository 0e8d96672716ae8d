"""The part of a graph that the loss can see. A step on it alone has the same gradient."""

import numpy as np
import scipy.sparse as sp

# Past this share of a large graph's messages, a pruned copy costs more memory than it saves time.
NEARLY_ALL, LARGE = 0.9, 100_000


def heard_by(
    adjacency: sp.csr_array, nodes: np.ndarray, layers: int
) -> tuple[np.ndarray, list[sp.csr_array]]:
    """The rows that these nodes can hear, and each layer's matrix among them, the first first.

    A layer keeps only the messages into nodes whose output the next one needs. One that would keep
    nearly all of a large graph gets `adjacency` itself, and then all rows are kept.
    """
    matrices: list[sp.csr_array] = []
    needed = np.zeros(adjacency.shape[0], bool)
    needed[nodes] = True
    counts = np.diff(adjacency.indptr)
    for _ in range(layers):
        entries = np.repeat(needed, counts)
        if adjacency.nnz > LARGE and entries.mean() > NEARLY_ALL:
            rest = [adjacency] * (layers - len(matrices))
            return np.arange(len(needed)), rest + matrices[::-1]
        parts = (
            adjacency.data[entries],
            adjacency.indices[entries],
            np.append(0, np.cumsum(counts * needed)),
        )
        matrices.append(sp.csr_array(parts, shape=adjacency.shape))
        needed[parts[1]] = True
    rows = np.flatnonzero(needed)
    return rows, [matrix[rows][:, rows] for matrix in reversed(matrices)]
