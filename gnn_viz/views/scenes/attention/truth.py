"""Attention against the planted edges, with GCN learning beside it."""

from collections.abc import Iterator
from itertools import chain

import numpy as np

from gnn_viz.analysis.attention import (
    MEAN_OF_HEADS,
    NO_EDGE_PAIRS_MESSAGE,
    auroc,
    is_near_uniform,
    is_planted,
    times_uniform,
)
from gnn_viz.nn.trace import Trace
from gnn_viz.text import counted, fixed
from gnn_viz.training.trainer import Trainer, catching_up
from gnn_viz.views.charts import PERCENT, Line, line_chart
from gnn_viz.views.networks import get_component_group
from gnn_viz.views.progress import worked_on
from gnn_viz.views.scene import Bundle, Feed, Group, Panel, column, remark, row
from gnn_viz.views.scenes.attention.seeds import next_seeds, other_runs
from gnn_viz.views.scenes.attention.where import pictures
from gnn_viz.views.scenes.curves import epoch_axis
from gnn_viz.views.scenes.run import epoch_of
from gnn_viz.views.subject import Subject
from gnn_viz.views.tables import table, tinted
from gnn_viz.views.view import View

UNTRAINED_SEEDS, MOST_POINTS = 20, 100
# Attention misleads where the model is this accurate while its AUROC is this low.
HIGH_ACCURACY, LOW_AUROC = 0.9, 0.4
NO_ANSWER = (
    "This graph has no known answer. Add noise edges, and the old edges become the ones to find. "
    "Or choose Witnesses or Lookup."
)


def truth_feeds(subject: Subject) -> dict[str, Feed]:
    run, near = subject.run, subject.by_node
    return {
        "planted": Feed(run.key, lambda v: _overlay(subject, v), ("truth", *near)),
        "finding": Feed(run.key, lambda _: _curves(subject), revision=(run.epoch, run.goal)),
        "found": Feed(run.key, lambda v: _verdict(subject, v), ("epoch",)),
        "found-by-seed": Feed(run.key, lambda v: _by_seed(subject, v), ("epoch",), slow=True),
    }


def truth_panels(subject: Subject) -> Group:
    side = [Panel("finding", "chart", ("finding", "found"))]
    if subject.graph.topology.planted is not None:
        side.append(Panel("found-by-seed", "table", ("found-by-seed",), 0))
    shown = pictures(subject, "truth-", "planted")
    return row(*shown, column(*side, grow=5.4), question="truth")


def _overlay(subject: Subject, view: View) -> Bundle:
    topology = subject.graph.topology
    if topology.planted is None or not view.truth:
        return {"fieldNote": ""}
    shown = get_component_group(subject, subject.centre(view)).contains(
        topology.source, topology.target
    )
    shown = shown[topology.planted[shown]]
    ends = np.column_stack([topology.source[shown], topology.target[shown]])
    return {"highlights": ends, "fieldNote": "Green marks the planted edges"}


def _auroc(subject: Subject, trace: Trace) -> float:
    layer = trace.attending[0]
    planted = subject.remember("planted", lambda: is_planted(layer, subject.graph.topology))
    return auroc(layer, subject.graph, planted)


def _curves(subject: Subject) -> Bundle:
    if subject.graph.topology.planted is None:
        return remark("Finding the planted edges", NO_ANSWER)
    run = subject.trainer
    by_epoch: dict[int, float] = subject.remember("auroc", dict)
    untrained: list[float] = subject.remember("untrained-auroc", list)
    stride = 1 + run.goal // MOST_POINTS
    epochs = [e for e in run.history.epochs if e % stride == 0 or e == run.epoch]

    def measuring() -> Iterator[float]:
        for done, epoch in enumerate(epochs):
            if epoch not in by_epoch:
                by_epoch[epoch] = _auroc(subject, run.history.trace(epoch))
                yield done / len(epochs)
        for seed in next_seeds(subject, UNTRAINED_SEEDS)[len(untrained) :]:
            fresh = Trainer(subject.graph, run.settings.changed(seed=seed))
            untrained.append(_auroc(subject, fresh.history.untrained))
            yield len(untrained) / UNTRAINED_SEEDS

    gcn = subject.rival(model="gcn")
    progress = worked_on(chain(measuring(), catching_up([gcn], run.epoch)))
    known = [epoch for epoch in epochs if epoch in by_epoch]
    lines = [
        Line("AUROC", "coefficient", [by_epoch[epoch] for epoch in known], known),
        Line("untrained seeds", "outline", untrained, [0] * len(untrained), mode="markers"),
        Line(run.title, "test", np.array(run.metrics)[:, -1], axis="y2"),
        Line(
            f"GCN, {counted(gcn.settings.layers, 'layer')}",
            "flag",
            np.array(gcn.metrics)[: run.epoch + 1, -1],
            dash="dash",
            axis="y2",
        ),
    ]
    return progress | line_chart(
        lines,
        xaxis=epoch_axis(run) | {"anchor": "y2"},
        yaxis={"domain": [0.54, 1], "title": "AUROC, layer 1", "range": [0, 1.04], "nticks": 3},
        yaxis2={"domain": [0, 0.46], "title": "test accuracy", "nticks": 3, **PERCENT},
    )


def _verdict(subject: Subject, view: View) -> Bundle:
    if subject.graph.topology.planted is None:
        return {"caption": ""}
    title, trace = "Finding the planted edges", subject.trace(view)
    if np.isnan(score := _auroc(subject, trace)):
        return {"title": title, "caption": NO_EDGE_PAIRS_MESSAGE}
    accuracy = subject.run.metrics[epoch_of(subject.run, view)][-1]
    caption = f"A planted edge outweighs another into the same node {score:.0%} of the time."
    if not view.epoch:
        caption += " Untrained seeds vary, as the dots show, so 50% is no baseline."
    elif is_near_uniform(times_uniform(trace.attending[0], MEAN_OF_HEADS)):
        caption += " The weights are close to uniform, so that ranks small differences."
    elif accuracy >= HIGH_ACCURACY and score < LOW_AUROC:
        caption += f" Yet {accuracy:.0%} of test nodes are right: here attention misleads."
    else:
        caption += f" Test accuracy is {fixed(accuracy, '.0%')}."
    return {"title": title, "caption": caption}


def _by_seed(subject: Subject, view: View) -> Bundle:
    if subject.graph.topology.planted is None:
        return remark("Other seeds", NO_ANSWER)
    epoch, runs = epoch_of(subject.run, view), [subject.trainer, *other_runs(subject)]
    progress = worked_on(catching_up(runs[1:], epoch))
    accuracies: list[object] = ["Test accuracy"]
    scores: list[object] = ["AUROC"]
    for run in runs:
        there = run.epoch >= epoch
        trace = run.history.trace(run.history.nearest(epoch))
        accuracy, score = (
            (run.metrics[epoch][-1], _auroc(subject, trace)) if there else [np.nan] * 2
        )
        accuracies.append(tinted(accuracy, 2 * accuracy - 1, ".0%"))
        scores.append(tinted(score, 2 * score - 1))
    head = [f"At epoch {epoch}", *(f"seed {run.settings.seed}" for run in runs)]
    return progress | table(head, [accuracies, scores])
