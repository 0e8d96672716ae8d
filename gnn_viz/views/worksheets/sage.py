"""A GraphSAGE layer: aggregate, concatenate, transform."""

import numpy as np

from gnn_viz.views.scene import Bundle
from gnn_viz.views.worksheets import sheet as s
from gnn_viz.views.worksheets.common import (
    Inside,
    Worked,
    output_step,
    weight_step,
    weighted_senders,
)

COLUMNS = 6


def mean_steps(inside: Inside) -> Worked:
    formula = r"m = \text{mean}_j \, <v>h_j</>"
    gather, shown, mean = weighted_senders(inside, COLUMNS, "Aggregate", "", "m", formula)
    return [gather, *_transform(inside, mean, shown)]


def pool_steps(inside: Inside) -> Worked:
    heard = inside.layer.steps["pooled"][inside.sheet.senders]
    return _learned(inside, heard, "max", r"m = \max_j \, \text{ReLU}(<v>h_j</> <w>P</> + <w>c</>)")


def lstm_steps(inside: Inside) -> Worked:
    states = inside.layer.steps["states"][inside.sheet.entries]
    return _learned(inside, states, "last", r"\text{state after reading each } <v>h_j</>")


def _learned(inside: Inside, by_edge: np.ndarray, how: str, formula: str) -> Worked:
    aggregate = inside.layer.steps["aggregate"][inside.sheet.nodes]
    shown = s.strongest(aggregate, COLUMNS)
    gather = s.step(
        "Aggregate",
        s.head(s.FROM, s.column_names(shown)),
        s.each_edge(s.SENDER, s.vector("edge", s.pick(by_edge, shown[inside.sheet.owner]))),
        s.total(f"m, the {how}", s.vector("node", s.pick(aggregate, shown))),
        formula=formula,
        note=s.how_many(shown.shape[1], aggregate.shape[1], "columns"),
    )
    return [gather, *_transform(inside, s.pick(aggregate, shown), shown)]


def _transform(inside: Inside, aggregate: np.ndarray, shown: np.ndarray) -> Worked:
    layer, nodes = inside.layer, inside.sheet.nodes
    own = layer.inputs[nodes]
    own_shown, same_columns = s.strongest(own, COLUMNS), "aggregate" not in layer.steps
    join = s.step(
        "Concatenate",
        s.head("", s.column_names(own_shown, inside.input_names)),
        s.line(s.maths("<v>h_{@}</>"), s.vector("node", s.pick(own, own_shown))),
        s.line("", s.column_names(shown, inside.input_names if same_columns else None)),
        s.line(s.maths(r"\| \, m"), s.vector("node", aggregate)),
        formula=r"s = [\, <v>h_{@}</> \, \| \, m \,]",
        note=s.how_many(own_shown.shape[1], own.shape[1], "").strip(),
    )
    rows = np.hstack([own_shown, shown + own.shape[1]])
    transform: Bundle = weight_step("Transform", layer.weights["weight"], rows, r"z = s\,<w>W</>")
    return [
        join,
        transform,
        output_step(inside, [("z", layer.steps["transformed"][nodes])], most=8),
    ]
