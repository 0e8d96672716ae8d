"""Widgets made from option fields. The workspace holds the values; widgets only mirror them."""

from collections.abc import Callable
from typing import Any

import streamlit as st

from gnn_viz.options import Options, written
from gnn_viz.state.workspace import Workspace
from gnn_viz.ui.session import as_text, attempt


def mirrored(key: str, value: object, change: Callable[[Any], object]) -> dict[str, Any]:
    """Arguments for a widget that shows `value`, and calls `change` with what the user enters."""
    st.session_state[key] = value
    return {"key": key, "on_change": lambda: attempt(change, st.session_state[key])}


def download(
    workspace: Workspace, label: str, name: str, make: Callable[[], bytes], **style: Any
) -> None:
    """The file is made only when it is asked for."""

    def locked() -> bytes:
        with workspace.lock:
            return make()

    st.download_button(label, locked, name, on_click="ignore", width="stretch", **style)


def field(
    options: Options,
    name: str,
    change: Callable[..., object],
    *,
    width: Any = "stretch",
    slider: bool = False,
    no_effect_reason: str | None = None,
) -> None:
    """The widget for one field. It calls `change(name=value)`, which checks the value."""
    spec = options.options()[name]
    key = f"{type(options).__name__.lower()}-{name}"
    value = getattr(options, name)
    if isinstance(value, tuple):
        common = mirrored(
            key, written(value), lambda text: change(**{name: spec.parsed(name, text)})
        )
    else:
        common = mirrored(key, value, lambda value: change(**{name: value}))
    common |= {"label": spec.label, "help": spec.help or None, "width": width}
    if no_effect_reason:
        # A switch that is on stays enabled, so that it can be turned off.
        is_on = isinstance(value, bool) and value != spec.default
        common |= {"disabled": not is_on, "help": as_text(f"No effect here: {no_effect_reason}.")}
        common["label"] = f"No effect: {spec.label}" if is_on else spec.label
    if spec.choices is not None:
        st.selectbox(options=[*spec.choices], format_func=spec.choices.__getitem__, **common)
    elif isinstance(spec.default, bool):
        st.toggle(**common)
    elif isinstance(value, tuple):
        st.text_input(**common)
    else:
        kind = type(spec.default)
        common |= {"step": kind(spec.step), "format": "%g" if kind is float else "%d"}
        if slider:
            st.slider(min_value=kind(spec.low), max_value=kind(spec.high), **common)
        else:
            # Given limits, the box would go on showing a value outside them, and never send it.
            st.number_input(**common)
