"""A graph in the form that layers take."""

import scipy.sparse as sp
import torch
from torch import Tensor

from gnn_viz.graphs.features import Matrix, rows_summing_to_one
from gnn_viz.graphs.graph import Graph
from gnn_viz.nn.sparse import Sparse
from gnn_viz.training.models import MODELS
from gnn_viz.training.settings import Settings

type Inputs = tuple[Tensor | Sparse, Sparse]


def feature_values(graph: Graph, settings: Settings) -> Matrix:
    values = graph.features.values
    return rows_summing_to_one(values) if settings.normalise_features else values


def network_inputs(graph: Graph, settings: Settings) -> Inputs:
    adjacency = MODELS[settings.model].adjacency(graph.topology, settings)
    return as_input(feature_values(graph, settings)), Sparse.from_scipy(adjacency)


def as_input(values: Matrix) -> Tensor | Sparse:
    if isinstance(values, sp.sparray):
        return Sparse.from_scipy(values)
    return torch.tensor(values, dtype=torch.float32)


def device_of(settings: Settings) -> torch.device:
    return torch.device(settings.device if settings.applies("device") else "cpu")


def on_device(inputs: Inputs, settings: Settings) -> Inputs:
    return inputs[0].to(device_of(settings)), inputs[1].to(device_of(settings))
