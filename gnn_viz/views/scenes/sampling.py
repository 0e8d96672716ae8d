"""What makes GraphSAGE different: sampled neighbours, and nodes that training never saw."""

import numpy as np

from gnn_viz.graphs.splits import TEST
from gnn_viz.text import counted
from gnn_viz.training.sampling import Sample, sample_around
from gnn_viz.training.settings import Settings
from gnn_viz.views.marks import marks
from gnn_viz.views.networks import graph_feeds, whole
from gnn_viz.views.scene import Bundle, Feed, Panel, Scene, column, control, remark, row
from gnn_viz.views.scenes.points import in_plane, point_feeds
from gnn_viz.views.scenes.run import epoch_timeline
from gnn_viz.views.subject import Subject
from gnn_viz.views.view import View

MOST_IN_A_ROW = 150


def sampling_scene(subject: Subject, view: View) -> Scene:
    run, shared = subject.trainer, point_feeds(subject)
    feeds = graph_feeds(subject) | {
        "links": shared["links"],
        "drawn": Feed(run.key, lambda v: _drawn(subject, v), ("node", "draw")),
        "tree": Feed(run.key, lambda v: _tree(subject, v), ("node", "draw")),
        "landing": Feed(
            run.key,
            lambda v: _landing(subject, v),
            ("revealed", "epoch"),
            shared["linear"].revision,
        ),
    }
    again = (control("again", "draw"),) if run.settings.applies("fan_out") else ()
    sampled = column(
        Panel("graph", "network", ("near" if subject.large else "whole", "drawn"), 1.45),
        Panel("tree", "tree", ("tree",), controls=again),
    )
    landing = Panel(
        "landing",
        "points",
        ("landing", "links"),
        controls=(control("switch", "revealed"),),
        fixed={"trails": False, "edges": False},
    )
    return Scene(run.key, row(sampled, landing), feeds, timeline=epoch_timeline(run))


def _sample(subject: Subject, view: View) -> Sample:
    settings, node = subject.trainer.settings, np.array([subject.centre(view)])
    adjacency, rng = subject.graph.topology.adjacency, np.random.default_rng(view.draw)
    return sample_around(adjacency, node, settings.fan_out, settings.layers, rng)


def _keeps_own_value(settings: Settings, hop: int) -> bool:
    """Whether the layer `hop` hops from the output reads a node's own input. A raw sum does not."""
    is_raw_sum = settings.applies("rule") and settings.rule == "sum"
    layer = settings.layers - 1 - hop
    return not is_raw_sum or (
        settings.residual and 0 < layer < settings.layers + settings.readout - 1
    )


def _find_receptive_field(subject: Subject, view: View) -> np.ndarray:
    """A mask of the nodes whose features reach the selected node's output."""
    settings, adjacency = subject.trainer.settings, subject.graph.topology.adjacency
    field = np.arange(subject.graph.size) == subject.centre(view)
    for hop in range(settings.receptive_hops):
        field = (field @ adjacency > 0) | (field & _keeps_own_value(settings, hop))
    return field


def _drawn(subject: Subject, view: View) -> Bundle:
    run, field = subject.trainer, _find_receptive_field(subject, view)
    settings, name = run.settings, subject.graph.topology.names[subject.centre(view)]
    shown: Bundle = {"title": "Full neighbourhood", "field": field}
    if not settings.receptive_hops:
        caption = f"{run.title} passes no messages here, so node {name} hears no other node."
        return shown | {"caption": caption}
    caption = (
        f"Node {name} hears {counted(field.sum(), 'node')} in {counted(settings.layers, 'layer')}"
    )
    if not settings.applies("fan_out"):
        return shown | {"caption": f"{caption}, and {run.title} does not sample them."}
    sample = _sample(subject, view)
    return shown | {
        "field": np.isin(np.arange(subject.graph.size), sample.nodes),
        "lines": np.hstack(sample.hops).T,
        "caption": f"{caption}; this sample needs {len(sample.nodes):,}.",
    }


def _tree(subject: Subject, view: View) -> Bundle:
    """Each level lists its nodes, and the place of each one's parent in the level above."""
    if not subject.trainer.settings.applies("fan_out"):
        return remark("Sampled tree", "Only GraphSAGE trains on samples of the neighbours.")
    levels = [{"nodes": [subject.centre(view)], "parents": []}]
    hops = _sample(subject, view).hops
    for targets, senders in hops:
        families = [[node, *senders[targets == node].tolist()] for node in levels[-1]["nodes"]]
        if sum(map(len, families)) > MOST_IN_A_ROW:
            break
        parents = [k for k, family in enumerate(families) for _ in family]
        levels.append(
            {"nodes": [node for family in families for node in family], "parents": parents}
        )
    aside = "a dashed line is a node's own earlier value"
    if len(levels) <= len(hops):
        aside = f"{len(levels) - 1} of {len(hops)} hops fit"
    return {"title": "Sampled tree", "aside": aside, "levels": levels}


def _landing(subject: Subject, view: View) -> Bundle:
    trainer, graph, nodes = subject.trainer, subject.graph, whole(subject).nodes
    trace, unseen = subject.trace(view), np.isin(np.arange(graph.size), trainer.unseen)
    epoch = trainer.history.nearest(view.epoch)
    cut_off = trainer.history.network_at(epoch).trace(*trainer.regime.inputs)
    alone, aside = in_plane(subject, trainer.depth, cut_off.layers[-1].output)
    marked = marks(graph, "label")
    marked["marks"] |= {"ring": unseen, "ringMeans": "unseen"}
    marked["legend"][0] = {"label": "unseen", "symbol": "ring"}
    shown = {"title": "Unseen nodes", "aside": f"class scores: {aside}", **marked}
    if not unseen.any():
        caption = "No node is hidden from training. Raise the share unseen to hide some test nodes."
        return shown | {"points": alone[nodes], "legend": marked["legend"][1:], "caption": caption}
    if not view.revealed:
        hidden = (
            f"{counted(int(unseen.sum()), 'test node')} and their edges are hidden from training."
        )
        points = np.where(unseen[:, None], np.nan, alone)[nodes]
        return shown | {
            "points": points,
            "caption": f"{hidden} Train, then reveal them. {_why(subject)}",
        }

    landed = in_plane(subject, trainer.depth, trace.layers[-1].output)[0]
    right = trace.predicted == graph.labels
    groups = {"unseen nodes": unseen, "other test nodes": (graph.split == TEST) & ~unseen}
    scores = [
        f"{right[group].mean():.0%} of the {name}" for name, group in groups.items() if group.any()
    ]
    motion = "Each lands from where it would be without its edges. " * bool(
        trainer.settings.receptive_hops
    )
    return shown | {
        "points": landed[nodes],
        "stressed": unseen if subject.large else None,
        "before": np.where(unseen[:, None], alone, landed)[nodes],
        "caption": f"{motion}Right: {' and '.join(scores)}. {_why(subject)}",
    }


def _why(subject: Subject) -> str:
    if not subject.trainer.settings.applies("layers"):
        return "DeepWalk cannot place them: no walk has taught their rows of its table anything."
    if not subject.trainer.settings.receptive_hops:
        return "This model ignores edges, so revealing them moves nothing."
    if subject.graph.features.kind == "identity":
        return (
            "With one-hot features an unseen node's own column has no trained weights, so all it "
            "has is what its neighbours say. DeepWalk, a table of nodes, would not even have that."
        )
    return (
        "The weights belong to features, not to nodes, so they apply to anyone. "
        "One-hot features and DeepWalk learn a row for each node, and have none for a new one."
    )
