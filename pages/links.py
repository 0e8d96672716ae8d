"""Predict friendships."""

from gnn_viz.ui import stage
from gnn_viz.ui.session import current
from gnn_viz.ui.settings_bar import settings_bar

workspace = current()
settings_bar(workspace, "links")
stage.show(workspace, "links")
