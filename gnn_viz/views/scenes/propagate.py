"""The lecture's rules, layer by layer."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import scipy.sparse as sp

from gnn_viz.analysis.walkthrough import DEPTH, GCN_WIDTH, Walkthrough
from gnn_viz.graphs.features import dense
from gnn_viz.nn.trace import LayerTrace
from gnn_viz.text import counted
from gnn_viz.views.formulas import MATRIX, mathml
from gnn_viz.views.marks import largest, value_legend
from gnn_viz.views.matrices import heat_map
from gnn_viz.views.networks import graph_feeds, in_detail
from gnn_viz.views.scene import (
    Bundle,
    Control,
    Feed,
    Group,
    Panel,
    Scene,
    Timeline,
    column,
    control,
    row,
)
from gnn_viz.views.scenes.propagate_captions import what_to_notice
from gnn_viz.views.subject import Subject
from gnn_viz.views.view import NO_NODE, STAGES, View
from gnn_viz.views.worksheets import propagation as sheets
from gnn_viz.views.worksheets.inside import sheet_for

LAYERS = Timeline("depth", list(range(DEPTH + 1)))
COMPARED = ("sum", "self-loops", "symmetric")


def propagation_feeds(subject: Subject, view: View) -> dict[str, Feed]:
    walk = subject.remember(
        ("walk", view.use_weights), lambda: Walkthrough(subject.graph, view.use_weights)
    )
    key = f"{subject.graph.key}/{view.use_weights}/{view.columns}"
    # Which columns are strongest depends on the node, unless all are shown or some were chosen.
    follows_node = (
        not view.columns and len(walk.strongest_columns(None)) < subject.graph.features.width
    )
    depends = ("rule", "depth", *(("node",) if follows_node or subject.close_ups else ()))

    def frame(view: View) -> _Frame:
        return _Frame(subject, walk, view)

    return graph_feeds(subject) | {
        "values": Feed(key, lambda view: frame(view).values(), depends),
        "working": Feed(key, lambda view: frame(view).working(), depends),
        "product": Feed(key, lambda view: frame(view).product(), depends),
        "field": Feed(key, lambda view: frame(view).field(), ("rule", "depth", "node")),
        "notice": Feed(key, lambda view: what_to_notice(walk, view), ("rule", "depth")),
    }


def propagate_scene(subject: Subject, view: View) -> Scene:
    feeds = propagation_feeds(subject, view)
    controls: tuple[Control, ...]
    controls = control("tabs", "rule", side_by_side=False), control("switch", "side_by_side")
    layout = column(_one_rule(subject.large), _three_rules())
    if subject.large and subject.portable:
        picture = Panel("graph", "network", ("whole", "working", "notice"), 1.3)
        layout, controls = row(picture, Panel("working", "worksheet", ("working",))), controls[:1]
    return Scene(feeds["values"].subject, layout, feeds, controls, LAYERS)


def _one_rule(large: bool) -> Group:
    picture = ("near" if large else "whole", "values", "working", "field", "notice")
    panels = [Panel("graph", "network", picture, 5 if large else 7, options={"messages": True})]
    if large:
        overview = {"note": False, "title": "Whole graph"}
        panels.insert(0, Panel("overview", "network", ("whole", "field"), 3, options=overview))
    working = column(
        Panel("working", "worksheet", ("working",), 1.3),
        Panel("product", "matrices", ("product",)),
        grow=5.4,
    )
    return row(*panels, working, side_by_side=False)


def _three_rules() -> Group:
    picture = ("near", "values", "working", "field", "notice")
    columns = [
        column(
            Panel(rule, "network", picture, 1.5, options={"messages": True}, fixed={"rule": rule}),
            Panel(f"{rule}-working", "worksheet", ("working",), fixed={"rule": rule}),
        )
        for rule in COMPARED
    ]
    return row(*columns, side_by_side=True)


@dataclass(frozen=True)
class _Frame:
    """One rule at one depth."""

    subject: Subject
    walk: Walkthrough
    view: View

    @property
    def complete(self) -> bool:
        """Whether W and ReLU are in play."""
        return self.view.rule == "gcn" and self.view.depth > 0

    @property
    def rule(self) -> str:
        return "symmetric" if self.view.rule == "gcn" else self.view.rule

    @cached_property
    def columns(self) -> tuple[int, ...]:
        """The columns of the layer's input that are on show."""
        if self.complete and self.view.depth > 1:
            return tuple(range(GCN_WIDTH))
        node = None if self.view.node == NO_NODE else self.view.node
        return self.view.columns or self.subject.remember(
            ("columns", node), lambda: self.walk.strongest_columns(node)
        )

    @property
    def names(self) -> list[str]:
        if self.complete and self.view.depth > 1:
            return [str(column + 1) for column in self.columns]
        return [self.subject.graph.features.names[column] for column in self.columns]

    @cached_property
    def layer(self) -> LayerTrace:
        if self.complete:
            return self.walk.untrained_gcn.layers[self.view.depth - 1]
        return self.walk.layer(self.rule, self.columns, self.view.depth)

    @property
    def output(self) -> np.ndarray:
        return (
            self.layer.output if self.view.depth else self.walk.values(self.rule, self.columns, 0)
        )

    @property
    def nodes(self) -> np.ndarray:
        return in_detail(self.subject, self.subject.centre(self.view)).nodes

    def values(self) -> Bundle:
        values = self.output[self.nodes]
        limit = largest(values)
        width = self.subject.graph.features.width
        label = (
            ""
            if self.complete or len(self.columns) == width
            else f"{len(self.columns)} of {width:,} columns"
        )
        return {
            "title": STAGES[self.view.rule].lstrip("1234+ ")
            if self.view.rule != "gcn"
            else "GCN layer",
            "strips": {"nodes": self.nodes, "values": values, "limit": limit},
            "legend": [value_legend(limit, bool(self.output.min() < 0), label)],
        }

    def working(self) -> Bundle:
        depth, size = self.view.depth, self.subject.graph.size
        if depth == 0:
            silent = sheet_for(self.subject, self.view, sp.csr_array((size, size)))
            return sheets.starting_sheet(self.output, self.names, silent)
        sheet = sheet_for(self.subject, self.view, self.layer.adjacency)
        if self.complete:
            return sheets.complete_rule_sheet(
                self.walk, self.layer, self.columns, self.names, depth, sheet
            )
        return sheets.propagation_sheet(self.walk, self.rule, self.layer, self.names, depth, sheet)

    def product(self) -> Bundle:
        depth, nodes = self.view.depth, self.nodes
        names = [str(k + 1) for k in range(GCN_WIDTH)] if self.complete else self.names
        made = rf"<v>H^{{({depth})}}</>"
        result = heat_map(made, self.output[nodes], rows=nodes, columns=names)
        aside = "near this node" if self.subject.large else ""
        if depth == 0:
            return {"formula": mathml(f"{made} = <v>X</>"), "blocks": [result], "aside": aside}

        matrix, given = f"<c>{MATRIX[self.rule]}</>", rf"<v>H^{{({depth - 1})}}</>"
        inputs = (
            dense(self.layer.inputs[:, list(self.columns)]) if self.complete else self.layer.inputs
        )
        links = self.layer.adjacency[nodes][:, nodes]
        blocks = [
            heat_map(matrix, links, rows=nodes, columns=nodes, ramp="coefficient"),
            heat_map(given, inputs[nodes], rows=nodes, columns=self.names, before="×"),
        ]
        right = rf"{matrix}\,{given}"
        if self.complete:
            weight = rf"<w>W^{{({depth})}}</>"
            rows = self.layer.weights["weight"][list(self.columns)]
            blocks.append(heat_map(weight, rows, rows=None, columns=names, before="×"))
            right = rf"\text{{ReLU}}({right}\,{weight})"
        blocks.append(result | {"before": "→" if self.complete else "="})
        return {"formula": mathml(f"{made} = {right}"), "blocks": blocks, "aside": aside}

    def field(self) -> Bundle:
        if self.view.node == NO_NODE:
            return {"fieldNote": "Click a node to see whom it hears."}
        heard = self.walk.receptive_field(self.rule, self.view.node, self.view.depth)
        name = self.subject.graph.topology.names[self.view.node]
        layers, nodes = counted(self.view.depth, "layer"), counted(heard.sum(), "node")
        return {"field": heard, "fieldNote": f"After {layers}, node {name} hears {nodes}"}
