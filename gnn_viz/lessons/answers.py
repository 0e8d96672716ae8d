"""The questions that a step can ask. Each answer is read from the real computation."""

from collections.abc import Callable
from functools import partial

import numpy as np

from gnn_viz.analysis import attention, friends
from gnn_viz.errors import InputError
from gnn_viz.text import listed
from gnn_viz.views.scene import Bundle, Scene
from gnn_viz.views.subject import Subject
from gnn_viz.views.view import NO_NODE, View


def _numbers(*values: float) -> Bundle:
    said = ", ".join(f"{value:z.3f}".rstrip("0").rstrip(".") for value in values)
    return {"numbers": list(map(float, values)), "said": said if len(values) == 1 else f"[{said}]"}


def _choice(options: list[str], right: list[str]) -> Bundle:
    return {"options": list(dict.fromkeys(options)), "right": right, "said": listed(right)}


def _pair(subject: Subject, view: View) -> np.ndarray:
    if view.other in (NO_NODE, view.node) or view.other >= subject.graph.size:
        raise InputError("This question is about two nodes. Give the view `other`: a row, from 0.")
    return np.array([subject.centre(view), view.other])


def _degree(scene: Scene, subject: Subject, view: View) -> Bundle:
    return _numbers(subject.graph.topology.degree[subject.centre(view)])


def _common_friends(scene: Scene, subject: Subject, view: View) -> Bundle:
    links = friends.friendships(subject.graph.topology)
    return _numbers(*friends.common_neighbours(links, _pair(subject, view)[:, None]))


def _distance(scene: Scene, subject: Subject, view: View) -> Bundle:
    steps = friends.distance(friends.friendships(subject.graph.topology), *_pair(subject, view))
    if np.isinf(steps):
        raise InputError("No path joins the two nodes that this question is about.")
    return _numbers(steps)


def _heard(scene: Scene, subject: Subject, view: View) -> Bundle:
    if "field" not in scene.feeds:
        raise InputError("This question needs the Propagate page.")
    return _numbers(scene.bundle("field", view.changed(node=subject.centre(view)))["field"].sum())


def _worked(which: int, scene: Scene, subject: Subject, view: View) -> Bundle:
    """The first or the last of the worksheet's totals."""
    for name in scene.feeds.keys() & {"working", "inside"}:
        sheet = scene.bundle(name, view)["sheet"]
        rows = (row for step in sheet["steps"] for row in step["rows"] if row["role"] == "total")
        totals = [row["cells"][-1]["values"] for row in rows]
        return _numbers(*totals[which][sheet["nodes"].tolist().index(subject.centre(view))])
    raise InputError("This question needs a page that works through a node's arithmetic.")


def _prediction(scene: Scene, subject: Subject, view: View) -> Bundle:
    if subject.run.settings.task != "nodes":
        raise InputError("This question needs a model that predicts classes.")
    classes = subject.graph.classes
    return _choice(list(classes), [classes[subject.trace(view).predicted[subject.centre(view)]]])


def _most_attended(scene: Scene, subject: Subject, view: View) -> Bundle:
    layers, names = subject.trace(view).attending, subject.graph.topology.names
    if not layers:
        raise InputError("This question needs a model with attention.")
    heard = attention.head_mean(layers[0])[[subject.centre(view)]]
    most = heard.indices[np.isclose(heard.data, heard.data.max())]
    return _choice([names[k] for k in heard.indices], list(dict.fromkeys(names[k] for k in most)))


ANSWERS: dict[str, Callable[[Scene, Subject, View], Bundle]] = {
    "degree": _degree,
    "common-friends": _common_friends,
    "distance": _distance,
    "nodes-heard": _heard,
    "aggregate": partial(_worked, 0),
    "result": partial(_worked, -1),
    "prediction": _prediction,
    "most-attended": _most_attended,
}
