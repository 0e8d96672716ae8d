"""A recording has the model's own numbers, or the Recorder refuses with the reason."""

import copy
import pickle

import pytest
import torch
from numpy.testing import assert_allclose
from torch import nn
from torch.nn.functional import cross_entropy
from torch_geometric import nn as pyg
from torch_geometric import transforms
from torch_geometric.utils import add_self_loops, dropout_edge

import gnn_viz as gv


@pytest.fixture
def data():
    with torch.random.fork_rng():
        torch.manual_seed(0)
        yield gv.to_pyg(gv.load("blocks"))


class WeightedGCN(nn.Module):
    def __init__(self):
        super().__init__()
        self.first = pyg.GCNConv(8, 16, normalize=False)
        self.second = pyg.GCNConv(16, 4, normalize=False)

    def forward(self, x, edge_index, edge_weight=None):
        return self.second(self.first(x, edge_index, edge_weight).relu(), edge_index, edge_weight)


def record_training(model, data, call, epoch_count=3):
    recorder = gv.Recorder(model, data)
    optimiser = torch.optim.Adam(model.parameters(), lr=0.01)
    for _ in range(epoch_count):
        optimiser.zero_grad()
        cross_entropy(call(model)[data.train_mask], data.y[data.train_mask]).backward()
        optimiser.step()
        recorder.snapshot()
    return recorder.run()


def build_gine():
    layers = [(pyg.GINEConv(nn.Linear(8, 4), edge_dim=1), "x, edge_index, edge_attr -> x")]
    return pyg.Sequential("x, edge_index, edge_attr", layers)


@pytest.mark.parametrize(
    ("build_model", "call"),
    [
        (WeightedGCN, lambda m, d: m(d.x, d.edge_index, d.edge_attr)),
        (WeightedGCN, lambda m, d: m(d.x, d.edge_index, edge_weight=d.edge_attr.clone())),
        (WeightedGCN, lambda m, d: m(d.x, d.edge_index)),
        (build_gine, lambda m, d: m(d.x, d.edge_index, d.columns)),
    ],
    ids=["positional", "keyword", "unweighted", "required"],
)
def test_recording_uses_the_training_call(data, build_model, call):
    del data.edge_weight
    data = transforms.GDC(sparsification_kwargs={"method": "topk", "k": 8, "dim": 0})(data)
    data.columns = data.edge_attr[:, None]
    model = build_model()
    untrained = copy.deepcopy(model)
    run = record_training(model, data, lambda model: call(model, data))
    assert len(run.metrics) == 4
    assert_allclose(run.embedding(0), call(untrained, data).detach(), atol=1e-5)
    assert_allclose(run.embedding(), call(model, data).detach(), atol=1e-5)
    assert not model._forward_pre_hooks


def test_shape_check_before_training_does_not_decide_the_call(data):
    data.edge_weight, model = torch.rand(data.num_edges), WeightedGCN()
    recorder = gv.Recorder(model, data)
    assert pickle.loads(pickle.dumps(model))(data.x, data.edge_index).shape == (80, 4)
    assert model(data.x, data.edge_index).shape == (80, 4)
    expected = model(data.x, data.edge_index, data.edge_weight)
    expected.sum().backward()
    torch.optim.SGD(model.parameters(), lr=0.001).step()
    recorder.snapshot()
    assert_allclose(recorder.run().embedding(0), expected.detach(), atol=1e-5)


class DataGCN(WeightedGCN):
    def forward(self, data, use_weights=False):
        return super().forward(data.x, data.edge_index, data.edge_weight if use_weights else None)


@pytest.mark.parametrize(
    "call",
    [
        lambda m, d: m(d, use_weights=True),
        lambda m, d: m(transforms.NormalizeFeatures()(d)),
        lambda m, d: m.forward(d, True),
    ],
    ids=["flag", "transformed", "unobserved"],
)
def test_other_call_of_a_model_that_takes_data_is_refused(data, call):
    with pytest.raises(gv.InputError, match="forward="):
        record_training(DataGCN(), data, lambda model: call(model, data))


def test_copy_of_the_data_is_the_data(data):
    model = DataGCN()
    run = record_training(model, data, lambda model: model(data.clone()))
    assert_allclose(run.embedding(), model(data).detach(), atol=1e-5)


def test_unknown_call_is_refused(data):
    data.edge_weight = torch.rand(data.num_edges)
    with pytest.raises(gv.InputError, match=r"whether it gets data\.edge_weight"):
        gv.Recorder(WeightedGCN(), data).run()


@pytest.mark.parametrize(
    "call",
    [
        lambda m, d: m(2 * d.x, d.edge_index),
        lambda m, d: m(d.x, add_self_loops(d.edge_index)[0]),
        lambda m, d: m(d.x, d.edge_index, 2 * d.edge_weight),
        lambda m, d: m(2 * d.x, dropout_edge(d.edge_index)[0]),
    ],
    ids=["features", "edges", "weights", "features beside edge dropout"],
)
def test_inputs_outside_the_data_are_refused(data, call):
    with pytest.raises(gv.InputError, match="forward="):
        record_training(WeightedGCN(), data, lambda model: call(model, data))


def test_edge_dropout_is_evaluated_on_the_whole_graph(data):
    model = WeightedGCN()
    run = record_training(model, data, lambda m: m(data.x, dropout_edge(data.edge_index)[0]))
    assert_allclose(run.embedding(), model(data.x, data.edge_index).detach(), atol=1e-5)
    assert pickle.dumps(model)


class BypassingHooks(WeightedGCN):
    def forward(self, x, edge_index):
        return self.second(self.first.forward(x, edge_index), edge_index)


@pytest.mark.parametrize(
    ("build_model", "message"),
    [
        (lambda: pyg.GAE(pyg.GCN(8, 8, 2, 4)), "embeddings"),
        (lambda: pyg.GCN(8, 8, 2, 16), "gives 16 values"),
        (lambda: pyg.MLP([8, 8, 4]), "no MessagePassing layer"),
        (lambda: nn.Sequential(nn.Linear(8, 8), nn.Linear(8, 4)), "no MessagePassing layer"),
        (BypassingHooks, r"through \.forward"),
    ],
)
def test_unsupported_model_is_refused(data, build_model, message):
    model = build_model()
    with pytest.raises(gv.InputError, match=message):
        gv.Recorder(model, data)
    assert not any(module._forward_pre_hooks for module in model.modules())


def test_index_splits_are_read(data):
    expected = gv.load(data).nodes["split"]
    for mask, name in (("train", "train_idx"), ("val", "valid_idx"), ("test", "test_idx")):
        data[name] = data.pop(f"{mask}_mask").nonzero()[:, 0]
    assert gv.Recorder(pyg.GCN(8, 8, 2, 4), data).run().graph.nodes["split"].equals(expected)


def test_test_nodes_never_count_as_training(data):
    del data.train_mask
    graph = gv.Recorder(pyg.GCN(8, 8, 2, 4), data).run().graph
    assert graph.nodes["split"].equals(gv.load("blocks").nodes["split"])


@pytest.mark.parametrize(
    ("name", "value", "message"),
    [
        ("train_mask", torch.ones(80, 10, dtype=torch.bool), "10 splits"),
        ("train_mask", torch.zeros(80, dtype=torch.bool), "selects no node"),
        ("training_nodes", torch.arange(5), "not a known form"),
        ("edge_label_index", torch.zeros(2, 1), "link prediction"),
    ],
)
def test_ambiguous_split_is_refused(data, name, value, message):
    del data.train_mask
    data[name] = value
    with pytest.raises(gv.InputError, match=message):
        gv.Recorder(pyg.GCN(8, 8, 2, 4), data)


class ScaledGAT(pyg.GATConv):
    def __init__(self):
        super().__init__(8, 2, heads=2)
        self.register_buffer("scale", torch.tensor([3.0]).expand(8))

    def forward(self, x, edge_index):
        return super().forward(x * self.scale, edge_index)


def test_gat_subclass_with_an_expanded_buffer(data):
    layer = ScaledGAT()
    buffer = layer.scale
    table = gv.Recorder(layer, data).run().attention().query("head == 2")
    _, (edges, weights) = pyg.GATConv.forward(
        layer, 3 * data.x, data.edge_index, return_attention_weights=True
    )
    recorded = table.set_index(["source", "target"])["weight"]
    pairs = list(map(tuple, edges.T.numpy().astype(str)))
    assert_allclose(recorded[pairs], weights[:, 1].detach(), atol=1e-6)
    assert layer.scale is buffer


def test_bfloat16_probabilities(data):
    data.x, data.edge_weight = data.x.bfloat16(), data.edge_weight.bfloat16()
    model = pyg.GCN(8, 8, 2, 4).bfloat16()
    run = gv.Recorder(model, data, lambda: model(data.x, data.edge_index).softmax(1)).run()
    expected = model(data.x, data.edge_index).float().softmax(1).max(1).values.detach()
    assert_allclose(run.predictions()["confidence"], expected, atol=0.01)


@pytest.mark.parametrize("model_class", [pyg.GCN, pyg.GAT])
def test_deep_model_exports(model_class, tmp_path):
    run = gv.Recorder(model_class(3, 2, 40, 2), gv.to_pyg(gv.load("lecture"))).run()
    run.to_html(tmp_path / "deep.html")
    assert run.embedding(layer=40).shape == (8, 2)
    assert (tmp_path / "deep.html").stat().st_size > 1e6
