"""Training on a GPU gives the CPU's run. Most of this is skipped where there is none."""

import pytest
import torch
from numpy.testing import assert_allclose
from torch.nn.functional import cross_entropy
from torch_geometric.nn import GAT

import gnn_viz as gv
from gnn_viz.training.presets import settings_for
from gnn_viz.training.trainer import Trainer

needs_gpu = pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a CUDA device")
KINDS = [
    {"model": "gcn", "layers": 3, "residual": True},
    {"model": "gat", "readout": True},
    {"model": "gatv2", "optimiser": "sgd"},
    {"model": "sage", "unseen": 0.5},
    {"model": "cheb", "optimiser": "adamw"},
    {"task": "links"},
]
MORE_KINDS = [
    {"model": "gin"},
    {"model": "mlp"},
    {"model": "sage", "aggregator": "pool"},
]
CPU_ONLY_KINDS = [
    {"model": "deepwalk"},
    {"model": "sage", "aggregator": "lstm"},
    {"model": "sage", "fan_out": 2},
]


@pytest.mark.parametrize("kind", KINDS, ids=str)
def test_a_step_keeps_to_one_device(kind, monkeypatch):
    """torch's "meta" device computes nothing, but refuses to mix with the CPU as a GPU does."""
    graph = gv.load("grid")
    trainer = Trainer(graph, settings_for(graph, dropout=0.5, **kind))
    for module in ("inputs", "regimes"):
        monkeypatch.setattr(f"gnn_viz.training.{module}.device_of", lambda _: torch.device("meta"))
    (loss,) = trainer.regime.losses(trainer.network.to("meta"))
    assert all(g.is_meta for g in torch.autograd.grad(loss, list(trainer.network.parameters())))


@pytest.mark.skipif(torch.cuda.is_available(), reason="needs there to be no CUDA device")
def test_asking_for_a_missing_gpu_says_so():
    with pytest.raises(gv.InputError, match="no CUDA device"):
        gv.train(gv.load("karate"), device="cuda")


@pytest.mark.parametrize("kind", CPU_ONLY_KINDS, ids=str)
def test_gpu_is_refused_where_it_would_not_be_used(kind):
    with pytest.raises(gv.InputError, match="CPU only"):
        gv.train(gv.load("karate"), device="cuda", **kind)


@needs_gpu
@pytest.mark.parametrize("name", ["karate", "blocks"])
@pytest.mark.parametrize("dropout", [0, 0.3])
@pytest.mark.parametrize("kind", KINDS + MORE_KINDS, ids=str)
def test_a_gpu_gives_the_cpus_run(name, dropout, kind):
    cpu, gpu = (
        gv.train(gv.load(name), epochs=5, dropout=dropout, device=device, **kind)
        for device in ("cpu", "cuda")
    )
    assert_allclose(gpu.embedding(), cpu.embedding(), atol=1e-3)
    assert_allclose(gpu.metrics.iloc[:, :3], cpu.metrics.iloc[:, :3], atol=1e-3)


@needs_gpu
@pytest.mark.parametrize("has_gpu", [True, False])
def test_a_gpus_run_is_explained_exported_saved_and_resumed(has_gpu, tmp_path, monkeypatch):
    run = gv.train(gv.load("blocks"), model="gat", epochs=5, device="cuda")
    assert next(run._trainer.network.parameters()).is_cuda
    assert run.explain(0)["deletion"].abs().max() > 0
    assert "GATConv" in run.to_script()
    run.to_html(tmp_path / "run.html")
    run.save(tmp_path / "run.gnnviz")
    run.resume(3)
    monkeypatch.setattr(torch.cuda, "is_available", lambda: has_gpu)
    opened = gv.load_run(tmp_path / "run.gnnviz")
    opened.resume(3)
    assert opened.settings.device == ("cuda" if has_gpu else "cpu")
    assert_allclose(opened.embedding(), run.embedding(), atol=1e-3)


@needs_gpu
def test_a_model_on_a_gpu_is_recorded_and_keeps_its_random_state():
    data = gv.to_pyg(gv.load("blocks")).cuda()
    model = GAT(data.num_features, 8, 2, int(data.y.max()) + 1, dropout=0.5).cuda()
    recorder, optimiser = gv.Recorder(model, data), torch.optim.Adam(model.parameters())
    cross_entropy(model(data.x, data.edge_index), data.y).backward()
    optimiser.step()
    before = torch.cuda.get_rng_state()
    recorder.snapshot()
    assert torch.equal(before, torch.cuda.get_rng_state())
    scores = model.eval()(data.x, data.edge_index).detach().cpu()
    assert_allclose(recorder.run().embedding(), scores, atol=1e-5)
