"""Node classification: the loss, and the accuracy on each split."""

import numpy as np
import torch
from torch import Tensor

from gnn_viz.errors import InputError
from gnn_viz.graphs.graph import Graph
from gnn_viz.graphs.splits import SPLITS


class NodeTask:
    """Measures class scores against one graph's labels. An empty split scores NaN."""

    metrics = ("loss", "validation_loss", *(f"{split}_accuracy" for split in SPLITS))

    def __init__(self, graph: Graph) -> None:
        if not graph.classes:
            raise InputError(
                "This graph has no labels, so there is nothing to learn. Give it some."
            )
        if not len(graph.members("train")):
            raise InputError("No node is labelled for training. Label one or more of each class.")
        self.seen = graph
        members = [graph.members(split) for split in SPLITS]
        rows = np.concatenate(members)
        self._rows = torch.from_numpy(rows)
        self._labels = graph.labels[rows]
        self._split = graph.split[rows].astype(np.intp)
        self._sizes = np.array([len(part) or np.nan for part in members])
        self._train = torch.from_numpy(members[0]), torch.from_numpy(graph.labels[members[0]])
        self._with_loss = np.arange(len(members[0]) + len(members[1]))

    def loss(self, scores: Tensor, random: np.random.Generator) -> Tensor:
        """Cross-entropy on the training nodes: the only labels that reach the weights."""
        rows, labels = (part.to(scores.device) for part in self._train)
        return torch.nn.functional.cross_entropy(scores.index_select(0, rows), labels)

    def measure(self, scores: Tensor) -> tuple[float, ...]:
        """The values of `metrics`."""
        chosen = scores.detach().index_select(0, self._rows)
        right = chosen.numpy().argmax(axis=1) == self._labels
        some = self._with_loss
        surprise = -chosen[: len(some)].log_softmax(dim=1).numpy()[some, self._labels[some]]
        losses = np.bincount(self._split[some], surprise, 2) / self._sizes[:2]
        accuracies = np.bincount(self._split, right, 3) / self._sizes
        return (*losses.tolist(), *accuracies.tolist())
