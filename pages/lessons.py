"""The lecture, a step at a time."""

from gnn_viz.ui import stage
from gnn_viz.ui.session import current

stage.show(current(), "lessons")
