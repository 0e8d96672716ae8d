"""What a saved run, a URL or a lesson opens as, in JSON-compatible values.

This module alone knows the package's internals. Keys are external names, so a refactoring may
change these functions but never a release's `expected.json`.
"""

import numpy as np

import gnn_viz as gv
from gnn_viz.graphs.features import dense
from gnn_viz.graphs.readers import File
from gnn_viz.lessons.classroom import Classroom
from gnn_viz.lessons.lesson import Step, read_lesson
from gnn_viz.state.opening import open_work
from gnn_viz.state.pages import PAGES, LabPage, RunPage
from gnn_viz.state.workspace import Workspace
from gnn_viz.training.saving import read_work

RESUMED_EPOCHS = 2
# View fields that a URL sets, under their parameter names where those differ.
VIEW_PARAMETERS = {"rule": "stage", "use_weights": "weighted", "node": "row"}
UNSAVED_VIEW_FIELDS = {"clicking", "tool", "brush", "speed", "answered", "epoch"}


def summarise_array(values):
    """The shape, and two sums whose weights differ for every entry."""
    flat = np.asarray(values, dtype=float).ravel()
    index = np.arange(len(flat))
    return {"shape": list(np.shape(values)), "sums": [flat @ np.sin(index), flat @ np.cos(index)]}


def snapshot_graph(graph):
    columns = graph.nodes.fillna("").to_dict("list") | graph.edges.to_dict("list")
    return {
        "directed": graph.directed,
        "classes": list(graph.classes),
        "features": summarise_array(dense(graph.features.values)),
        **{name: "|".join(map(str, values)) for name, values in columns.items()},
    }


def snapshot_results(run, is_recorded):
    trace = run._trainer.history.untrained
    layers = range(1, len(trace.layers) + 1)
    return {
        "settings": None if is_recorded else run.settings.values(),
        "epoch": run.epoch,
        "has_stop_reason": run.stop_reason is not None,
        "metrics": run.metrics.fillna(-1).to_dict("list"),
        "untrained_output": summarise_array(run.embedding(0)),
        "embeddings": [summarise_array(run.embedding(layer=layer)) for layer in layers],
        "attention": summarise_array(run.attention()["weight"]) if trace.attending else None,
    }


def snapshot_page(workspace, page):
    subject, view = page.subject(workspace), page.view(workspace)
    # A lab's graph is part of the app, and not of what the user saved.
    snapshot = {} if isinstance(page, LabPage) else {"graph": snapshot_graph(subject.graph)}
    if isinstance(page, RunPage):
        record = workspace.run(page.slot(workspace))
        while record.owed:
            record.train(0, 0, np.inf)
        view = view.changed(layer=subject.layer(view.layer))
        run = snapshot_results(gv.Run(subject.run), subject.recorded)
        snapshot |= {"run": run, "displayed_epoch": record.epoch}
    excluded = UNSAVED_VIEW_FIELDS | (set() if isinstance(page, RunPage) else {"layer"})
    values = {VIEW_PARAMETERS.get(k, k): v for k, v in view.values().items() if k not in excluded}
    return snapshot | {"view": values}


def snapshot_archive(path):
    """A .gnnviz file as Python reads it, as the app opens it, and after more training."""
    work, workspace = read_work(File.at(path)), Workspace()
    open_work(work, workspace)
    is_link_task = work.trainer and work.trainer.settings.task == "links"
    page = PAGES["graph" if work.trainer is None else "links" if is_link_task else "train"]
    snapshot = snapshot_page(workspace, page)
    snapshot["positions"] = summarise_array(gv.load(path).topology.positions)
    if snapshot.get("run", {}).get("settings") and not work.trainer.stop_reason:
        run = gv.load_run(path)
        run.resume(RESUMED_EPOCHS)
        snapshot["resumed_loss"] = run.metrics["loss"].tolist()[-RESUMED_EPOCHS:]
    return snapshot


def snapshot_url(url, graph_file):
    """`graph_file` is opened first if the URL names a file."""
    address = Step("", url)
    if address.page == "lessons":
        classroom = Classroom()
        classroom.follow(address.link)
        return {"lesson": classroom.name, "step": classroom.index + 1}
    workspace = Workspace()
    if "file" in address.link:
        workspace.open_file(gv.load(graph_file))
    PAGES[address.page].follow(address.link, workspace)
    return snapshot_page(workspace, PAGES[address.page])


def snapshot_lesson(path):
    lesson = read_lesson(File.at(path))
    classroom, steps = Classroom({"saved": lesson}), []
    for index, step in enumerate(lesson.steps):
        classroom.enter("saved", index)
        snapshot = {"title": step.title, "text": step.text, "task": step.task}
        snapshot |= {"panels": step.panels, "error": classroom.problem}
        snapshot |= snapshot_page(classroom.workspace, classroom.page)
        if step.question:
            story = classroom.scene().bundle("story", classroom.view())
            snapshot |= {"answer": story["question"]["said"], "hide": step.question.hide}
        steps.append(snapshot)
    return {"title": lesson.title, "steps": steps}


def snapshot_fixture(directory, name):
    """`name` is a file in a release's `directory`, or a line of its `urls.txt`."""
    if name.endswith(".gnnviz"):
        return snapshot_archive(directory / name)
    if name.endswith(".toml"):
        return snapshot_lesson(directory / name)
    return snapshot_url(name, directory / "graph-only.gnnviz")
