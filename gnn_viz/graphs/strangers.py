"""Pairs of nodes that no edge joins."""

import numpy as np

from gnn_viz.errors import InputError
from gnn_viz.graphs.topology import Topology
from gnn_viz.text import counted


def pair_codes(ends: np.ndarray, size: int) -> np.ndarray:
    """One number for each column of 2 x pairs, whichever way round it is."""
    return ends.min(axis=0) * size + ends.max(axis=0)


def pair_ends(codes: np.ndarray, size: int) -> np.ndarray:
    return np.array(np.divmod(codes, size))


def joined_pairs(topology: Topology) -> np.ndarray:
    """The sorted codes of the pairs with an edge either way."""
    ends = np.array([topology.source, topology.target])
    return np.unique(pair_codes(ends[:, ends[0] != ends[1]], topology.size))


def strangers(topology: Topology, count: int, random: np.random.Generator) -> np.ndarray:
    """2 x `count` distinct pairs, drawn evenly."""
    size, edges = topology.size, joined_pairs(topology)
    if count > (free := size * (size - 1) // 2 - len(edges)):
        raise InputError(f"This graph has room for only {counted(free, 'more edge')}. Add fewer.")
    found = np.empty(0, dtype=np.int64)
    while len(found) < count:
        ends = random.integers(size, size=(2, 2 * count + len(edges)))
        drawn = pair_codes(ends[:, ends[0] != ends[1]], size)
        found = np.union1d(found, np.setdiff1d(drawn, edges))
    return pair_ends(random.permutation(found)[:count], size)
