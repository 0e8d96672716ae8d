"""Small matrices that the student can edit. The View holds their numbers in one row."""

from collections.abc import Mapping

import numpy as np

from gnn_viz.views.formulas import mathml
from gnn_viz.views.scene import Feed, Panel
from gnn_viz.views.view import View

PANEL = Panel("weights", "weights", ("weights",), 0.55)


class Weights:
    """`starts` gives each matrix's first values, by its symbol."""

    def __init__(self, starts: Mapping[str, list[list[float]]]) -> None:
        self.starts = {symbol: np.array(rows, dtype=float) for symbol, rows in starts.items()}

    def of(self, view: View) -> list[np.ndarray]:
        starts = list(self.starts.values())
        ends = np.cumsum([start.size for start in starts])
        if len(view.weights) != ends[-1]:
            return starts
        parts = np.split(np.array(view.weights), ends[:-1])
        return [part.reshape(start.shape) for part, start in zip(parts, starts, strict=True)]

    def feed(self, subject: str) -> Feed:
        grids = [
            {"symbol": mathml(f"<w>{symbol}</>"), "rows": start.tolist()}
            for symbol, start in self.starts.items()
        ]
        return Feed(
            subject, lambda _: {"title": "Weights", "aside": "yours to change", "grids": grids}
        )
