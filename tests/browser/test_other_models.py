import re

import numpy as np
from playwright.sync_api import expect

import gnn_viz as gv
from gnn_viz.training.models import MODELS
from tests.browser.looking import class_at, pixels, values


def test_every_model_trains_and_shows_its_arithmetic(visit):
    visitor = visit("train?graph=karate")
    for model, entry in MODELS.items():
        visitor.choose("Model", entry.title)
        visitor.press("Step forward")
        shown = values(visitor.panel("inside").locator(".step").nth(-2).locator(".total .vector i"))
        expected = gv.train(gv.load("karate"), model=model, epochs=1).embedding()[8]
        np.testing.assert_allclose(shown, expected, atol=1e-4)
        assert (
            visitor.panel("inside").locator(".body").evaluate("b => b.scrollWidth <= b.clientWidth")
        )
    visitor.choose("Model", "DeepWalk")
    expect(visitor.panel("graph")).to_contain_text("A walk: 8 →")
    visitor.choose("Model", "GATv2")
    visitor.go("Attention")
    assert abs(sum(values(visitor.panel("listening").locator(".edge .term-c"))) - 1) < 1e-5


def test_sampling_again_and_revealing(visit):
    visitor = visit("sampling?graph=blocks")
    before = pixels(visitor.panel("tree"))
    visitor.press("Sample again")
    assert (pixels(visitor.panel("tree")) != before).any()
    visitor.train()
    count = "({ card }) => card.panel.spots.x.filter(Number.isFinite).length"
    assert visitor.panel("landing").evaluate(count) == 68
    visitor.set("revealed")
    assert visitor.panel("landing").evaluate(count) == 80
    expect(visitor.panel("landing")).to_contain_text("of the unseen nodes")
    visitor.press("Add a node")
    visitor.panel("graph").locator(".body").click(position={"x": 20, "y": 20})
    expect(visitor.panel("what-if")).to_contain_text("New: 80 is called")


def test_the_lectures_pairs_then_training_on_held_out_edges(visit):
    visitor = visit("links")
    for other, words in (
        (2, "2 common friends: 2 and 4. They are 2 steps apart."),
        (4, "0 common friends. No path"),
    ):
        visitor.click_node("graph", 0)
        visitor.click_node("graph", other)
        expect(visitor.panel("pair")).to_contain_text(words)
    visitor.choose("Graph", "Les Misérables")
    visitor.train()
    run = gv.train(gv.load("les-miserables"), task="links")
    expect(visitor.panel("ranking")).to_contain_text(f"GCN, epoch 100{run.auc():.3f}")
    expect(visitor.panel("ranking")).to_contain_text(f"Untrained{run.auc(epoch=0):.3f}")
    visitor.page.wait_for_url("**trained=100**")
    visitor.page.reload()
    expect(visitor.panel("ranking")).to_contain_text(f"GCN, epoch 100{run.auc():.3f}")
    expect(visitor.panel("graph")).to_contain_text("The model suggests")


def test_a_race_a_pinned_run_and_a_confusion_matrix(visit):
    visitor = visit("train?graph=karate&epochs=20")
    visitor.train()
    visitor.go("Compare")
    mlp = gv.compare(gv.load("karate"), [], seeds=3).iloc[0]
    expect(visitor.panel("results")).to_contain_text(
        f"MLP{100 * mlp['mean']:.1f} ± {100 * mlp['std']:.1f}"
    )
    visitor.choose("Pin", "1. GCN run of 20 epochs")
    visitor.page.keyboard.press("Escape")
    expect(visitor.panel("results")).to_contain_text("1. GCN run of 20 epochs")
    visitor.set("comparing", "Two runs")
    visitor.set("second", "MLP")
    expect(visitor.panel("graph-1")).to_contain_text("They disagree on")
    visitor.panel("confusion-0").get_by_role("button").first.click()
    assert class_at(visitor, "graph-0", [4, 26]) == [0, None]


def test_a_race_can_be_cancelled(visit, datasets):
    visitor = visit("compare?graph=cora")
    visitor.enter("Seeds", 30)
    visitor.page.get_by_role("button", name="Race").click()
    # Any one heat may pass between two looks.
    expect(visitor.page.get_by_text(re.compile(r", seed [1-9]"))).to_be_visible()
    visitor.press("Cancel")
    expect(visitor.panel("results")).to_contain_text("GAT")
