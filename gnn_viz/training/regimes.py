"""What one epoch's losses are. The Trainer takes a step after each."""

from collections.abc import Iterator
from functools import cached_property

import numpy as np
import torch
from torch import Tensor

from gnn_viz.graphs.features import Matrix
from gnn_viz.graphs.graph import Graph
from gnn_viz.nn.deepwalk import EmbeddingTable, random_walks
from gnn_viz.nn.network import Network
from gnn_viz.nn.randomness import Dropout
from gnn_viz.nn.sparse import Sparse
from gnn_viz.training.inputs import Inputs, as_input, device_of, feature_values, on_device
from gnn_viz.training.link_task import LinkTask
from gnn_viz.training.node_task import NodeTask
from gnn_viz.training.pruning import heard_by
from gnn_viz.training.sampling import sample_around
from gnn_viz.training.settings import Settings

# Over 200 epochs this makes ten walks a node from 640 nodes up, and more on a smaller graph.
WALKS_A_NODE, FEWEST_WALKS = 0.05, 32


class WholeGraph:
    """One step on the whole graph. `graph` and `inputs` are what training may see."""

    def __init__(
        self,
        task: NodeTask | LinkTask,
        graph: Graph,
        inputs: Inputs,
        settings: Settings,
        random: np.random.Generator,
    ) -> None:
        self.task, self.graph, self.inputs = task, graph, inputs
        self.settings, self.random = settings, random
        self.dropout = Dropout(settings.dropout, random)

    def losses(self, network: Network) -> Iterator[Tensor]:
        yield self.task.loss(network(*self._on_device, self.dropout), self.random)

    @cached_property
    def _on_device(self) -> Inputs:
        return on_device(self.inputs, self.settings)


class ReceptiveField(WholeGraph):
    """The same step, on just the nodes and messages that reach a training node."""

    @cached_property
    def _part(self) -> tuple[Tensor | Sparse, list[Sparse], Tensor, Tensor]:
        graph, train, device = self.graph, self.graph.members("train"), device_of(self.settings)
        whole = self.inputs[1].to_scipy()
        rows, matrices = heard_by(whole, train, self.settings.layers)
        return (
            self._on_device[0]
            if len(rows) == graph.size
            else as_input(feature_values(graph, self.settings)[rows]).to(device),
            [
                self._on_device[1] if matrix is whole else Sparse.from_scipy(matrix).to(device)
                for matrix in matrices
            ],
            torch.tensor(np.searchsorted(rows, train), device=device),
            torch.tensor(graph.labels[train], device=device),
        )

    def losses(self, network: Network) -> Iterator[Tensor]:
        features, matrices, rows, labels = self._part
        scores = network.forward(features, matrices, self.dropout)
        yield torch.nn.functional.cross_entropy(scores.index_select(0, rows), labels)


class MiniBatches(WholeGraph):
    """A step for each batch of training nodes, on just the neighbours sampled for it."""

    @cached_property
    def _features(self) -> Matrix:
        return feature_values(self.graph, self.settings)

    def losses(self, network: Network) -> Iterator[Tensor]:
        graph, settings = self.graph, self.settings
        nodes = self.random.permutation(graph.members("train"))
        size = settings.batch_size or len(nodes)
        for batch in np.split(nodes, range(size, len(nodes), size)):
            sample = sample_around(
                graph.topology.adjacency, batch, settings.fan_out, settings.layers, self.random
            )
            blocks = [Sparse.from_scipy(matrix) for matrix in sample.matrices()]
            scores = network(as_input(self._features[sample.nodes]), blocks, self.dropout)
            rows = torch.from_numpy(np.searchsorted(sample.nodes, batch))
            yield torch.nn.functional.cross_entropy(scores[rows], torch.tensor(graph.labels[batch]))


class Walks(WholeGraph):
    """One step of skip-gram on fresh walks, and of the classifier on the table as it stands."""

    def losses(self, network: Network) -> Iterator[Tensor]:
        table, size = network.layers[0], self.graph.size
        assert isinstance(table, EmbeddingTable)
        # A walk from a node without edges would teach it only that it is near itself.
        walkers = np.flatnonzero(np.diff(self.graph.topology.walkways.indptr))
        count = max(FEWEST_WALKS, int(WALKS_A_NODE * size))
        starts = self.random.choice(walkers if len(walkers) else size, count)
        walks = random_walks(
            self.graph.topology.walkways, starts, self.settings.walk_length, self.random
        )
        loss = table.skip_gram_loss(walks, self.settings.window, self.random)
        if isinstance(self.task, NodeTask):
            loss = loss + self.task.loss(network(*self.inputs), self.random)
        yield loss


def regime_for(settings: Settings) -> type[WholeGraph]:
    if settings.applies("walk_length"):
        return Walks
    sampled = settings.applies("fan_out") and (settings.fan_out or settings.batch_size)
    if sampled:
        return MiniBatches
    # Links are scored everywhere, and one layer of ChebNet takes several hops.
    return WholeGraph if settings.task == "links" or settings.applies("order") else ReceptiveField
