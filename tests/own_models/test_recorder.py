import random

import numpy as np
import pytest
import torch
from numpy.testing import assert_allclose
from torch import nn
from torch.nn import functional
from torch_geometric import nn as pyg
from torch_geometric.transforms import ToSparseTensor
from torch_geometric.utils import to_torch_csr_tensor

import gnn_viz as gv
from gnn_viz.state.opening import open_work
from gnn_viz.state.pages import PAGES
from gnn_viz.state.workspace import Workspace
from gnn_viz.training.saving import Work
from gnn_viz.views.encoding import encode


class Mixed(nn.Module):
    """Batch norm, a skip connection, a layer used twice, and three generators."""

    def __init__(self, inputs=8):
        super().__init__()
        self.first = pyg.GATConv(inputs, 4, heads=2, dropout=0.3)
        self.norm = nn.BatchNorm1d(8)
        self.twice = pyg.GATv2Conv(8, 8)
        self.loopless = pyg.TransformerConv(8, 2, heads=4)
        self.cached = pyg.GCNConv(8, 8, cached=True)
        self.last = nn.Linear(8, 4)

    def forward(self, x, edge_index):
        torch.rand(1), random.random(), np.random.rand()  # noqa: NPY002
        x = self.norm(self.first(functional.dropout(x, 0.3, self.training), edge_index).relu_())
        x = x + self.twice(self.twice(x, edge_index), edge_index)
        x = self.loopless(x, edge_index)
        x = self.cached(x, edge_index[:, ::2] if self.training else edge_index)
        return self.last(x).log_softmax(dim=1)


@pytest.fixture
def data():
    with torch.random.fork_rng():
        torch.manual_seed(0)
        yield gv.to_pyg(gv.load("blocks"))


def fit(model, data, epochs=5, recorder=None):
    optimiser = torch.optim.Adam(model.parameters(), lr=0.01)
    for _ in range(epochs):
        optimiser.zero_grad()
        loss = functional.cross_entropy(
            model(data.x, data.edge_index)[data.train_mask], data.y[data.train_mask]
        )
        if recorder:
            # The most awkward moment: between the forward and the backward pass.
            recorder.snapshot()
        loss.backward()
        optimiser.step()


def recorded(model, data, epochs=5, **options):
    recorder = gv.Recorder(model, data, **options)
    fit(model, data, epochs, recorder)
    recorder.snapshot()
    return recorder.run()


@pytest.mark.parametrize("inputs", [8, -1], ids=["plain", "lazy"])
def test_training_is_the_same_with_and_without_it(data, inputs):
    def outcome(record):
        torch.manual_seed(1), random.seed(1), np.random.seed(1)  # noqa: NPY002
        model = Mixed(inputs)
        model.twice.eval()
        fit(model, data, recorder=gv.Recorder(model, data) if record else None)
        tensors = [*model.state_dict().values(), *(p.grad for p in model.parameters())]
        marks = [(m.training, len(m._forward_hooks)) for m in model.modules()]
        draws = torch.rand(1).item(), random.random(), np.random.rand()  # noqa: NPY002
        return [tensor.tolist() for tensor in tensors], marks, draws

    assert outcome(True) == outcome(False)


def test_outputs_and_attention_are_the_models_own(data):
    model = Mixed()
    run = recorded(model, data)
    with torch.no_grad():
        assert_allclose(run.embedding(), model.eval()(data.x, data.edge_index), atol=1e-6)
        first, (edges, weights) = model.first(
            data.x, data.edge_index, return_attention_weights=True
        )
    assert_allclose(run.embedding(layer=1), first, atol=1e-6)
    table = run.attention()
    assert table.groupby("layer")["head"].max().tolist() == [2, 1, 1, 4]
    ours = table.query("layer == 1 and head == 2").set_index(["source", "target"])["weight"]
    assert_allclose(ours[list(map(tuple, edges.T.numpy().astype(str)))], weights[:, 1], atol=1e-6)
    assert table.query("layer == 4 and source == target").empty
    assert_allclose(table.groupby(["layer", "head", "target"])["weight"].sum(), 1, atol=1e-5)
    assert len(run.metrics) == 6
    assert run.accuracy() == run.metrics["test_accuracy"].iloc[-1]
    explained = run.explain("0")
    assert explained["gatt"].sum() == pytest.approx(4, abs=1e-4)
    assert explained[["gradient", "deletion"]].isna().all(axis=None)


@pytest.mark.parametrize("how", ["plain", "flipped", "sparse"])
def test_attention_is_paired_with_the_right_edges_on_a_directed_graph(data, how):
    data.edge_index, data.edge_weight = data.edge_index[:, :300], None
    flow = "target_to_source" if how == "flipped" else "source_to_target"
    layer = pyg.GATConv(8, 4, flow=flow, add_self_loops=False)
    edges = data.edge_index if how == "plain" else data.edge_index.flip(0)
    edges = to_torch_csr_tensor(edges, size=(80, 80)) if how == "sparse" else edges
    run = gv.Recorder(layer, data, forward=lambda: layer(data.x, edges)).run()
    weights = np.zeros((80, 80))
    for one in run.attention().itertuples():
        weights[int(one.target), int(one.source)] = one.weight
    assert_allclose(weights @ layer.lin(data.x).detach().numpy(), run.embedding(), atol=1e-5)


def test_classes_are_the_models_columns(data):
    data.y = torch.tensor([2, 10, 11, 0])[data.y]
    model = pyg.GCN(8, 8, 2, 12)
    run = recorded(
        model, data, forward=lambda model, data: model(data.x, data.edge_index).softmax(1)
    )
    chances = model(data.x, data.edge_index).softmax(1).max(1)
    assert run.predictions()["predicted"].tolist() == list(map(str, chances.indices.tolist()))
    assert_allclose(run.predictions()["confidence"], chances.values.detach(), atol=1e-5)
    assert run.graph.nodes["label"].tolist() == list(map(str, data.y.tolist()))


def test_memory_stays_within_the_budget(data):
    run = recorded(pyg.GCN(8, 16, 2, 4), data, epochs=100, budget=100_000)
    history = run._trainer.history
    assert history.nbytes <= 100_000
    assert (history.epochs[0], history.epochs[-1], len(run.metrics)) == (0, 100, 101)
    with pytest.raises(gv.InputError, match="nearest kept epoch"):
        run.embedding(epoch=1)


def test_it_saves_exports_and_shows_on_every_page_about_a_run(data, tmp_path):
    run = recorded(Mixed(), data)
    run.save(tmp_path / "mine.gnnviz")
    opened = gv.load_run(tmp_path / "mine.gnnviz")
    assert opened.attention(2).equals(run.attention(2))
    assert opened.metrics.equals(run.metrics)
    assert (opened.embedding(3, 2) == run.embedding(3, 2)).all()
    opened.to_html(tmp_path / "mine.html")
    opened.to_gif(tmp_path / "mine.gif")

    workspace, remarks = Workspace(), {}
    open_work(Work(opened.graph, opened._trainer), workspace)
    for name in ("train", "embeddings", "attention"):
        scene, view = PAGES[name].scene(workspace), PAGES[name].view(workspace)
        for layer in (1, 4):
            for feed in scene.feeds.keys() - {"tsne", "static", "dynamic"}:
                bundle = scene.bundle(feed, view.changed(attention_layer=layer, measure="gatt"))
                remarks[feed] = bundle.get("remark", "")
                encode(bundle)
    needing = {feed for feed, text in remarks.items() if "own layers" in text}
    assert needing == {"inside", "why-curves", "swaps", "swapped", "agreement"}


def test_what_needs_our_layers_and_what_cannot_be_recorded_say_so(data):
    model = pyg.GCN(8, 8, 2, 4)
    run = recorded(model, data)
    for attempt in (
        run.to_script,
        lambda: run.resume(1),
        lambda: run.explain("0"),
        lambda: run.to_latex("0"),
    ):
        with pytest.raises(gv.InputError, match="own layers"):
            attempt()
    with pytest.raises(gv.InputError, match="forward="):
        gv.Recorder(model, data, forward=lambda: (model(data.x, data.edge_index), 1))
    assert model.training


class Binary(nn.Module):
    def __init__(self, finish):
        super().__init__()
        self.layer, self.finish = pyg.GCNConv(8, 1), finish

    def forward(self, data):
        return self.finish(self.layer(data.x, data.adj_t)).squeeze()


@pytest.mark.parametrize(("finish", "cut"), [(torch.sigmoid, 0.5), (lambda z: z.abs().tanh(), 0)])
def test_one_column_a_sparse_adjacency_and_masks_of_rows(data, finish, cut):
    data.y, data.train_mask = data.y % 2, data.train_mask.nonzero()[:, 0]
    data, model = ToSparseTensor()(data), Binary(finish)
    run = gv.Recorder(model, data).run()
    assert run.predictions()["predicted"].tolist() == [str(int(p > cut)) for p in model(data)]
    assert (len(run.graph.edges), len(run.graph.members("train"))) == (320, 24)


def test_a_recording_comes_back_after_an_edit(data):
    run, workspace = recorded(pyg.GCN(8, 8, 2, 4), data), Workspace()
    open_work(Work(run.graph, run._trainer), workspace)
    workspace.edit(("remove_node", "0"))
    assert "kept under Runs" in workspace.runs.take_news()[0]
    workspace.return_to(*workspace.recordings.values())
    assert workspace.run(workspace.slot()).subject.recorded
