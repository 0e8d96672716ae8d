"""Training, one epoch at a time, so that it can be paused, stepped and continued."""

import math
import time
from collections.abc import Iterable, Iterator, Sequence
from uuid import uuid4

import numpy as np
import torch
from torch import Tensor

from gnn_viz.errors import InputError
from gnn_viz.graphs.graph import Graph
from gnn_viz.graphs.subgraphs import without_edges_at
from gnn_viz.training.cost import check_memory
from gnn_viz.training.history import History
from gnn_viz.training.inputs import device_of, network_inputs, on_device
from gnn_viz.training.link_task import LinkTask
from gnn_viz.training.models import MODELS, build_network
from gnn_viz.training.node_task import NodeTask
from gnn_viz.training.optimiser import Optimiser
from gnn_viz.training.regimes import ReceptiveField, WholeGraph, regime_for
from gnn_viz.training.settings import MOST_EPOCHS, Settings
from gnn_viz.training.stopping import EarlyStopping


class Trainer:
    """One run. Epoch 0 is the untrained network, and metrics are measured without dropout."""

    def __init__(self, graph: Graph, settings: Settings) -> None:
        self.task = LinkTask(graph) if settings.task == "links" else NodeTask(graph)
        _check_stopping(graph, settings)
        check_memory(graph, settings)
        if device_of(settings).type == "cuda" and not torch.cuda.is_available():
            raise InputError('torch finds no CUDA device here. Use device="cpu".')
        self.graph, self.settings, self.key = graph, settings, uuid4().hex
        self.goal = settings.epochs
        self.metrics: list[tuple[float, ...]] = []
        self.diverged = False
        self.random = np.random.default_rng(settings.seed)
        outputs = len(graph.classes) if settings.task == "nodes" else max(2, settings.width // 2)
        self.network = build_network(settings, graph, outputs, self.random)
        self.stopping = EarlyStopping(settings.patience)
        self.seconds = 0.0

        # Unseen nodes are cut off from training, and revealed to evaluation.
        self.unseen = _unseen_nodes(graph, settings)
        taught = self.task.seen
        inputs = revealed = network_inputs(taught, settings)
        if len(self.unseen):
            taught = without_edges_at(taught, self.unseen)
            inputs = network_inputs(taught, settings)
        self.regime = regime_for(settings)(self.task, taught, inputs, settings, self.random)
        # With nothing random or hidden, an evaluation is also the next step's forward pass.
        varies = settings.dropout or settings.aggregator == "lstm" or len(self.unseen)
        self._reuses_evaluation = type(self.regime) in (WholeGraph, ReceptiveField) and not varies
        # What is looked at stays on the CPU, wherever training runs.
        self.history = History(self.network, *revealed)
        self._inputs = on_device(revealed, settings)
        self._parameters = list(self.network.to(device_of(settings)).parameters())
        self.optimiser = Optimiser(self.network, settings)
        self._evaluate()
        if self.diverged:
            raise InputError(
                "The untrained network's values are already too large to hold. "
                "Use fewer layers, the normalised rule, or smaller features."
            )

    @property
    def epoch(self) -> int:
        return len(self.metrics) - 1

    @property
    def title(self) -> str:
        return MODELS[self.settings.model].title

    @property
    def depth(self) -> int:
        """The number of layers, any read-out included."""
        return len(self.network.layers)

    @property
    def finished(self) -> bool:
        return self.diverged or self.stopping.exhausted or self.epoch >= self.goal

    @property
    def result_epoch(self) -> int:
        """The last epoch or, with early stopping, the best."""
        return self.stopping.best if self.settings.patience else self.epoch

    @property
    def stop_reason(self) -> str | None:
        """Why training ended before its last epoch, if it did."""
        if self.diverged:
            return (
                f"Training stopped after epoch {self.epoch}: the loss is no longer finite. "
                "Lower the learning rate."
            )
        if self.stopping.exhausted:
            return (
                f"Stopped early: validation did not improve for {self.settings.patience} epochs. "
                f"The best was epoch {self.stopping.best}."
            )
        return None

    def advance(self, epochs: int = MOST_EPOCHS, seconds: float = math.inf) -> None:
        """Train until finished, or for this many epochs, or for this long."""
        start = time.perf_counter()
        for _ in range(epochs):
            if self.finished or time.perf_counter() > start + seconds:
                break
            self._step()
        self.seconds += time.perf_counter() - start

    def extend(self, epochs: int) -> None:
        """Allow more epochs. Patience starts again only if the run has stopped early."""
        self.goal = min(self.epoch + epochs, MOST_EPOCHS)
        if self.stopping.exhausted:
            self.stopping.waited = 0

    def take_up(self, weights: Tensor) -> None:
        """Go on from these weights, as a saved run does."""
        with torch.no_grad():
            parts = weights.split([parameter.numel() for parameter in self._parameters])
            for parameter, values in zip(self._parameters, parts, strict=True):
                parameter.copy_(values.view_as(parameter))
        self._forward()

    @torch.enable_grad()
    def _step(self) -> None:
        losses: Iterable[Tensor] = self.regime.losses(self.network)
        if self._reuses_evaluation:
            losses = [self.task.loss(self._scores, self.random)]
        for loss in losses:
            self.optimiser.step(loss)
        self._evaluate()

    def _forward(self) -> None:
        with torch.set_grad_enabled(self._reuses_evaluation):
            self._scores = self.network.forward(*self._inputs)

    def _evaluate(self) -> None:
        self._forward()
        scores = self._scores.detach().cpu()
        loss, validation_loss, _, validation_accuracy, _ = row = self.task.measure(scores)
        if not (math.isfinite(loss) and np.isfinite(scores.numpy()).all()):
            self.diverged = True
            return
        self.metrics.append(row)
        if self.settings.patience:
            self.stopping.observe(self.epoch, validation_loss, validation_accuracy)
        weights = torch.cat([parameter.detach().view(-1) for parameter in self._parameters])
        self.history.record(self.epoch, weights.cpu(), self.stopping.best)


def catching_up(trainers: Sequence[Trainer], epoch: int) -> Iterator[float]:
    """Bring each to this epoch, in turn and in short slices. Yields the share done."""
    for done, trainer in enumerate(trainers):
        while trainer.epoch < epoch and not trainer.diverged:
            trainer.extend(epoch - trainer.epoch)
            trainer.advance(seconds=0.02)
            yield (done + trainer.epoch / epoch) / len(trainers)


def _unseen_nodes(graph: Graph, settings: Settings) -> np.ndarray:
    test = np.random.default_rng(0).permutation(graph.members("test"))
    return np.sort(test[: math.ceil(settings.unseen * len(test)) * settings.applies("unseen")])


def _check_stopping(graph: Graph, settings: Settings) -> None:
    if settings.task == "links":
        return
    if settings.patience and settings.unseen:
        raise InputError("Unseen nodes would steer early stopping. Turn one of the two off.")
    if settings.patience and not len(graph.members("validation")):
        raise InputError(
            "Early stopping needs validation nodes, and this graph has none. Use patience=0."
        )
