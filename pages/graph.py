"""Pick a graph, its features and its labelled nodes."""

import numpy as np
import streamlit as st

from gnn_viz.graphs.features import FEATURE_KINDS
from gnn_viz.options import Option
from gnn_viz.state.workspace import parse_generator_options
from gnn_viz.ui import stage
from gnn_viz.ui.gallery import gallery
from gnn_viz.ui.graph_changes import noise_menu, offer_labels
from gnn_viz.ui.session import attempt, current
from gnn_viz.ui.widgets import field, mirrored

workspace = current()
graph, draft = workspace.graph, workspace.draft
generator_options = parse_generator_options(draft.recipe)
gallery(workspace)


def set_labelled_count(count: int | None) -> None:
    if count is None:
        workspace.edit(("given_split",))
        return
    largest_class_size = int(np.bincount(graph.labels + 1, minlength=2)[1:].max())
    limits = Option(1, "", low=1, high=largest_class_size)
    workspace.edit(("per_class", limits.checked("Labelled per class", count)))


with st.container(horizontal=True, vertical_alignment="center", key="bar"):
    st.selectbox(
        "Features",
        list(FEATURE_KINDS),
        format_func=FEATURE_KINDS.__getitem__,
        width=172,
        **mirrored(
            "features",
            (draft.latest("features") or ["given"])[-1],
            lambda kind: workspace.edit(("features", kind)),
        ),
    )
    if graph.classes:
        count = draft.latest("per_class", "given_split", "communities")[1:]
        st.number_input(
            "Labelled per class",
            step=1,
            value=None,
            placeholder="as given",
            width=250,
            **mirrored("per-class", count[0] if count else None, set_labelled_count),
        )
    else:
        offer_labels(workspace)
    noise_menu(workspace)
    if generator_options:
        for name in generator_options.options():
            field(
                generator_options,
                name,
                workspace.regenerate,
                width=150 if name == "size" else 205,
                slider=True,
            )
    st.button(
        "Reset",
        type="tertiary",
        help="Undo every change to this graph.",
        on_click=attempt,
        args=[workspace.restore],
    )
    if not generator_options:
        st.space("stretch")
        st.page_link("pages/lessons.py", label="**New to this? Start the lessons →**")

stage.show(workspace, "graph")
