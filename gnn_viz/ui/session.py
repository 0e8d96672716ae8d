"""The visitor's workspace, as a page's script sees it."""

from collections.abc import Callable
from typing import Any

import streamlit as st

from gnn_viz.errors import InputError
from gnn_viz.graphs.catalogue import CATALOGUE
from gnn_viz.graphs.catalogue.download import fetch, needs_download
from gnn_viz.state.workspace import Workspace


def current() -> Workspace:
    if "workspace" not in st.session_state:
        st.session_state.workspace = Workspace()
        st.session_state.link = st.query_params.to_dict()
    workspace: Workspace = st.session_state.workspace
    return workspace


def attempt(change: Callable[..., object], *args: Any, **kwargs: Any) -> None:
    """Make a change from a widget's callback. A refusal is shown, and nothing is lost."""
    try:
        with current().lock:
            change(*args, **kwargs)
    except InputError as error:
        st.session_state.refusal = str(error)


def fetch_with_progress(name: str) -> None:
    """Download a catalogue graph's files if need be. This draws, so it is not for callbacks."""
    if not needs_download(name):
        return
    place, text = st.empty(), f"Downloading {CATALOGUE[name].title}…"
    try:
        place.progress(0, text)
        fetch(name, lambda share: place.progress(share, text))
    finally:
        place.empty()


def as_text(text: str) -> str:
    """Escape Streamlit's Markdown, so that users' text stays text."""
    return "".join(f"\\{c}" if c.isascii() and not c.isalnum() and c != " " else c for c in text)
