"""Why one node got its prediction: four measures on its receptive field, and edges to knock out."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from gnn_viz.analysis.attribution import MEASURES, Explanation
from gnn_viz.analysis.ranks import rank_correlations
from gnn_viz.analysis.surroundings import surroundings_in
from gnn_viz.text import counted, listed
from gnn_viz.training.recording import NOT_OURS
from gnn_viz.views.charts import Line, line_chart
from gnn_viz.views.marks import largest, marks
from gnn_viz.views.networks import arrow_network, close_up
from gnn_viz.views.progress import worked_on
from gnn_viz.views.scene import Bundle, Control, Feed, Group, Panel, column, control, remark, row
from gnn_viz.views.scenes.run import epoch_of
from gnn_viz.views.subject import Subject
from gnn_viz.views.tables import table, tinted
from gnn_viz.views.view import View

MOST_ROWS = 30
REMOVED_EDGE_LEGEND = {"label": "knocked out", "colour": "ink", "dash": "dash"}
MEANINGS = {
    "attention": "the weight, averaged over heads and layers",
    "gatt": "attention, followed through every layer to this node",
    "gradient": "the slope of the probability in a mask on the message",
    "deletion": "the fall in probability when the edge is really deleted",
}
LOOKS = {
    "attention": ("coefficient", "solid"),
    "gatt": ("class-3", "dash"),
    "gradient": ("class-1", "solid"),
    "deletion": ("class-2", "dash"),
    "random": ("outline", "dot"),
}


class _Inquiry:
    """An explanation under way."""

    def __init__(self, subject: Subject, view: View) -> None:
        self.graph, self.node, self.trace = subject.graph, subject.centre(view), subject.trace(view)
        around = surroundings_in(subject.run, epoch_of(subject.run, view), self.node)
        self.explanation = Explanation(self.graph.topology, self.trace, self.node, around)
        self.curves: dict[str, np.ndarray] = {}
        self.steps = self._steps()

    def _steps(self) -> Iterator[float]:
        yield from (0.9 * share for share in self.explanation.delete_each())
        for name, curve in self.explanation.deletion_curves():
            self.curves[name] = curve
            yield 0.95

    @property
    def measures(self) -> list[str]:
        return [name for name in MEASURES if self.explanation.table[name].notna().any()]

    def knocked(self, view: View) -> np.ndarray:
        return np.intersect1d(view.knocked, self.explanation.table["edge"]).astype(int)

    def format_edge(self, edge: int) -> str:
        topology = self.graph.topology
        ends = (topology.names[end[edge]] for end in (topology.source, topology.target))
        return (" → " if topology.directed else " – ").join(ends)


def why_feeds(subject: Subject) -> dict[str, Feed]:
    def compute(draw: Callable[[_Inquiry, View], Bundle], view: View) -> Bundle:
        key = "why", subject.centre(view), view.epoch
        inquiry = subject.remember(key, lambda: _Inquiry(subject, view))
        if not (inquiry.explanation.table["edge"] >= 0).any():
            return remark("", "This node hears nobody else, so no edge explains its prediction.")
        return worked_on(inquiry.steps) | draw(inquiry, view)

    asked = ("node", "epoch")
    drawings: dict[str, tuple[Callable[[_Inquiry, View], Bundle], tuple[str, ...]]] = {
        "why-field": (partial(_field, subject), (*asked, "measure", "knocked")),
        "why-edges": (_edges, (*asked, "measure", "knocked")),
        "why-agreement": (_agreement, asked),
        "why-curves": (_curves, asked),
    }
    return {
        name: Feed(subject.run.key, partial(compute, draw), depends, slow=True)
        for name, (draw, depends) in drawings.items()
    }


def measure_control(subject: Subject, **when: Any) -> Control:
    first = 0 if subject.run.history.untrained.attending else 2
    offered = list(MEASURES.items())[first : 2 if subject.recorded else None]
    return control("tabs", "measure", dict(offered), **when)


def why_panels(**when: Any) -> Group:
    checks = row(
        Panel("why-curves", "chart", ("why-curves",), 1.25, options={"still": True}),
        Panel("why-agreement", "table", ("why-agreement",)),
    )
    side = column(Panel("why-edges", "table", ("why-edges",)), checks, grow=1.15)
    return row(Panel("why-field", "network", ("why-field",)), side, **when)


def _toggled(view: View, edge: int) -> Bundle:
    return {"knocked": sorted(set(view.knocked) ^ {edge})}


def _field(subject: Subject, inquiry: _Inquiry, view: View) -> Bundle:
    graph, found, part = inquiry.graph, inquiry.explanation.table, close_up(subject, inquiry.node)
    drawn = found.iloc[part.contains(found["source"].to_numpy(), found["target"].to_numpy())]
    values, limit = drawn[view.measure].to_numpy(), largest(found[view.measure].dropna().to_numpy())
    share, signed = np.nan_to_num(values / limit), view.measure in ("gradient", "deletion")
    reruns = inquiry.explanation.surroundings is not None
    arrows = {
        "values": values,
        "width": abs(share),
        "tone": np.sign(share) * abs(share) ** 0.5,
        "ramp": "ratio" if signed else "attention",
        "dashed": np.isin(drawn["edge"], view.knocked),
        "sets": [
            _toggled(view, edge) if edge >= 0 and reruns else None
            for edge in drawn["edge"].tolist()
        ],
    }
    legend = {"label": "", "ramp": arrows["ramp"], "low": -limit if signed else 0, "high": limit}
    ends = drawn["source"].to_numpy(), drawn["target"].to_numpy()
    return arrow_network(graph.topology, part, *ends) | {
        "title": f"Why node {graph.topology.names[inquiry.node]} is called "
        f"{graph.classes[inquiry.explanation.label]}",
        "aside": f"{len(drawn):,} of {counted(len(found), 'message')}",
        "marks": marks(graph, "label")["marks"],
        "arrows": arrows,
        "legend": [*([REMOVED_EDGE_LEGEND] if len(inquiry.knocked(view)) else []), legend],
        "fieldNote": f"{MEASURES[view.measure]}: {MEANINGS[view.measure]}",
        "caption": _outcome(inquiry, view),
    }


def _outcome(inquiry: _Inquiry, view: View) -> str:
    classes, label = inquiry.graph.classes, inquiry.explanation.label
    before = inquiry.trace.probabilities[inquiry.node, label]
    start = f"At epoch {view.epoch} the probability of {classes[label]} is {before:.3f}."
    gone, around = inquiry.knocked(view), inquiry.explanation.surroundings
    if around is None:
        return start
    if not len(gone):
        return f"{start} Click an edge to knock it out."
    (after,) = around.probabilities([gone])
    flip = "" if after.argmax() == label else f", and the prediction is {classes[after.argmax()]}"
    return (
        f"{start} With {counted(len(gone), 'edge')} knocked out it is {after[label]:.3f}{flip}. "
        f"Out: {listed([inquiry.format_edge(edge) for edge in gone])}."
    )


def _edges(inquiry: _Inquiry, view: View) -> Bundle:
    found, names = inquiry.explanation.table, inquiry.graph.topology.names
    limits = {measure: largest(found[measure].dropna().to_numpy()) for measure in inquiry.measures}
    rows = []
    ranked = found.sort_values(view.measure, ascending=False, kind="stable", key=abs)
    # An edge that is knocked out is listed whatever its rank, so that it can be put back.
    is_listed = (np.arange(len(ranked)) < MOST_ROWS) | ranked["edge"].isin(view.knocked)
    for one in ranked[is_listed].itertuples():
        cells: list[object] = [f"{names[one.source]} → {names[one.target]}"]
        for measure, limit in limits.items():
            value = getattr(one, measure)
            cells.append(
                tinted(value, 0.5 * value / limit, "z.4f" if limit > 0.001 else ".1e")
                | {"ramp": "effect"}
            )
        action = "put back" if one.edge in view.knocked else "knock out"
        rows.append(
            [
                *cells,
                {"text": action, "sets": _toggled(view, one.edge)}
                if one.edge >= 0 and "deletion" in limits
                else "",
            ]
        )
    head: list[str | Bundle] = ["Message", *(MEASURES[measure] for measure in limits), ""]
    aside = f"the strongest {MOST_ROWS} of {len(found):,}" if len(rows) < len(found) else ""
    if len(inquiry.knocked(view)):
        head[-1] = {"text": "put all back", "sets": {"knocked": []}}
        aside = "; ".join(filter(None, [aside, "values are for the intact graph"]))
    return table(head, rows, "compact") | {"title": "Each message", "aside": aside}


def _agreement(inquiry: _Inquiry, view: View) -> Bundle:
    found: pd.DataFrame = inquiry.explanation.table.query("edge >= 0")[inquiry.measures].dropna()
    likeness = rank_correlations(found.to_numpy(), found.to_numpy())
    titles = [MEASURES[measure] for measure in inquiry.measures]
    rows = [[titles[k], *map(tinted, likeness[k, :k])] for k in range(1, len(titles))]
    return table(["", *titles[:-1]], rows, "fill") | {
        "title": "Do they agree?",
        "aside": f"rank correlation, {counted(len(found), 'message')}",
    }


def _curves(inquiry: _Inquiry, view: View) -> Bundle:
    if inquiry.explanation.surroundings is None:
        return remark("Gradients and deletion", NOT_OURS)
    lines = [
        Line(MEASURES.get(name, "Random"), LOOKS[name][0], curve, dash=LOOKS[name][1])
        for name, curve in inquiry.curves.items()
    ]
    steps = max(map(len, inquiry.curves.values()), default=2) - 1
    return line_chart(
        lines,
        xaxis={
            "title": "edges deleted, highest first",
            "dtick": 1 + steps // 7,
            "range": [0, steps],
        },
        yaxis={"title": "probability", "range": [0, 1.04]},
    ) | {"title": "Deletion curves", "aside": "lower explains better"}
