"""Widgets that change the whole graph at once."""

import streamlit as st

from gnn_viz.state.workspace import Workspace
from gnn_viz.ui.session import attempt
from gnn_viz.ui.widgets import mirrored


def noise_menu(workspace: Workspace) -> None:
    share = (workspace.draft.latest("noise_edges") or (0, 0.0))[1]
    st.selectbox(
        "Noise edges",
        sorted({0.0, 0.25, 0.5, 1.0, 2.0, share}),
        format_func=lambda share: f"+{share:.0%}" if share else "None",
        help="Join strangers at random, and see whether attention learns to ignore them.",
        width=190,
        **mirrored("noise", share, workspace.set_noise),
    )


def offer_labels(workspace: Workspace) -> None:
    with st.container(horizontal=True, width="content"):
        st.button(
            "Use detected communities as labels",
            type="primary",
            on_click=attempt,
            args=[workspace.edit, ("communities",)],
        )
        if st.button("Label nodes by clicking"):
            workspace.look(tool="label")
            st.switch_page("pages/edit.py")
