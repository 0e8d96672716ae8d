"""Propagation rules: the fixed coefficient on each message."""

import numpy as np
import scipy.sparse as sp

from gnn_viz.errors import InputError
from gnn_viz.graphs.topology import Topology

RULES = {
    "sum": "Raw sum",
    "self-loops": "Self-loops",
    "symmetric": "Normalised",
    "mean": "Mean",
}


def coefficients(topology: Topology, rule: str, use_weights: bool = False) -> sp.csr_array:
    """The rule's matrix. Row i, column j scales the message from j to i.

    sum: A.   self-loops: Â = A + I.   symmetric: D̂^-½ Â D̂^-½.   mean: D̂⁻¹ Â.
    """
    if rule not in RULES:
        raise InputError(f"There is no rule called {rule!r}. Use {', '.join(RULES)}.")
    size = topology.size
    source, target, weight = topology.messages
    if use_weights:
        _refuse_negative_weights(topology)
    else:
        weight = np.ones(len(source))

    if rule != "sum":
        # A node that already has a self-loop keeps it, and gets no second one.
        loopless = np.flatnonzero(np.bincount(source[source == target], minlength=size) == 0)
        source, target = np.append(source, loopless), np.append(target, loopless)
        weight = np.append(weight, np.ones(len(loopless)))

    degree = np.bincount(target, weight, size).astype(float)
    inverse = np.divide(1, degree, out=np.zeros(size), where=degree > 0)
    if rule == "symmetric":
        weight = np.sqrt(inverse[target]) * weight * np.sqrt(inverse[source])
    elif rule == "mean":
        weight = inverse[target] * weight
    return sp.csr_array((weight, (target, source)), shape=(size, size))


def neighbour_mean(topology: Topology) -> sp.csr_array:
    """D⁻¹ A, for GraphSAGE. A node that hears nobody gets 0."""
    links = topology.adjacency
    shares = np.repeat(1 / np.maximum(topology.degree, 1), topology.degree)
    return sp.csr_array((shares, links.indices, links.indptr), shape=links.shape)


def sum_with_self(topology: Topology) -> sp.csr_array:
    """A + I, for GIN, where a node with a self-loop does count twice."""
    return topology.adjacency + sp.eye_array(topology.size)


def scaled_laplacian(topology: Topology) -> sp.csr_array:
    """2 L / λ_max - I with λ_max = 2, which is -D^-½ A D^-½. As in PyG, D counts outgoing edges."""
    source, target, _ = topology.messages
    source, target = source[source != target], target[source != target]
    degree = np.bincount(source, minlength=topology.size)
    root = np.divide(1, np.sqrt(degree), out=np.zeros(topology.size), where=degree > 0)
    return sp.csr_array((-root[source] * root[target], (target, source)), (topology.size,) * 2)


def no_edges(topology: Topology) -> sp.csr_array:
    return sp.csr_array((topology.size,) * 2)


def _refuse_negative_weights(topology: Topology) -> None:
    for edge in np.flatnonzero(topology.weight < 0)[:1]:
        source, target = (topology.names[end[edge]] for end in (topology.source, topology.target))
        raise InputError(
            f"The edge from {source} to {target} has weight {topology.weight[edge]:g}, and "
            "propagation needs weights of 0 or more. Turn edge weights off, or rescale them."
        )
