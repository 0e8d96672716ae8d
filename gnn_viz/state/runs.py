"""A visitor's runs. A trained one is kept when the graph or a setting changes."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field
from uuid import uuid4

from gnn_viz.graphs.drafts import Draft
from gnn_viz.text import counted
from gnn_viz.training.settings import Settings
from gnn_viz.training.trainer import Trainer
from gnn_viz.views.subject import Subject

MOST_RUNS, MOST_BYTES = 12, 1 << 30
REPLAY_SLICE_SECONDS = 0.02


@dataclass(eq=False)
class Kept:
    """`epoch` is the one on screen. `owed` is a link's (epochs trained, epoch on screen)."""

    draft: Draft
    subject: Subject
    epoch: int = 0
    owed: tuple[int, int] | None = None
    id: str = field(default_factory=lambda: uuid4().hex)

    @property
    def trainer(self) -> Trainer:
        return self.subject.trainer

    @property
    def kind(self) -> tuple[str, str, bool]:
        """A new run takes the place on screen of the last one of its kind."""
        settings = self.trainer.settings
        return settings.model, settings.task, bool(settings.unseen)

    @property
    def title(self) -> str:
        return f"{self.subject.run.title} run of {counted(self.subject.run.epoch, 'epoch')}"

    def train(self, epochs: int, more: int, seconds: float) -> None:
        trainer = self.trainer
        if self.owed:
            # The link's author may have gone on past the goal, or past an early stop.
            epochs = more = self.owed[0] - trainer.epoch
        if more and trainer.finished:
            trainer.extend(more)
        trainer.advance(epochs, seconds)
        self.epoch = trainer.result_epoch if trainer.stop_reason else trainer.epoch
        if self.owed and (trainer.epoch >= self.owed[0] or trainer.diverged):
            self.epoch, self.owed = trainer.history.nearest(self.owed[1]), None

    def replay(self) -> Iterator[float]:
        """Train the epochs that a link asks for, in short slices. Yields the share done."""
        while self.owed:
            epoch_count = self.owed[0]
            self.train(0, 0, REPLAY_SLICE_SECONDS)
            yield self.trainer.epoch / epoch_count

    def rebind(self, draft: Draft) -> None:
        """Adopt `draft` if it differs from this run's graph at most in names and positions."""
        if draft.graph.training_key != self.draft.graph.training_key:
            return
        if draft.graph.key != self.draft.graph.key:
            run = self.subject.run
            # A new key makes the player drop the captions that have the old names.
            run.graph, run.key = draft.graph, uuid4().hex
            self.subject = Subject(draft.graph, run)
        self.draft = draft

    def train_ahead(self) -> None:
        """Do all the training now, and leave the epoch on screen where the link put it."""
        while self.owed:
            self.train(0, 0, math.inf)
        if not self.trainer.epoch:
            self.trainer.advance()


@dataclass
class Runs:
    """In order of use, the latest last."""

    _kept: dict[tuple[str, Settings], Kept] = field(default_factory=dict)
    _news: list[str] = field(default_factory=list)

    @property
    def trained(self) -> list[Kept]:
        return [kept for kept in reversed(self._kept.values()) if kept.trainer.epoch]

    def find(self, draft: Draft, settings: Settings) -> Kept | None:
        return self._kept.get(_key(draft, settings))

    def get(self, draft: Draft, settings: Settings) -> Kept:
        """The run for this graph and these settings, begun at epoch 0 if there is none."""
        kept = self.find(draft, settings)
        if kept is None:
            return self.add(Kept(draft, Subject(draft.graph, Trainer(draft.graph, settings))))
        if kept.trainer.settings != settings:
            kept.trainer.settings, kept.trainer.goal = settings, settings.epochs
        self._kept[_key(draft, settings)] = self._kept.pop(_key(draft, settings))
        return kept

    def add(self, kept: Kept) -> Kept:
        same_model = [old for old in self._kept.values() if old.kind == kept.kind]
        if (
            same_model
            and same_model[-1].trainer.epoch
            and same_model[-1].draft.origin.name == kept.draft.origin.name
        ):
            self._news.append(f"Your {same_model[-1].title} is kept under Runs.")
        self._kept = {
            k: old for k, old in self._kept.items() if old.trainer.epoch or old not in same_model
        }
        while (trained := self.trained) and (
            len(trained) >= MOST_RUNS
            or sum(old.trainer.history.nbytes for old in trained) > MOST_BYTES
        ):
            self._news.append(f"To make room, your oldest run, a {trained[-1].title}, is gone.")
            self.drop(trained[-1])
        self._kept[_key(kept.draft, kept.trainer.settings)] = kept
        return kept

    def rebind(self, draft: Draft) -> None:
        for kept in self._kept.values():
            kept.rebind(draft)

    def drop(self, kept: Kept) -> None:
        del self._kept[_key(kept.draft, kept.trainer.settings)]

    def announce(self, news: str) -> None:
        self._news.append(news)

    def take_news(self) -> list[str]:
        news, self._news = self._news, []
        return news


def _key(draft: Draft, settings: Settings) -> tuple[str, Settings]:
    # More epochs need no fresh start.
    return draft.graph.training_key, settings.changed(epochs=0)
