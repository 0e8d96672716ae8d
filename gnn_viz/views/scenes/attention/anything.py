"""Whether attention differs from a plain mean: entropy, classes, and how alike the heads are."""

import numpy as np

from gnn_viz.analysis import attention
from gnn_viz.analysis.ranks import rank_correlations
from gnn_viz.text import fixed
from gnn_viz.views.charts import figure, themed
from gnn_viz.views.scene import Bundle, Feed, Panel, column, remark, row
from gnn_viz.views.scenes.attention.where import WHICH, chosen, tones
from gnn_viz.views.subject import Subject
from gnn_viz.views.tables import table, tinted
from gnn_viz.views.view import View

BINS, MOST_CLASSES, MOST_EDGES, MOST_HEADS = 16, 8, 5, 16
NEARLY_ALL = 0.97

PANELS = row(
    column(
        Panel("entropy", "chart", ("entropy",), options={"still": True}),
        Panel("sharpest", "table", ("sharpest",), 0),
    ),
    column(
        Panel("by-class", "table", ("by-class",)),
        Panel("likeness", "table", ("likeness",)),
    ),
    question="anything",
)


def anything_feeds(subject: Subject) -> dict[str, Feed]:
    key, by_layer = subject.run.key, ("attention_layer", "epoch")
    return {
        "entropy": Feed(key, lambda view: _entropy(subject, view), by_layer),
        "sharpest": Feed(key, lambda view: _sharpest(subject, view), WHICH),
        "by-class": Feed(key, lambda view: _by_class(subject, view), WHICH),
        "likeness": Feed(key, lambda view: _likeness(subject, view), by_layer),
    }


def _entropy(subject: Subject, view: View) -> Bundle:
    title = "Entropy of each node's attention"
    entropy, uniform = attention.entropies(chosen(subject, view)[0])
    if not len(uniform):
        return remark(title, "No node has more than one sender to choose from.")
    # Uniform entropies such as 1 and 2 bits fall in the middle of a bin, and not on its edge.
    width = np.ceil(uniform.max()) / BINS
    bins = (np.arange(BINS + 2) - 0.5) * width
    heads = entropy.T[:MOST_HEADS]
    across = min(len(heads), 2 if len(heads) <= 4 else 4)
    traces, axes, labels = [], dict[str, Bundle](), []
    for k, head in enumerate(heads):
        n = str(k + 1) if k else ""
        for values, colour, share in ((uniform, "faint", 1), (head, "coefficient", 0.55)):
            bars = {"type": "bar", "x": bins[1:] - width / 2, "y": np.histogram(values, bins)[0]}
            look = {"marker": {"color": themed(colour)}, "width": share * width}
            traces.append(bars | look | {"xaxis": f"x{n}", "yaxis": f"y{n}"})
        axes |= {
            f"xaxis{n}": {"nticks": 5},
            f"yaxis{n}": {"nticks": 3, "matches": (k and "y") or None},
        }
        place = {"xref": f"x{n} domain", "yref": f"y{n} domain", "x": 1, "y": 1}
        labels.append(place | {"text": f"head {k + 1}", "showarrow": False})
    grid = {"rows": -(-len(heads) // across), "columns": across, "pattern": "independent"}
    kept = entropy.sum(axis=0) / uniform.sum()
    verdict = (
        "Attention is close to uniform: even the sharpest head"
        if kept.min() > NEARLY_ALL
        else "Attention is selective: the sharpest head"
    )
    return {
        "title": title,
        "aside": "nodes, by bits",
        "figure": figure(traces, barmode="overlay", grid=grid, annotations=labels, **axes),
        "legend": [
            {"label": "learned", "colour": "coefficient", "shape": 1},
            {"label": "if uniform", "colour": "faint", "shape": 1},
        ],
        "caption": f"{verdict}, number {kept.argmin() + 1}, has {kept.min():.1%} of the entropy "
        "that a plain mean would have.",
    }


def _sharpest(subject: Subject, view: View) -> Bundle:
    (layer, head), names = chosen(subject, view), subject.graph.topology.names
    ratio, weight = attention.times_uniform(layer, head), attention.weights(layer, head)
    top = np.argsort(-ratio, kind="stable")[:MOST_EDGES]
    ends = zip(layer.sources[top], layer.targets[top], strict=True)
    rows: list[list[object]] = [
        ["× uniform", *(tinted(ratio[k], tones(ratio[k])) for k in top)],
        ["Weight", *(fixed(weight[k]) for k in top)],
    ]
    return table(["Furthest above uniform", *(f"{names[s]} → {names[t]}" for s, t in ends)], rows)


def _by_class(subject: Subject, view: View) -> Bundle:
    graph = subject.graph
    given, uniform = attention.between_classes(*chosen(subject, view), graph)
    names = [*graph.classes, "No label"]
    listeners, senders = (np.flatnonzero(uniform.sum(axis=a))[:MOST_CLASSES] for a in (1, 0))
    if not len(senders):
        return remark("Class to class", "This graph has no edges.")
    with np.errstate(invalid="ignore"):
        ratio = given / uniform
        same = np.eye(len(graph.classes), dtype=bool)
        inside, across = (
            given[:-1, :-1][m].sum() / uniform[:-1, :-1][m].sum() for m in (same, ~same)
        )
    rows = [[names[i], *(tinted(r, tones(r)) for r in ratio[i, senders])] for i in listeners]
    caption = (
        f"Edges within a class get {fixed(inside)} × uniform, and edges between classes "
        f"{fixed(across)}. Self-loops are left out."
    )
    if np.isnan(inside) and np.isnan(across):
        caption = "No edge joins two labelled nodes. Self-loops are left out."
    head = ["listener ↓  sender →", *(names[k] for k in senders)]
    aside = "× uniform" + (len(names) > MOST_CLASSES + 1) * f"; the first {MOST_CLASSES} classes"
    return table(head, rows, "fill") | {
        "title": "Class to class",
        "aside": aside,
        "caption": caption,
    }


def _likeness(subject: Subject, view: View) -> Bundle:
    title, preferences = "How alike the heads are", attention.preferences(chosen(subject, view)[0])
    heads = min(preferences.shape[1], MOST_HEADS)
    if heads == 1:
        return remark(title, "This layer has one head.")
    some = preferences[:, :heads]
    likeness = rank_correlations(some, some)
    rows = [[f"Head {k}", *map(tinted, line)] for k, line in enumerate(likeness, 1)]
    mean = likeness[np.triu_indices(heads, 1)].mean()
    return table(["", *map(str, range(1, heads + 1))], rows, "fill") | {
        "title": title,
        "aside": f"rank correlation of × uniform; {fixed(mean)} on average",
    }
