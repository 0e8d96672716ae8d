"""Whether attention matters: accuracy with it replaced, and its agreement across seeds."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from gnn_viz.analysis.attention import matched_likeness
from gnn_viz.analysis.tampering import SWAPS, scores_with
from gnn_viz.text import counted
from gnn_viz.training.trainer import Trainer, catching_up
from gnn_viz.views.marks import marks
from gnn_viz.views.progress import worked_on
from gnn_viz.views.scene import Bundle, Feed, Panel, column, row
from gnn_viz.views.scenes.attention.seeds import other_runs
from gnn_viz.views.scenes.attention.where import WHICH
from gnn_viz.views.scenes.run import epoch_of
from gnn_viz.views.subject import Subject
from gnn_viz.views.tables import table, tinted
from gnn_viz.views.view import View

MOST_LAYERS = 3
PANELS = row(
    Panel("swapped", "network", ("whole", "swapped")),
    column(Panel("swaps", "table", ("swaps",)), Panel("agreement", "table", ("agreement",), 0)),
    question="controls",
)


def control_feeds(subject: Subject) -> dict[str, Feed]:
    key = subject.run.key
    return {
        "swapped": Feed(key, lambda view: _swapped(subject, view), (*WHICH, "swap"), slow=True),
        "swaps": Feed(key, lambda view: _swaps(subject, view), WHICH, slow=True),
        "agreement": Feed(key, lambda view: _agreement(subject, view), ("epoch",), slow=True),
    }


def _predicted(subject: Subject, view: View, swap: str) -> np.ndarray:
    run = subject.trainer
    which = epoch_of(run, view), swap, view.attention_layer, max(view.head, 1)
    return subject.remember(
        ("swap", which), lambda: scores_with(run.history, *which).argmax(axis=1)
    )


def _name(view: View, swap: str) -> str:
    off = f"Layer {view.attention_layer}, head {max(view.head, 1)} off"
    return off if swap == "head-off" else SWAPS[swap]


def _swapped(subject: Subject, view: View) -> Bundle:
    predicted = _predicted(subject, view, view.swap)
    changed = np.flatnonzero(predicted != _predicted(subject, view, "learned"))
    shown = marks(subject.graph, "prediction", predicted)
    caption = f"{counted(len(changed), 'prediction')} changed. Nothing was retrained."
    if view.swap == "learned":
        caption = "Replace the attention, and see which predictions change."
    if len(changed):
        shown["legend"].insert(0, {"label": "changed", "symbol": "flagged"})
    return shown | {"title": _name(view, view.swap), "flagged": changed, "caption": caption}


def _swaps(subject: Subject, view: View) -> Bundle:
    graph, results = subject.graph, dict[str, np.ndarray]()

    def running() -> Iterator[float]:
        for swap in SWAPS:
            results[swap] = _predicted(subject, view, swap)
            yield len(results) / len(SWAPS)

    progress = worked_on(running())
    split = "test" if len(graph.members("test")) else "all"
    judged = graph.members(split)
    accuracy = {swap: (made == graph.labels)[judged].mean() for swap, made in results.items()}
    rows = [
        [
            {"text": _name(view, swap), "sets": {"swap": swap}},
            f"{accuracy[swap]:.1%}",
            tinted(100 * (gain := accuracy[swap] - accuracy["learned"]), 2 * gain, "+z.1f"),
            f"{(made != results['learned']).sum():,}",
        ]
        for swap, made in results.items()
    ]
    caption = ""
    if "uniform" in accuracy:
        caption = describe_uniform_effect(accuracy["uniform"] - accuracy["learned"], len(judged))
    if not view.epoch:
        caption = "The model is untrained, so there is nothing to lose yet. Train it first."
    head = ["Attention", f"Accuracy, {split} nodes", "Change, points", "Predictions changed"]
    title = f"With the attention replaced, at epoch {view.epoch}"
    return progress | table(head, rows, "fill") | {"title": title, "caption": caption}


def describe_uniform_effect(accuracy_change: float, node_count: int) -> str:
    """Say what uniform attention does to the number of nodes that are right."""
    count = abs(round(accuracy_change * node_count))
    if not count:
        return "A plain mean in its place gets as many nodes right: no sign that attention matters."
    change = f"{counted(count, 'node')} of {node_count:,}"
    if accuracy_change > 0:
        return f"A plain mean in its place gains {change}: learned attention does not help here."
    matters = accuracy_change <= -0.02 and (count >= 3 or accuracy_change <= -0.25)
    verdict = "attention matters here" if matters else "too few to show that attention matters"
    return f"A plain mean in its place loses {change}: {verdict}."


def _agreement(subject: Subject, view: View) -> Bundle:
    epoch, others = epoch_of(subject.run, view), other_runs(subject)
    progress = worked_on(catching_up(others, epoch))

    def with_seed(run: Trainer) -> list[float]:
        theirs = run.history.trace(run.history.nearest(epoch)).attending
        return list(map(matched_likeness, layers, theirs, strict=False))

    layers = subject.trace(view).attending[:MOST_LAYERS]
    columns = [
        subject.remember((run.key, epoch), partial(with_seed, run))
        if run.epoch >= epoch
        else [np.nan] * len(layers)
        for run in others
    ]
    rows = [
        [f"Layer {k}", *map(tinted, line)] for k, line in enumerate(zip(*columns, strict=True), 1)
    ]
    return (
        progress
        | table(["", *(f"seed {run.settings.seed}" for run in others)], rows)
        | {
            "title": "Would another seed agree?",
            "aside": "rank correlation of × uniform, with heads matched; 1 is full agreement",
        }
    )
