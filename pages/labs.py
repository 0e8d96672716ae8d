"""Experiments on what goes wrong, and single layers to work by hand."""

import streamlit as st

from gnn_viz.ui import stage
from gnn_viz.ui.session import current
from gnn_viz.ui.widgets import mirrored
from gnn_viz.views.view import LABS, LABS_OWN

workspace = current()

with st.container(horizontal=True, key="bar"):
    st.segmented_control(
        "Lab",
        list(LABS),
        format_func=LABS.__getitem__,
        required=True,
        label_visibility="collapsed",
        width="stretch",
        **mirrored(
            "lab",
            workspace.view.lab,
            lambda lab: workspace.look(lab=lab, weights=(), lab_node=LABS_OWN),
        ),
    )

stage.show(workspace, "labs")
