import numpy as np
import pandas as pd
import pytest

import gnn_viz as gv
from gnn_viz.state.pages import PAGES
from gnn_viz.state.workspace import Workspace
from gnn_viz.training.comparison import Race
from gnn_viz.views.scenes.compare import describe_ranking
from tests.helpers import build_weighted_graph

BLOCKS = gv.load("blocks")
NOISY = build_weighted_graph()  # random labels, so that test accuracy moves from epoch to epoch


def test_diverged_runs_have_no_score():
    with pytest.warns(RuntimeWarning, match="4 of 4 runs diverged"):
        table = gv.compare(gv.load("karate"), ["gcn"], seeds=2, rate=1e6, optimiser="sgd")
    assert table[["mean", "std"]].isna().all(axis=None)
    assert table[["seeds", "diverged"]].to_numpy().tolist() == [[0, 2], [0, 2]]


def test_one_seed_has_no_deviation():
    assert gv.compare(BLOCKS, [], seeds=1, epochs=1)["std"].isna().all()


def test_seed_is_the_first_of_the_seeds():
    tables = [
        gv.compare(BLOCKS, [], epochs=2, **arguments)[["mean", "std"]]
        for arguments in (
            {"seeds": np.int64(2), "seed": 7},
            {"seeds": np.array([7, 8])},
            {"seeds": 2},
        )
    ]
    assert tables[0].equals(tables[1])
    assert not tables[0].equals(tables[2])


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"seeds": [1, 2], "seed": 3}, "leave it out"),
        ({"seeds": []}, "different seeds"),
        ({"seeds": [1, 1]}, "different seeds"),
        ({"seeds": 2.5}, "whole number"),
        ({"model": "gin"}, "models="),
        ({"heads": 2}, "no effect on GCN"),
    ],
    ids=str,
)
def test_unused_argument_is_refused(arguments, message):
    with pytest.raises(gv.InputError, match=message):
        gv.compare(BLOCKS, ["gcn"], **arguments)


def test_setting_must_apply_to_a_listed_model():
    with pytest.raises(gv.InputError, match="no effect on DeepWalk"):
        gv.compare(BLOCKS, ["deepwalk"], dropout=0.5)


def test_setting_may_apply_to_one_model():
    table = gv.compare(NOISY, ["gcn", "gat"], seeds=1, epochs=1, use_weights=True)
    assert table["model"].tolist() == ["gcn", "gat", "mlp"]


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        ([("A", 0.9, 0.01, 3), ("B", 0.5, 0.01, 3)], "A leads."),
        ([("A", 0.9, 0.01, 3), ("B", 0.8, 0.01, 3), ("C", 0.7, 0.3, 3)], "A and C are within"),
        ([("A", 0.9, np.nan, 1), ("B", 0.5, np.nan, 1)], "One seed cannot rank the models"),
        ([("A", 0.9, np.nan, 1), ("B", 0.5, 0.01, 3)], "One seed cannot rank A"),
        ([("A", 0.9, 0.01, 3), ("B", np.nan, np.nan, 0)], "Fewer than two"),
    ],
)
def test_ranking_needs_two_models_and_two_seeds(rows, expected):
    table = pd.DataFrame(rows, columns=["title", "mean", "std", "seeds"]).assign(model="gcn")
    assert describe_ranking(table).startswith(expected)


def open_comparison(finished_run_count, **overrides):
    workspace = Workspace()
    workspace.open_file(NOISY)
    race = workspace.race = Race(workspace.graph, ["gcn"], [0], None, **overrides)
    for _ in race.run():
        if race.finished_run_count >= finished_run_count:
            break
    scene, view = PAGES["compare"].scene(workspace), PAGES["compare"].view(workspace)
    return {name: scene.bundle(name, view) for name in scene.feeds}


def test_cancelled_comparison_is_marked_and_opens_trained():
    payloads = open_comparison(1, epochs=20)
    assert payloads["results"]["caption"].startswith("Stopped after 1 of 2 runs.")
    assert payloads["calls-0"]["title"] == "GCN, seed 0, epoch 20"


def test_table_curve_and_confusion_matrix_show_the_best_epoch():
    overrides = {"patience": 10, "rate": 0.1, "dropout": 0.5}
    run, payloads = gv.train(NOISY, **overrides), open_comparison(2, **overrides)
    assert run.accuracy() != run.metrics["test_accuracy"].iloc[-1]
    rows = payloads["confusion-0"]["table"]["rows"]
    correct_count = sum(int(row[k]["text"]) for k, row in enumerate(rows, 1))
    assert correct_count / len(NOISY.members("test")) == run.accuracy()
    assert payloads["results"]["table"]["rows"][0][1]["text"] == f"{100 * run.accuracy():.1f}"
    assert payloads["bands"]["figure"]["data"][0]["y"][-1] == run.accuracy()
