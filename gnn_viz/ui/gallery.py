"""Choosing a graph: the gallery, the menu in the header, and the download that may follow."""

import streamlit as st

from gnn_viz.errors import InputError
from gnn_viz.graphs.catalogue import CATALOGUE
from gnn_viz.graphs.catalogue.download import needs_download
from gnn_viz.graphs.drafts import BLANK
from gnn_viz.state.workspace import Workspace
from gnn_viz.ui.routes import prefix
from gnn_viz.ui.session import fetch_with_progress
from gnn_viz.ui.widgets import mirrored


def _ask_for(name: str) -> None:
    # Opened by the script and not by this callback, which could not show a progress bar.
    st.session_state.wanted_graph = name


def open_wanted_graph(workspace: Workspace) -> None:
    name = st.session_state.pop("wanted_graph", None)
    if name is None or name == workspace.graph.name:
        return
    try:
        fetch_with_progress(name)
        workspace.open_named(name)
    except InputError as error:
        st.session_state.refusal = f"{title_of(name)} was not opened. {error}"


def title_of(name: str) -> str:
    return CATALOGUE[name].title if name in CATALOGUE else "My drawing" if name == BLANK else name


def graph_menu(workspace: Workspace) -> None:
    st.selectbox(
        "Graph",
        list(CATALOGUE | workspace.drafts),
        format_func=title_of,
        label_visibility="collapsed",
        width=172,
        **mirrored("graph-menu", workspace.graph.name, _ask_for),
    )


def gallery(workspace: Workspace) -> None:
    with st.container(horizontal=True, gap="xsmall", key="gallery"):
        for name, entry in CATALOGUE.items():
            download = " :material/download:" if needs_download(name) else ""
            st.button(
                f"![]({prefix()}/assets/thumbnails/{name}.png) "
                f"**{entry.title}{download}** {entry.good_for}",
                key=f"open-{name}",
                type="primary" if name == workspace.graph.name else "secondary",
                on_click=_ask_for,
                args=[name],
                width="stretch",
            )
