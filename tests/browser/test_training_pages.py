import numpy as np
import pytest
from numpy.testing import assert_allclose
from playwright.sync_api import expect

import gnn_viz as gv
from tests.browser.looking import class_at, colourful, epoch, pixels, values

KARATE = gv.load("karate")


def on_karate(visit, path):
    visitor = visit(path)
    visitor.choose("Graph", "Karate club")
    return visitor


def shown_output(visitor):
    return values(visitor.panel("inside").locator(".step").nth(2).locator(".total .vector i"))


def test_the_lectures_run_matches_python_at_every_epoch_shown(visit):
    run = gv.train(KARATE, preset="lecture")
    visitor = on_karate(visit, "train")
    visitor.choose("Preset", "Lecture")
    visitor.train()
    visitor.find("20")
    for shown in (200, 0, 87):
        visitor.scrub(shown)
        expect(visitor.panel("inside")).to_contain_text(f"Inside node 20 at epoch {shown}")
        assert_allclose(shown_output(visitor), run.embedding(shown)[20], atol=1e-5)
        assert class_at(visitor, "graph", range(34)) == run.embedding(shown).argmax(axis=1).tolist()
        expect(visitor.panel("curves")).to_contain_text(f"Loss {run.metrics['loss'][shown]:.3g}")
    drawn = visitor.panel("curves").locator(".plot").evaluate("plot => [...plot.data[0].y]")
    assert_allclose(drawn, run.metrics["loss"], atol=1e-5)
    expect(visitor.panel("curves").locator("path.js-line")).to_have_count(3)


def test_the_weight_heat_map_follows_the_epoch(visit):
    visitor = visit("train?graph=karate&trained=30&epoch=29")
    heat = visitor.panel("inside").locator("td.heat canvas")
    expect(visitor.panel("inside")).to_contain_text("at epoch 29")
    before = heat.evaluate("canvas => canvas.toDataURL()")
    visitor.scrub(28)
    assert heat.evaluate("canvas => canvas.toDataURL()") != before


def test_train_pause_step_continue_and_reset(visit):
    visitor = on_karate(visit, "train")
    start = pixels(visitor.panel("embedding"))
    visitor.page.keyboard.press("Space")
    visitor.page.wait_for_function("+document.querySelector('.timeline').value > 8")
    visitor.press("Pause")
    paused = epoch(visitor)
    visitor.page.wait_for_timeout(400)
    assert epoch(visitor) == paused < 200
    assert (pixels(visitor.panel("embedding")) != start).any()
    visitor.press("Step forward")
    assert epoch(visitor) == paused + 1
    visitor.train()
    visitor.page.get_by_role("button", name="Train 100 more").click()
    expect(visitor.page.locator(".reading")).to_have_text("epoch 300 / 300")
    visitor.ready()
    assert_allclose(shown_output(visitor), gv.train(KARATE, epochs=300).embedding()[8], atol=1e-4)
    visitor.press("Reset")
    expect(visitor.page.locator(".reading")).to_have_text("epoch 0 / 200")


def test_a_rate_too_high_stops_with_a_reason(visit):
    visitor = on_karate(visit, "train")
    visitor.choose("Preset", "Lecture")
    visitor.enter("Learning rate", "1000000000")
    visitor.press("More")
    visitor.enter("Weight decay", "0.1")
    visitor.page.keyboard.press("Escape")
    visitor.press("Train")
    expect(visitor.page.locator(".notice")).to_contain_text("no longer finite")
    visitor.scrub(0)
    expect(visitor.panel("inside")).to_contain_text("at epoch 0")


def test_embeddings_keep_every_node_in_view_and_link_a_lasso(visit):
    visitor = on_karate(visit, "embeddings")
    visitor.train()
    box = visitor.panel("linear").locator(".body").bounding_box()
    spreads = []
    for shown in (0, 20, 200):
        visitor.scrub(shown)
        spots = np.array([visitor.spot("linear", node) for node in range(34)]) - (
            box["x"],
            box["y"],
        )
        assert ((spots > 0) & (spots < (box["width"], box["height"]))).all()
        spreads.append(spots.std(axis=0).sum())
    assert spreads[2] > 5 * spreads[0]

    x, y = visitor.spot("linear", 0)
    visitor.page.mouse.move(x - 9, y - 9)
    visitor.page.mouse.down()
    for dx, dy in [(9, -9), (9, 9), (-9, 9)]:
        visitor.page.mouse.move(x + dx, y + dy)
    visitor.page.mouse.up()
    assert class_at(visitor, "graph", [0, 33]) == [0, None]


@pytest.mark.parametrize("graph", ["Karate club", "Cora"])
def test_every_view_of_the_embeddings_draws(visit, request, graph):
    if graph == "Cora":
        request.getfixturevalue("datasets")
    visitor = visit("embeddings")
    visitor.choose("Graph", graph)
    visitor.train()
    seen = [pixels(visitor.panel("linear")).tobytes()]
    for control in [
        ("layer", "1"),
        ("trails",),
        ("edges",),
        ("colour", "Mistake"),
        ("colour", "Split"),
        ("colour", "Prediction"),
    ]:
        visitor.set(*control)
        seen.append(pixels(visitor.panel("linear")).tobytes())
    assert len(set(seen)) == len(seen)
    expect(visitor.panel("linear")).to_contain_text("% of variance")
    for option, panel in [("Class corners", "classes"), ("t-SNE", "tsne")]:
        visitor.set("projection", option)
        assert colourful(visitor.panel(panel)) > 300
    visitor.set("all_layers")
    assert all(colourful(visitor.panel(name)) > 100 for name in ("input", "layer-1", "layer-2"))


def arrows(visitor):
    return visitor.panel("graph").evaluate("({ card }) => card.panel.live.edgeSet.get()")


def test_attention_is_drawn_both_ways_with_self_loops(visit):
    table = gv.train(KARATE, model="gat").attention().query("layer == 2 and head == 3")
    visitor = on_karate(visit, "attention")
    visitor.train()
    visitor.press("Layer 2, head 3")
    visitor.click_node("graph", 33)
    shown = values(visitor.panel("listening").locator(".edge .term-c"))
    assert_allclose(shown, table.query("target == '33'")["weight"], atol=1e-4)

    drawn = arrows(visitor)
    assert [(str(a["from"]), str(a["to"])) for a in drawn] == list(
        zip(table["source"], table["target"], strict=True)
    )
    assert np.corrcoef([a["width"] for a in drawn], table["weight"])[0, 1] > 0.98
    before = colourful(visitor.panel("graph"))
    visitor.page.locator('[data-control="least_weight"] input').fill("0.3")
    visitor.ready()
    assert [not a["hidden"] for a in arrows(visitor)] == (table["weight"] >= 0.3).tolist()
    assert colourful(visitor.panel("graph")) < before
    visitor.set("head", "Mean")
    visitor.set("scale", "× uniform")
    expect(visitor.panel("listening")).to_contain_text("head 4")


def test_cora_from_training_to_attention(visit, datasets):
    visitor = visit("train")
    visitor.choose("Graph", "Cora")
    visitor.choose("Preset", "Paper")
    visitor.train()
    accuracy = gv.train(gv.load("cora"), preset="paper").accuracy()
    expect(visitor.panel("curves")).to_contain_text(f"{accuracy:.1%} test")
    visitor.find("100")
    expect(visitor.panel("inside")).to_contain_text("Inside node 100 at epoch 200")
    visitor.go("Attention")
    visitor.train()
    expect(visitor.panel("listening")).to_contain_text("Node 100 listens to")
    assert sum(values(visitor.panel("listening").locator(".edge .term-c"))) == pytest.approx(1)
    assert all(colourful(visitor.panel(name)) > 300 for name in ("overview", "graph"))
