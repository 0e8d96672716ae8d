import re

from playwright.sync_api import expect

import gnn_viz as gv
from gnn_viz.views.view import QUESTIONS
from tests.browser.looking import colourful


def test_the_questions_in_order_on_witnesses(visit):
    visitor = visit("attention?graph=witnesses")
    expect(visitor.page.locator(".card:visible")).to_have_count(4)
    visitor.set("question", QUESTIONS["truth"])
    visitor.train()
    run = gv.train(gv.load("witnesses"), model="gat")
    expect(visitor.panel("finding")).to_contain_text(f"{run.attention_auroc():.0%} of the time")
    expect(visitor.panel("finding").locator(".scatterlayer .trace")).to_have_count(4)
    marked = colourful(visitor.panel("truth-graph"))
    visitor.set("truth")
    assert colourful(visitor.panel("truth-graph")) < marked

    visitor.set("question", QUESTIONS["anything"])
    expect(visitor.panel("entropy")).to_contain_text("Attention is selective")
    visitor.set("question", QUESTIONS["dynamic"])
    expect(visitor.panel("static")).to_contain_text("In 18 of 18 groups")
    expect(visitor.panel("dynamic")).to_contain_text("100% of queries put their own key first")
    visitor.set("question", QUESTIONS["controls"])
    visitor.set("swap", "Uniform")
    expect(visitor.panel("swaps")).to_contain_text("attention matters here")
    expect(visitor.panel("swapped")).to_contain_text(re.compile(r"[1-9]\d* predictions? changed"))


def test_clicking_an_edge_knocks_it_out_for_gcn(visit):
    visitor = visit("train?graph=karate&trained=30&node=16&explaining=true")
    expect(visitor.panel("why-field")).to_contain_text("At epoch 30")
    visitor.ready()
    run = gv.train(gv.load("karate"), epochs=30)
    fall = run.explain("16").set_index(["source", "target"])["deletion"]["5", "16"]
    after = run.predictions()["confidence"][16] - fall
    (x, y), (across, down) = visitor.spot("why-field", 5), visitor.spot("why-field", 16)
    visitor.page.mouse.click(
        (x + across) / 2 + 0.065 * (down - y), (y + down) / 2 - 0.065 * (across - x)
    )
    expect(visitor.panel("why-field")).to_contain_text(f"1 edge knocked out it is {after:.3f}")
    visitor.panel("why-edges").get_by_role("button", name="put back").first.click()
    expect(visitor.panel("why-field")).to_contain_text("Click an edge")


def test_noise_edges_give_any_graph_a_known_answer(visit):
    visitor = visit("attention?graph=karate&question=truth")
    expect(visitor.panel("finding")).to_contain_text("no known answer")
    visitor.choose("Noise edges", "+50%")
    expect(visitor.panel("finding")).to_contain_text("50% is no baseline")
