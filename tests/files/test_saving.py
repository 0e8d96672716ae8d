import io
import json
import os
import zipfile
from pathlib import Path

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from pandas.testing import assert_frame_equal

import gnn_viz as gv
from gnn_viz.graphs.exports import to_csv, to_graphml
from gnn_viz.training.models import MODELS
from tests.helpers import labelled

AWKWARD = ["<b>x</b>", "Zoë", "北京", "007", "NA", "=1+1"]


@pytest.mark.parametrize("optimiser", ["adam", "sgd"])
@pytest.mark.parametrize("model", MODELS)
def test_a_saved_run_is_the_same_and_trains_on_as_if_never_stopped(tmp_path, model, optimiser):
    settings = {"model": model, "optimiser": optimiser, "patience": 50}
    settings |= {} if model == "deepwalk" else {"dropout": 0.3}
    run = gv.train(gv.load("blocks"), epochs=10, **settings)
    run.save(tmp_path / "run.gnnviz")
    opened = gv.load_run(tmp_path / "run.gnnviz")
    assert opened.settings == run.settings
    assert_frame_equal(opened.predictions(4), run.predictions(4))
    assert (opened.graph.topology.positions == run.graph.topology.positions).all()
    opened.resume(10)
    assert_frame_equal(
        opened.metrics, gv.train(gv.load("blocks"), epochs=20, **settings).metrics, check_exact=True
    )


@pytest.mark.filterwarnings("ignore:Training stopped")
@pytest.mark.parametrize("settings", [{"epochs": 0}, {"optimiser": "sgd", "rate": 1e9}])
def test_untrained_and_diverged_runs_with_awkward_names(tmp_path, settings):
    run = gv.train(labelled(nx.path_graph([*AWKWARD, *range(120)], nx.DiGraph)), **settings)
    run.save(tmp_path / "run.gnnviz")
    opened = gv.load_run(tmp_path / "run.gnnviz")
    assert_frame_equal(opened.predictions(), run.predictions())
    assert opened.stop_reason == run.stop_reason
    assert_frame_equal(gv.load(tmp_path / "run.gnnviz").edges, run.graph.edges)


def test_a_version_1_file_opens_whole_and_trains_on():
    run = gv.load_run(Path(__file__).with_name("version-1.gnnviz"))
    assert (run.settings.model, run.settings.heads, run.epoch) == ("gat", 2, 3)
    assert_allclose(gv.propagate(run.graph)[5], [0.5774, 0.5387, 0.3536], atol=1e-4)
    assert_allclose(run.embedding(3)[0], [0.412483, 0.051196], atol=1e-5)
    moments = [state["exp_avg"].abs().sum() for state in run._trainer.optimiser.state.values()]
    assert min(moments) > 0
    run.resume(2)
    # Which values drop out next is not part of the format.
    assert run.metrics["loss"][5] == pytest.approx(run.metrics["loss"][3], abs=0.03)


def test_a_failed_save_leaves_the_old_file(tmp_path, monkeypatch):
    def disk_full(_):
        raise OSError(28, "No space left on device")

    path = tmp_path / "run.gnnviz"
    path.write_bytes(b"precious")
    monkeypatch.setattr(os, "fsync", disk_full)
    with pytest.raises(gv.InputError, match="No space"):
        gv.train(gv.load("lecture"), epochs=1).save(path)
    assert [file.read_bytes() for file in tmp_path.iterdir()] == [b"precious"]


def test_damaged_and_newer_files_are_refused(tmp_path):
    path = tmp_path / "run.gnnviz"
    gv.train(gv.load("lecture"), epochs=1).save(path)
    with zipfile.ZipFile(path) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    for changes, message in [
        ({"gnnviz.json": json.dumps({"version": 99})}, "version 99"),
        ({"weights.npy": members["metrics.npy"]}, "damaged"),
        ({"edges.npy": members["edges.npy"][:-9]}, "damaged"),
    ]:
        with zipfile.ZipFile(path, "w") as archive:
            for name, content in (members | changes).items():
                archive.writestr(name, content)
        with pytest.raises(gv.InputError, match=message):
            gv.load_run(path)


def test_graphml_is_read_by_networkx_and_by_us(tmp_path):
    graph = labelled(nx.path_graph(AWKWARD), [[k, 0.5] for k in range(6)])
    (tmp_path / "g.graphml").write_bytes(to_graphml(graph))
    assert nx.read_graphml(tmp_path / "g.graphml").nodes["北京"]["x1"] == 2
    again = gv.load(tmp_path / "g.graphml")
    assert_frame_equal(again.edges, graph.edges)
    assert_frame_equal(again.nodes, graph.nodes)


def test_names_stay_text_in_a_spreadsheet():
    risky = ["=1+1", "+x", "-x", "@x", "\t=x", "007", "1e5", "1-2", "SEPT2", "1.10", "TRUE"]
    safe = ["Zoë", "12", "Marius", "a,b"]
    content = to_csv(pd.DataFrame({"name": risky + safe, "value": -0.5}))
    table = pd.read_csv(io.BytesIO(content), dtype={"name": str})
    assert table["name"].tolist() == [f"'{name}" for name in risky] + safe
    assert (table["value"] == -0.5).all()


def rewrite_archive(path, changes):
    with zipfile.ZipFile(path) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    with zipfile.ZipFile(path, "w") as archive:
        for name, content in members.items():
            archive.writestr(name, changes[name](content) if name in changes else content)


@pytest.mark.parametrize(
    "stopping",
    [{"waited": "3"}, {"best": 0.0}, {"patience": None}, {"lowest_loss": []}, {"patience": 9}],
    ids=str,
)
def test_wrong_early_stopping_state_is_refused(tmp_path, stopping):
    def corrupt(content):
        manifest = json.loads(content)
        manifest["run"]["stopping"] |= stopping
        return json.dumps(manifest)

    gv.train(gv.load("blocks"), epochs=2, patience=5).save(tmp_path / "run.gnnviz")
    rewrite_archive(tmp_path / "run.gnnviz", {"gnnviz.json": corrupt})
    with pytest.raises(gv.InputError, match="damaged"):
        gv.load_run(tmp_path / "run.gnnviz")


@pytest.mark.parametrize(
    "name", ["weights", "metrics", "epochs", "labels", "optimiser/0/exp_avg", "edge_weights"]
)
def test_nan_in_an_array_is_refused(tmp_path, name):
    def corrupt(content):
        array, buffer = np.load(io.BytesIO(content)).astype(float), io.BytesIO()
        array.flat[array.size // 2] = np.nan
        np.save(buffer, array)
        return buffer.getvalue()

    gv.train(gv.load("blocks"), epochs=2).save(tmp_path / "run.gnnviz")
    rewrite_archive(tmp_path / "run.gnnviz", {f"{name}.npy": corrupt})
    with pytest.raises(gv.InputError, match=r"damaged|finite"):
        gv.load_run(tmp_path / "run.gnnviz")


def test_characters_that_xml_forbids_are_escaped():
    graph = labelled(nx.path_graph(["a\x01", "b\ufffe", "c\uffff"]))
    assert list(nx.parse_graphml(to_graphml(graph))) == [r"a\x01", r"b\ufffe", r"c\uffff"]
