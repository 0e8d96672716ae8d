"""Models raced on one split over several seeds, always beside the MLP."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from gnn_viz.errors import InputError
from gnn_viz.graphs.catalogue import is_unchanged
from gnn_viz.graphs.graph import Graph
from gnn_viz.training.applicability import check_settings_apply
from gnn_viz.training.models import MODELS
from gnn_viz.training.presets import settings_for
from gnn_viz.training.trainer import Trainer

# Test accuracy on the public split: Kipf and Welling (2017), and Veličković et al. (2018).
PUBLISHED = {
    "cora": {"gcn": 0.815, "gat": 0.830, "mlp": 0.551},
    "citeseer": {"gcn": 0.703, "gat": 0.725, "mlp": 0.465},
}
SLICE_SECONDS = 0.1


def compute_sample_std(values: ArrayLike) -> np.ndarray:
    """The sample standard deviation along axis 0; NaN for fewer than two samples."""
    samples = np.asarray(values, dtype=float)
    return samples.std(axis=0, ddof=1) if len(samples) > 1 else np.full(samples.shape[1:], np.nan)


@dataclass
class Entry:
    """One model's finished runs. Only the first keeps its history.

    `curves` has the test score of each run that did not diverge, up to its result epoch.
    """

    title: str
    first: Trainer
    published: float = np.nan
    curves: list[np.ndarray] = field(default_factory=list)
    diverged_count: int = 0
    epoch_count: int = 0
    seconds: float = 0

    @property
    def scores(self) -> list[float]:
        return [float(curve[-1]) for curve in self.curves]

    @property
    def run_count(self) -> int:
        return len(self.curves) + self.diverged_count

    def add(self, trainer: Trainer) -> None:
        if trainer.diverged:
            self.diverged_count += 1
        else:
            self.curves.append(np.array(trainer.metrics)[: trainer.result_epoch + 1, -1])
        self.epoch_count += trainer.epoch
        self.seconds += trainer.seconds

    def band(self) -> tuple[np.ndarray, np.ndarray]:
        """The mean and the standard deviation at each epoch. A run holds its result once there."""
        longest = max(map(len, self.curves))
        curves = [np.pad(curve, (0, longest - len(curve)), "edge") for curve in self.curves]
        return np.mean(curves, axis=0), compute_sample_std(curves)


def pinned(title: str, trainer: Trainer) -> Entry:
    entry = Entry(title, trainer)
    entry.add(trainer)
    return entry


class Race:
    """Seed by seed, so that a race cut short is still fair to every model."""

    def __init__(
        self,
        graph: Graph,
        models: Sequence[str],
        seeds: Sequence[int],
        preset: str | None,
        **chosen: Any,
    ) -> None:
        if chosen.get("task") != "links" and not len(graph.members("test")):
            raise InputError(
                "This graph has no test nodes to compare on. Train on fewer of its nodes."
            )
        self.graph, self.seeds, self.preset = graph, seeds, preset
        self.settings = {
            m: settings_for(graph, preset, **chosen, model=m) for m in [*models, "mlp"]
        }
        check_settings_apply(graph, preset, chosen, list(models) or ["mlp"])
        as_published = (
            preset == "paper" and not chosen and graph.name in PUBLISHED and is_unchanged(graph)
        )
        self._published = PUBLISHED[graph.name] if as_published else {}
        self.entries: dict[str, Entry] = {}

    @property
    def planned_run_count(self) -> int:
        return len(self.seeds) * len(self.settings)

    @property
    def finished_run_count(self) -> int:
        return sum(entry.run_count for entry in self.entries.values())

    def run(self) -> Iterator[tuple[float, str]]:
        """Train, yielding the share done and what is in hand about ten times a second."""
        heats = [(seed, model) for seed in self.seeds for model in self.settings]
        for done, (seed, model) in enumerate(heats):
            trainer, title = (
                Trainer(self.graph, self.settings[model].changed(seed=seed)),
                MODELS[model].title,
            )
            while not trainer.finished:
                yield (done + trainer.epoch / trainer.goal) / len(heats), f"{title}, seed {seed}"
                trainer.advance(seconds=SLICE_SECONDS)
            entry = Entry(title, trainer, self._published.get(model, np.nan))
            self.entries.setdefault(model, entry).add(trainer)


def summary(entries: Sequence[Entry]) -> pd.DataFrame:
    """`mean` and `std` are of test accuracy, or test AUC, over the `seeds` that did not diverge."""
    rows = [
        {
            "model": entry.first.settings.model,
            "mean": np.mean(entry.scores) if entry.scores else np.nan,
            "std": float(compute_sample_std(entry.scores)),
            "seeds": len(entry.scores),
            "ms_per_epoch": 1000 * entry.seconds / max(1, entry.epoch_count),
            "parameters": len(entry.first.history.kept[0]),
            "published": entry.published,
            "diverged": entry.diverged_count,
        }
        for entry in entries
    ]
    return pd.DataFrame(rows)
