"""The header's menu of earlier runs."""

import streamlit as st

from gnn_viz.state.runs import MOST_RUNS, Kept
from gnn_viz.state.workspace import Workspace
from gnn_viz.training.presets import settings_for
from gnn_viz.ui.gallery import title_of
from gnn_viz.ui.session import as_text, attempt


def runs_menu(workspace: Workspace) -> None:
    # Opening it reruns the script, which has not heard of what the player trained since.
    menu = st.popover("Runs", key="runs-menu", on_change="rerun")
    if not menu.open:
        return
    with menu:
        st.caption(
            f"Your last {MOST_RUNS} trained runs. Each comes back with its graph and settings."
        )
        for kept in [*workspace.recordings.values(), *workspace.runs.trained]:
            label = f"**{kept.title}** on {as_text(_particulars(kept))}"
            st.button(
                label,
                key=kept.subject.run.key,
                on_click=_return_to,
                args=[workspace, kept],
                width="stretch",
            )


def _return_to(workspace: Workspace, kept: Kept) -> None:
    attempt(workspace.return_to, kept)
    st.session_state["runs-menu"] = False


def _particulars(kept: Kept) -> str:
    if kept.subject.recorded:
        return f"{kept.draft.graph.name}, recorded"
    graph, settings = kept.draft.graph, kept.trainer.settings
    usual = settings_for(graph, model=settings.model).values()
    changes = [
        f"{name} {value}" for name, value in settings.values().items() if value != usual[name]
    ]
    edits = [f"{len(kept.draft.edits)} edits"] if kept.draft.edits else []
    return ", ".join([title_of(graph.name), *edits, *changes[:3]])
