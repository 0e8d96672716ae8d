"""Record somebody's own PyTorch Geometric model as it trains."""

import inspect
import warnings
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
import torch
from torch import nn

from gnn_viz.api.functions import load
from gnn_viz.api.run import Run
from gnn_viz.errors import InputError
from gnn_viz.graphs.columns import SPLIT_WORDS
from gnn_viz.graphs.graph import Graph
from gnn_viz.graphs.readers.objects import read_splits
from gnn_viz.graphs.splits import TRAIN, UNLABELLED
from gnn_viz.training.call_observer import CallObserver, ModelCall
from gnn_viz.training.capture import captured
from gnn_viz.training.history import BUDGET
from gnn_viz.training.recordability import ONLY_CLASSIFIERS, check_recordable
from gnn_viz.training.recording import Captured, Recording
from gnn_viz.training.settings import MOST_EPOCHS


class Recorder:
    """Epoch 0 is the model as it is now, and each `snapshot` adds an epoch.

    The model gets the attributes of `data` that training passes it, unless there is a `forward`,
    which takes `(model, data)`, `(data)` or nothing. `budget` is in bytes: past it, epochs are
    thinned. A model or a call that would be misrepresented raises `InputError`.
    """

    def __init__(
        self,
        model: nn.Module,
        data: Any,
        forward: Callable[..., object] | None = None,
        budget: int = BUDGET,
    ) -> None:
        check_recordable(model, data)
        self._model, self._data, self._budget = model, data, budget
        self._forward = forward
        self._graph = load(data)
        if not self._graph.classes:
            raise InputError("data.y must hold a class for each node, or -1 where there is none.")
        self._recording: Recording | None = None
        self._observer = CallObserver(model, data) if forward is None else None
        # Until training begins: epoch 0's parameters and buffers, and the call that it has had.
        self._initial_state: dict[str, torch.Tensor] | None = None
        self._initial_call: ModelCall | None = None
        self._has_snapshot = self._has_trained = False
        # Running a lazy model would draw its weights, and so change its training.
        if self._is_lazy:
            return
        self._initial_state = {
            name: value.detach().clone().requires_grad_(value.requires_grad)
            for name, value in self._get_state()
        }
        try:
            self._record_initial_epoch()
        except InputError:
            if self._observer:
                self._observer.stop_if_decided()
            raise

    def _get_state(self) -> list[tuple[str, torch.Tensor]]:
        return [*self._model.named_parameters(), *self._model.named_buffers()]

    @property
    def _is_lazy(self) -> bool:
        return any(nn.parameter.is_lazy(value) for _, value in self._get_state())

    def snapshot(self) -> None:
        """Call it once an epoch. A first call before any weight has changed adds nothing."""
        if self._is_lazy:
            return
        state, parameters = self._initial_state, self._model.named_parameters()
        self._has_trained = not (state and all(torch.equal(state[k], p) for k, p in parameters))
        is_first_call, self._has_snapshot = not self._has_snapshot, True
        if is_first_call and not self._has_trained:
            return
        if self._observer:
            if self._has_trained:
                self._observer.stop_if_decided()
            self._observer.check_call(self._has_trained)
        self._record_initial_epoch()
        if self._has_trained:
            self._initial_state = None
        self._record_epoch(self._call)

    def run(self) -> Run:
        """The epochs so far."""
        if self._observer:
            self._observer.check_call(self._has_trained)
        self._record_initial_epoch()
        if self._recording is None:
            raise InputError("Nothing has been recorded. Call snapshot() after a training step.")
        return Run(self._recording.copy())

    def _record_initial_epoch(self) -> None:
        """Record epoch 0, or record it again if the model's call has turned out to be another."""
        observer = self._observer
        if self._initial_state is None:
            return
        if observer is None:
            if self._recording is None:
                self._record_epoch(self._call)
        elif observer.call != self._initial_call and not observer.find_problem(self._has_trained):
            self._recording = None
            self._record_epoch(partial(observer.run_model, self._initial_state))
            self._initial_call = observer.call

    def _record_epoch(self, call: Callable[[], object]) -> None:
        layers = captured(self._model, call, self._graph.size)
        if self._recording is None:
            graph = self._labelled(classes=layers[-1][0].shape[1])
            self._recording = Recording(graph, type(self._model).__name__, self._budget)
        elif problem := self._problem(layers, self._recording):
            # An error would cost them their training.
            warnings.warn(f"This epoch is not recorded: {problem}.", stacklevel=3)
            return
        else:
            first = self._recording.history.kept[0].layers
            layers = [
                (output, attended and (old.adjacency, attended[1]))
                for (output, attended), old in zip(layers, first, strict=True)
            ]
        self._recording.add(layers)

    def _call(self) -> object:
        if self._observer:
            return self._observer.run_model()
        assert self._forward is not None
        forward = self._forward
        needed = _needs(forward.forward if isinstance(forward, nn.Module) else forward)
        return forward(*(self._model, self._data)[2 - min(needed, 2) :])

    def _labelled(self, classes: int) -> Graph:
        """Class k is the model's column k, whether or not any node has it."""
        graph = self._graph
        labels = np.array([*(int(float(name)) for name in graph.classes), UNLABELLED])[graph.labels]
        if max(labels.max() + 1, 2) != classes:
            raise InputError(
                f"data.y has classes 0 to {labels.max()}, but the model gives {classes} values a "
                f"node, so those are not its class scores. {ONLY_CLASSIFIERS} If the output has "
                "them among other columns, give a forward= that selects them."
            )
        graph = replace(graph, labels=labels, classes=tuple(map(str, range(classes))))
        splits = read_splits(self._data)
        if "train" in splits:
            return graph
        split = np.full(graph.size, TRAIN)
        for name, rows in splits.items():
            split[rows] = SPLIT_WORDS[name]
        others = " outside the other masks" if splits else ""
        note = f"The data has no train_mask, so every labelled node{others} is taken to train."
        return replace(graph, split=split, remarks=(note,))

    @staticmethod
    def _problem(layers: list[Captured], recording: Recording) -> str:
        first, now = recording.history.kept[0].layers, recording.as_trace(layers).layers
        if recording.epoch >= MOST_EPOCHS:
            return f"a run holds at most {MOST_EPOCHS:,} epochs"
        if not all(np.isfinite(layer.output).all() for layer in now):
            return "the model's values are no longer finite"
        same = len(first) == len(now) and all(
            old.output.shape == new.output.shape
            and (old.adjacency is new.adjacency or not (old.adjacency != new.adjacency).nnz)
            for old, new in zip(first, now, strict=True)
        )
        return "" if same else "its layers, or the edges that they attend to, have changed"


def _needs(function: Callable[..., object]) -> int:
    """How many arguments it must be given."""
    parameters = inspect.signature(function).parameters.values()
    return sum(p.default is p.empty and p.kind < p.VAR_POSITIONAL for p in parameters)
