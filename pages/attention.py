"""See where attention goes."""

from gnn_viz.ui import stage
from gnn_viz.ui.graph_changes import noise_menu
from gnn_viz.ui.session import current
from gnn_viz.ui.settings_bar import settings_bar

workspace = current()
with settings_bar(workspace, "attention", in_the_row=("layers", "width", "heads")):
    noise_menu(workspace)
stage.show(workspace, "attention")
