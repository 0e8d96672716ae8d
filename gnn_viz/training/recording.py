"""A run of somebody else's model: what its layers put out at each epoch, and no weights."""

from collections.abc import Sequence
from uuid import uuid4

import numpy as np
import scipy.sparse as sp
import torch

from gnn_viz.graphs.graph import Graph
from gnn_viz.nn.trace import LayerTrace, Trace
from gnn_viz.training.history import BUDGET, RecordedHistory
from gnn_viz.training.node_task import NodeTask
from gnn_viz.training.settings import Settings
from gnn_viz.training.trainer import Trainer

# An output and, for a layer that attends, its messages (target x source) and messages x heads.
type Captured = tuple[np.ndarray, tuple[sp.csr_array, np.ndarray] | None]

MAX_RECORDED_LAYERS = 1000
NOT_OURS = "That needs gnn-viz's own layers. A recorded run holds only outputs and attention."


class Recording:
    """Has as much of a Trainer as is needed to show one."""

    settings = Settings()  # of which only the task means anything
    finished, diverged, stop_reason = True, False, None

    def __init__(self, graph: Graph, title: str, budget: int = BUDGET) -> None:
        self.graph, self.title, self.key = graph, title, uuid4().hex
        self.task, self.history = NodeTask(graph), RecordedHistory(budget)
        self.metrics: list[tuple[float, ...]] = []

    @property
    def epoch(self) -> int:
        return len(self.metrics) - 1

    @property
    def goal(self) -> int:
        return self.epoch

    @property
    def result_epoch(self) -> int:
        return self.epoch

    @property
    def depth(self) -> int:
        return len(self.history.kept[0].layers)

    def add(self, layers: Sequence[Captured]) -> None:
        self.metrics.append(self.task.measure(torch.from_numpy(layers[-1][0])))
        self.history.record(self.epoch, self.as_trace(layers))

    def as_trace(self, layers: Sequence[Captured]) -> Trace:
        traces, inputs = [], self.graph.features.values
        for output, attended in layers:
            links, steps = self.graph.topology.adjacency, {}
            if attended:
                links, steps = attended[0], {"attention": attended[1]}
            traces.append(LayerTrace(None, links, inputs, output, steps=steps))
            inputs = output
        return Trace(tuple(traces))

    def copy(self) -> Recording:
        """One that later epochs leave as it is."""
        made = Recording(self.graph, self.title)
        made.metrics = list(self.metrics)
        made.history.restore(dict(self.history.kept), self.history.stride)
        return made


type AnyRun = Trainer | Recording
