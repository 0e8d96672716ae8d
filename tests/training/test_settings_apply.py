"""A setting changes the run or is refused, and every Run method gives a result or InputError."""

import contextlib

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pandas.testing import assert_frame_equal

import gnn_viz as gv
from gnn_viz.cli import main
from gnn_viz.training.models import MODELS
from gnn_viz.training.presets import settings_for
from tests.helpers import awkward_graphs, build_weighted_graph

WEIGHTED = build_weighted_graph()
# Two distinct values of each setting, neither past the point at which its effect saturates.
VALUES = {
    "layers": (1, 3),
    "width": (6, 10),
    "heads": (1, 2),
    "rule": ("sum", "mean"),
    "aggregator": ("pool", "lstm"),
    "order": (2, 4),
    "walk_length": (12, 20),
    "window": (2, 4),
    "rate": (0.03, 0.05),
    "epochs": (4, 6),
    "activation": ("tanh", "none"),
    "dropout": (0.2, 0.4),
    "optimiser": ("adam", "sgd"),
    "weight_decay": (0.03, 0.3),
    "patience": (0, 1),
    "seed": (1, 2),
    "fan_out": ((1,), (2,)),
    "batch_size": (2, 3),
    "unseen": (0.3, 0.8),
    "residual": (False, True),
    "readout": (False, True),
    "bias": (True, False),
    "normalise_features": (False, True),
    "decay_first_only": (False, True),
    "one_output_head": (False, True),
    "use_weights": (False, True),
}
OVERRIDES = st.lists(
    st.sampled_from([(name, value) for name, values in VALUES.items() for value in values]),
    max_size=6,
).map(dict)


def train_if_accepted(graph, **overrides):
    with contextlib.suppress(gv.InputError):
        return gv.train(graph, **{"epochs": 5} | overrides)
    return None


def have_same_results(left, right):
    return left.metrics.equals(right.metrics) and left.epoch == right.epoch


def call_every_method(run, directory):
    node = run.graph.nodes["id"].iloc[-1]
    calls = {
        **dict.fromkeys(["accuracy", "predictions", "embedding", "attention"], ()),
        **dict.fromkeys(["attention_auroc", "auc", "average_precision", "to_script"], ()),
        **dict.fromkeys(["explain", "to_latex"], (node,)),
        "to_html": (directory / "run.html",),
        "to_gif": (directory / "run.gif",),
        "save": (directory / "run.gnnviz",),
        "resume": (3,),
    }
    methods = {name for name, member in vars(gv.Run).items() if callable(member) and name[0] != "_"}
    assert calls.keys() == methods
    for name, arguments in calls.items():
        with contextlib.suppress(gv.InputError):
            getattr(run, name)(*arguments)


def test_every_setting_is_sampled():
    assert VALUES.keys() == gv.Settings.options().keys() - {"model", "task", "device"}


@pytest.mark.filterwarnings("ignore:Stopped early", "ignore:Training stopped", "ignore:.*no effect")
@settings(max_examples=30)
@given(
    graph=st.just(WEIGHTED) | awkward_graphs(),
    model=st.sampled_from(list(MODELS)),
    task=st.sampled_from(["nodes", "links"]),
    overrides=OVERRIDES,
)
def test_any_run_works_saves_and_resumes(tmp_path_factory, graph, model, task, overrides):
    accepted = {"model": model, "task": task}
    for name, value in overrides.items():
        if train_if_accepted(graph, **accepted | {name: value}):
            accepted[name] = value
    if (run := train_if_accepted(graph, **accepted)) is None:
        return
    # On a degenerate graph a setting can be used and still make no difference.
    for name in accepted.keys() - {"model", "task", "patience"} if graph is WEIGHTED else ():
        (alternative,) = set(VALUES[name]) - {accepted[name]}
        other = train_if_accepted(graph, **accepted | {name: alternative})
        assert other is None or run.stop_reason or not have_same_results(run, other), name

    directory = tmp_path_factory.mktemp("run")
    call_every_method(run, directory)
    reopened = gv.load_run(directory / "run.gnnviz")
    reopened.resume(3)
    uninterrupted = gv.train(graph, **accepted | {"epochs": accepted.get("epochs", 5) + 3})
    for resumed in (run, reopened):
        assert_frame_equal(resumed.metrics, uninterrupted.metrics, check_exact=True)
        assert (resumed.epoch, resumed.stop_reason) == (
            uninterrupted.epoch,
            uninterrupted.stop_reason,
        )


@pytest.mark.parametrize("task", ["nodes", "links"])
@pytest.mark.parametrize("model", MODELS)
@pytest.mark.parametrize("structure", [{}, {"layers": 1}, {"readout": True}], ids=str)
def test_each_setting_changes_the_run_or_is_refused(model, task, structure):
    base = {"model": model, "task": task} | ({} if model == "deepwalk" else structure)
    for name in VALUES.keys() - {"patience", *structure}:
        left, right = (train_if_accepted(WEIGHTED, **base, **{name: v}) for v in VALUES[name])
        assert not (left and right and have_same_results(left, right)), name


@pytest.mark.parametrize(
    ("overrides", "reason"),
    [
        *(({"model": m, "use_weights": True}, "only GCN") for m in MODELS if m != "gcn"),
        ({"model": "gat", "fan_out": 5}, "only GraphSAGE"),
        ({"model": "sage", "fan_out": (5, 5, 5)}, "more hops than layers=2"),
        ({"model": "sage", "task": "links", "batch_size": 8}, "link prediction"),
        ({"residual": True}, "only 2"),
        ({"model": "deepwalk", "dropout": 0.5}, "dropout=0.5"),
    ],
    ids=str,
)
def test_setting_without_effect_is_refused(overrides, reason):
    with pytest.raises(gv.InputError, match=reason):
        gv.train(gv.load("karate"), **overrides)


@pytest.mark.parametrize("name", ["use_weights", "normalise_features"])
def test_setting_that_leaves_the_data_unchanged_is_reported(name):
    with pytest.warns(RuntimeWarning, match=f"{name}=True has no effect"):
        gv.train(gv.load("karate"), epochs=0, **{name: True})


def test_command_line_refuses_a_setting_without_effect(capsys):
    assert main(["train", "karate", "--residual"]) == 1
    assert "no effect" in capsys.readouterr().err


@pytest.mark.parametrize("model", MODELS)
@pytest.mark.parametrize("name", ["karate", "witnesses"])
def test_default_values_are_accepted(name, model):
    expected = settings_for(gv.load(name), model=model, epochs=0)
    assert gv.train(gv.load(name), **expected.values()).settings == expected


def test_splitting_a_run_does_not_move_its_early_stop():
    graph, overrides = gv.load("blocks"), {"patience": 5, "rate": 0.1, "dropout": 0.5}
    whole = gv.train(graph, **overrides)
    last_epoch = len(whole.metrics) - 1
    split = gv.train(graph, epochs=last_epoch - 2, **overrides)
    split.resume(200)
    assert have_same_results(split, whole)
    with pytest.warns(RuntimeWarning, match="reset_patience"):
        split.resume(200)
    assert have_same_results(split, whole)
    split.resume(200, reset_patience=True)
    assert len(split.metrics) >= len(whole.metrics) + 5


@pytest.mark.parametrize("epoch", [-1, 4, 1.5, "1", [1]])
def test_bad_epoch_is_refused(epoch):
    with pytest.raises(gv.InputError, match="from 0 to 3"):
        gv.train(WEIGHTED, epochs=3).to_latex("0", epoch)


def test_link_run_has_no_softmax_in_its_arithmetic():
    latex = gv.train(gv.load("blocks"), task="links", width=4, epochs=1).to_latex("0", np.int64(1))
    assert "layer 2" in latex
    assert "Softmax" not in latex
