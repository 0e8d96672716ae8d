"""The header's Save menu: the work, its tables, and things to teach with."""

from collections.abc import Callable
from functools import partial
from pathlib import PurePath
from typing import Any

import pandas as pd
import streamlit as st

from gnn_viz.api.run import Run
from gnn_viz.errors import InputError
from gnn_viz.exports import html, latex
from gnn_viz.exports.animation import to_gif
from gnn_viz.exports.exercises import exercise_sheet
from gnn_viz.exports.script import can_script, to_script
from gnn_viz.graphs.exports import to_csv, to_graphml
from gnn_viz.lessons.lesson import STEP_PAGES
from gnn_viz.state.links import describe, fits_in_link
from gnn_viz.state.pages import PAGES, ComparePage, Page, RunPage
from gnn_viz.state.runs import Kept
from gnn_viz.state.workspace import Slot, Workspace
from gnn_viz.training.saving import Work, pack_work
from gnn_viz.ui.lesson_menus import add_step_form
from gnn_viz.ui.widgets import download
from gnn_viz.views.subject import Subject


def save_menu(workspace: Workspace, name: str) -> None:
    menu = st.popover("Save", key="save-menu", on_change="rerun")
    if script := st.session_state.pop("script", None):
        _show_code(script)
    if not menu.open:
        return
    with menu, st.container(width=340 if name == "labs" else 680):
        *left, right = st.columns(1 if name == "labs" else 2)
        for place in left:
            with place, st.container(gap="xsmall"):
                _work_downloads(workspace, PAGES[name])
        with right, st.container(gap="xsmall"):
            _teaching_downloads(workspace, name)
        page = PAGES[name]
        if name not in STEP_PAGES:
            st.caption("This page cannot be a step of a lesson.")
        elif isinstance(page, RunPage) and workspace.recording(page.slot(workspace)):
            st.caption("A recorded run cannot be a step of a lesson, which trains its runs again.")
        else:
            add_step_form(workspace, name)


def _work_downloads(workspace: Workspace, page: Page) -> None:
    slot = page.slot(workspace)
    kept = workspace.found(slot)
    offer = partial(_offer, workspace)
    contents = f"Graph and {kept.title}" if kept else "Graph"
    offer(f"{contents} (.gnnviz)", ".gnnviz", lambda: _work(workspace, slot, kept), type="primary")
    if (earlier := workspace.last_trained) and not (kept and kept.subject.run.epoch):
        work = Work(earlier.draft.graph, earlier.trainer)
        label = f"Earlier {earlier.title}, on its own graph (.gnnviz)"
        offer(label, "-earlier.gnnviz", lambda: pack_work(work))
    offer("Graph (GraphML)", ".graphml", lambda: to_graphml(workspace.as_arranged().graph))
    for name, table in _tables(kept).items() if kept else ():
        offer(f"{name.capitalize()} (CSV)", f"-{name}.csv", table)
    if isinstance(page, ComparePage):
        st.caption("A link to this page holds the graph, but not the comparison.")
    elif fits_in_link(workspace):
        st.caption("To share this view, copy the address bar: the link holds all of it.")
    else:
        st.caption("A link cannot carry this graph. Whoever opens the link needs the file too.")


def _teaching_downloads(workspace: Workspace, name: str) -> None:
    """Only what can be made is offered, since a download has no way to show a refusal."""
    page, offer = PAGES[name], partial(_offer, workspace)
    try:
        scene, subject, view = page.scene(workspace), page.subject(workspace), page.view(workspace)
    except InputError:
        return
    web_page = "that needs no server (HTML)"
    if name in ("train", "embeddings", "attention"):
        offer(
            f"This run, as a page {web_page}",
            ".html",
            lambda: html.of_run(subject.run, view, page.title),
            subject,
        )
        offer(
            "Trajectories (GIF)",
            ".gif",
            lambda: to_gif(subject, subject.layer(view.layer)),
            subject,
        )
    elif name in ("graph", "propagate", "edit"):
        offer(
            f"Propagation, as a page {web_page}",
            ".html",
            lambda: html.of_graph(subject.graph, view),
            subject,
        )
    elif name in ("labs", "links", "sampling"):
        offer(
            f"This view, as a page {web_page}",
            ".html",
            lambda: html.of_page(page, workspace),
            subject,
        )
    if not subject.recorded and (worksheets := latex.worksheets_on_show(scene, view)):
        node, names = subject.centre(view), subject.graph.topology.names
        offer(
            "The selected node's arithmetic (LaTeX)",
            ".tex",
            lambda: latex.to_latex([make()["sheet"] for make in worksheets], node, names).encode(),
            subject,
        )
    if name != "labs":
        offer(
            "Exercises with answers, to print (HTML)",
            "-exercises.html",
            lambda: exercise_sheet(subject, view).encode(),
        )
    if subject.source and can_script(subject.run):
        st.button("Show the code", width="stretch", on_click=_ask_for_code, args=[subject])
    st.caption("For a picture as SVG or PNG, point at it, and use the buttons in its corner.")


def _ask_for_code(subject: Subject) -> None:
    # The menu closes first, or it would cover the dialog.
    st.session_state.update({"save-menu": False, "script": to_script(subject.trainer)})


@st.dialog("The same run in PyTorch Geometric", width="large")
def _show_code(script: str) -> None:
    st.download_button("Download", script, "train.py", on_click="ignore")
    st.code("\n".join(line[:200] for line in script.splitlines()), height=520)


def _offer(
    workspace: Workspace,
    label: str,
    suffix: str,
    make: Callable[[], bytes],
    about: Subject | None = None,
    **style: Any,
) -> None:
    name = PurePath((about or workspace.untrained).graph.name).stem + suffix
    download(workspace, label, name, make, **style)


def _work(workspace: Workspace, slot: Slot, kept: Kept | None) -> bytes:
    view = {k: v for k, v in describe(workspace, slot).items() if k != "edits"}
    return pack_work(Work(workspace.as_arranged().graph, kept.subject.run if kept else None, view))


def _tables(kept: Kept) -> dict[str, Callable[[], bytes]]:
    """Each at the epoch on screen."""
    run = Run(kept.subject.run)

    def embeddings() -> pd.DataFrame:
        layers = [
            pd.DataFrame(run.embedding(kept.epoch, layer)).rename(
                columns=lambda k, n=layer: f"layer{n}_{k + 1}"
            )
            for layer in range(1, kept.subject.run.depth + 1)
        ]
        return pd.concat([run.graph.nodes[["id", "name"]], *layers], axis=1)

    def predictions() -> pd.DataFrame:
        return run.graph.nodes[["id", "name"]].join(run.predictions(kept.epoch).drop(columns="id"))

    tables = {
        "predictions": lambda: to_csv(predictions()),
        "embeddings": lambda: to_csv(embeddings()),
    }
    if kept.subject.run.settings.task == "links":
        del tables["predictions"]
    if kept.subject.run.history.untrained.attending:
        tables["attention"] = lambda: to_csv(run.attention(kept.epoch))
    return tables
