"""Attention on the edges, one node's weights worked through, and every head at a glance."""

import numpy as np

from gnn_viz.analysis import attention
from gnn_viz.nn.rules import coefficients
from gnn_viz.nn.trace import LayerTrace
from gnn_viz.text import counted
from gnn_viz.views.marks import marks
from gnn_viz.views.networks import arrow_network, get_component_group, whole
from gnn_viz.views.scene import Bundle, Feed, Group, Panel, column, row
from gnn_viz.views.subject import Subject
from gnn_viz.views.view import View
from gnn_viz.views.worksheets.gat import listening_sheet
from gnn_viz.views.worksheets.inside import look_inside

# The colour scale runs from half of uniform to twice, in every epoch.
RATIO_RANGE = 2
RATIO_LEGEND = {"label": "× uniform", "ramp": "ratio", "low": 1 / RATIO_RANGE, "high": RATIO_RANGE}
UNIFORM_TOLERANCE = 0.005  # of a ratio: what two decimals do not show
OVERVIEW_LINES, OVERVIEW_TONES = 300, 20
MOST_THUMBNAILS = 128
WHICH = ("attention_layer", "head", "epoch")


def where_feeds(subject: Subject) -> dict[str, Feed]:
    run, graph, near = subject.run, subject.graph, subject.by_node
    return {
        "arrows": Feed(run.key, lambda v: _arrows(subject, v), ("attention_layer", *near)),
        "classes-only": Feed(graph.key, lambda _: {"marks": marks(graph, "label")["marks"]}, near),
        "weights": Feed(run.key, lambda v: _weights(subject, v), (*WHICH, "scale", *near)),
        "strongest": Feed(run.key, lambda v: _strongest(subject, v), WHICH),
        "listening": Feed(run.key, lambda v: _listening(subject, v), (*WHICH, *near)),
        "heads": Feed(run.key, lambda v: _heads(subject, v), ("attention_layer", "epoch", *near)),
    }


def pictures(subject: Subject, prefix: str = "", *overlays: str) -> list[Panel]:
    """The arrows and, if they cannot cover the whole graph, an overview."""
    if subject.large and subject.portable:
        return [Panel(f"{prefix}overview", "network", ("whole", "strongest"), 7)]
    arrows = ("arrows", "classes-only", "weights", *overlays)
    graph = Panel(f"{prefix}graph", "network", arrows, 4.8 if subject.large else 7)
    overview = Panel(f"{prefix}overview", "network", ("whole", "strongest"), 2.8)
    return [overview, graph] if subject.large else [graph]


def where_panels(subject: Subject) -> Group:
    side = [Panel("listening", "worksheet", ("listening",), 1.45)]
    if not (subject.large and subject.portable):
        side.append(Panel("heads", "thumbnails", ("arrows", "heads")))
    return row(*pictures(subject), column(*side, grow=5.4), question="where")


def chosen(subject: Subject, view: View) -> tuple[LayerTrace, int]:
    layers = subject.trace(view).attending
    layer = layers[min(view.attention_layer, len(layers)) - 1]
    return layer, min(view.head, attention.head_count(layer))


def _drawn_edges(subject: Subject, view: View, layer: LayerTrace) -> np.ndarray:
    part = get_component_group(subject, subject.centre(view))
    key = "drawn", part.key, len(layer.sources)
    return subject.remember(key, lambda: part.contains(layer.sources, layer.targets))


def _arrows(subject: Subject, view: View) -> Bundle:
    layer = chosen(subject, view.changed(epoch=0))[0]
    part = get_component_group(subject, subject.centre(view))
    return arrow_network(subject.graph.topology, part, layer.sources, layer.targets)


def tones(ratio: np.ndarray) -> np.ndarray:
    """From -1 to 1, with 0 for uniform."""
    return np.log(np.clip(ratio, 1 / RATIO_RANGE, RATIO_RANGE)) / np.log(RATIO_RANGE)


def _weights(subject: Subject, view: View) -> Bundle:
    layer, head = chosen(subject, view)
    drawn = _drawn_edges(subject, view, layer)
    ratio = attention.times_uniform(layer, head)
    if view.scale == "weight":
        values = attention.weights(layer, head)[drawn]
        style = {
            "width": values**0.85,
            "tone": values**0.5,
            "threshold": "least_weight",
            "ramp": "attention",
        }
        legend = {"label": "weight", "ramp": "attention", "low": 0, "high": 1}
    else:
        values = ratio[drawn]
        width = 0.6 * np.minimum(values / RATIO_RANGE, 1.25) ** 2.2
        style = {"width": width, "tone": tones(values), "threshold": "least_ratio"}
        style |= {"ramp": "ratio", "unit": "×"}
        legend = RATIO_LEGEND
    return {
        "title": "Attention",
        "arrows": {"values": values, **style},
        "legend": [legend],
        "caption": _describe(subject, layer, ratio, view.epoch),
    }


def _describe(subject: Subject, layer: LayerTrace, ratio: np.ndarray, epoch: int) -> str:
    if not len(ratio):
        return "This graph has no edges."
    names, edge = subject.graph.topology.names, ratio.argmax()
    source, target = layer.sources[edge], layer.targets[edge]
    heard = "itself" if source == target else f"node {names[source]}"
    if abs(ratio - 1).max() < UNIFORM_TOLERANCE:
        return "Attention is uniform: every node gives each neighbour 1/n."
    near = attention.compute_near_uniform_share(ratio)
    verdict = "Attention is close to uniform: " if attention.is_near_uniform(ratio) else ""
    return (
        f"{'' if epoch else 'Untrained. '}{verdict}{near:.0%} of weights are within a tenth "
        f"of 1/n. The sharpest is node {names[target]} listening to {heard}, "
        f"at {ratio[edge]:.2f} × uniform."
    )


def _strongest(subject: Subject, view: View) -> Bundle:
    layer, head = chosen(subject, view)
    part = whole(subject)
    drawn = subject.remember(
        ("overview-edges", len(layer.sources)), lambda: part.contains(layer.sources, layer.targets)
    )
    ends = np.column_stack([layer.sources[drawn], layer.targets[drawn]])
    ratio, is_loop = attention.times_uniform(layer, head)[drawn], ends[:, 0] == ends[:, 1]
    above = np.flatnonzero(~is_loop & (ratio >= 1 + UNIFORM_TOLERANCE))
    top = above[np.argsort(-ratio[above], kind="stable")[:OVERVIEW_LINES]]
    caption = "No weight between two nodes is above uniform."
    if len(top):
        caption = (
            f"Lines mark the {counted(len(top), 'weight')} furthest above uniform between two "
            f"nodes: {ratio[top].min():.2f} to {ratio[top].max():.2f} ×."
        )
    if (loop_ratio := ratio[is_loop].max(initial=0)) > ratio[top].max(initial=1) + 0.1:
        caption += f" Self-loops, which are not drawn, reach {loop_ratio:.2f} ×."
    levels = np.round(OVERVIEW_TONES * tones(ratio[top])) / OVERVIEW_TONES
    return {
        "title": "Whole graph",
        "tonedLines": [{"ends": ends[top[levels == t]], "tone": t} for t in np.unique(levels)],
        "legend": [RATIO_LEGEND],
        "caption": f"{caption} Click a node to look closer.",
    }


def _listening(subject: Subject, view: View) -> Bundle:
    layer, head = chosen(subject, view)
    inside = look_inside(subject, view, subject.trace(view).layers.index(layer) + 1, head)
    gcn = subject.remember("gcn", lambda: coefficients(subject.graph.topology, "symmetric"))
    fixed = subject.remember(("gcn", len(layer.sources)), lambda: gcn[layer.targets, layer.sources])
    return listening_sheet(inside, fixed)


def _heads(subject: Subject, view: View) -> Bundle:
    rows = []
    layers = subject.trace(view).attending
    outline = chosen(subject, view.changed(epoch=0))[0].adjacency
    for number, layer in enumerate(layers[: MOST_THUMBNAILS // attention.head_count(layers[0])], 1):
        if layer.adjacency.nnz != outline.nnz:
            # A recorded model's layers may attend over different edges.
            continue
        drawn = _drawn_edges(subject, view, layer)
        ratios = layer.steps["attention"][drawn].T * attention.listeners_count(layer)[drawn]
        tiles = [
            {
                "label": f"Layer {number}, head {head}",
                "sets": {"attention_layer": number, "head": head},
                "tones": np.round(100 * tones(ratio)).astype(int),
            }
            for head, ratio in enumerate(ratios, 1)
        ]
        rows.append({"label": f"Layer {number}", "tiles": tiles})
    aside = "× uniform; click one to show it"
    if len(rows) < len(layers):
        aside = f"{len(rows)} of {len(layers)} layers, {aside}"
    return {"title": "Every head", "aside": aside, "thumbnails": rows}
