"""The settings that matter most in a row, and the rest behind "More"."""

from functools import partial

import streamlit as st
import torch
from streamlit.delta_generator import DeltaGenerator

from gnn_viz.state.workspace import PRESET_INDEPENDENT, Workspace
from gnn_viz.training.applicability import explain_no_effect
from gnn_viz.training.models import MODELS
from gnn_viz.training.presets import PRESETS
from gnn_viz.ui.session import as_text
from gnn_viz.ui.widgets import field, mirrored

CUSTOM = "custom"
IN_THE_ROW = (
    "layers",
    "width",
    "heads",
    "rule",
    "aggregator",
    "order",
    "walk_length",
    "window",
    "rate",
)


def settings_bar(
    workspace: Workspace, purpose: str = "", in_the_row: tuple[str, ...] = IN_THE_ROW
) -> DeltaGenerator:
    """Returns the row, for a page to add to."""
    slot = workspace.slot(purpose)
    settings = workspace.settings(slot)
    change = partial(workspace.configure, slot)
    left_out = ("model", "task", *(() if torch.cuda.is_available() else ("device",)))
    names = [n for n in settings.options() if n not in left_out and settings.applies(n)]

    with (bar := st.container(horizontal=True, vertical_alignment="center", key="bar")):
        if (
            recorded := workspace.recordings.get(workspace.graph.training_key)
        ) and not slot.purpose:
            st.toggle(
                f"Your recorded {as_text(recorded.title)}",
                help="Turn this off to train our models on the same graph.",
                **mirrored("watching", workspace.watching, partial(setattr, workspace, "watching")),
            )
        if workspace.recording(slot):
            return bar
        st.selectbox(
            "Model",
            [key for key, entry in MODELS.items() if entry.attends or purpose != "attention"],
            format_func=lambda key: MODELS[key].title,
            width=172,
            **mirrored(
                "model", slot.model, lambda model: workspace.use(slot._replace(model=model))
            ),
        )
        is_custom = bool(workspace.chosen[slot].keys() - PRESET_INDEPENDENT)
        presets = PRESETS | ({CUSTOM: "Custom"} if is_custom else {})
        st.selectbox(
            "Preset",
            list(presets),
            format_func=presets.__getitem__,
            width=175,
            **mirrored(
                "preset",
                CUSTOM if is_custom else workspace.presets[slot],
                partial(workspace.use_preset, slot),
            ),
        )
        for name in filter(in_the_row.__contains__, names):
            field(
                settings,
                name,
                change,
                width=125 + 7 * len(settings.options()[name].label) + 20 * (name == "rule"),
                no_effect_reason=explain_no_effect(name, settings, workspace.graph),
            )
        with st.popover("More"), st.container(key="more", width=640):
            rest = [name for name in names if name not in in_the_row]
            for start in range(0, len(rest), 3):
                for place, name in zip(st.columns(3), rest[start : start + 3], strict=False):
                    with place:
                        reason = explain_no_effect(name, settings, workspace.graph)
                        field(settings, name, change, no_effect_reason=reason)
    return bar
