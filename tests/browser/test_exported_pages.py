from xml.etree import ElementTree

import networkx as nx
import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

import gnn_viz as gv
from tests.browser.looking import epoch, pixels, values
from tests.helpers import AWKWARD_NAMES, labelled


def shown_output(visitor):
    return values(visitor.panel("inside").locator(".step").nth(-2).locator(".total .vector i"))


def test_a_karate_run_plays_scrubs_and_answers_clicks(visit, tmp_path):
    run = gv.train(gv.load("karate"), model="gat")
    run.to_html(page := tmp_path / "run.html")
    assert page.stat().st_size < 7e6
    visitor = visit(page)
    visitor.click_node("graph", 33)
    np.testing.assert_allclose(shown_output(visitor), run.embedding()[33], atol=1e-3)
    titles = set()
    for frame in range(0, 201, 4):
        visitor.page.get_by_label("Timeline").fill(str(frame))
        visitor.page.wait_for_selector('.gnn-viz[aria-busy="false"]')
        titles.add(visitor.panel("inside").locator("h2").inner_text())
    assert len(titles) >= 10
    expect(visitor.page.locator("body > header")).to_contain_text("To stay small")

    visitor.press("Attention")
    visitor.set("head", "3")
    expected = run.attention().query("layer == 1 and head == 3 and target == '33'")["weight"]
    np.testing.assert_allclose(
        values(visitor.panel("listening").locator(".edge .term-c")), expected, atol=1e-4
    )
    visitor.page.keyboard.press("Home")
    visitor.page.keyboard.press("Space")
    visitor.page.wait_for_function("+document.querySelector('.timeline').value > 0")


@pytest.mark.parametrize("model", ["gcn", "gat"])
def test_a_cora_run_has_every_nodes_arithmetic(visit, datasets, tmp_path, model):
    run = gv.train(gv.load("cora"), model=model, preset="paper", epochs=60, patience=0)
    run.to_html(page := tmp_path / "run.html")
    assert page.stat().st_size < 20e6
    visitor = visit(page)
    visitor.find("2000")
    assert epoch(visitor) == 60
    np.testing.assert_allclose(shown_output(visitor), run.embedding()[2000], atol=1e-3)
    if model == "gat":
        visitor.press("Attention")
        expect(visitor.panel("listening")).to_contain_text("Node 2000 listens to")


def test_awkward_names_survive_in_a_propagation(visit, tmp_path):
    gv.to_html(labelled(nx.star_graph(AWKWARD_NAMES)), page := tmp_path / "graph.html")
    visitor = visit(page)
    visitor.click_node("graph", 0)
    visitor.set("rule", "2 + Self-loops")
    assert visitor.panel("working").locator(".sender button").all_inner_texts() == AWKWARD_NAMES
    visitor.page.keyboard.press("ArrowRight")
    expect(visitor.panel("working").locator("h2")).to_have_text("Node <b>x</b>, layer 2")


@pytest.mark.parametrize(
    "page",
    ["propagate?stage=symmetric", "train?graph=karate&trained=30", "attention?graph=witnesses"],
)
def test_every_picture_saves_as_it_looks(visit, page):
    visitor = visit(page)
    visitor.page.wait_for_timeout(1500)
    for card in visitor.page.locator(".card:visible:not(.thumbnails)").all():
        on_screen = pixels(card)
        card.locator("header").hover()
        svg = ElementTree.parse(visitor.download(card.get_by_label("Save as SVG")))
        assert len(svg.findall(".//{*}path") + svg.findall(".//{*}rect")) > 5
        with Image.open(visitor.download(card.get_by_label("Save as PNG"))) as png:
            assert png.width > 2.9 * on_screen.shape[1]
            small = np.array(png.convert("RGB").resize((40, 30), Image.Resampling.BOX))
        seen = Image.fromarray(on_screen.astype("u1")).resize((40, 30), Image.Resampling.BOX)
        assert (
            np.corrcoef(small[1:-1, 1:-1].ravel(), np.array(seen)[1:-1, 1:-1].ravel())[0, 1] > 0.85
        )
        visitor.page.mouse.move(0, 0)


def test_the_save_menu_offers_things_to_teach_with(visit):
    visitor = visit("train?graph=karate&trained=5")
    visitor.press("Save")
    starts = {"This run": b"<!doctype", "GIF": b"GIF89a", "LaTeX": b"%", "Exercises": b"<!doctype"}
    for name, start in starts.items():
        assert (
            visitor.download(visitor.page.get_by_role("button", name=name))
            .read_bytes()
            .startswith(start)
        )
    visitor.press("Show the code")
    expect(visitor.page.get_by_role("dialog").last).to_contain_text("GCNConv(34, 16)")
