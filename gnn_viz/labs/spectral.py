"""The spectral view: the Laplacian's eigenvectors, and layers as filters on them."""

from functools import cache

import numpy as np
from numpy.polynomial import Chebyshev

from gnn_viz.graphs.catalogue import from_catalogue
from gnn_viz.graphs.graph import Graph
from gnn_viz.nn.rules import coefficients
from gnn_viz.text import counted, fixed
from gnn_viz.views.charts import Line, line_chart, marker_at
from gnn_viz.views.marks import largest, shaded
from gnn_viz.views.networks import graph_feeds
from gnn_viz.views.scene import Bundle, Feed, Panel, Scene, column, control, row
from gnn_viz.views.subject import Subject
from gnn_viz.views.view import View

LOOKS = {1: ("flag", "solid"), 2: ("coefficient", "dash"), 8: ("class-2", "dot")}
FREQUENCY = {"title": "frequency λ", "range": [0, 2]}


def graph() -> Graph:
    return from_catalogue("karate")


@cache
def spectrum() -> tuple[np.ndarray, np.ndarray]:
    """Of I - S, the normalised Laplacian with self-loops. Largest entries are positive."""
    rule = coefficients(graph().topology, "symmetric").toarray()
    values, vectors = np.linalg.eigh(np.eye(len(rule)) - rule)
    return values, vectors * np.sign(vectors[abs(vectors).argmax(axis=0), range(len(rule))])


def gains(layers: int) -> np.ndarray:
    """What is left of each eigenvector once it has really been propagated."""
    rule, vectors = coefficients(graph().topology, "symmetric").toarray(), spectrum()[1]
    return (vectors * (np.linalg.matrix_power(rule, layers) @ vectors)).sum(axis=0)


def scene(subject: Subject, view: View) -> Scene:
    feeds = graph_feeds(subject) | {
        "eigenvector": Feed("spectral", _eigenvector, ("mode",)),
        "low-pass": Feed("spectral", _low_pass, ("mode",)),
        "polynomial": Feed("spectral", _polynomial, ("terms",)),
    }
    charts = [
        Panel(name, "chart", (name,), options={"still": True})
        for name in ("low-pass", "polynomial")
    ]
    layout = row(Panel("graph", "network", ("whole", "eigenvector")), column(*charts))
    return Scene("spectral", layout, feeds, (control("slider", "mode"), control("slider", "terms")))


def _eigenvector(view: View) -> Bundle:
    frequency, vector = spectrum()[0][view.mode], spectrum()[1][:, view.mode].round(9)
    topology = graph().topology
    flips = int((vector[topology.source] * vector[topology.target] < 0).sum())
    factions = 2 * graph().labels - 1
    matches = max((sign * np.sign(vector) == factions).sum() for sign in (1, -1))
    return shaded(vector, largest(vector)) | {
        "title": f"Eigenvector {view.mode}, λ = {fixed(frequency)}",
        "caption": f"It changes sign along {flips} of {counted(len(topology.source), 'edge')}. "
        f"Its sign gives the faction of {matches} of the {len(vector)}.",
    }


def _low_pass(view: View) -> Bundle:
    frequencies = spectrum()[0]
    lines = [
        Line(counted(layers, "layer"), colour, gains(layers), frequencies, dash, "lines+markers")
        for layers, (colour, dash) in LOOKS.items()
    ]
    one, eight = (fixed(gains(layers)[view.mode]) for layers in (1, 8))
    shapes = [marker_at(frequencies[view.mode])]
    return line_chart(lines, xaxis=FREQUENCY, yaxis={"title": "gain"}, shapes=shapes) | {
        "title": "GCN is a low-pass filter",
        "caption": f"A layer multiplies this eigenvector by 1 − λ = {one}, and eight by {eight}.",
    }


def _polynomial(view: View) -> Bundle:
    frequencies = np.linspace(0, 2, 101)
    wanted = np.exp(-((frequencies - 1.2) ** 2) / 0.1)
    fit = Chebyshev.fit(frequencies, wanted, view.terms - 1)(frequencies)
    lines = [
        Line("a band-pass filter", "outline", wanted, frequencies, "dot"),
        Line(f"best fit, K = {view.terms}", "coefficient", fit, frequencies),
    ]
    return line_chart(lines, xaxis=FREQUENCY, yaxis={"title": "gain", "range": [-0.4, 1.1]}) | {
        "title": "ChebNet's filter is a polynomial",
        "caption": f"With {counted(view.terms, 'term')} it hears {counted(view.terms - 1, 'hop')}, "
        f"and misses the band by at most {abs(fit - wanted).max():.2f}.",
    }
