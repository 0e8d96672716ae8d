"""The part of a graph that can affect one node, and the model run again on that part alone."""

import copy
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import scipy.sparse as sp
import torch
from scipy.special import softmax

from gnn_viz.errors import InputError
from gnn_viz.graphs.features import made_up, rows_summing_to_one
from gnn_viz.graphs.topology import Topology
from gnn_viz.nn.sparse import Sparse
from gnn_viz.training.inputs import as_input
from gnn_viz.training.models import MODELS
from gnn_viz.training.recording import NOT_OURS, AnyRun
from gnn_viz.training.trainer import Trainer


def within(adjacency: sp.csr_array, node: int, hops: int) -> np.ndarray:
    """The sorted rows whose messages can reach the node in at most this many hops."""
    reached = np.array([node])
    for _ in range(hops):
        reached = np.union1d(reached, adjacency[reached].indices)
    return reached


class Surroundings:
    """`edges` are the graph's edges that matter, and `listeners` the nodes whose senders do."""

    def __init__(self, trainer: Trainer, epoch: int, node: int) -> None:
        settings, graph, whole = trainer.settings, trainer.graph, trainer.graph.topology
        if not (hops := settings.receptive_hops):
            raise InputError("No message travels in this model, so no edge explains a prediction.")
        self._settings, self._counts_degrees = settings, graph.features.kind == "degree"
        self._network = copy.deepcopy(trainer.history.network_at(epoch)).requires_grad_(False)

        # Where a sender's own degree scales its message, edges one hop further out count too.
        symmetric = settings.applies("order") or (
            settings.applies("rule") and settings.rule == "symmetric"
        )
        heard = within(whole.adjacency, node, hops)
        further = symmetric or self._counts_degrees
        self.listeners = heard if further else within(whole.adjacency, node, hops - 1)
        listens = np.zeros(whole.size, bool)
        listens[self.listeners] = True
        # ChebNet's degrees count outgoing edges.
        either_end = not whole.directed or settings.applies("order")
        self.edges = np.flatnonzero(listens[whole.target] | (either_end & listens[whole.source]))

        ends = np.array([whole.source[self.edges], whole.target[self.edges]])
        self.nodes = np.union1d(heard, ends)
        self._ends, self._weight = np.searchsorted(self.nodes, ends), whole.weight[self.edges]
        self._directed, self._row = whole.directed, int(np.searchsorted(self.nodes, node))
        self._features = graph.features.values[self.nodes]
        if isinstance(self._features, sp.sparray):
            # Beyond `heard` only degrees matter.
            self._features = sp.diags_array(1.0 * np.isin(self.nodes, heard)) @ self._features

    @property
    def size(self) -> int:
        """A measure of what one rerun costs."""
        return len(self.nodes) + 2 * len(self.edges)

    def probabilities(self, removals: Sequence[Sequence[int] | np.ndarray]) -> np.ndarray:
        """The node's class probabilities with each of these sets of the graph's edges gone."""
        kept = np.ones((len(removals), len(self.edges)), bool)
        for one, gone in zip(kept, removals, strict=True):
            one[np.searchsorted(self.edges, gone)] = False
        features, adjacency = self._side_by_side(kept)
        scores = self._network(features, adjacency)[self._row :: len(self.nodes)]
        return softmax(scores.numpy().astype(float), axis=1)

    @torch.enable_grad()
    def gradient(self, label: int) -> sp.csr_array:
        """Target x source: the slope of this class's probability in a factor on that message."""
        features, plain = self._side_by_side(np.ones((1, len(self.edges)), bool))
        mask = torch.ones_like(plain.values, requires_grad=True)
        masked = Sparse(plain.pattern, plain.values * mask, lambda sent: sent * mask[:, None])
        chance = self._network(features, masked)[self._row].double().softmax(dim=0)[label]
        (slopes,) = torch.autograd.grad(chance, mask)
        return replace(plain, values=slopes).to_scipy()

    def _side_by_side(self, kept: np.ndarray) -> tuple[torch.Tensor | Sparse, Sparse]:
        """One graph that holds a copy of the part for each row of `kept`, so one pass runs all."""
        copies, edge = np.nonzero(kept)
        source, target = self._ends[:, edge] + copies * len(self.nodes)
        ids = ("",) * (len(kept) * len(self.nodes))
        topology = Topology(ids, ids, source, target, self._weight[edge], self._directed, None, ())
        if self._counts_degrees:
            values = made_up("degree", topology).values
        else:
            values = self._features[np.tile(np.arange(len(self.nodes)), len(kept))]
        if self._settings.normalise_features:
            values = rows_summing_to_one(values)
        adjacency = MODELS[self._settings.model].adjacency(topology, self._settings)
        return as_input(values), Sparse.from_scipy(adjacency)


def surroundings_in(run: AnyRun, epoch: int, node: int) -> Surroundings | None:
    """None for a recorded run, which cannot be run again, and has only its attention to go on."""
    if isinstance(run, Trainer):
        return Surroundings(run, epoch, node)
    if not run.history.untrained.attending:
        raise InputError(f"This model has no attention to follow. {NOT_OURS}")
    return None
