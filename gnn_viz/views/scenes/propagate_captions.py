"""What each rule does to this graph, in words, and which nodes show it."""

import numpy as np

from gnn_viz.analysis.symptoms import degree_contrast, hear_the_same, new_twins
from gnn_viz.analysis.walkthrough import Walkthrough
from gnn_viz.text import amount, counted, listed
from gnn_viz.views.scene import Bundle
from gnn_viz.views.view import View

Finding = tuple[str, list[int]]


def what_to_notice(walk: Walkthrough, view: View) -> Bundle:
    if view.depth == 0:
        return {"caption": "Each node holds its own features. Step forward to mix in the others'."}
    if view.rule == "gcn":
        caption, nodes = _complete_rule(walk, view.depth)
    elif view.rule == "sum":
        caption, nodes = _lost_identity(walk, view.depth)
    else:
        caption, nodes = _degree_effect(walk, view.rule, view.depth)
        if twins := _twins(walk, view.rule, view.depth):
            caption += f" {_nodes(walk, twins[0])} are identical."
    return {"caption": caption, "flagged": nodes}


def _twins(walk: Walkthrough, rule: str, depth: int) -> list[np.ndarray]:
    """Nodes that hear nobody are all 0, which teaches less, so they come last."""
    groups = new_twins(walk.identity_classes(rule, 0), walk.identity_classes(rule, depth))
    return sorted(groups, key=lambda group: not walk.graph.topology.degree[group].all())


def _nodes(walk: Walkthrough, nodes: np.ndarray) -> str:
    return "Nodes " + listed([walk.graph.topology.names[node] for node in nodes])


def _lost_identity(walk: Walkthrough, depth: int) -> Finding:
    twins = _twins(walk, "sum", depth)
    if not twins:
        return (
            "No two nodes have become identical, but the raw sum leaves out a node's own "
            "features. Self-loops put them back.",
            [],
        )
    looped = walk.identity_classes("self-loops", depth)
    parted = next((group for group in twins[:50] if np.ptp(looped[group])), None)
    group = twins[0] if parted is None else parted
    cause = (
        "have the same neighbours"
        if hear_the_same(walk.matrices["sum"], group)
        else "hear equal sums"
    )
    if not walk.graph.topology.degree[group].any():
        cause = "hear nobody"
    others = f" ({counted(len(twins) - 1, 'other group')} too)" if len(twins) > 1 else ""
    remedy = "" if parted is None else " Self-loops fix that."
    return (
        f"{_nodes(walk, group)} are now identical{others}: they {cause}, and their own features "
        f"are lost.{remedy}",
        group.tolist(),
    )


def _degree_effect(walk: Walkthrough, rule: str, depth: int) -> Finding:
    topology = walk.graph.topology
    contrast = degree_contrast(topology)
    if contrast is None:
        verdict = (
            "only the edge weights can favour one" if walk.use_weights else "degree favours none"
        )
        return f"Connected nodes all have the same degree here, so {verdict}.", []
    pair = [contrast.hub, contrast.leaf]
    hub, leaf = (topology.names[node] for node in pair)
    start, raw, now = (
        walk.totals(r, d)[pair] for r, d in ((rule, 0), ("self-loops", depth), (rule, depth))
    )
    many, few = topology.degree[pair]
    signless = " in magnitude" if walk.graph.features.values.min() < 0 else ""
    compared = (
        f"Node {hub}, with {counted(many, 'neighbour')}, totals {amount(now[0])}{signless}; "
        f"node {leaf}, with {few}, totals {amount(now[1])}."
    )
    if not (raw.all() and now.all()):
        return compared, pair
    ratio, raw_ratio = now[0] / now[1], raw[0] / raw[1]
    if rule == "self-loops":
        if ratio > 1 and now[0] * start[1] >= now[1] * start[0]:
            return f"{compared} Values grow with degree, which normalising reins in.", pair
        return f"{compared} Here the features outweigh the degrees.", pair
    limit = np.sqrt(np.divide(*walk.looped_degree[pair])) if rule == "symmetric" else 1
    if depth >= 8 and abs(ratio / limit - 1) < 0.01 and not topology.directed:
        fate = "in proportion to √(degree + 1)" if rule == "symmetric" else "on one value"
        return f"{compared} With this many layers, totals settle {fate}.", pair
    return (
        f"{compared} That is a ratio of {amount(ratio)}, against {amount(raw_ratio)} unnormalised.",
        pair,
    )


def _complete_rule(walk: Walkthrough, depth: int) -> Finding:
    output = walk.untrained_gcn.layers[depth - 1].output
    if not output.any():
        return "ReLU has cut every value to 0: deep, narrow, untrained layers lose the signal.", []
    return (
        f"W mixes the columns, and ReLU then cuts {(output == 0).mean():.0%} of the values to 0. "
        "This W is random; the Train page learns it.",
        [],
    )
