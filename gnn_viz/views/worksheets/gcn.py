"""A GCN layer in the lecture's order: neighbours, weighted sum, W, bias, activation."""

import numpy as np

from gnn_viz.views.scene import Bundle
from gnn_viz.views.worksheets import sheet as s
from gnn_viz.views.worksheets.common import (
    INPUT_COLUMNS,
    Inside,
    Worked,
    output_step,
    weight_step,
    weighted_senders,
)


def gcn_steps(inside: Inside) -> Worked:
    layer = inside.layer
    # A narrow output leaves room for more of the input.
    gather, shown = summing_step(inside, max(INPUT_COLUMNS, 18 - layer.output.shape[1]))
    transform = weight_step("× W", layer.weights["weight"], shown, r"z = s\,<w>W</>")
    return [
        gather,
        transform,
        output_step(inside, [("z", layer.steps["transformed"][inside.sheet.nodes])]),
    ]


def summing_step(inside: Inside, most: int) -> tuple[Bundle, np.ndarray]:
    """The weighted sum over the senders, and the columns that it shows for each node."""
    formula = rf"s = \sum_j <c>c_{{@j}}</> \, <v>h_j^{{({inside.depth - 1})}}</>"
    title, heading = "Neighbours, weighted and summed", s.maths("<c>c_{@j}</>")
    return weighted_senders(inside, most, title, heading, "s", formula)[:2]
