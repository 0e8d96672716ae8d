import csv
from urllib.parse import urlsplit

import pandas as pd
import pytest
from numpy.testing import assert_allclose
from playwright.sync_api import expect

import gnn_viz as gv
from tests.browser.looking import colourful, pixels, values
from tools.driver import serving

NAMES = ["<b>x</b>", "href", "</script>", "$x$", ":red[x]", "a_b", "Zoë", "北京"]


def ring_file(folder, names):
    folder.mkdir(exist_ok=True)
    with (folder / "g.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows(
            [("source", "target"), *zip(names, [*names[1:], names[0]], strict=True)]
        )
    return folder / "g.csv"


def opened(visit, *files):
    visitor = visit("open")
    visitor.upload(*files)
    visitor.press("Use this graph")
    expect(visitor.panel("matrices")).to_be_visible()
    return visitor


def download(visitor, label, folder):
    if not visitor.page.get_by_role("button", name=label).is_visible():
        visitor.press("Save")
    with visitor.page.expect_download() as waiting:
        visitor.page.get_by_role("button", name=label).click()
    waiting.value.save_as(folder / waiting.value.suggested_filename)
    return folder / waiting.value.suggested_filename


def test_a_preview_comes_first_and_its_guesses_can_be_changed(visit, user_files):
    visitor = visit("open")
    visitor.upload(user_files / "media-edges.csv", user_files / "media-nodes.csv")
    expect(visitor.panel("facts")).to_contain_text("17nodes39edges")
    expect(visitor.page.get_by_text("media.type gives the label away")).to_be_visible()
    expect(visitor.page.get_by_role("combobox", name="Graph")).to_have_value("Lecture graph")
    visitor.choose("Label", "media.type")
    expect(visitor.page.get_by_text("type.label gives the label away")).to_be_visible()
    visitor.page.get_by_text("Directed", exact=True).click()
    expect(visitor.panel("facts")).to_contain_text("49arrows")
    visitor.press("Use this graph")
    visitor.go("Train")
    visitor.train()
    expect(visitor.panel("graph")).to_contain_text("of 17 nodes are right")


def test_bad_text_is_told_why_and_the_graph_stays(visit):
    visitor = visit("open")
    visitor.page.get_by_text("Pasted text").click()
    visitor.page.get_by_label("Edges").fill("source,target\na,b\n:red[x],\n")
    visitor.page.get_by_label("Edges").blur()
    expect(visitor.page.get_by_role("alert")).to_contain_text(
        "Row 3 of the edges has the source ':red[x]' but no target"
    )
    visitor.go("Graph")
    expect(visitor.panel("facts")).to_contain_text("8nodes")


def test_awkward_names_show_letter_for_letter_and_communities_train(visit, tmp_path):
    visitor = opened(visit, ring_file(tmp_path, NAMES))
    visitor.go("Propagate")
    for row, name in enumerate(NAMES):
        visitor.find(name)
        expect(visitor.panel("working").locator("h2")).to_have_text(f"Node {name}, layer 1")
        visitor.page.mouse.move(*visitor.spot("graph", row))
        expect(visitor.page.locator(".tooltip b")).to_have_text(name)
        visitor.page.mouse.move(0, 0)
    expect(visitor.panel("working").locator("[data-slot]").first).to_have_text("北京")
    visitor.go("Train")
    visitor.press("Use detected communities as labels")
    expect(visitor.panel("graph")).to_contain_text("Community 1")


def test_files_of_one_name_stay_with_their_visitors_and_a_changed_cell_shows(visit, tmp_path):
    names = [f"n{k}" for k in range(3000)]
    first = opened(visit, ring_file(tmp_path / "one", names))
    second = opened(visit, ring_file(tmp_path / "two", ["a", "b", "c"]))
    expect(first.panel("facts")).to_contain_text("3,000nodes")
    expect(second.panel("facts")).to_contain_text("3nodes")
    path = tmp_path / "one" / "g.csv"
    path.write_text(path.read_text().replace("n1500,n1501", "n1500,other"))
    first.go("Open")
    first.upload(path)
    expect(first.panel("facts")).to_contain_text("3,001nodes")


def test_drawing_from_blank_with_undo_and_a_reload(visit):
    visitor = visit("edit")
    visitor.press("Start from blank")
    canvas = visitor.panel("graph").locator(".body")
    canvas.click(position={"x": 150, "y": 120})
    visitor.ready()
    box = canvas.bounding_box()
    assert visitor.spot("graph", 1) == pytest.approx((box["x"] + 150, box["y"] + 120), abs=8)
    visitor.click_node("graph", 0)
    visitor.click_node("graph", 1)
    result = visitor.panel("working").locator(".total .vector i")
    assert values(result) == [0, 1]
    visitor.set("tool", "Select")
    visitor.click_node("graph", 1)
    field = visitor.panel("fields").get_by_label("1", exact=True)
    field.fill("2,5")
    field.press("Enter")
    visitor.ready()
    visitor.click_node("graph", 0)
    assert values(result) == [0, 2.5]

    visitor.set("tool", "Erase")
    (x0, y0), (x1, y1) = (visitor.spot("graph", node) for node in (0, 1))
    visitor.page.mouse.click((x0 + x1) / 2, (y0 + y1) / 2)
    expect(visitor.panel("working")).to_contain_text("no edges enter this node")
    visitor.page.keyboard.press("Control+z")
    visitor.ready()
    visitor.page.reload()
    visitor.ready()
    assert values(result) == [0, 2.5]


def test_an_edit_is_a_what_if_and_the_run_is_kept(visit):
    visitor = visit("train?graph=karate")
    visitor.train()
    visitor.go("Edit")
    for other in (33, 32, 23):
        visitor.click_node("graph", 11)
        visitor.click_node("graph", other)
    expect(visitor.panel("what-if")).to_contain_text("11 is now John A")
    assert colourful(visitor.panel("what-if")) > 300
    visitor.press("Retrain on this graph")
    expect(visitor.page.locator(".reading")).to_have_text("epoch 200 / 200")
    visitor.press("Runs")
    runs = visitor.page.get_by_role("button", name="GCN run of 200 epochs")
    expect(runs).to_have_count(2)
    runs.last.click()
    visitor.go("Graph")
    expect(visitor.panel("facts")).to_contain_text("78edges")


def test_a_link_gives_the_same_picture_on_a_fresh_server(visit):
    visitor = visit("train?graph=les-miserables&model=gat&seed=3&epochs=60")
    visitor.train()
    visitor.find("Javert")
    visitor.set("layer", "1")
    visitor.scrub(41)
    visitor.page.wait_for_url("**epoch=41**")
    address = urlsplit(visitor.page.url)
    with serving() as fresh:
        guest = visit(f"{address.path[1:]}?{address.query}", url=fresh.url)
        expect(guest.panel("inside")).to_contain_text("Inside node Javert at epoch 41")
        guest.page.wait_for_function("document.querySelector('.gnn-viz').player.feeds.idle")
        guest.ready()
        assert guest.panel("inside").inner_text() == visitor.panel("inside").inner_text()
        for panel in ("graph", "embedding"):
            assert (pixels(guest.panel(panel)) != pixels(visitor.panel(panel))).mean() < 0.001
        guest.page.close()


def test_saving_and_opening_again(visit, tmp_path):
    visitor = visit("attention?graph=two-communities&preset=lecture&model=gat&epochs=30")
    visitor.train()
    visitor.scrub(12)
    start = visitor.spot("graph", 0)
    visitor.page.mouse.move(*start)
    visitor.page.mouse.down()
    visitor.page.mouse.move(start[0] + 60, start[1], steps=4)
    visitor.page.mouse.up()
    saved = download(visitor, "(.gnnviz)", tmp_path)
    run = gv.load_run(saved)
    assert (
        run.graph.topology.positions[0, 0]
        > gv.load("two-communities").topology.positions[0, 0] + 40
    )
    assert_allclose(
        pd.read_csv(download(visitor, "Attention (CSV)", tmp_path))["weight"],
        run.attention(12)["weight"],
        atol=1e-6,
    )
    assert pd.read_csv(download(visitor, "Embeddings (CSV)", tmp_path)).shape == (20, 2 + 48 + 2)
    assert len(pd.read_csv(download(visitor, "Predictions (CSV)", tmp_path))) == 20
    assert len(gv.load(download(visitor, "GraphML", tmp_path)).edges) == 22

    other = visit("open")
    other.upload(saved)
    other.press("Open this graph and its run")
    expect(other.page.locator(".reading")).to_have_text("epoch 12 / 30")
    other.train()
    expect(other.page.locator(".reading")).to_have_text("epoch 130 / 130")
