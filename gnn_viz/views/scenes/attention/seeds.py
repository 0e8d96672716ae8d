"""The same model from other starting weights."""

from gnn_viz.training.trainer import Trainer
from gnn_viz.views.subject import Subject

OTHER_SEEDS = 4
MANY_EDGES = 50_000  # past which a quarter of the seeds must do


def next_seeds(subject: Subject, count: int) -> list[int]:
    count //= 4 if len(subject.graph.topology.source) > MANY_EDGES else 1
    return [(subject.trainer.settings.seed + k + 1) % 2**32 for k in range(count)]


def other_runs(subject: Subject) -> list[Trainer]:
    return [subject.rival(seed=seed) for seed in next_seeds(subject, OTHER_SEEDS)]
