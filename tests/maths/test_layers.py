"""Our layers against PyTorch Geometric's, given the same weights."""

import numpy as np
import pytest
import scipy.sparse as sp
import torch
from hypothesis import given
from torch.testing import assert_close
from torch_geometric.nn import ChebConv, GATConv, GATv2Conv, GCNConv, GINConv, SAGEConv

import gnn_viz as gv
from gnn_viz.nn import rules, sage
from gnn_viz.nn.cheb import ChebLayer
from gnn_viz.nn.gat import GATLayer
from gnn_viz.nn.gatv2 import GATv2Layer
from gnn_viz.nn.gcn import GCNLayer
from gnn_viz.nn.gin import GINLayer
from gnn_viz.nn.randomness import Dropout
from gnn_viz.nn.rules import coefficients
from gnn_viz.nn.sparse import Sparse
from tests.helpers import awkward_graphs

CLOSE = {"atol": 1e-5, "rtol": 1e-5}


@pytest.fixture(scope="module", autouse=True, params=["dense", "plain", "kernels"])
def each_way_to_multiply(request):
    with pytest.MonkeyPatch.context() as patch:
        if request.param != "dense":
            patch.setattr("gnn_viz.nn.sparse.DENSE_CELLS", 0)
        if request.param == "kernels":
            patch.setattr("gnn_viz.nn.pattern.FEW_ENTRIES", 0)
            patch.setattr("gnn_viz.nn.gat.FEW_VALUES", 0)
        yield


def assert_same(ours, theirs, twins, graph, adjacency, sparse=False, **extra):
    """`twins` pairs our parameters with PyG's, and says how to turn one into the other."""
    with torch.no_grad():
        ours.bias.normal_(generator=torch.Generator().manual_seed(0))
        for mine, other, turn in twins:
            other.copy_(turn(mine))
    values = sp.csr_array(graph.features.values)
    x, peer_x = (torch.tensor(values.toarray(), dtype=torch.float32).requires_grad_() for _ in "12")
    edge_index = torch.tensor(np.array(graph.topology.messages[:2]))
    steps = ours(Sparse.from_scipy(values) if sparse else x, Sparse.from_scipy(adjacency))
    expected = theirs(peer_x, edge_index, **extra)
    assert_close(steps["result"], expected, **CLOSE)
    for output in (steps["result"], expected):
        output.sin().mean().backward()
    for mine, other, turn in twins:
        assert_close(turn(mine.grad), other.grad, **CLOSE)
    if not sparse:
        assert_close(x.grad, peer_x.grad, **CLOSE)
    return steps, peer_x, edge_index


def check_gcn(graph, rule="symmetric", use_weights=False, sparse=False):
    inputs = graph.features.width
    ours = GCNLayer(inputs, 4, True, np.random.default_rng(0))
    theirs = GCNConv(inputs, 4, normalize=rule == "symmetric")
    twins = [(ours.weight, theirs.lin.weight, torch.t), (ours.bias, theirs.bias, torch.clone)]
    weight = torch.tensor(graph.topology.messages[2]).float() if use_weights else None
    adjacency = coefficients(graph.topology, rule, use_weights)
    assert_same(ours, theirs, twins, graph, adjacency, sparse, edge_weight=weight)


def check_gat(graph, heads, concatenate, sparse=False):
    inputs = graph.features.width
    ours = GATLayer(inputs, 4, heads, concatenate, True, np.random.default_rng(0))
    theirs = GATConv(inputs, 4, heads, concat=concatenate)
    twins = [
        (ours.weight, theirs.lin.weight, torch.t),
        (ours.a_source, theirs.att_src, lambda a: a[None]),
        (ours.a_target, theirs.att_dst, lambda a: a[None]),
        (ours.bias, theirs.bias, torch.clone),
    ]
    adjacency = coefficients(graph.topology, "self-loops")
    steps, x, edge_index = assert_same(ours, theirs, twins, graph, adjacency, sparse)
    _, ((source, target), attention) = theirs(x, edge_index, return_attention_weights=True)
    assert_close(
        steps["attention"], attention[torch.argsort(target * graph.size + source)], **CLOSE
    )


@pytest.mark.parametrize("use_weights", [False, True])
@pytest.mark.parametrize("rule", ["symmetric", "sum"])
@given(graph=awkward_graphs())
def test_gcn(graph, rule, use_weights):
    check_gcn(graph, rule, use_weights)


@pytest.mark.parametrize(("heads", "concatenate"), [(1, True), (3, True), (3, False)])
@given(graph=awkward_graphs())
def test_gat(graph, heads, concatenate):
    check_gat(graph, heads, concatenate)


def test_both_on_coras_sparse_features(datasets):
    check_gcn(gv.load("cora"), sparse=True)
    check_gat(gv.load("cora"), 8, True, sparse=True)


def test_softmax_survives_scores_that_overflow_exp():
    edges = Sparse.from_scipy(sp.csr_array(np.ones((2, 2))))
    scores = torch.tensor([[1000.0], [1001.0], [-1000.0], [-1000.0]])
    assert_close(edges.softmax(scores), scores.view(2, 2).softmax(dim=1).view(4, 1))


def test_dropout_drops_its_share_and_keeps_the_mean():
    dropped = Dropout(0.6, np.random.default_rng(0))(torch.ones(200, 500))
    assert (dropped == 0).float().mean() == pytest.approx(0.6, abs=0.01)
    assert dropped.mean() == pytest.approx(1, abs=0.02)


def generator():
    return np.random.default_rng(0)


def halves(ours, theirs):
    return [
        (ours.weight, theirs.lin_r.weight, lambda w: w[:3].t()),
        (ours.weight, theirs.lin_l.weight, lambda w: w[3:].t()),
        (ours.bias, theirs.lin_l.bias, torch.clone),
    ]


@given(awkward_graphs())
def test_graphsage_mean(graph):
    ours, theirs = sage.MeanSAGELayer(3, 4, True, generator()), SAGEConv(3, 4)
    assert_same(ours, theirs, halves(ours, theirs), graph, rules.neighbour_mean(graph.topology))


@given(awkward_graphs())
def test_graphsage_pool(graph):
    ours, theirs = sage.PoolSAGELayer(3, 4, True, generator()), SAGEConv(3, 4, "max", project=True)
    pool = [
        (ours.pool_weight, theirs.lin.weight, torch.t),
        (ours.pool_bias, theirs.lin.bias, torch.clone),
    ]
    assert_same(
        ours, theirs, halves(ours, theirs) + pool, graph, rules.neighbour_mean(graph.topology)
    )


@given(awkward_graphs())
def test_graphsage_lstm_reads_torchs_state_at_the_last_real_neighbour(graph):
    ours, lstm = sage.LSTMSAGELayer(3, 4, True, generator()), torch.nn.LSTM(3, 3, bias=False)
    lstm.load_state_dict(
        {"weight_ih_l0": ours.input_gates.t(), "weight_hh_l0": ours.state_gates.t()}
    )
    x, links = torch.tensor(graph.features.values).float(), rules.neighbour_mean(graph.topology)
    aggregate = ours(x, Sparse.from_scipy(links))["aggregate"]
    for node in range(graph.size):
        heard = x[links[[node]].indices]
        assert_close(aggregate[node], lstm(heard)[0][-1] if len(heard) else torch.zeros(3), **CLOSE)


def test_the_lstm_reads_in_a_random_order_only_in_training():
    graph = gv.load("lecture")
    layer = sage.LSTMSAGELayer(3, 4, True, generator())
    inputs = (
        torch.tensor(graph.features.values).float(),
        Sparse.from_scipy(graph.topology.adjacency),
    )
    shuffled = torch.stack(
        [layer(*inputs, Dropout(0, np.random.default_rng(s)))["result"] for s in range(9)]
    )
    assert torch.equal(layer(*inputs)["result"], layer(*inputs)["result"])
    # Node 5 has one neighbour, and node 6 has three.
    assert shuffled[:, 4].std(dim=0).max() < 1e-6 < shuffled[:, 5].std(dim=0).max()


@pytest.mark.parametrize("concatenate", [True, False])
@given(graph=awkward_graphs())
def test_gatv2(graph, concatenate):
    ours = GATv2Layer(3, 4, 2, concatenate, True, generator())
    theirs = GATv2Conv(3, 4, 2, concat=concatenate)
    twins = [
        (ours.weight, theirs.lin_l.weight, torch.t),
        (ours.query_weight, theirs.lin_r.weight, torch.t),
        (ours.inner_bias, theirs.lin_l.bias, lambda b: b[0]),
        (ours.inner_bias, theirs.lin_r.bias, lambda b: b[1]),
        (ours.a, theirs.att, lambda a: a[None]),
        (ours.bias, theirs.bias, torch.clone),
    ]
    steps, x, edge_index = assert_same(
        ours, theirs, twins, graph, coefficients(graph.topology, "self-loops")
    )
    _, ((source, target), attention) = theirs(x, edge_index, return_attention_weights=True)
    assert_close(
        steps["attention"], attention[torch.argsort(target * graph.size + source)], **CLOSE
    )


@given(awkward_graphs())
def test_gin(graph):
    ours = GINLayer(3, 5, 4, True, generator())
    theirs = GINConv(
        torch.nn.Sequential(torch.nn.Linear(3, 5), torch.nn.ReLU(), torch.nn.Linear(5, 4))
    )
    twins = [
        (ours.weight, theirs.nn[0].weight, torch.t),
        (ours.inner_bias, theirs.nn[0].bias, torch.clone),
        (ours.second_weight, theirs.nn[2].weight, torch.t),
        (ours.bias, theirs.nn[2].bias, torch.clone),
    ]
    assert_same(ours, theirs, twins, graph, rules.sum_with_self(graph.topology))


@pytest.mark.parametrize("order", [1, 2, 4])
@given(graph=awkward_graphs())
def test_chebnet(graph, order):
    ours, theirs = ChebLayer(3, 4, order, True, generator()), ChebConv(3, 4, order)
    twins = [
        (ours.weight, lin.weight, lambda w, k=k: w.chunk(order, 1)[k].t())
        for k, lin in enumerate(theirs.lins)
    ]
    twins.append((ours.bias, theirs.bias, torch.clone))
    assert_same(ours, theirs, twins, graph, rules.scaled_laplacian(graph.topology))
