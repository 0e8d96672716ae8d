"""The public Python interface."""

from gnn_viz.exports import html
from gnn_viz.graphs.graph import Graph

Graph.display = lambda graph: html.framed(html.of_graph(graph, first="Graph"), repr(graph))
