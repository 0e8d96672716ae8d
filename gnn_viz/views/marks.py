"""How nodes are marked: colour and shape by group, a ring for labelled, a cross for wrong."""

import numpy as np

from gnn_viz.graphs.graph import Graph
from gnn_viz.graphs.splits import SPLITS, TRAIN, UNLABELLED
from gnn_viz.text import amount
from gnn_viz.views.scene import Bundle

CLASS_COLOURS, SHADES = 10, 12


def class_colour(index: int) -> str:
    return f"class-{index % CLASS_COLOURS}"


def marks(graph: Graph, colouring: str, predicted: np.ndarray | None = None) -> Bundle:
    """`group` indexes `styles`, whose last entry is for nodes in no group."""
    known = graph.labels != UNLABELLED
    wrong = known & (predicted is not None) & (predicted != graph.labels)
    styles = [(name, class_colour(k)) for k, name in enumerate(graph.classes)]
    group, rest = graph.labels, "No label"
    if colouring == "prediction" and predicted is not None:
        group = predicted
    elif colouring == "mistake":
        styles, group = [("Right", "right"), ("Wrong", "wrong")], np.where(known, wrong, -1)
    elif colouring == "split":
        styles, group, rest = [(s.capitalize(), s) for s in SPLITS], graph.split, "In no split"
    styles.append((rest, "none"))
    group = group.astype(int) % len(styles)
    ring = graph.split == TRAIN
    cross = wrong & (colouring == "prediction")

    entries = [
        {"label": label, "colour": colour, "shape": 0 if colour == "none" else k}
        for k, (label, colour) in enumerate(styles)
    ]
    legend = entries if (group == len(styles) - 1).any() else entries[:-1]
    symbols = [{"label": "labelled", "symbol": "ring"}] if ring.any() else []
    if colouring == "prediction":
        symbols.append({"label": "wrong", "symbol": "cross"})
    return {
        "marks": {"group": group, "styles": entries, "ring": ring, "cross": cross},
        "legend": [*symbols, *legend],
    }


def value_legend(limit: float, signed: bool, label: str = "") -> Bundle:
    """A colour ramp for values up to `limit`."""
    return {"label": label, "ramp": "value", "low": -limit if signed else 0, "high": limit}


def largest(values: np.ndarray) -> float:
    """The magnitude that gets the strongest colour."""
    return float(np.abs(values).max(initial=0)) or 1.0


def shaded(values: np.ndarray, limit: float, label: str = "") -> Bundle:
    """Marks that show each node's value, from -`limit` to `limit`."""
    levels = np.round(np.clip(values / limit, -1, 1) * SHADES).astype(int)
    styles = [
        {"label": f"about {amount(limit * k / SHADES)}", "colour": f"value {k / SHADES}"}
        | {"shape": 0, "outline": "outline"}
        for k in range(-SHADES, SHADES + 1)
    ]
    legend = [value_legend(limit, True, label)]
    return {"marks": {"group": levels + SHADES, "styles": styles}, "legend": legend}
