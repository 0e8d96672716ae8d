"""Matrices as heat maps whose rows, and sometimes columns, are nodes."""

from collections.abc import Sequence

import numpy as np
import scipy.sparse as sp

from gnn_viz.graphs.features import Matrix
from gnn_viz.views.formulas import mathml
from gnn_viz.views.marks import largest
from gnn_viz.views.scene import Bundle


def heat_map(
    latex: str,
    values: Matrix,
    *,
    rows: np.ndarray | None,
    columns: np.ndarray | Sequence[str] = (),
    ramp: str = "value",
    before: str = "",
) -> Bundle:
    """`rows` are nodes, or None for weights. `columns` are nodes or names. `before` is a sign."""
    cells = sp.coo_array(values)
    return {
        "title": mathml(latex),
        "before": before,
        "shape": values.shape,
        "rows": rows,
        "columns" if isinstance(columns, np.ndarray) else "columnNames": columns,
        "cells": {"row": cells.row, "column": cells.col, "value": cells.data},
        "ramp": ramp,
        "limit": largest(cells.data),
    }
