"""Huszár's question: can a GCN on a pixel grid tell stripes across from stripes down?"""

from collections.abc import Iterator
from functools import cache, partial

import numpy as np
import torch
from torch.nn.functional import conv2d

from gnn_viz.graphs.catalogue.generated import GRID_SIDE, pixel_edges
from gnn_viz.graphs.features import Features
from gnn_viz.graphs.graph import Graph
from gnn_viz.graphs.splits import TEST, TRAIN
from gnn_viz.graphs.topology import Topology
from gnn_viz.nn.randomness import glorot
from gnn_viz.training.node_task import NodeTask
from gnn_viz.training.settings import Settings
from gnn_viz.training.trainer import Trainer
from gnn_viz.views.charts import PERCENT, Line, line_chart
from gnn_viz.views.marks import largest, marks, shaded
from gnn_viz.views.networks import graph_feeds
from gnn_viz.views.scene import Bundle, Feed, Panel, Scene, Timeline, column, control, row
from gnn_viz.views.subject import Subject
from gnn_viz.views.tables import table, tinted
from gnn_viz.views.view import View

EPOCHS, FILTERS, NOISE, TRAINING_SHARE = 100, 4, 0.3, 0.3
PIXELS = GRID_SIDE**2
STEPS = np.array([-1, 0, 1])


@cache
def graph() -> Graph:
    """The second image is the first transposed, noise and labels too, or position would tell."""
    random, shape = np.random.default_rng(0), (GRID_SIDE, GRID_SIDE)
    down, across = np.indices(shape)
    image = (-1.0) ** down + NOISE * random.standard_normal(shape)
    split = np.where(random.random(shape) < TRAINING_SHARE, TRAIN, TEST)
    places = np.column_stack([across.ravel(), -down.ravel()])
    topology = Topology.build(
        range(2 * PIXELS),
        np.vstack([pixel_edges(), pixel_edges() + PIXELS]),
        coordinates=np.vstack([places, places + np.array([GRID_SIDE + 1, 0])]),
    )
    features = Features.build(np.ravel([image, image.T]), ["brightness"])
    labels = np.repeat([0, 1], PIXELS)
    return Graph(
        "stripes", topology, features, labels, ("Across", "Down"), np.ravel([split, split.T])
    )


class Contest:
    """Two layers of each. For each epoch: predictions, test accuracy, and the first filters."""

    def __init__(self, seed: int = 0) -> None:
        runs = {"GCN": _gcn(seed), "CNN": _cnn(seed)}
        self.epochs = {name: list(run) for name, run in runs.items()}

    def accuracy(self, model: str) -> np.ndarray:
        test = graph().members("test")
        return np.array([(made == graph().labels)[test].mean() for made, _ in self.epochs[model]])


def _gcn(seed: int) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    # As in the CNN there is no weight decay, which would shrink the useless filter to zeros.
    settings = Settings(width=FILTERS, epochs=EPOCHS, rate=0.02, weight_decay=0, seed=seed)
    trainer = Trainer(graph(), settings)
    trainer.advance()
    middle = PIXELS // 2 + GRID_SIDE // 2
    around = middle + GRID_SIDE * STEPS[:, None] + STEPS
    blur = trainer.history.untrained.layers[0].adjacency[[middle]].toarray()[0, around]
    for trace in map(trainer.history.trace, trainer.history.epochs):
        yield trace.predicted, trace.layers[0].weights["weight"][0, :, None, None] * blur


@torch.enable_grad()
def _cnn(seed: int) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    random, task = np.random.default_rng(seed), NodeTask(graph())
    images = torch.tensor(graph().features.values).float().view(2, 1, GRID_SIDE, GRID_SIDE)
    first, second = glorot(FILTERS, 9, random), glorot(2, 9 * FILTERS, random)
    optimiser = torch.optim.Adam([first, second], lr=0.02)
    for _ in range(EPOCHS + 1):
        hidden = conv2d(images, first.view(FILTERS, 1, 3, 3), padding=1).relu()
        scores = conv2d(hidden, second.view(2, FILTERS, 3, 3), padding=1)
        scores = scores.permute(0, 2, 3, 1).flatten(0, 2)
        yield scores.argmax(dim=1).numpy(), first.detach().view(FILTERS, 3, 3).numpy().copy()
        optimiser.zero_grad()
        task.loss(scores, random).backward()
        optimiser.step()


_contest = cache(Contest)


def scene(subject: Subject, view: View) -> Scene:
    feeds = graph_feeds(subject) | {
        "images": Feed("stripes", _images),
        "contest": Feed("stripes", _curves),
    }
    models = []
    for name in ("GCN", "CNN"):
        feeds[f"{name}-calls"] = Feed("stripes", partial(_calls, name), ("epoch",))
        feeds[f"{name}-filter"] = Feed("stripes", partial(_filter, name), ("channel", "epoch"))
        calls = Panel(
            f"{name}-calls", "network", ("whole", f"{name}-calls"), options={"names": False}
        )
        models.append(column(calls, Panel(f"{name}-filter", "table", (f"{name}-filter",))))
    given = column(
        Panel("images", "network", ("whole", "images"), options={"names": False}),
        Panel("accuracy", "chart", ("contest",)),
    )
    channel = control("tabs", "channel", {k: str(k) for k in range(1, FILTERS + 1)})
    return Scene(
        "stripes",
        row(given, *models),
        feeds,
        (channel,),
        Timeline("epoch", list(range(EPOCHS + 1))),
    )


def _images(view: View) -> Bundle:
    return shaded(graph().features.values[:, 0], 1.5) | {
        "title": "Two images",
        "caption": "Each pixel must say whether its stripes run across or down.",
    }


def _curves(view: View) -> Bundle:
    looks = {"GCN": ("flag", "dash"), "CNN": ("coefficient", "solid")}
    lines = [
        Line(m, colour, _contest().accuracy(m), dash=dash) for m, (colour, dash) in looks.items()
    ]
    return line_chart(lines, xaxis={"range": [0, EPOCHS]}, yaxis=PERCENT) | {
        "title": "Test accuracy"
    }


def _calls(model: str, view: View) -> Bundle:
    epoch = min(view.epoch, EPOCHS)
    predicted = _contest().epochs[model][epoch][0]
    one, other = predicted.reshape(2, GRID_SIDE, GRID_SIDE)
    shown = marks(graph(), "prediction", predicted)
    return {
        "marks": {key: shown["marks"][key] for key in ("group", "styles")},
        "legend": [key for key in shown["legend"] if "shape" in key],
        "title": f"What the {model} says",
        "caption": f"{_contest().accuracy(model)[epoch]:.0%} right. {(one == other.T).sum()} of "
        f"{PIXELS} pixels get the same answer as their twin in the other image.",
    }


def _filter(model: str, view: View) -> Bundle:
    filters = _contest().epochs[model][min(view.epoch, EPOCHS)][1]
    rows = [
        [side, *(tinted(weight, weight / largest(filters)) for weight in line)]
        for side, line in zip(("above", "", "below"), filters[view.channel - 1], strict=True)
    ]
    free = "One learned number times a fixed blur" if model == "GCN" else "Nine learned numbers"
    title = f"The {model}'s filter {view.channel}"
    return table(["", "left", "", "right"], rows, "fill") | {"title": title, "caption": f"{free}."}
