"""A dropped connection, a phone, the keyboard, and axe."""

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

import gnn_viz as gv
from gnn_viz.ui import shell
from tests.browser.looking import epoch

PAGES = [name for name in shell.TITLES if name not in ("graph", "labs")] + ["", "labs?lab=gat"]


def test_training_goes_on_after_a_dropped_connection(visit):
    visitor = visit("train?graph=karate")
    visitor.page.get_by_role("button", name="Train", exact=True).click()
    visitor.page.wait_for_function("+document.querySelector('.timeline').value > 5")
    visitor.page.context.set_offline(True)
    expect(visitor.page.locator(".notice")).to_contain_text("Trying again")
    assert epoch(visitor) < 200
    visitor.page.context.set_offline(False)
    loss = gv.train(gv.load("karate")).metrics["loss"].iloc[-1]
    expect(visitor.page.locator(".reading")).to_have_text("epoch 200 / 200")
    expect(visitor.panel("curves")).to_contain_text(f"Loss {loss:.3g}.")
    visitor.go("Embeddings")
    assert epoch(visitor) == 200


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_axe_finds_nothing_in_the_player(visit, scheme):
    for page in PAGES:
        visitor = visit(page, color_scheme=scheme)
        if page != "open":
            found = Axe().run(visitor.page, ".gnn-viz").response["violations"]
            assert [(one["id"], one["nodes"][0]["html"]) for one in found] == [], page
        visitor.page.close()


def test_no_page_is_wider_than_a_phone(visit):
    for page in PAGES:
        visitor = visit(page, viewport={"width": 390, "height": 800})
        assert visitor.page.get_by_test_id("stMain").evaluate(
            "m => m.scrollWidth <= m.clientWidth"
        ), page
        visitor.page.close()


def test_by_keyboard_alone(visit):
    visitor = visit("attention?graph=witnesses")
    visitor.page.keyboard.press("/")
    visitor.page.keyboard.type("12\n")
    expect(visitor.panel("listening")).to_contain_text("Node 12 listens to")
    for _ in range(80):
        visitor.page.keyboard.press("Tab")
        if visitor.page.evaluate("document.activeElement.textContent") == "Why this prediction?":
            break
    visitor.page.keyboard.press("Enter")
    expect(visitor.panel("why-field")).to_contain_text("Why node 12")
