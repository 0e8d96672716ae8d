"""Step through the propagation rules."""

import streamlit as st

from gnn_viz.analysis.walkthrough import SHOWN_COLUMNS
from gnn_viz.ui import stage
from gnn_viz.ui.session import current
from gnn_viz.ui.widgets import field, mirrored

MOST_COLUMNS_OFFERED = 10_000

workspace = current()
features = workspace.graph.features
wide = features.width > SHOWN_COLUMNS
weighted = (workspace.graph.topology.weight != 1).any()

if wide or weighted:
    with st.container(horizontal=True, vertical_alignment="center", key="bar"):
        if wide:
            st.multiselect(
                "Columns",
                range(min(features.width, MOST_COLUMNS_OFFERED)),
                format_func=features.names.__getitem__,
                max_selections=SHOWN_COLUMNS,
                placeholder=f"The strongest {SHOWN_COLUMNS} at the selected node, or choose some",
                width=640,
                **mirrored(
                    "columns",
                    list(workspace.view.columns),
                    lambda columns: workspace.look(columns=tuple(columns)),
                ),
            )
        if weighted:
            field(workspace.view, "use_weights", workspace.look, width="content")

stage.show(workspace, "propagate")
