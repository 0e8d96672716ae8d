import re

import networkx as nx
import numpy as np
import pytest
import torch
from PIL import Image

import gnn_viz as gv
from gnn_viz.exports.exercises import exercise_sheet
from gnn_viz.views.subject import Subject
from gnn_viz.views.view import View
from tests.helpers import AWKWARD_NAMES, labelled


def result_of(script, seed=0):
    names = {}
    with torch.random.fork_rng():
        exec(re.sub(r"manual_seed\(\d+\)", f"manual_seed({seed})", script), names)
    return names.get("accuracy", names.get("auc"))


@pytest.mark.parametrize(
    ("name", "settings"),
    [
        ("karate", {"preset": "lecture"}),
        ("karate", {"model": "gat", "epochs": 60}),
        ("witnesses", {"model": "gatv2", "epochs": 120}),
        ("les-miserables", {"rule": "mean", "use_weights": True, "epochs": 60}),
        ("blocks", {"preset": "paper", "patience": 20, "epochs": 100}),
        ("blocks", {"model": "sage", "unseen": 0.3, "fan_out": (3, 2), "epochs": 60}),
        ("blocks", {"model": "sage", "aggregator": "pool", "epochs": 60}),
        ("blocks", {"model": "gin", "layers": 3, "residual": True, "epochs": 60}),
        ("blocks", {"model": "cheb", "readout": True, "activation": "tanh", "epochs": 60}),
        ("blocks", {"model": "mlp", "optimiser": "adamw", "epochs": 60}),
        ("grid", {"rule": "sum", "bias": False, "epochs": 60}),
        ("blocks", {"task": "links", "epochs": 50}),
    ],
    ids=str,
)
def test_the_script_scores_as_the_run_does(name, settings):
    runs = [gv.train(gv.load(name), seed=seed, **settings) for seed in range(3)]
    ours = [run.auc() if "task" in settings else run.accuracy() for run in runs]
    script = runs[0].to_script()
    theirs = [result_of(script, seed) for seed in range(3)]
    # A few dozen test nodes make each one worth three points, and the links' splits differ.
    spread = max(2 * np.hypot(np.std(ours), np.std(theirs)), 0.1 if "task" in settings else 0.06)
    assert abs(np.mean(ours) - np.mean(theirs)) <= spread
    assert len(script.splitlines()) < 170


def test_the_script_for_cora_and_for_a_graph_of_ones_own(datasets):
    for graph in (gv.load("cora"), gv.add_noise_edges(gv.load("cora"), 0.1)):
        run = gv.train(graph, epochs=25)
        assert result_of(run.to_script()) == pytest.approx(run.accuracy(), abs=0.05)
        assert len(run.to_script().splitlines()) < 70


def test_latex_has_the_numbers_and_keeps_names_as_text():
    run = gv.train(labelled(nx.star_graph(["a_b", "$x$", r"\input{x}", "50%"])), epochs=3)
    latex = run.to_latex("a_b")
    assert r"Inside node a\_b at epoch 3" in latex
    for text in (r"\$x\$", r"\textbackslash{}input\{x\}", r"50\%"):
        assert text in latex
    assert f"{run.embedding()[0, 0]:.3f}".rstrip("0") in latex
    assert latex.count(r"\begin{") == latex.count(r"\end{")


def test_the_answer_key_has_the_lectures_values():
    questions, key = exercise_sheet(Subject(gv.load("lecture")), View(node=5)).split("Answer key")
    for answer in ("= [2, 1, 1]", "= [2, 2, 1]", "= [0.577, 0.539, 0.354]"):
        assert answer in key
        assert answer not in questions


@pytest.mark.parametrize(
    "network", [nx.path_graph(AWKWARD_NAMES), nx.empty_graph(1), nx.star_graph(300)]
)
def test_an_exercise_sheet_comes_of_any_graph(network):
    sheet = exercise_sheet(Subject(gv.load(network)), View())
    assert "<b>" not in sheet
    assert "</script>" not in sheet
    assert sheet.count("<circle") <= 12


def test_the_animation_moves(tmp_path):
    gv.train(gv.load("karate"), epochs=30).to_gif(tmp_path / "karate.gif")
    with Image.open(tmp_path / "karate.gif") as animation:
        first = np.array(animation.convert("RGB"))
        animation.seek(animation.n_frames - 1)
        assert animation.n_frames == 31
        assert (np.array(animation.convert("RGB")) != first).mean() > 0.005
