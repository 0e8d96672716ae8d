"""The player's place on a page."""

from uuid import uuid4

import streamlit as st

from gnn_viz.state.workspace import Workspace
from gnn_viz.ui.routes import prefix
from gnn_viz.ui.showing import Showing, has_unsaved_lesson
from gnn_viz.views.encoding import encode

STUB = """
export default function ({ parentElement, data }) {
  const message = JSON.parse(data);
  const address = `${location.origin}${message.prefix}/assets/app.js`;
  import(address).then((app) => app.mount(parentElement, message));
}
"""


def show(workspace: Workspace, name: str) -> None:
    """Hand the page's scene to the player, which outlives reruns and page switches."""
    showing = Showing(workspace, name)
    message = {
        "prefix": prefix(),
        "token": workspace.token,
        "page": name,
        "scene": showing.spec(),
        "link": showing.link(),
        "unsaved": has_unsaved_lesson(workspace),
        "train": st.session_state.pop("start_training", False),
        # Streamlit does not deliver a message equal to the last, though the player has moved on.
        "nonce": uuid4().hex,
    }
    player = st.components.v2.component("gnn_viz_player", js=STUB, isolate_styles=False)
    player(data=encode(message), key="player")
    st.session_state.staged = True
