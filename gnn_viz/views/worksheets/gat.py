"""A GAT layer: projection, score, LeakyReLU, softmax, sum."""

import numpy as np

from gnn_viz.analysis import attention
from gnn_viz.views.scene import Bundle
from gnn_viz.views.worksheets import sheet as s
from gnn_viz.views.worksheets.common import INPUT_COLUMNS, Inside, Worked, output_step, weight_step

SCORE = r"e_j = <w>a_s</> \cdot <v>z_j</> + <w>a_t</> \cdot <v>z_{@}</>"
SOFTMAX = r"<c>\alpha_j</> = \text{softmax}_j(\text{LeakyReLU}(e_j))"
DYNAMIC_SCORE = r"e_j = <w>a</> \cdot \text{LeakyReLU}(<v>z_j</> + <v>q_{@}</>)"
DYNAMIC_SOFTMAX = r"<c>\alpha_j</> = \text{softmax}_j(e_j)"
# Past this, exp is shown after taking off the largest score, which softmax ignores.
READABLE_EXPONENT = 9


def gat_steps(inside: Inside) -> Worked:
    """The steps for one head, of GAT or GATv2."""
    layer, sheet = inside.layer, inside.sheet
    heads, width = layer.steps["summed"].shape[1:]
    head = min(max(inside.head, 1), heads) - 1
    part = slice(head * width, (head + 1) * width)
    dynamic = "query" in layer.steps
    scores = {"score": s.maths("e_j")} | ({} if dynamic else {"rectified": "LeakyReLU"})
    weight = layer.steps["attention"][sheet.entries, head]
    summed = layer.steps["summed"][sheet.nodes, head]
    shown = s.strongest(summed, INPUT_COLUMNS)

    own_columns = s.strongest(layer.inputs[sheet.nodes], INPUT_COLUMNS)
    project = weight_step(
        "Project", layer.weights["weight"][:, part], own_columns, "<v>z_j</> = <v>h_j</> <w>W</>"
    )
    attend = s.step(
        "Score, softmax and sum",
        s.head(s.FROM, *scores.values(), s.maths(r"<c>\alpha_j</>"), "", s.column_names(shown)),
        s.each_edge(
            s.SENDER,
            *(s.number("edge", layer.steps[name][sheet.entries, head]) for name in scores),
            s.number("edge", weight, term="c"),
            "×",
            s.vector("edge", sheet.of_senders(layer.steps["projection"][:, head], shown)),
        ),
        s.total(
            f"head {head + 1}",
            *[""] * len(scores),
            "",
            "=",
            s.vector("node", s.pick(summed, shown)),
        ),
        formula=rf"{DYNAMIC_SCORE if dynamic else SCORE}, \quad \sum_j <c>\alpha_j</> <v>z_j</>",
        note=s.how_many(shown.shape[1], width, "columns"),
    )
    if layer.output.shape[1] > width or heads == 1:
        finish = output_step(inside, [(f"z, head {head + 1}", summed)], part)
    else:
        mean = layer.steps["joined"][sheet.nodes]
        finish = output_step(inside, [(f"head {head + 1}", summed), (f"z, mean of {heads}", mean)])
    return [project, attend, finish]


def listening_sheet(inside: Inside, fixed: np.ndarray) -> Bundle:
    """Whom a node listens to, against 1/n and against GCN's `fixed` coefficients."""
    layer, sheet = inside.layer, inside.sheet
    weight = attention.weights(layer, inside.head)[sheet.entries]
    uniform = 1 / np.diff(sheet.offsets)[sheet.owner]
    lengths = np.column_stack([weight, uniform, fixed[sheet.entries]])
    count, full = len(sheet.nodes), np.zeros(len(sheet.nodes))
    np.maximum.at(full, sheet.owner, lengths.max(axis=1))
    if inside.head == attention.MEAN_OF_HEADS:
        formula, (headings, cells, totals) = _MEAN, _each_head(inside)
    elif layer.kind is None:
        formula, headings, cells, totals = "", [], [], []
    elif "query" in layer.steps:
        formula = rf"{DYNAMIC_SCORE}, \quad {DYNAMIC_SOFTMAX}"
        headings, cells, totals = _worked_dynamic(inside)
    else:
        formula, (headings, cells, totals) = rf"{SCORE}, \quad {SOFTMAX}", _worked(inside)
    table = s.step(
        "",
        s.head(s.FROM, *headings, s.maths(r"<c>\alpha_j</>"), "", "GCN"),
        s.each_edge(
            s.SENDER,
            *cells,
            s.number("edge", weight, term="c"),
            s.bar("edge", lengths, "coefficient", np.minimum(1, 1.15 * full)),
            s.number("edge", fixed[sheet.entries]),
        ),
        s.total(
            "sum",
            *totals,
            s.number("node", np.bincount(sheet.owner, weight, count), term="c"),
            s.number("node", 1 / np.diff(sheet.offsets).clip(1), "1/n = {}"),
            s.number("node", np.bincount(sheet.owner, fixed[sheet.entries], count)),
        ),
        formula=formula,
    )
    legend = [{"label": "1/n", "symbol": "tick"}, {"label": "GCN's coefficient", "symbol": "pin"}]
    return sheet.bundle("Node {node} listens to", [table], weight) | {"sheetLegend": legend}


_MEAN = r"<c>\alpha_j</> = \frac{1}{K} \sum_{k=1}^{K} <c>\alpha_j^{(k)}</>"
_Columns = tuple[list[Bundle | str], list[Bundle], list[Bundle | str]]


def _each_head(inside: Inside) -> _Columns:
    heads = inside.layer.steps["attention"][inside.sheet.entries]
    numbers = np.tile(np.arange(heads.shape[1]), (len(inside.sheet.nodes), 1))
    names = [f"head {head + 1}" for head in range(heads.shape[1])]
    return [s.column_names(numbers, names)], [s.vector("edge", heads)], [""]


def _of_head(inside: Inside, name: str) -> np.ndarray:
    return inside.layer.steps[name][inside.sheet.entries, inside.head - 1].astype(float)


def _worked(inside: Inside) -> _Columns:
    sheet, steps, head = inside.sheet, inside.layer.steps, inside.head - 1
    halves = steps["as_source"][sheet.senders, head], steps["as_target"][sheet.targets, head]
    terms = np.column_stack([*halves, _of_head(inside, "score")])
    rectified = _of_head(inside, "rectified")
    cells = [s.number("edge", terms, "{} + {} = {}"), s.number("edge", rectified)]
    return _with_powers(inside.sheet, rectified, [s.maths("e_j"), "LeakyReLU"], cells)


def _worked_dynamic(inside: Inside) -> _Columns:
    sheet, steps, head = inside.sheet, inside.layer.steps, inside.head - 1
    mixed = (steps["projection"][sheet.senders, head] + steps["query"][sheet.targets, head])[:, :3]
    heading = s.maths(
        "<v>z_j</> + <v>q_{@}</>" + (r", \ldots" if steps["query"].shape[2] > 3 else "")
    )
    score = _of_head(inside, "score")
    return _with_powers(
        sheet, score, [heading, s.maths("e_j")], [s.vector("edge", mixed), s.number("edge", score)]
    )


def _with_powers(
    sheet: s.Sheet, scores: np.ndarray, headings: list[Bundle | str], cells: list[Bundle]
) -> _Columns:
    shifted = abs(scores).max() > READABLE_EXPONENT
    peak = np.maximum.reduceat(scores, sheet.offsets[:-1])[sheet.owner] if shifted else 0
    powers = np.exp(scores - peak)
    return (
        [*headings, "exp(· − max)" if shifted else "exp"],
        [*cells, s.number("edge", powers)],
        [*[""] * len(cells), s.number("node", np.bincount(sheet.owner, powers))],
    )
