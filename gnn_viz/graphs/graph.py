"""The Graph: a topology with features, labels and a split."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import ClassVar

import numpy as np
import pandas as pd

from gnn_viz.errors import InputError
from gnn_viz.graphs.features import Features
from gnn_viz.graphs.splits import SPLITS, UNLABELLED, UNUSED
from gnn_viz.graphs.topology import Topology, fingerprint, read_only
from gnn_viz.text import counted


@dataclass(frozen=True, eq=False, repr=False)
class Graph:
    """Immutable. The order of `nodes` is the row order of every array.

    `labels` index `classes` and `split` indexes `SPLITS`; -1 means none in both.
    """

    name: str
    topology: Topology
    features: Features
    labels: np.ndarray
    classes: tuple[str, ...]
    split: np.ndarray
    remarks: tuple[str, ...] = ()

    # How a notebook shows a graph. `gnn_viz.api` supplies it: drawing lies above this package.
    display: ClassVar[Callable[[Graph], str] | None] = None

    def __post_init__(self) -> None:
        if self.features.values.shape[0] != self.size:
            raise InputError(
                f"The features have {counted(self.features.values.shape[0], 'row')}, but the graph "
                f"has {counted(self.size, 'node')}. Give one row a node, in the nodes' order."
            )
        labels = read_only(self.labels, np.int64)
        split = read_only(np.where(labels == UNLABELLED, UNUSED, self.split), np.int8)
        object.__setattr__(self, "labels", labels)
        object.__setattr__(self, "split", split)

    def __repr__(self) -> str:
        edges = counted(len(self.topology.source), "edge")
        return f"<Graph {self.name}: {counted(self.size, 'node')}, {edges}>"

    def _repr_html_(self) -> str | None:
        return None if Graph.display is None else Graph.display(self)

    @cached_property
    def key(self) -> str:
        labelling = self.labels, self.classes, self.split
        return fingerprint(self.name, self.topology.key, self.features.key, *labelling)

    @cached_property
    def training_key(self) -> str:
        """A hash of what training depends on. Unlike `key`, it ignores node names and positions."""
        topology, features = self.topology, self.features
        # One-hot columns are named after the nodes.
        unnamed = replace(features, names=()) if features.kind == "identity" else features
        edges = *topology.edge_columns().values(), topology.directed
        labelling = self.labels, self.classes, self.split
        return fingerprint(self.name, topology.ids, *edges, unnamed.key, *labelling)

    @property
    def size(self) -> int:
        return self.topology.size

    @property
    def directed(self) -> bool:
        return self.topology.directed

    @property
    def notes(self) -> list[str]:
        """What was merged, skipped or assumed on the way in."""
        return [*self.remarks, *self.topology.notes]

    @property
    def nodes(self) -> pd.DataFrame:
        """A row a node: id, name, label, split."""
        return pd.DataFrame(
            {
                "id": self.topology.ids,
                "name": self.topology.names,
                "label": self.class_names(self.labels),
                "split": np.array([*SPLITS, None])[self.split],
            }
        )

    @property
    def edges(self) -> pd.DataFrame:
        """A row an edge: source, target, weight and, where the answer is known, planted."""
        topology = self.topology
        ids = pd.array(topology.ids, dtype="str")
        ends = {"source": ids[topology.source], "target": ids[topology.target]}
        return pd.DataFrame(topology.edge_columns() | ends)

    def class_names(self, classes: np.ndarray) -> np.ndarray:
        return np.array([*self.classes, None])[classes]

    def members(self, split: str) -> np.ndarray:
        """The rows in "train", "validation" or "test", or of "all" nodes with a label."""
        if split == "all":
            return np.flatnonzero(self.labels != UNLABELLED)
        if split not in SPLITS:
            raise InputError(f"There is no split called {split!r}. Use {', '.join(SPLITS)} or all.")
        return np.flatnonzero(self.split == SPLITS.index(split))

    @cached_property
    def homophily(self) -> float | None:
        """The share of edges between two labelled nodes that stay within a class."""
        source, target = self.topology.source, self.topology.target
        one, other = self.labels[source], self.labels[target]
        known = (one != UNLABELLED) & (other != UNLABELLED) & (source != target)
        return float((one == other)[known].mean()) if known.any() else None
