"""GraphSAGE's neighbour sampling."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import scipy.sparse as sp


@dataclass(frozen=True)
class Sample:
    """`hops[k]` holds the (targets, senders) drawn k hops out. `nodes` is all of them, sorted."""

    nodes: np.ndarray
    hops: list[tuple[np.ndarray, np.ndarray]]

    def matrices(self) -> list[sp.csr_array]:
        """Each layer's mean over its sampled edges, among `nodes`, from the first layer on."""
        matrices = []
        for hop in reversed(self.hops):
            targets, senders = np.searchsorted(self.nodes, hop)
            share = 1 / np.bincount(targets, minlength=1)[targets]
            matrices.append(sp.csr_array((share, (targets, senders)), shape=(len(self.nodes),) * 2))
        return matrices


def sample_around(
    links: sp.csr_array,
    batch: np.ndarray,
    fan_out: Sequence[int],
    layers: int,
    random: np.random.Generator,
) -> Sample:
    """Draw, without replacement, at most `fan_out[k]` senders for each node needed k hops out.

    The last fan-out holds for any further hops; with none, every sender is kept.
    """
    needed, hops = np.unique(batch), []
    for hop in range(layers):
        rows = links[needed]
        owner = np.repeat(np.arange(len(needed)), np.diff(rows.indptr))
        shuffled = np.argsort(owner + random.random(rows.nnz))
        most = fan_out[min(hop, len(fan_out) - 1)] if fan_out else rows.nnz
        drawn = shuffled[np.arange(rows.nnz) - rows.indptr[owner] < most]
        hops.append((needed[owner[drawn]], rows.indices[drawn]))
        # A node needs its own earlier value too, so it stays among the needed.
        needed = np.union1d(needed, rows.indices[drawn])
    return Sample(needed, hops)
