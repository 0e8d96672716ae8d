"""Each caption fits the run beside it."""

import re

import networkx as nx
import numpy as np
import pytest

import gnn_viz as gv
from gnn_viz.state.links import parse_query
from gnn_viz.state.pages import PAGES
from gnn_viz.state.workspace import Workspace
from gnn_viz.views.scenes.attention.controls import describe_uniform_effect
from tests.helpers import labelled


def render_payload(url, feed, graph=None):
    name, _, query = url.partition("?")
    workspace, page = Workspace(), PAGES[name]
    if graph:
        workspace.open_file(graph)
    page.follow(parse_query(query), workspace)
    if "trained" in query:
        list(workspace.run(page.slot(workspace)).replay())
    return page.scene(workspace).bundle(feed, page.view(workspace))


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("model=mlp", [3]),
        ("model=deepwalk", [3]),
        ("model=cheb&order=1", [3]),
        ("model=cheb&layers=1&order=4", [0, 1, 2, 3, 4, 5, 6]),
        ("model=gcn", [1, 2, 3, 4, 5]),
        ("model=gcn&rule=sum", [1, 3, 5]),
    ],
)
def test_sampling_shows_the_models_receptive_field(query, expected):
    payload = render_payload(f"sampling?node=3&{query}", "drawn", labelled(nx.path_graph(9)))
    assert np.flatnonzero(payload["field"]).tolist() == expected
    count = "no other node" if len(expected) == 1 else f"{len(expected)} nodes"
    assert f"hears {count}" in payload["caption"]


@pytest.mark.parametrize(
    ("change", "expected"),
    [
        (1 / 37, "gains 1 node of 37"),
        (0, "as many nodes right"),
        (-1 / 37, "loses 1 node of 37: too few"),
        (-5 / 37, "loses 5 nodes of 37: attention matters"),
    ],
)
def test_uniform_attention_caption_has_the_sign_of_the_change(change, expected):
    assert expected in describe_uniform_effect(change, 37)


def test_overview_draws_the_weights_that_it_counts():
    payload = render_payload("attention?graph=lookup&trained=100", "strongest")
    ends = np.vstack([lines["ends"] for lines in payload["tonedLines"]])
    assert (ends[:, 0] != ends[:, 1]).all()
    assert f"the {len(ends)} weights" in payload["caption"]


def test_overview_leaves_near_uniform_weights_pale(datasets):
    payload = render_payload("attention?graph=cora&preset=paper&trained=200", "strongest")
    highest_ratio = float(re.search(r"to ([\d.]+) ×", payload["caption"])[1])
    highest_tone = max(lines["tone"] for lines in payload["tonedLines"])
    assert highest_tone == pytest.approx(np.log2(highest_ratio), abs=0.04)
    assert highest_tone < 0.5
    assert payload["legend"][0]["high"] == 2


def test_near_uniform_attention_is_not_called_misleading():
    graph = gv.add_noise_edges(gv.load("karate"), 0.25)
    assert "misleads" not in render_payload("attention?trained=200", "found", graph)["caption"]


def test_attention_away_from_the_answer_is_called_misleading():
    assert (
        "misleads"
        in render_payload("attention?graph=lookup-misleading&trained=300", "found")["caption"]
    )


def test_witnesses_shows_a_few_cases_at_a_time():
    nodes = render_payload("attention?graph=witnesses&node=50", "arrows")["network"]["nodes"]
    assert [node["id"] for node in nodes] == list(range(240, 260))


def test_homophily_is_set_against_chance():
    caption = render_payload("graph?row=0", "matrices", labelled(nx.cycle_graph(6)))["caption"]
    assert caption.startswith("0% of edges stay within a class, against 50%")


def test_degree_effect_is_found_beside_a_regular_component():
    graph = gv.load(nx.disjoint_union(nx.complete_graph(5), nx.path_graph(3)))
    assert (
        "Node 6, with 2" in render_payload("propagate?stage=self-loops", "notice", graph)["caption"]
    )


def test_knocked_out_edge_is_listed_whatever_its_rank():
    url = "train?graph=karate&trained=20&node=8&knocked=35"
    actions = [
        row[-1]["text"] for row in render_payload(url, "why-edges")["table"]["rows"] if row[-1]
    ]
    assert actions.count("put back") == 2
    edge = gv.load("karate").edges.iloc[35]
    assert f"Out: {edge.source} – {edge.target}." in render_payload(url, "why-field")["caption"]
