"""Change the graph, and see what that does to propagation and to a trained model."""

import streamlit as st

from gnn_viz.graphs.drafts import BLANK
from gnn_viz.ui import stage
from gnn_viz.ui.session import attempt, current

workspace = current()

with st.container(horizontal=True, key="bar"):
    st.button("Start from blank", on_click=attempt, args=[workspace.open_named, BLANK, True])
    if (kept := workspace.last_trained) and st.button("Retrain on this graph", type="primary"):
        workspace.use_settings(kept.trainer.settings)
        st.session_state.start_training = True
        st.switch_page("pages/train.py")

stage.show(workspace, "edit")
