"""What is on screen is the state that the server computes with, in any order of use."""

from pathlib import Path
from xml.etree import ElementTree

import networkx as nx
import pytest
from playwright.sync_api import expect

import gnn_viz as gv
from gnn_viz.exports import html
from gnn_viz.graphs.readers import File
from gnn_viz.lessons.lesson import read_lesson
from tests.helpers import labelled

RELEASED_URLS = Path(__file__).parents[1] / "compatibility/0.1.0/urls.txt"


def count_nodes(visitor):
    return visitor.page.locator(".gnn-viz").evaluate("({ player }) => player.names.length")


def export_step(tmp_path, view):
    text = f'title = "T"\n[[step]]\ntitle = "S"\nview = "{view}"\n'
    path = tmp_path / "lesson.html"
    path.write_bytes(html.of_lesson(read_lesson(File("lesson.toml", text.encode()))))
    return path


def test_released_urls_open_without_an_error(visit, server):
    visitor = visit()
    for url in RELEASED_URLS.read_text("utf-8").splitlines():
        if "file=" not in url:
            visitor.page.goto(f"{server.url}/{url}")
            visitor.ready()
            assert visitor.page.get_by_test_id("stAlert").all_inner_texts() == [], url
            assert visitor.page.locator(".gnn-viz .notice").inner_text() == "", url


def test_start_from_blank_works_every_time(visit):
    visitor = visit("edit")
    for _ in range(3):
        visitor.press("Start from blank")
        assert count_nodes(visitor) == 1
        x, y = visitor.spot("graph", 0)
        for offset in (80, 160):
            visitor.page.mouse.click(x + offset, y + 60)
            visitor.ready()
        assert count_nodes(visitor) == 3


def test_undo_after_a_drag_undoes_the_drag(visit):
    visitor = visit("edit")
    visitor.set("tool", "Erase")
    visitor.click_node("graph", 7)
    visitor.set("tool", "Select")
    x, y = start = visitor.spot("graph", 0)
    visitor.page.mouse.move(x, y)
    visitor.page.mouse.down()
    visitor.page.mouse.move(x + 50, y + 40, steps=5)
    visitor.page.mouse.up()
    visitor.ready()
    end = visitor.spot("graph", 0)
    assert end != pytest.approx(start, abs=20)
    visitor.press("Undo")
    assert (count_nodes(visitor), visitor.spot("graph", 0)) == (7, pytest.approx(start, abs=2))
    visitor.press("Redo")
    assert visitor.spot("graph", 0) == pytest.approx(end, abs=2)


def test_value_out_of_range_is_refused_and_the_box_reverts(visit):
    visitor = visit("train?graph=karate&epoch=")
    visitor.enter("Layers", 50)
    expect(visitor.page.get_by_test_id("stAlert")).to_contain_text("from 1 to 32")
    expect(visitor.page.get_by_role("spinbutton", name="Layers")).to_have_value("2")
    visitor.press("More")
    expect(visitor.page.get_by_label("Residual connections", exact=True)).to_be_disabled()


def test_knocked_out_edges_do_not_follow_to_another_node(visit):
    visitor = visit("train?graph=karate&trained=20&node=8&explaining=true&knocked=7")
    expect(visitor.panel("why-field")).to_contain_text("Out: 0 – 8")
    visitor.find("2")
    expect(visitor.panel("why-field")).to_contain_text("Click an edge")
    assert "knocked" not in visitor.page.url


def test_outdated_comparison_is_marked(visit):
    visitor = visit("compare")
    visitor.choose("Preset", "Lecture")
    expect(visitor.page.get_by_test_id("stAlert")).to_contain_text("earlier choices")
    expect(visitor.panel("results")).to_contain_text("Default preset")
    visitor.press("Race")
    expect(visitor.panel("results")).to_contain_text("Lecture preset")
    expect(visitor.page.get_by_test_id("stAlert")).to_have_count(0)


def test_timeline_is_hidden_where_no_panel_follows_it(visit):
    visitor = visit("lessons?lesson=attention&step=6")
    expect(visitor.panel("static")).to_contain_text("after 300 epochs")
    expect(visitor.page.get_by_label("Timeline")).to_be_hidden()


def test_exported_step_answers_for_the_clicked_pair(visit, tmp_path):
    visitor = visit(export_step(tmp_path, "links?graph=karate&epochs=2&node=5&other=3"))
    visitor.click_node("graph", 33)
    visitor.click_node("graph", 32)
    expect(visitor.panel("pair")).to_contain_text("Nodes 33 and 32")


def test_exported_step_says_that_it_has_one_pair(visit, tmp_path):
    visitor = visit(export_step(tmp_path, "links?graph=blocks&epochs=2&node=5&other=3"))
    visitor.click_node("graph", 33)
    expect(visitor.page.locator(".notice")).to_contain_text("cannot compute that")
    expect(visitor.panel("pair")).to_contain_text("Nodes 3 and 5")


def test_exported_step_keeps_tsne_at_its_epoch(visit, tmp_path):
    view = "embeddings?graph=karate&trained=20&epoch=7&projection=tsne"
    expect(visit(export_step(tmp_path, view)).panel("tsne")).to_contain_text("t-SNE of epoch 7")


def test_svg_with_control_characters_is_valid_xml(visit, tmp_path):
    gv.to_html(labelled(nx.path_graph(["a\x01", "b\ufffe", "c"])), tmp_path / "graph.html")
    visitor = visit(tmp_path / "graph.html")
    visitor.panel("graph").hover()
    path = visitor.download(visitor.panel("graph").get_by_role("button", name="Save as SVG"))
    assert {r"a\x01", r"b\ufffe"} <= set(ElementTree.parse(path).getroot().itertext())


def test_notice_does_not_follow_to_the_next_step(visit):
    visitor = visit("lessons?lesson=graphs&step=2")
    visitor.page.locator(".gnn-viz").evaluate("({ player }) => player.set({ depth: 2 })")
    expect(visitor.page.locator(".notice")).to_contain_text("prediction first")
    visitor.press("Next")
    expect(visitor.page.locator(".notice")).to_have_text("")
