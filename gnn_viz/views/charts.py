"""Plotly figures as plain data. `go.Figure` would check every property, which outlasts an epoch."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from gnn_viz.views.scene import Bundle

AXIS = {"fixedrange": True, "zeroline": False, "nticks": 6}
PERCENT = {"range": [0, 1.04], "tickformat": ".0%"}
LOOK = {
    "showlegend": False,
    "paper_bgcolor": "rgba(0,0,0,0)",
    "plot_bgcolor": "rgba(0,0,0,0)",
}


def themed(colour: str) -> str:
    """A colour of theme.css, which the player looks up."""
    return f"var(--{colour})"


@dataclass(frozen=True)
class Line:
    """With `spread`, it lies in a band of that half-width. No `label` keeps it from the legend."""

    label: str
    colour: str
    y: ArrayLike
    x: ArrayLike | None = None
    dash: str = "solid"
    mode: str = "lines"
    spread: np.ndarray | None = None
    axis: str = "y"

    def traces(self) -> list[Bundle]:
        y = np.asarray(self.y, dtype=float)
        x = np.arange(len(y)) if self.x is None else np.asarray(self.x, dtype=float)
        line = {"color": themed(self.colour), "width": 2.2, "dash": self.dash, "simplify": False}
        trace: Bundle = {"x": x, "y": y, "yaxis": self.axis, "mode": self.mode, "line": line}
        trace |= {"marker": {"color": line["color"], "size": 7}, "cliponaxis": False}
        if self.spread is None or np.isnan(self.spread).all():
            return [trace]
        spread = np.nan_to_num(self.spread)
        outline = {
            "x": np.append(x, x[::-1]),
            "y": np.append(y + spread, (y - spread)[::-1]),
        }
        look = {"fill": "toself", "fillcolor": line["color"], "opacity": 0.18, "mode": "none"}
        return [outline | look, trace]


def figure(traces: Sequence[Bundle], **layout: Any) -> Bundle:
    """Each axis in `layout` may have its `title` as plain text."""
    for name in [name for name in layout if "axis" in name]:
        title = {"text": layout[name].get("title", ""), "standoff": 4}
        layout[name] = AXIS | {"showgrid": name[0] == "y"} | layout[name] | {"title": title}
    titled = layout.get("xaxis", {}).get("title", {}).get("text")
    margin = {"l": 54, "r": 14, "t": 6, "b": 38 if titled else 20}
    return {"data": list(traces), "layout": {**LOOK, "margin": margin, **layout}}


def line_chart(lines: Sequence[Line], **layout: Any) -> Bundle:
    keys = {
        line.label: {"label": line.label, "colour": line.colour}
        | ({"shape": 0} if line.mode == "markers" else {"dash": line.dash})
        for line in lines
        if line.label
    }
    traces = [trace for line in lines for trace in line.traces()]
    return {"figure": figure(traces, **layout), "legend": list(keys.values())}


def marker_at(x: float) -> Bundle:
    """An upright line, for a layout's `shapes`."""
    line = {"color": themed("accent"), "width": 2}
    return {"type": "line", "x0": x, "x1": x, "yref": "paper", "y0": 0, "y1": 1, "line": line}
