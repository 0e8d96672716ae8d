"""Embeddings moving through the epochs, as a GIF for slides."""

import io

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from gnn_viz.graphs.features import dense
from gnn_viz.views.assets import light_colours
from gnn_viz.views.marks import class_colour
from gnn_viz.views.networks import whole
from gnn_viz.views.scenes.points import in_plane
from gnn_viz.views.subject import Subject

SIZE, OVERSAMPLING, MARGIN = np.array([960, 640]), 2, 40
MOST_FRAMES, MOST_TRAILS, FRAME_MILLISECONDS, LAST_MILLISECONDS = 60, 140, 80, 2000


def to_gif(subject: Subject, layer: int) -> bytes:
    """In the Embeddings page's plane, with more frames early on, where most happens."""
    history, nodes, theme = subject.run.history, whole(subject).nodes, light_colours()
    kept = np.array(history.epochs)
    epochs = kept[
        np.unique((np.linspace(0, 1, MOST_FRAMES) ** 1.6 * (len(kept) - 1)).round().astype(int))
    ]
    values = (dense(history.trace(int(epoch)).embedding(layer)) for epoch in epochs)
    paths = _fitted(np.array([in_plane(subject, layer, one)[0][nodes] for one in values]))
    colours = [theme[class_colour(k) if k >= 0 else "none"] for k in subject.graph.labels[nodes]]
    radius = OVERSAMPLING * np.clip(70 / np.sqrt(len(nodes)), 2.5, 9)
    font = ImageFont.load_default(22 * OVERSAMPLING)

    trails, frames = Image.new("RGB", (OVERSAMPLING * SIZE).tolist(), "white"), []
    for k, (epoch, places) in enumerate(zip(epochs, paths, strict=True)):
        pen = ImageDraw.Draw(trails, "RGBA")
        for node in range(0, len(nodes), 1 + len(nodes) // MOST_TRAILS):
            pen.line([*paths[max(k - 1, 0), node], *places[node]], f"{colours[node]}70", 3)
        frame = trails.copy()
        pen = ImageDraw.Draw(frame)
        for place, colour in zip(places.tolist(), colours, strict=True):
            pen.circle(place, radius, colour, "white")
        pen.text((MARGIN, MARGIN / 2), f"Layer {layer}, epoch {epoch}", theme["ink"], font)
        frames.append(frame.reduce(OVERSAMPLING))

    palette = frames[-1].quantize(128, Image.Quantize.FASTOCTREE)
    first, *rest = (frame.quantize(palette=palette, dither=Image.Dither.NONE) for frame in frames)
    file, durations = io.BytesIO(), [FRAME_MILLISECONDS] * len(rest) + [LAST_MILLISECONDS]
    first.save(
        file,
        "GIF",
        save_all=True,
        append_images=rest,
        duration=durations if rest else 0,
        loop=0,
        optimize=False,
    )
    return file.getvalue()


def _fitted(paths: np.ndarray) -> np.ndarray:
    """One scale for both axes and all epochs, in pixels with y downwards."""
    low, high = paths.min(axis=(0, 1)), paths.max(axis=(0, 1))
    scale = ((high - low) / (SIZE - 2 * MARGIN)).max() or 1
    return OVERSAMPLING * ((paths - (low + high) / 2) / scale * [1, -1] + SIZE / 2)
