import pytest
from numpy.testing import assert_allclose
from playwright.sync_api import expect

import gnn_viz as gv
from tests.browser.looking import colourful, pixels, values


def result(visitor, panel="working"):
    return values(visitor.panel(panel).locator(".total .vector i"))


def test_the_three_rules_at_node_6(visit):
    visitor = visit("propagate")
    expect(visitor.panel("graph")).to_contain_text("Nodes 1 and 3 are now identical")
    assert result(visitor) == [2, 1, 1]
    visitor.page.keyboard.press("ArrowRight")
    visitor.ready()
    assert result(visitor) == [2, 4, 0]
    visitor.press("Step back")
    visitor.set("rule", "3 Normalised")
    expect(visitor.panel("working").locator(".total")).to_contain_text("0.5770.5390.354")
    expect(visitor.panel("working")).to_contain_text("1/√(4·2) = 0.354")
    visitor.set("rule", "4 + W, ReLU")
    *_, transformed, output = (
        values(row.locator(".vector i")) for row in visitor.panel("working").locator(".total").all()
    )
    assert output == [max(value, 0) for value in transformed]

    visitor.set("side_by_side")
    assert result(visitor, "self-loops-working") == [2, 2, 1]
    assert all(colourful(visitor.panel(rule)) > 1000 for rule in ("sum", "self-loops", "symmetric"))


def test_clicking_node_0_then_the_background(visit):
    visitor = visit("propagate")
    visitor.choose("Graph", "Karate club")
    visitor.click_node("graph", 0)
    expect(visitor.panel("working")).to_contain_text("Node 0, layer 1")
    expect(visitor.panel("graph")).to_contain_text("node 0 hears 16 nodes")
    visitor.panel("graph").locator(".body").click(position={"x": 5, "y": 5})
    expect(visitor.panel("working")).to_contain_text("Click a node")


@pytest.mark.parametrize(("motion", "moves"), [("no-preference", True), ("reduce", False)])
def test_messages_travel_unless_motion_is_reduced(visit, motion, moves):
    visitor = visit("propagate", reduced_motion=motion)
    pictures = visitor.panel("graph").evaluate(
        """async (panel) => {
          document.querySelector("button.forward").click();
          const picture = () => panel.querySelector(".surface").toDataURL();
          const look = () => new Promise((done) => setTimeout(done, 250)).then(picture);
          return [await look(), await look()];
        }"""
    )
    assert (pictures[0] != pictures[1]) == moves


def test_playing_and_hovering_need_no_server(visit):
    visitor = visit("propagate")
    visitor.page.wait_for_function("document.querySelector('.gnn-viz').player.feeds.idle")
    visitor.page.route("**/workspace", lambda route: None)
    visitor.page.locator(".transport select").select_option(label="Flat out")
    visitor.page.keyboard.press("Space")
    expect(visitor.panel("working")).to_contain_text("Node 6, layer 32")
    visitor.page.mouse.move(*visitor.spot("graph", 0))
    expect(visitor.panel("working")).to_contain_text("Node 1, layer 32")
    assert_allclose(result(visitor), gv.propagate(gv.load("lecture"), "sum", 32)[0], rtol=1e-6)


def test_zoom_drag_and_selection_survive_steps_and_pages(visit):
    visitor = visit("propagate")
    mouse, start = visitor.page.mouse, visitor.spot("graph", 2)
    mouse.move(*start)
    mouse.down()
    mouse.move(start[0] + 40, start[1] + 50, steps=5)
    mouse.up()
    mouse.wheel(0, -100)
    visitor.ready()
    arranged = [visitor.spot("graph", node) for node in range(8)]
    assert arranged[2] == pytest.approx((start[0] + 40, start[1] + 50), abs=12)
    visitor.press("Step forward")
    visitor.go("Train")
    visitor.go("Propagate")
    assert_allclose([visitor.spot("graph", node) for node in range(8)], arranged, atol=1)
    expect(visitor.panel("working")).to_contain_text("Node 6, layer 2")


def test_the_graph_fits_a_resized_window(visit):
    visitor = visit("propagate")
    for size in ({"width": 950, "height": 600}, {"width": 390, "height": 800}):
        visitor.page.set_viewport_size(size)
        visitor.ready()
        box = visitor.panel("graph").bounding_box()
        assert box["x"] + box["width"] <= size["width"]
        for x, y in (visitor.spot("graph", node) for node in range(8)):
            assert 0 < x - box["x"] < box["width"]
            assert 0 < y - box["y"] < box["height"]


def test_cora_with_a_chosen_column(visit, datasets):
    visitor = visit("propagate")
    visitor.choose("Graph", "Cora")
    visitor.set("rule", "3 Normalised")
    before = pixels(visitor.panel("overview"))
    visitor.find("1358")
    visitor.scrub(3)
    assert (pixels(visitor.panel("overview")) != before).any()
    expect(visitor.panel("graph")).to_contain_text("41 of 2,708 nodes")
    visitor.page.get_by_role("combobox", name="Columns").fill("w1177")
    visitor.page.get_by_role("option", name="w1177").click()
    visitor.ready()
    assert_allclose(result(visitor), gv.propagate(gv.load("cora"), layers=3)[1358, 1177], rtol=1e-6)
