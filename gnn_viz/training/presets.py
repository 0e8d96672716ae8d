"""Starting points for Settings: ones that suit the graph, the lecture's, and the papers'."""

from typing import Any

import scipy.sparse as sp

from gnn_viz.errors import InputError
from gnn_viz.graphs.graph import Graph
from gnn_viz.training.models import MODELS
from gnn_viz.training.settings import Settings

PRESETS = {"default": "Default", "lecture": "Lecture", "paper": "Paper"}

SLIDES = {"width": 10, "optimiser": "sgd", "weight_decay": 0.0}
CHAPTER = {"width": 12, "bias": False, "optimiser": "adamw", "rate": 0.05, "weight_decay": 0.01}
GCN_PAPER = {"bias": False, "dropout": 0.5, "decay_first_only": True, "normalise_features": True}
DEEPWALK = {"width": 64, "rate": 0.02, "weight_decay": 0.1}
SOLVED_BY = {"witnesses": "gat", "lookup": "gatv2", "lookup-misleading": "gatv2"}
PLANTED = {
    "layers": 1,
    "readout": True,
    "heads": 1,
    "width": 32,
    "weight_decay": 5e-3,
    "epochs": 300,
}
GAT_PAPER = {
    "width": 8,
    "heads": 8,
    "one_output_head": True,
    "activation": "elu",
    "dropout": 0.6,
    "rate": 0.005,
    "epochs": 1000,
    "patience": 100,
    "normalise_features": True,
}


def settings_for(graph: Graph, preset: str | None = None, **chosen: Any) -> Settings:
    """The preset's settings for this graph, with anything in `chosen` put over them."""
    asked = Settings().changed(**chosen)
    attends = MODELS[asked.model].attends
    values: dict[str, Any]
    match preset:
        case None | "default":
            values = _suited_to(graph, asked)
        case "lecture":
            values = CHAPTER if graph.name == "two-communities" else SLIDES
        case "paper":
            values = GAT_PAPER if attends else GCN_PAPER
        case _:
            raise InputError(f"There is no preset called {preset!r}. Use {', '.join(PRESETS)}.")
    if not asked.applies("layers"):
        values = DEEPWALK
    if asked.task == "nodes" and (asked.unseen or not len(graph.members("validation"))):
        values = values | {"patience": 0}
    return Settings().changed(**values | chosen)


def _suited_to(graph: Graph, asked: Settings) -> dict[str, Any]:
    attends = MODELS[asked.model].attends
    if asked.task == "links":
        return {"width": 16 if attends else 64, "weight_decay": 0.0, "epochs": 100, "rate": 0.005}
    if graph.name in SOLVED_BY:
        # Decay favours the shortest way to the answer, and so hides the misleading ones.
        return PLANTED | ({"weight_decay": 1e-3} if graph.name == "lookup-misleading" else {})
    values: dict[str, Any] = {"width": 8, "activation": "elu"} if attends else {}
    if graph.features.kind == "identity":
        # One-hot features can memorise the labelled nodes; decay makes them lean on the graph.
        if asked.model in ("sage", "cheb"):
            return values | {"weight_decay": 0.02, "dropout": 0.5}
        return values | {"weight_decay": 5e-3, "dropout": 0.5 if attends else 0.0}
    if isinstance(graph.features.values, sp.sparray):
        # Bags of words overfit, whereas a few dense columns have nothing to spare for dropout.
        return values | {"dropout": 0.5, "weight_decay": 0.02}
    return values
