"""Inside a node: the worksheet of whichever layer is on show."""

from collections.abc import Callable

import numpy as np
import scipy.sparse as sp

from gnn_viz.errors import InputError
from gnn_viz.nn import cheb, deepwalk, gat, gatv2, gcn, gin, linear, sage
from gnn_viz.training.recording import NOT_OURS
from gnn_viz.views.networks import whole
from gnn_viz.views.scene import Bundle
from gnn_viz.views.subject import Subject
from gnn_viz.views.view import View
from gnn_viz.views.worksheets.common import Inside, Worked, softmax_step
from gnn_viz.views.worksheets.gat import gat_steps
from gnn_viz.views.worksheets.gcn import gcn_steps
from gnn_viz.views.worksheets.others import cheb_steps, gin_steps, linear_steps, table_steps
from gnn_viz.views.worksheets.sage import lstm_steps, mean_steps, pool_steps
from gnn_viz.views.worksheets.sheet import Sheet

TEMPLATES: dict[type | None, Callable[[Inside], Worked]] = {
    gcn.GCNLayer: gcn_steps,
    gat.GATLayer: gat_steps,
    gatv2.GATv2Layer: gat_steps,
    sage.MeanSAGELayer: mean_steps,
    sage.PoolSAGELayer: pool_steps,
    sage.LSTMSAGELayer: lstm_steps,
    gin.GINLayer: gin_steps,
    cheb.ChebLayer: cheb_steps,
    linear.LinearLayer: linear_steps,
    deepwalk.EmbeddingTable: table_steps,
}


def sheet_for(subject: Subject, view: View, adjacency: sp.csr_array) -> Sheet:
    """Every node of a small graph, so that hovering needs no server; one node of a large one."""
    nodes = np.array([subject.centre(view)]) if subject.close_ups else whole(subject).nodes
    return Sheet(adjacency, nodes)


def look_inside(subject: Subject, view: View, depth: int, head: int) -> Inside:
    trace = subject.trace(view)
    sheet = sheet_for(subject, view, trace.layers[depth - 1].adjacency)
    return Inside(subject.graph, trace, depth, head, sheet)


def inside_node(subject: Subject, view: View) -> Bundle:
    if subject.recorded:
        raise InputError(f"There is no arithmetic to show inside a node. {NOT_OURS}")
    inside = look_inside(subject, view, subject.layer(view.layer), view.head)
    steps = TEMPLATES[inside.layer.kind](inside)
    if inside.depth == len(inside.trace.layers) and subject.run.settings.task == "nodes":
        steps.append(softmax_step(inside))
    return inside.sheet.bundle(f"Inside node {{node}} at epoch {view.epoch}", steps)
