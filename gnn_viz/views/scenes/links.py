"""Friend prediction: two nodes compared by hand, then an encoder trained on held-out edges."""

from functools import partial

import numpy as np
import scipy.sparse as sp
import torch

from gnn_viz.analysis import friends
from gnn_viz.nn.rules import RULES, coefficients
from gnn_viz.text import counted, listed
from gnn_viz.training.link_task import LinkTask, auc, average_precision
from gnn_viz.training.models import MODELS
from gnn_viz.views.networks import graph_feeds
from gnn_viz.views.scene import Bundle, Feed, Panel, Scene, column, row
from gnn_viz.views.scenes.curves import curves
from gnn_viz.views.scenes.run import epoch_timeline
from gnn_viz.views.subject import Subject
from gnn_viz.views.view import NO_NODE, View

SUGGESTIONS, LAYERS = 3, 2


def links_scene(subject: Subject, view: View) -> Scene:
    run, graph = subject.trainer, subject.graph
    pair = ("node", "other")
    feeds = graph_feeds(subject) | {
        "common": Feed(graph.key, lambda v: _common(subject, v), pair),
        "pair": Feed(graph.key, lambda v: _pair(subject, v), pair),
        "suggested": Feed(run.key, lambda v: _suggested(subject, v), ("node", "epoch")),
        "curves": Feed(run.key, lambda _: curves(run), revision=(run.epoch, run.goal)),
        "ranking": Feed(run.key, lambda v: _ranking(subject, v), ("epoch",)),
    }
    learning = row(
        Panel("curves", "chart", ("curves",), options={"title": "Learning"}),
        Panel("ranking", "table", ("ranking",)),
    )
    side = column(Panel("pair", "table", ("pair",), 0), learning, grow=1.05)
    pictures = [Panel("graph", "network", ("whole", "common", "suggested"))]
    if subject.large:
        title = {"title": "Around the selected node"}
        pictures.insert(0, Panel("near", "network", ("near", "common"), 1.15, options=title))
    layout = row(column(*pictures), side)
    return Scene(run.key, layout, feeds, timeline=epoch_timeline(run))


def _friendships(subject: Subject) -> sp.csr_array:
    return subject.remember("friendships", lambda: friends.friendships(subject.graph.topology))


def _two(subject: Subject, view: View) -> list[int]:
    """The last two nodes clicked. Until there are two, a friend of a friend stands in."""
    links, node = _friendships(subject), subject.centre(view)
    if view.other not in (NO_NODE, node) and view.other < subject.graph.size:
        return [view.other, node]
    shared = (links[[node]] @ links).toarray()[0] - 1e9 * links[[node]].toarray()[0]
    shared[node] = -np.inf
    return [int(shared.argmax()), node]


def _common(subject: Subject, view: View) -> Bundle:
    pair = _two(subject, view)
    shared = friends.shared_friends(_friendships(subject), np.array(pair)[:, None])
    note = "Tinted nodes are their common friends" if shared.nnz else "They have no common friend"
    return {"field": shared.toarray()[0] > 0, "flagged": pair, "fieldNote": note}


def _pair(subject: Subject, view: View) -> Bundle:
    graph, links, pair = subject.graph, _friendships(subject), _two(subject, view)
    names = graph.topology.names
    shared = [names[k] for k in friends.shared_friends(links, np.array(pair)[:, None]).indices]
    steps = friends.distance(links, *pair)
    apart = (
        "No path joins them" if np.isinf(steps) else f"They are {counted(int(steps), 'step')} apart"
    )
    common = counted(len(shared), "common friend") + (f": {listed(shared)}" if shared else "")
    rows = []
    for rule in ("sum", "symmetric"):
        matrix = subject.remember(("rule", rule), partial(coefficients, graph.topology, rule))
        cosines = friends.likeness(matrix, graph.features.values, pair, LAYERS)
        rows.append(
            [
                RULES[rule],
                *("–" if np.isnan(c) else {"text": f"{c:.2f}", "tone": c} for c in cosines),
            ]
        )
    head = ["How alike (cosine)", "own features", *(counted(k + 1, "layer") for k in range(LAYERS))]
    return {
        "title": f"Nodes {names[pair[0]]} and {names[pair[1]]}",
        "aside": "click two nodes in turn",
        "table": {"head": head, "rows": rows},
        "caption": f"{common}. {apart}.",
    }


def _suggested(subject: Subject, view: View) -> Bundle:
    node, names = subject.centre(view), subject.graph.topology.names
    embedding = subject.trace(view).layers[-1].output
    best = friends.suggestions(_friendships(subject), embedding, node, SUGGESTIONS)
    caption = f"Node {names[node]} is already joined to everyone."
    if not view.epoch:
        best, caption = best[:0], "Once trained, the model suggests friends for the selected node."
    elif len(best):
        caption = f"The model suggests {listed([names[k] for k in best])} to node {names[node]}."
    legend = [
        {"label": "suggested", "colour": "coefficient", "dash": "dash"},
        {"label": "the pair", "symbol": "flagged"},
    ]
    lines = np.column_stack([np.full(len(best), node), best])
    return {"title": "Friends", "dashes": lines, "caption": caption, "legend": legend}


def _ranking(subject: Subject, view: View) -> Bundle:
    trainer, task = subject.trainer, subject.trainer.task
    assert isinstance(task, LinkTask)
    pairs = task.pairs["test"]

    def learned(epoch: int) -> list[np.ndarray]:
        embedding = subject.trace(view.changed(epoch=epoch)).layers[-1].output
        return [part.numpy() for part in task.scores(torch.from_numpy(embedding), "test")]

    def baselines() -> dict[str, list[np.ndarray]]:
        seen = friends.friendships(task.seen.topology)
        rules = {"Common neighbours": friends.common_neighbours, "Adamic-Adar": friends.adamic_adar}
        by_rule = {
            name: [rule(seen, pairs.joined), rule(seen, pairs.apart)]
            for name, rule in rules.items()
        }
        return {"Untrained": learned(0), **by_rule}

    title = f"{MODELS[trainer.settings.model].title}, epoch {view.epoch}"
    methods = {title: learned(view.epoch), **subject.remember("baselines", baselines)}
    rows = [
        [name, f"{auc(*scores):.3f}", f"{average_precision(*scores):.3f}"]
        for name, scores in methods.items()
    ]
    count = pairs.joined.shape[1]
    doubt = " So few make a rough score." if count < 30 else ""
    return {
        "title": "On held-out edges",
        "table": {"head": ["", "AUC", "Avg. precision"], "rows": rows},
        "caption": f"{counted(count, 'test edge')}, hidden from every method, "
        f"against as many pairs of strangers.{doubt}",
    }
