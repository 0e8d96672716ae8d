"""The peer: a Streamlit page that rebuilds its pyvis HTML on each rerun.

It is given every advantage short of that: positions and values are cached, and physics is off.
"""

import numpy as np
import streamlit as st
from pyvis.network import Network

import gnn_viz as gv


@st.cache_resource
def prepared(name: str) -> tuple[gv.Graph, list[np.ndarray]]:
    graph = gv.load(name)
    return graph, [gv.propagate(graph, layers=depth).sum(axis=1) for depth in range(8)]


graph, layers = prepared(st.query_params["graph"])
if st.button("Step"):
    st.session_state.step = st.session_state.get("step", 0) + 1
step = st.session_state.get("step", 0)
values = layers[step % len(layers)]

# A directed network skips pyvis's scan for duplicate edges.
network = Network(directed=True, cdn_resources="in_line")
for node, (x, y) in enumerate(40 * graph.topology.positions):
    shade = int(255 * values[node] / values.max())
    network.add_node(node, x=x, y=y, size=8, color=f"rgb({shade},120,200)")
for source, target in zip(graph.topology.source, graph.topology.target, strict=True):
    network.add_edge(int(source), int(target), arrows="", smooth=False)
network.toggle_physics(False)
announce = f"network.once('afterDrawing', () => top.postMessage({step}, '*')); return network;"
st.iframe(network.generate_html().replace("return network;", announce), height=620)
