"""Draw the gallery's thumbnails, which must exist before a data set has been downloaded."""

import numpy as np
from PIL import Image, ImageDraw

from gnn_viz.graphs.catalogue import CATALOGUE, from_catalogue
from gnn_viz.graphs.graph import Graph
from gnn_viz.views.assets import HERE, light_colours
from gnn_viz.views.marks import class_colour

SIZE, OVERSAMPLING = np.array([200, 104]), 4


def thumbnail(graph: Graph) -> Image.Image:
    size = SIZE * OVERSAMPLING
    radius = np.clip(150 / np.sqrt(graph.size), 3.5, 30)
    places = graph.topology.positions * [1, -1]
    places = places - (places.min(axis=0) + places.max(axis=0)) / 2
    places = places * ((size - 2 * radius - 4) / np.ptp(places, axis=0)).min() + size / 2
    image = Image.new("RGBA", size.tolist())
    pen = ImageDraw.Draw(image)
    ink = (140, 145, 165, 200 if graph.size < 400 else 60)
    for source, target in zip(graph.topology.source, graph.topology.target, strict=True):
        pen.line([*places[source], *places[target]], ink, max(1, round(radius / 4)))
    for place, label in zip(places, graph.labels, strict=True):
        pen.circle(
            tuple(place), radius, light_colours()[class_colour(label) if label >= 0 else "none"]
        )
    return image.resize(SIZE.tolist(), Image.Resampling.LANCZOS).quantize(128)


if __name__ == "__main__":
    for name in CATALOGUE:
        thumbnail(from_catalogue(name)).save(HERE / "thumbnails" / f"{name}.png", optimize=True)
