"""What a scene is made from."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from typing import Any

from cachetools import LRUCache

from gnn_viz.analysis.neighbourhood import is_large, worth_a_look
from gnn_viz.errors import InputError
from gnn_viz.graphs.graph import Graph
from gnn_viz.nn.trace import Trace
from gnn_viz.training.recording import NOT_OURS, AnyRun, Recording
from gnn_viz.training.trainer import Trainer
from gnn_viz.views.view import NO_NODE, View


@dataclass(frozen=True, eq=False)
class Subject:
    """A graph, perhaps a run on it, and the analyses already made of them.

    If `portable`, there will be no server to ask for each node's close-up.
    """

    graph: Graph
    source: AnyRun | None = None
    portable: bool = False
    _memo: LRUCache[Hashable, Any] = field(default_factory=lambda: LRUCache(64))

    @property
    def run(self) -> AnyRun:
        if self.source is None:
            raise InputError("This view needs a trained model.")
        return self.source

    @property
    def trainer(self) -> Trainer:
        if isinstance(self.run, Recording):
            raise InputError(NOT_OURS)
        return self.run

    @property
    def recorded(self) -> bool:
        return isinstance(self.source, Recording)

    def rival(self, **changes: Any) -> Trainer:
        """A run like this one but for these settings, which goes only as far as it is asked."""
        settings = self.trainer.settings.changed(patience=0, **changes)
        return self.remember(("rival", settings), lambda: Trainer(self.graph, settings))

    @property
    def large(self) -> bool:
        return is_large(self.graph.topology)

    @property
    def close_ups(self) -> bool:
        return self.large and not self.portable

    @property
    def by_node(self) -> tuple[str, ...]:
        """What detail depends on: a large graph sends one node's, a small one every node's."""
        return ("node",) if self.close_ups else ()

    def centre(self, view: View) -> int:
        """The selected node, or a stand-in where a picture needs one."""
        return worth_a_look(self.graph) if view.node == NO_NODE else view.node

    def trace(self, view: View) -> Trace:
        history = self.run.history
        return history.trace(history.nearest(view.epoch))

    def layer(self, number: int) -> int:
        return min(number, self.run.depth)

    def remember[T](self, key: Hashable, make: Callable[[], T]) -> T:
        if key not in self._memo:
            self._memo[key] = make()
        return self._memo[key]
