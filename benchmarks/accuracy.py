"""Test accuracy over seeds 0 to 9."""

from collections.abc import Iterable, Iterator
from typing import Any

import networkx as nx
import numpy as np
import torch

import gnn_viz as gv
from benchmarks.pyg import PygModel
from benchmarks.report import table
from gnn_viz.training.models import AGGREGATORS, MODELS
from gnn_viz.training.presets import settings_for
from tools.driver import ROOT

SEEDS = range(10)
BOOKS = ROOT.parent / "shared" / "user-files" / "polbooks.gml"
Rows = Iterator[tuple[str, ...]]


def spread(scores: Iterable[float]) -> str:
    percent = 100 * np.array(list(scores))
    return f"{percent.mean():.1f} ± {percent.std(ddof=1):.1f}"


def ours(graph: gv.Graph, **settings: Any) -> str:
    runs = (gv.train(graph, seed=seed, **settings) for seed in SEEDS)
    return spread(run.auc() if settings.get("task") else run.accuracy() for run in runs)


def with_pyg(graph: gv.Graph, model: str, seed: int) -> float:
    torch.manual_seed(seed)
    settings = settings_for(graph, model=model)
    peer = PygModel(graph, settings)
    for _ in range(settings.epochs):
        peer.step()
    return peer.accuracies()[-1]


def papers() -> Rows:
    for model in ("gcn", "gat", "gatv2"):
        yield model, *(ours(gv.load(n), model=model, preset="paper") for n in ("cora", "citeseer"))


def beside_pyg() -> Rows:
    cora = gv.load("cora")
    for model in ("sage", "gin", "cheb"):
        yield model, ours(cora, model=model), spread(with_pyg(cora, model, seed) for seed in SEEDS)


def defaults() -> Rows:
    yield "DeepWalk on Cora", ours(gv.load("cora"), model="deepwalk")
    yield "Links on Cora, AUC", ours(gv.load("cora"), task="links")
    random = gv.load(nx.gnm_random_graph(1000, 5000, seed=0))
    yield "Links on a random graph, AUC", ours(random, task="links")
    if BOOKS.exists():
        for model in MODELS:
            for aggregator in AGGREGATORS if model == "sage" else ["mean"]:
                name = f"{model}, {aggregator}" if model == "sage" else model
                yield f"polbooks: {name}", ours(gv.load(BOOKS), model=model, aggregator=aggregator)


if __name__ == "__main__":
    table(["Preset paper", "Cora", "CiteSeer"], papers())
    table(["Cora, defaults", "gnn-viz", "PyG"], beside_pyg())
    table(["Defaults", "gnn-viz"], defaults())
