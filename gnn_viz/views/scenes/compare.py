"""A race's curves and table, and any two of its runs side by side."""

from collections.abc import Sequence
from functools import partial

import numpy as np
import pandas as pd

from gnn_viz.analysis.neighbourhood import is_large
from gnn_viz.graphs.graph import Graph
from gnn_viz.graphs.splits import TEST
from gnn_viz.nn.trace import Trace
from gnn_viz.text import counted, fixed, listed
from gnn_viz.training.comparison import Entry, Race, summary
from gnn_viz.training.presets import PRESETS
from gnn_viz.views.charts import PERCENT, Line, line_chart
from gnn_viz.views.marks import class_colour, marks
from gnn_viz.views.networks import graph_feeds
from gnn_viz.views.scene import Bundle, Feed, Group, Panel, Scene, Timeline, column, control, row
from gnn_viz.views.subject import Subject
from gnn_viz.views.view import View

MOST_CLASSES_SHOWN = 16
DASHES = ("solid", "dash", "dot")


def compare_scene(subject: Subject, view: View, entries: Sequence[Entry], race: Race) -> Scene:
    key = "/".join(f"{entry.first.key}.{entry.run_count}.{entry.first.epoch}" for entry in entries)
    feeds = graph_feeds(subject) | {
        "bands": Feed(key, lambda _: _bands(entries)),
        "results": Feed(key, lambda _: _results(entries, race)),
    }
    both = ("first", "second", "epoch")
    for side in (0, 1):
        for name, compute in (("calls", _calls), ("confusion", _confusion)):
            feeds[f"{name}-{side}"] = Feed(
                key, partial(compute, subject.graph, entries, side=side), both
            )
    titles = {k: entry.title for k, entry in enumerate(entries)}
    controls = (
        control("tabs", "comparing"),
        *(control("menu", name, titles, comparing="runs") for name in both[:2]),
    )
    overview = column(
        Panel("bands", "chart", ("bands",)),
        Panel("results", "table", ("results",), 0),
        comparing="race",
    )
    layout = column(overview, row(*map(_side, (0, 1)), comparing="runs"))
    last = max(entry.first.result_epoch for entry in entries)
    return Scene(key, layout, feeds, controls, Timeline("epoch", list(range(last + 1))))


def _side(side: int) -> Group:
    return column(
        Panel(f"graph-{side}", "network", ("whole", f"calls-{side}")),
        Panel(f"confusion-{side}", "table", (f"confusion-{side}",), 0),
    )


def _bands(entries: Sequence[Entry]) -> Bundle:
    lines = [
        Line(entry.title, class_colour(k), mean, dash=DASHES[k % len(DASHES)], spread=spread)
        for k, entry in enumerate(entries)
        if entry.curves
        for mean, spread in [entry.band()]
    ]
    longest = max((len(curve) for entry in entries for curve in entry.curves), default=0)
    caption = "Each line is one seed."
    if any(len(entry.curves) > 1 for entry in entries):
        caption = "Lines are means over the seeds, and bands one sample standard deviation."
    if any(entry.first.settings.patience for entry in entries):
        caption += " With early stopping, a run keeps the value of its best epoch from there on."
    return line_chart(lines, xaxis={"range": [0, max(longest - 1, 1)]}, yaxis=PERCENT) | {
        "title": "Test accuracy by epoch",
        "caption": caption,
    }


def _results(entries: Sequence[Entry], race: Race) -> Bundle:
    table = summary(entries).assign(title=[entry.title for entry in entries])
    published = table["published"].notna().any()
    rows = [
        [
            one.title,
            _format_score(one.mean, one.std),
            *([f"{100 * one.published:.1f}".replace("nan", "–")] if published else []),
            f"{one.seeds} ({one.diverged} diverged)" if one.diverged else str(one.seeds),
            f"{one.ms_per_epoch:.2f}",
            f"{one.parameters:,}",
        ]
        for one in table.itertuples()
    ]
    head = [
        "",
        "Test accuracy, %",
        *(["Published"] if published else []),
        "Seeds",
        "ms an epoch",
        "Parameters",
    ]
    caption, title = describe_ranking(table), "Results, on one split"
    if race.finished_run_count < race.planned_run_count:
        title = "Partial results, on one split"
        caption = (
            f"Stopped after {race.finished_run_count} of {race.planned_run_count} runs. {caption}"
        )
    return {
        "title": title,
        "aside": f"{PRESETS[race.preset or 'default']} preset; mean ± sample standard deviation",
        "table": {"head": head, "rows": rows},
        "caption": caption,
    }


def _format_score(mean: float, std: float) -> Bundle:
    if np.isnan(mean):
        return {"text": "diverged"}
    spread = "" if np.isnan(std) else f" ± {100 * std:.1f}"
    return {"text": f"{100 * mean:.1f}{spread}", "tone": 0.7 * mean}


def describe_ranking(table: pd.DataFrame) -> str:
    """`table` is a `summary` with a `title` column. A model leads only beyond the seeds' spread."""
    scored = table[table["seeds"] > 0].sort_values("mean", ascending=False, kind="stable")
    if len(scored) < 2:
        return "Fewer than two models have a score, so there is nothing to rank."
    best, *others = scored.itertuples()
    if single := scored["title"][scored["seeds"] < 2].tolist():
        caption = f"One seed cannot rank {listed(single)}: its spread is unknown."
        if len(single) == len(scored):
            caption = "One seed cannot rank the models: their spread is unknown."
    elif close := [one.title for one in others if best.mean - one.mean <= best.std + one.std]:
        caption = f"{listed([best.title, *close])} are within the seeds' spread of each other."
    else:
        caption = f"{best.title} leads."
    if len(baseline := scored.query("model == 'mlp'")) and best.model != "mlp":
        gain = 100 * (best.mean - baseline["mean"].max())
        caption += f" {best.title} scores {gain:.1f} points above the MLP."
    return caption


def _at(entries: Sequence[Entry], view: View, side: int) -> tuple[Trace, str]:
    """A run stops at its result epoch, which is the one in the table."""
    entry = entries[min((view.first, view.second)[side], len(entries) - 1)]
    run = entry.first
    epoch = run.history.nearest(min(view.epoch, run.result_epoch))
    title = f"{entry.title}, seed {run.settings.seed}, epoch {epoch}"
    if epoch == run.result_epoch and (run.diverged or run.settings.patience):
        title += " (then diverged)" if run.diverged else " (its best)"
    return run.history.trace(epoch), title


def _calls(graph: Graph, entries: Sequence[Entry], view: View, side: int) -> Bundle:
    (trace, title), (rival, _) = _at(entries, view, side), _at(entries, view, 1 - side)
    differ = np.flatnonzero(trace.predicted != rival.predicted)
    marked = marks(graph, "prediction", trace.predicted)
    right = (trace.predicted == graph.labels)[differ].sum()
    note = f"They disagree on {counted(len(differ), 'node')}; this one has {right:,} of those right"
    note = note if len(differ) else "They agree on every node"
    if is_large(graph.topology) and len(differ):
        # Rings would be lost among so many, so the others fade.
        marked["stressed"] = trace.predicted != rival.predicted
    else:
        marked["flagged"] = differ
        marked["legend"].insert(0, {"label": "they disagree", "symbol": "flagged"})
    return marked | {"title": title, "fieldNote": note}


def _confusion(graph: Graph, entries: Sequence[Entry], view: View, side: int) -> Bundle:
    predicted, tested = _at(entries, view, side)[0].predicted, graph.split == TEST
    classes = graph.classes[:MOST_CLASSES_SHOWN]
    rows = []
    for label, name in enumerate(classes):
        members = np.flatnonzero(tested & (graph.labels == label))
        cells = [members[predicted[members] == called] for called in range(len(classes))]
        shares = [
            len(cell) / max(len(members), 1) * (1 if k == label else -1)
            for k, cell in enumerate(cells)
        ]
        rows.append(
            [
                name,
                *(
                    {"text": str(len(c)), "tone": t, "nodes": c}
                    for c, t in zip(cells, shares, strict=True)
                ),
            ]
        )
    aside = f"{fixed((predicted == graph.labels)[tested].mean(), '.1%')} right; click a cell"
    if len(classes) < len(graph.classes):
        aside = f"the first {len(classes)} classes; {aside}"
    head = ["label ↓  predicted →", *classes]
    return {
        "title": "Test nodes",
        "aside": aside,
        "table": {"head": head, "rows": rows, "style": "compact"},
    }
