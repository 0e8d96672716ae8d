"""GraphSAGE's sampled neighbours, and nodes that training never saw."""

import streamlit as st

from gnn_viz.ui import stage
from gnn_viz.ui.session import current
from gnn_viz.ui.settings_bar import settings_bar

workspace = current()
with settings_bar(workspace, "sampling", in_the_row=("fan_out", "batch_size", "unseen")):
    if st.button("Add a node", help="Draw one by hand, and see what the trained model calls it."):
        workspace.look(tool="draw", beside="what-if")
        st.switch_page("pages/edit.py")
stage.show(workspace, "sampling")
