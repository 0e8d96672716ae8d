"""What makes training quick must not change what it computes."""

import copy

import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from torch.testing import assert_close

import gnn_viz as gv
from gnn_viz.training.presets import settings_for
from gnn_viz.training.regimes import ReceptiveField
from gnn_viz.training.trainer import Trainer
from tests.helpers import awkward_graphs

KINDS = [
    {"model": "gcn", "layers": 3, "residual": True},
    {"model": "gat", "readout": True},
    {"model": "gatv2"},
    {"model": "sage"},
    {"model": "sage", "aggregator": "pool"},
    {"model": "gin"},
    {"model": "mlp"},
]


def check_gradients(graph, kind):
    trainer = Trainer(graph, settings_for(graph, dropout=0, **kind))
    assert isinstance(trainer.regime, ReceptiveField)
    (pruned,) = trainer.regime.losses(trainer.network)
    whole = trainer.task.loss(trainer.network(*trainer.history.inputs), trainer.random)
    weights = list(trainer.network.parameters())
    assert_close(
        *(torch.autograd.grad(loss, weights) for loss in (pruned, whole)), atol=1e-5, rtol=1e-4
    )


@given(awkward_graphs(), st.sampled_from(KINDS))
def test_a_step_on_the_receptive_field_has_the_whole_graphs_gradient(graph, kind):
    check_gradients(graph, kind)


@pytest.mark.parametrize("kind", KINDS, ids=str)
def test_and_on_cora(datasets, kind):
    check_gradients(gv.load("cora"), kind)


@pytest.mark.parametrize("kind", KINDS, ids=str)
def test_and_where_a_layer_needs_nearly_all_of_a_large_graph(kind, monkeypatch):
    monkeypatch.setattr("gnn_viz.training.pruning.LARGE", 0)
    monkeypatch.setattr("gnn_viz.training.pruning.NEARLY_ALL", 0.4)
    check_gradients(gv.load("blocks"), kind)


@pytest.mark.parametrize("optimiser", ["adam", "adamw", "sgd"])
@pytest.mark.parametrize("model", ["gcn", "gat", "sage"])
def test_the_optimiser_equals_torchs(optimiser, model):
    graph = gv.load("blocks")
    trainer = Trainer(
        graph, settings_for(graph, model=model, optimiser=optimiser, weight_decay=0.01)
    )
    twin = copy.deepcopy(trainer.network)
    kinds = {"adam": torch.optim.Adam, "adamw": torch.optim.AdamW, "sgd": torch.optim.SGD}
    extra = {"momentum": 0.9} if optimiser == "sgd" else {}
    theirs = kinds[optimiser](twin.parameters(), lr=0.01, weight_decay=0.01, **extra)
    for _ in range(5):
        theirs.zero_grad()
        trainer.task.loss(twin(*trainer.history.inputs), None).backward()
        theirs.step()
    trainer.advance(5)
    assert_close(list(trainer.network.parameters()), list(twin.parameters()), atol=1e-4, rtol=1e-4)
