"""What surrounds every page: the menu, the graph chooser, and messages."""

from pathlib import Path

import streamlit as st

from gnn_viz.errors import InputError
from gnn_viz.state.links import describe
from gnn_viz.state.pages import PAGES
from gnn_viz.state.workspace import Workspace
from gnn_viz.ui.gallery import graph_menu, open_wanted_graph
from gnn_viz.ui.graph_changes import offer_labels
from gnn_viz.ui.launching import START
from gnn_viz.ui.lesson_menus import lesson_files_menu
from gnn_viz.ui.runs_menu import runs_menu
from gnn_viz.ui.save_menu import save_menu
from gnn_viz.ui.session import as_text, current, fetch_with_progress
from gnn_viz.ui.showing import LESSONS, classroom_of

HERE = Path(__file__).parent
TITLES = {"graph": "Graph", LESSONS: "Lessons"} | {name: p.title for name, p in PAGES.items()}


def run(scripts: Path) -> None:
    """Run the page that the address names, from its script in `scripts`."""
    st.set_page_config(page_icon=HERE / "icon.svg", layout="wide")
    st.logo(HERE / "logo.svg")
    st.html(HERE / "shell.css")
    page = st.navigation(
        [st.Page(scripts / f"{name}.py", title=title) for name, title in TITLES.items()],
        position="top",
    )
    st.set_page_config(page_title=f"{page.title} · gnn-viz")
    workspace, name = current(), page.url_path or "graph"
    with workspace.lock:
        with st.container(key="messages"):
            _arrive(workspace, name)
            open_wanted_graph(workspace)
            if refusal := st.session_state.pop("refusal", None):
                st.warning(as_text(refusal))
        with st.container(key="corner", horizontal=True, gap="xsmall"):
            if name == LESSONS:
                lesson_files_menu(workspace)
            elif name == "labs":
                save_menu(workspace, name)
            else:
                graph_menu(workspace)
                runs_menu(workspace)
                save_menu(workspace, name)
        try:
            page.run()
        except InputError as error:
            st.warning(as_text(str(error)))
            if not workspace.graph.classes:
                offer_labels(workspace)
        if not st.session_state.pop("staged", False):
            # No player is on this page to keep the address up to date.
            st.query_params.from_dict(describe(workspace, workspace.slot()))
        for message in workspace.runs.take_news():
            st.toast(as_text(message))


def _arrive(workspace: Workspace, page: str) -> None:
    """The address is read once, when a visitor arrives. From then on the player writes it."""
    if (link := st.session_state.pop("link", None)) is None:
        return
    try:
        first_page = START.begin(workspace)
        if link and page == LESSONS:
            classroom_of(workspace).follow(link)
        elif link:
            fetch_with_progress(link.get("graph", ""))
            PAGES[page].follow(link, workspace)
    except InputError as error:
        st.session_state.refusal = f"The link could not be followed in full. {error}"
    else:
        if not link and page == "graph" != first_page:
            st.switch_page(f"pages/{first_page}.py")
