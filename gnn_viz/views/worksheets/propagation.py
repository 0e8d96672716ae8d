"""A propagation rule at one node: in symbols, with the numbers put in, and the result."""

from collections.abc import Sequence

import numpy as np

from gnn_viz.analysis.walkthrough import Walkthrough
from gnn_viz.nn.trace import LayerTrace
from gnn_viz.views.formulas import neighbour_sum
from gnn_viz.views.scene import Bundle
from gnn_viz.views.worksheets import sheet as s

DIGITS = 3


def starting_sheet(values: np.ndarray, names: Sequence[str], sheet: s.Sheet) -> Bundle:
    own = s.vector("node", values[sheet.nodes], DIGITS)
    rows = s.head("", _headings(sheet, names)), s.total(s.maths("<v>h_{@}^{(0)}</> ="), own)
    return sheet.bundle(
        "Node {node} starts with its own features", [s.step("", *rows)], np.empty(0)
    )


def propagation_sheet(
    walk: Walkthrough,
    rule: str,
    layer: LayerTrace,
    names: Sequence[str],
    depth: int,
    sheet: s.Sheet,
) -> Bundle:
    """`layer` holds just the columns on show, whose names are `names`."""
    result = s.vector("node", layer.output[sheet.nodes], DIGITS)
    formula = rf"<v>h_{{@}}^{{({depth})}}</> = {neighbour_sum(rule, depth)}"
    rows = _terms(walk, rule, layer.inputs, names, depth, sheet)
    steps = [s.step("", *rows, s.total(s.maths(_node(depth)), "", "=", result), formula=formula)]
    return sheet.bundle(f"Node {{node}}, layer {depth}", steps, layer.adjacency.data[sheet.entries])


def complete_rule_sheet(
    walk: Walkthrough,
    layer: LayerTrace,
    columns: Sequence[int],
    names: Sequence[str],
    depth: int,
    sheet: s.Sheet,
) -> Bundle:
    """The normalised sum, then W, then ReLU."""
    inputs = s.dense(layer.inputs[:, list(columns)])
    sums = s.dense(layer.neighbour_sums(sheet.nodes)[:, list(columns)])
    summed = neighbour_sum("symmetric", depth)
    formula = rf"{_node(depth)} = \text{{ReLU}}\Big({summed} \, <w>W^{{({depth})}}</>\Big)"
    output = s.vector("node", layer.output[sheet.nodes], DIGITS)
    rows = [
        *_terms(walk, "symmetric", inputs, names, depth, sheet),
        s.total("sum", "", "=", s.vector("node", sums, DIGITS)),
        s.total(
            s.maths(r"\times <w>W</>"),
            s.how_many(len(columns), layer.inputs.shape[1], "") and "of all columns",
            "=",
            s.vector("node", layer.steps["transformed"][sheet.nodes], DIGITS),
        ),
        s.total("ReLU", "", "=", output),
    ]
    coefficients = layer.adjacency.data[sheet.entries]
    return sheet.bundle(
        f"Node {{node}}, layer {depth}", [s.step("", *rows, formula=formula)], coefficients
    )


def _node(depth: int) -> str:
    return rf"<v>h_{{@}}^{{({depth})}}</>"


def _headings(sheet: s.Sheet, names: Sequence[str]) -> Bundle:
    return s.column_names(np.tile(np.arange(len(names)), (len(sheet.nodes), 1)), names)


def _terms(
    walk: Walkthrough,
    rule: str,
    inputs: np.ndarray,
    names: Sequence[str],
    depth: int,
    sheet: s.Sheet,
) -> list[Bundle]:
    values = s.vector("edge", inputs[sheet.senders], DIGITS)
    return [
        s.head(s.FROM, "coefficient", "", _headings(sheet, names)),
        s.each_edge(s.SENDER, _coefficient(walk, rule, sheet), "×", values),
    ]


def _coefficient(walk: Walkthrough, rule: str, sheet: s.Sheet) -> Bundle:
    """The coefficient, after the degrees that it is made from."""
    parts, pattern = [walk.matrices[rule].data[sheet.entries]], "{}"
    if rule in ("symmetric", "mean"):
        ends = [sheet.targets, sheet.senders] if rule == "symmetric" else [sheet.targets]
        link = walk.matrices["self-loops"].data[sheet.entries]
        parts = [link, *(walk.looped_degree[end] for end in ends), *parts]
        pattern = "{}/√({}·{}) = {}" if rule == "symmetric" else "{}/{} = {}"
    return s.number("edge", np.column_stack(parts), pattern, "c")
