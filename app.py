"""Start with `streamlit run app.py`."""

from pathlib import Path

import streamlit as st

from gnn_viz.ui import shell
from gnn_viz.ui.housekeeping import housekeeping
from gnn_viz.ui.routes import routes


def main() -> None:
    shell.run(Path(__file__).parent / "pages")


app = st.App(main, routes=routes(), lifespan=housekeeping)
