"""One HTML file with the player, its libraries and every bundle in it."""

import gzip
import re
from base64 import b64encode
from collections.abc import Sequence
from functools import cache
from html import escape

from gnn_viz.analysis.attention import head_count
from gnn_viz.analysis.neighbourhood import worth_a_look
from gnn_viz.analysis.walkthrough import Walkthrough
from gnn_viz.exports.cargo import Cargo
from gnn_viz.exports.freezing import Freezer
from gnn_viz.exports.templates import rendered
from gnn_viz.graphs.graph import Graph
from gnn_viz.lessons.classroom import Classroom
from gnn_viz.lessons.lesson import Lesson
from gnn_viz.state.pages import Page, RunPage
from gnn_viz.state.workspace import Workspace
from gnn_viz.training.recording import AnyRun
from gnn_viz.views.assets import ASSETS, PLAYER_STYLES
from gnn_viz.views.networks import whole
from gnn_viz.views.scene import Bundle, Scene
from gnn_viz.views.scenes.attention import attention_scene
from gnn_viz.views.scenes.embeddings import embeddings_scene
from gnn_viz.views.scenes.graph import graph_scene
from gnn_viz.views.scenes.links import links_scene
from gnn_viz.views.scenes.propagate import propagate_scene
from gnn_viz.views.scenes.train import train_scene
from gnn_viz.views.subject import Subject
from gnn_viz.views.view import View

# Compressed bytes of bundles, before base64 adds a third. The libraries come to 3.6 MB.
SMALL_BYTES, LARGE_BYTES, STEP_BYTES = 1.9e6, 9e6, 0.7e6
# Over all layers: the heads, and the messages x heads, whose arithmetic fits in a page.
MOST_HEADS, MOST_WEIGHTS = 16, 125_000


def of_graph(graph: Graph, view: View | None = None, first: str = "Propagate") -> bytes:
    subject, view = Subject(graph, portable=True), view or View(node=worth_a_look(graph))
    columns = Walkthrough(graph).strongest_columns(subject.centre(view))
    view = view.changed(columns=view.columns or columns)
    scenes = {"Graph": graph_scene(subject, view), "Propagate": propagate_scene(subject, view)}
    return _tabbed(graph.name, scenes, subject, view, {}, first)


def of_run(run: AnyRun, view: View | None = None, first: str = "") -> bytes:
    subject = Subject(run.graph, run, portable=True)
    view = view or View(node=worth_a_look(run.graph), epoch=run.result_epoch)
    view = view.changed(question="where", explaining=False, projection="linear", knocked=())
    view = view.changed(layer=subject.layer(view.layer), all_layers=False)
    allowed: dict[str, Sequence[object]] = {"colour": [view.colour], "all_layers": [False]}
    if run.settings.task == "links":
        scenes = {"Links": links_scene(subject, view)}
    else:
        scenes = {
            "Train": train_scene(subject, view),
            "Embeddings": embeddings_scene(subject, view),
        }
    note = ""
    if (layers := run.history.untrained.attending) and run.settings.task == "nodes":
        scenes["Attention"] = attention_scene(subject, view)
        heads, most = _heads_that_fit(subject), max(map(head_count, layers))
        view = view.changed(
            head=min(view.head, heads), attention_layer=min(view.attention_layer, len(layers))
        )
        allowed["head"] = range(heads + 1)
        note = f"It has the first {heads} of {most} heads." if heads < most else ""
    return _tabbed(f"{run.title} on {run.graph.name}", scenes, subject, view, allowed, first, note)


def _heads_that_fit(subject: Subject) -> int:
    counts, nodes = (
        list(map(head_count, subject.run.history.untrained.attending)),
        whole(subject).nodes,
    )
    room = min(MOST_HEADS, MOST_WEIGHTS // (subject.graph.topology.degree[nodes] + 1).sum())
    return max(
        k for k in range(1, max(counts) + 1) if k == 1 or sum(min(k, n) for n in counts) <= room
    )


def of_page(page: Page, workspace: Workspace) -> bytes:
    subject = page.subject(workspace)
    return _tabbed(
        subject.graph.name, {page.title: page.scene(workspace)}, subject, page.view(workspace), {}
    )


def of_lesson(lesson: Lesson) -> bytes:
    classroom, cargo, steps = Classroom({"lesson": lesson}), Cargo(), []
    for index in range(len(lesson.steps)):
        classroom.enter("lesson", index)
        workspace, page, subject = (
            classroom.workspace,
            classroom.page,
            classroom.workspace.untrained,
        )
        if not classroom.problem:
            subject = page.subject(workspace)
            if isinstance(page, RunPage):
                workspace.run(page.slot(workspace)).train_ahead()
        frozen = Freezer(classroom.scene(), subject, classroom.view(), cargo, {})
        steps.append(frozen.frozen(STEP_BYTES))
    return _page(lesson.title, cargo, {"pages": steps, "first": 0})


def framed(page: bytes, title: str) -> str:
    """For a notebook. A frame keeps each player apart from the others, and from Jupyter's keys."""
    look = "width: 100%; height: 640px; border: 1px solid #8884; border-radius: 8px"
    return (
        f'<iframe title="{escape(title)}" style="{look}" srcdoc="{escape(page.decode())}"></iframe>'
    )


def _tabbed(
    title: str,
    scenes: dict[str, Scene],
    subject: Subject,
    view: View,
    allowed: dict[str, Sequence[object]],
    first: str = "",
    note: str = "",
) -> bytes:
    cargo, pages = Cargo(), []
    budget = LARGE_BYTES if subject.large else SMALL_BYTES
    if len(drawn := whole(subject).nodes) < subject.graph.size:
        note += f" It covers {len(drawn):,} of {subject.graph.size:,} nodes."
    for done, (name, scene) in enumerate(scenes.items()):
        share = (budget - cargo.weight) / (len(scenes) - done)
        frozen = Freezer(scene, subject, view, cargo, allowed).frozen(share)
        pages.append(frozen | {"title": name, "note": f"{frozen['note']} {note}".strip()})
    return _page(
        title, cargo, {"pages": pages, "first": list(scenes).index(first) if first in scenes else 0}
    )


def _page(title: str, cargo: Cargo, contents: Bundle) -> bytes:
    text, arrays = cargo.packed(contents)
    files = {"contents": _squeezed(text), "arrays": _squeezed(arrays)}
    libraries = [
        "vis-network.js",
        "text.woff2",
        "maths.ttf",
        *(["plotly.js"] if b'"chart"' in text else []),
    ]
    files |= {name: _library(name) for name in libraries}
    styles = "".join(
        ASSETS[name].read_text(encoding="utf-8") for name in (*PLAYER_STYLES, "standalone.css")
    )
    page = rendered("page.html", title=title, files=files, styles=styles, modules=_modules())
    return page.encode()


def _squeezed(content: bytes) -> str:
    return b64encode(gzip.compress(content, 5, mtime=0)).decode()


@cache
def _library(name: str) -> str:
    return _squeezed(ASSETS[name].read_bytes())


@cache
def _modules() -> dict[str, str]:
    """An import map. Inside a data: URL, "./x.js" has nothing to be relative to."""
    own = {
        name: path
        for name, path in ASSETS.items()
        if path.parent.name == "player" and path.suffix == ".js"
    }
    sources = {
        name: re.sub(rb'"\./([\w-]+\.js)"', rb'"gnn-viz/\1"', path.read_bytes())
        for name, path in own.items()
    }
    return {
        f"gnn-viz/{name}": f"data:text/javascript;base64,{b64encode(source).decode()}"
        for name, source in sources.items()
    }
