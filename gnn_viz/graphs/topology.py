"""Nodes and edges alone, which graphs that differ only in features or labels share."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from hashlib import blake2b
from typing import Self

import numpy as np
import scipy.sparse as sp
from numpy.typing import ArrayLike
from scipy.sparse.csgraph import connected_components

from gnn_viz.errors import InputError
from gnn_viz.graphs.layout import fitted, lay_out
from gnn_viz.graphs.limits import check_limit
from gnn_viz.text import counted


def read_only(values: ArrayLike, dtype: type) -> np.ndarray:
    array: np.ndarray = np.array(values, dtype=dtype)
    array.flags.writeable = False
    return array


def fingerprint(*parts: object) -> str:
    """A key that is equal for equal content, so that a graph made twice is known again."""
    digest = blake2b(digest_size=12)
    for part in parts:
        digest.update(part.tobytes() if isinstance(part, np.ndarray) else ascii(part).encode())
    return digest.hexdigest()


@dataclass(frozen=True, eq=False)
class Topology:
    """Edge k joins rows `source[k]` and `target[k]`. An undirected edge is listed once.

    `coordinates`, where there are any, are in the units of `layout.CANVAS`. `planted`, where the
    answer is known, marks the edges that attention ought to find.
    """

    ids: tuple[str, ...]
    names: tuple[str, ...]
    source: np.ndarray
    target: np.ndarray
    weight: np.ndarray
    directed: bool
    coordinates: np.ndarray | None
    notes: tuple[str, ...]
    planted: np.ndarray | None = None

    @classmethod
    def build(
        cls,
        ids: Iterable[object],
        pairs: ArrayLike,
        *,
        weight: ArrayLike | None = None,
        directed: bool = False,
        names: Iterable[object] | None = None,
        coordinates: ArrayLike | None = None,
    ) -> Self:
        """Check the nodes and merge repeated edges. `pairs` holds (source row, target row)."""
        texts = tuple(map(str, ids))
        check_limit("nodes", len(texts))
        _check_ids(texts)
        source, target = np.asarray(pairs, dtype=np.int64).reshape(-1, 2).T
        weights = None if weight is None else np.asarray(weight, dtype=float)
        if weights is not None and not np.isfinite(weights).all():
            k = int(np.argmin(np.isfinite(weights)))
            raise InputError(
                f"The edge from {texts[source[k]]} to {texts[target[k]]} has weight "
                f"{weights[k]}. Give it a finite number."
            )
        kept, merged = _merge_repeats(source, target, weights, len(texts), directed)
        notes = []
        if repeats := len(source) - len(kept):
            notes.append(f"Merged {counted(repeats, 'repeated edge')}.")
        return cls(
            ids=texts,
            names=texts if names is None else tuple(map(str, names)),
            source=read_only(source[kept], np.int64),
            target=read_only(target[kept], np.int64),
            weight=read_only(merged, float),
            directed=directed,
            coordinates=None if coordinates is None else read_only(fitted(coordinates), float),
            notes=tuple(notes),
        )

    @property
    def size(self) -> int:
        return len(self.ids)

    @cached_property
    def key(self) -> str:
        edges = self.edge_columns().values()
        return fingerprint(self.ids, self.names, *edges, self.directed, self.coordinates)

    def edge_columns(self, kept: np.ndarray | slice = slice(None)) -> dict[str, np.ndarray]:
        """The fields that have an entry for each edge, for the edges that are `kept`."""
        names = ("source", "target", "weight", *(() if self.planted is None else ("planted",)))
        return {name: getattr(self, name)[kept] for name in names}

    def edges_between(self, source: np.ndarray, target: np.ndarray) -> np.ndarray:
        """The edge that carries each of these messages; -1 where there is none."""
        return self._edge_numbers[target, source] - 1 if len(source) else source

    @cached_property
    def _edge_numbers(self) -> sp.csr_array:
        source, target, _ = self.messages
        numbers = np.arange(1, len(self.source) + 1)
        back = numbers[(self.source != self.target) & (not self.directed)]
        return sp.csr_array((np.append(numbers, back), (target, source)), (self.size,) * 2)

    @cached_property
    def rows(self) -> dict[str, int]:
        """Each id's row in every array."""
        return {node: row for row, node in enumerate(self.ids)}

    def row_of(self, node: object) -> int:
        if not isinstance(node, str) or node not in self.rows:
            raise InputError(f"There is no node {node!r:.60}.")
        return self.rows[node]

    @cached_property
    def messages(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Source, target and weight of each way that a message can go."""
        back = (self.source != self.target) & (not self.directed)
        return (
            np.concatenate([self.source, self.target[back]]),
            np.concatenate([self.target, self.source[back]]),
            np.concatenate([self.weight, self.weight[back]]),
        )

    @cached_property
    def adjacency(self) -> sp.csr_array:
        """A 1 in row i, column j where node i hears node j."""
        source, target, _ = self.messages
        return sp.csr_array((np.ones(len(source)), (target, source)), shape=(self.size,) * 2)

    @cached_property
    def walkways(self) -> sp.csr_array:
        """The adjacency without direction: where a walker, or a friendship, can go."""
        return sp.csr_array((self.adjacency + self.adjacency.T) > 0, dtype=float)

    @cached_property
    def degree(self) -> np.ndarray:
        """How many nodes each node hears."""
        return np.diff(self.adjacency.indptr)

    @cached_property
    def component(self) -> np.ndarray:
        return connected_components(self.adjacency, directed=False)[1]

    @cached_property
    def positions(self) -> np.ndarray:
        """Where to draw each node, with y upwards."""
        if self.coordinates is not None:
            return self.coordinates
        return lay_out(self.adjacency, self.component)


def _check_ids(ids: tuple[str, ...]) -> None:
    if not ids:
        raise InputError("The graph has no nodes. Give it at least one.")
    seen = set()
    for node in ids:
        if node in seen:
            raise InputError(f"Two nodes have the id {node!r}. Give each node its own id.")
        seen.add(node)


def _merge_repeats(
    source: np.ndarray, target: np.ndarray, weight: np.ndarray | None, size: int, directed: bool
) -> tuple[np.ndarray, np.ndarray]:
    """Return the first listing of each edge, in the order given, and its merged weight."""
    low, high = (source, target) if directed else np.sort([source, target], axis=0)
    _, first, edge, listings = np.unique(
        low * size + high, return_index=True, return_inverse=True, return_counts=True
    )
    order = np.argsort(first)
    if weight is None:
        return first[order], np.ones(len(first))
    total = np.bincount(edge, weight, len(first))
    # Listing an undirected edge once each way is a way to write it, not a second edge.
    mirrored = (listings == 2) & (np.bincount(edge, source > target, len(first)) == 1)
    mirrored &= total == 2 * weight[first]
    return first[order], np.where(mirrored, weight[first], total)[order]
