"""Test accuracy over a row of set-ups, a seed at a time, so that a rough answer comes early."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import product

import numpy as np

from gnn_viz.graphs.graph import Graph
from gnn_viz.text import counted
from gnn_viz.training.comparison import compute_sample_std
from gnn_viz.training.settings import Settings
from gnn_viz.training.trainer import Trainer, catching_up

type Setup = tuple[Graph, Settings]

SEEDS, EPOCHS = 3, 100

# The labs' set-ups are few and repeatable, so a whole class shares each result.
_MEASURED: dict[tuple[str, Settings], float] = {}


class Sweep:
    def __init__(self, rows: Mapping[str, Sequence[Setup]]) -> None:
        self.rows = rows
        self.steps = self._steps()

    def _steps(self) -> Iterator[float]:
        setups = [setup for column in zip(*self.rows.values(), strict=True) for setup in column]
        for done, (seed, (graph, settings)) in enumerate(product(range(SEEDS), setups)):
            key = graph.key, settings.changed(seed=seed)
            if key not in _MEASURED:
                trainer = Trainer(graph, key[1])
                for share in catching_up([trainer], EPOCHS):
                    yield (done + share) / (SEEDS * len(setups))
                _MEASURED[key] = trainer.metrics[-1][-1]

    def band(self, name: str) -> tuple[np.ndarray, np.ndarray]:
        """The mean and the spread over the seeds so far, for as many set-ups as have any."""
        columns = [scores for scores in map(_scores, self.rows[name]) if scores]
        return np.array([np.mean(c) for c in columns]), np.array(
            list(map(compute_sample_std, columns))
        )

    @property
    def seeds(self) -> int:
        """How many seeds every set-up has had."""
        return min(len(_scores(setup)) for row in self.rows.values() for setup in row)

    @property
    def aside(self) -> str:
        return f"{EPOCHS} epochs, mean of {counted(self.seeds, 'seed')}" if self.seeds else ""


def _scores(setup: Setup) -> list[float]:
    keys = [(setup[0].key, setup[1].changed(seed=seed)) for seed in range(SEEDS)]
    return [_MEASURED[key] for key in keys if key in _MEASURED]
