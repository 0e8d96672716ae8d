"""The steps that trained layers share: a weight matrix, the bias and activation, the softmax."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from gnn_viz.graphs.graph import Graph
from gnn_viz.nn.network import ACTIVATIONS
from gnn_viz.nn.trace import LayerTrace, Trace
from gnn_viz.views.marks import class_colour
from gnn_viz.views.scene import Bundle
from gnn_viz.views.worksheets import sheet as s

type Worked = list[Bundle]

INPUT_COLUMNS, OUTPUT_COLUMNS = 8, 16
WHOLE_MATRIX_ROWS = 64


@dataclass(frozen=True)
class Inside:
    """One layer of one forward pass, and the nodes to work it through for."""

    graph: Graph
    trace: Trace
    depth: int
    head: int
    sheet: s.Sheet

    @property
    def layer(self) -> LayerTrace:
        return self.trace.layers[self.depth - 1]

    @property
    def input_names(self) -> Sequence[str] | None:
        return self.graph.features.names if self.depth == 1 else None


def weight_step(title: str, weight: np.ndarray, shown: np.ndarray, formula: str) -> Bundle:
    """A matrix too tall to draw shows the rows that meet each node's `shown` columns."""
    size = f"{weight.shape[0]:,} × {weight.shape[1]}"
    if len(weight) <= WHOLE_MATRIX_ROWS:
        return s.step(title, s.line(s.heat(weight)), formula=formula, note=size)
    note = f"{shown.shape[1]} rows of {size}"
    return s.step(title, s.line(s.heat(weight, shown)), formula=formula, note=note)


def output_step(
    inside: Inside,
    lead: Sequence[tuple[str, np.ndarray]],
    part: slice = slice(None),
    most: int = OUTPUT_COLUMNS,
) -> Bundle:
    """From the named `lead` values, by node, to this `part` of the layer's output."""
    layer, nodes = inside.layer, inside.sheet.nodes
    result, output = layer.steps["result"][nodes, part], layer.output[nodes, part]
    shown = s.strongest(result, most)
    rows = [s.head("", s.column_names(shown + (part.start or 0)))]
    rows += [s.line(name, s.vector("node", s.pick(values, shown))) for name, values in lead]
    title = []
    if "bias" in layer.weights:
        title.append("+ b")
        bias = s.vector("node", layer.weights["bias"][part][shown])
        rows.append(s.line(s.maths("+ <w>b</>"), bias))
        if layer.activation != "none":
            rows.append(s.line("=", s.vector("node", s.pick(result, shown))))
    formula = "z + <w>b</>" if title else "z"
    name = "="
    if layer.activation != "none":
        name = ACTIVATIONS[layer.activation][0]
        title.append(name)
        formula = rf"\text{{{name}}}({formula})"
    if layer.residual:
        formula += rf" + <v>h_{{@}}^{{({inside.depth - 1})}}</>"
        own = s.dense(layer.inputs[nodes])[:, part]
        rows.append(s.line(name, s.vector("node", s.pick(output - own, shown))))
        rows.append(s.line("+ input", s.vector("node", s.pick(own, shown))))
        name = "="
    rows.append(s.total(name, s.vector("node", s.pick(output, shown))))
    return s.step(
        ", ".join(title) or "Output",
        *rows,
        formula=rf"<v>h_{{@}}^{{({inside.depth})}}</> = {formula}",
        note=s.how_many(shown.shape[1], result.shape[1], "values"),
    )


def softmax_step(inside: Inside) -> Bundle:
    chances = inside.trace.probabilities[inside.sheet.nodes]
    rows = [
        s.line(
            name, s.bar("node", chances[:, [k]], class_colour(k)), s.number("node", chances[:, k])
        )
        for k, name in enumerate(inside.graph.classes)
    ]
    formula = rf"p = \text{{softmax}}(<v>h_{{@}}^{{({inside.depth})}}</>)"
    return s.step("Softmax", *rows, formula=formula)


def weighted_senders(
    inside: Inside, most: int, title: str, heading: Bundle | str, symbol: str, formula: str
) -> tuple[Bundle, np.ndarray, np.ndarray]:
    """Each sender times its coefficient, and their sum. Also its columns, and the sum in them."""
    layer, sheet = inside.layer, inside.sheet
    sums = layer.neighbour_sums(sheet.nodes)
    shown = s.strongest(sums, most)
    total = s.pick(sums, shown)
    table = s.step(
        title,
        s.head(s.FROM, heading, "", s.column_names(shown, inside.input_names)),
        s.each_edge(
            s.SENDER,
            s.number("edge", layer.adjacency.data[sheet.entries], term="c"),
            "×",
            s.vector("edge", sheet.of_senders(layer.inputs, shown)),
        ),
        s.total(s.maths(symbol), "", "=", s.vector("node", total)),
        formula=formula,
        note=s.how_many(shown.shape[1], sums.shape[1], "columns"),
    )
    return table, shown, total
