from playwright.sync_api import expect

from tests.browser.looking import class_at, pixels
from tests.helpers import mirror_of
from tools.driver import serving


def open_card(visitor, title):
    visitor.page.locator(".st-key-gallery").get_by_role("button", name=title).click()


def test_choosing_a_graph_its_features_and_its_labels(visit):
    visitor = visit()
    widths = visitor.page.locator(".st-key-gallery img").evaluate_all(
        "all => all.map(i => i.naturalWidth)"
    )
    assert len(widths) >= 10
    assert all(widths)
    open_card(visitor, "Karate club")
    facts = visitor.panel("facts")
    expect(facts).to_contain_text("34nodes78edges34features1component0.86homophily")
    assert class_at(visitor, "graph", [0, 8, 9, 33]) == [0, 0, 1, 1]

    visitor.choose("Features", "Degree")
    expect(facts).to_contain_text("edges1feature")
    visitor.enter("Labelled per class", 3)
    expect(facts).to_contain_text("6 / 0 / 28")
    visitor.set("clicking", "Labels or unlabels")
    visitor.click_node("graph", 0)
    expect(facts).to_contain_text("5 / 0 / 29")
    visitor.go("Train")
    expect(visitor.panel("graph")).to_contain_text("Training sees 5 of the labels")


def test_the_matrices_are_linked_to_the_graph(visit):
    visitor = visit()
    before = pixels(visitor.panel("matrices"))
    visitor.page.mouse.move(*visitor.spot("graph", 0))
    assert (pixels(visitor.panel("matrices")) != before).any()
    first_row = visitor.panel("matrices").evaluate(
        "({card}) => ({x: card.panel.boxes[0].x + 5, y: card.panel.boxes[0].y + 5})"
    )
    visitor.panel("matrices").locator(".body").click(position=first_row)
    visitor.go("Propagate")
    expect(visitor.panel("working")).to_contain_text("Node 1, layer 1")


def test_the_block_models_sliders(visit):
    visitor = visit()
    open_card(visitor, "Block model")
    expect(visitor.panel("facts")).to_contain_text("0.85homophily")
    visitor.page.get_by_role("slider", name="Homophily").press("ArrowLeft")
    expect(visitor.panel("facts")).to_contain_text("0.80homophily")


def test_a_download_shows_progress_and_offline_keeps_the_graph(visit, datasets):
    with (
        mirror_of(datasets, delay=0.3) as (mirror, _),
        serving(env={"GNN_VIZ_DATA": "", "GNN_VIZ_MIRROR": mirror}) as online,
    ):
        visitor = visit(url=online.url)
        open_card(visitor, "Texas")
        expect(visitor.page.get_by_role("progressbar")).to_be_visible()
        expect(visitor.panel("facts")).to_contain_text("183nodes")
        visitor.page.close()
    with serving(env={"GNN_VIZ_DATA": ""}) as offline:
        visitor = visit(url=offline.url)
        visitor.choose("Graph", "Cora")
        expect(visitor.page.get_by_role("alert")).to_contain_text("offline")
        expect(visitor.panel("facts")).to_contain_text("8nodes")
        expect(visitor.page.get_by_role("combobox", name="Graph")).to_have_value("Lecture graph")
        visitor.page.close()
