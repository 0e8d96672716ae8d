import threading
from contextlib import contextmanager
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from time import sleep

import networkx as nx
import numpy as np
from hypothesis import strategies as st

import gnn_viz as gv

AWKWARD_NAMES = ["<b>x</b>", "href", "</script>", "$x$", ":red[x]", "a_b", "Zoë", "北京"]


def labelled(network, features="identity"):
    """The graph with two alternating classes."""
    nx.set_node_attributes(network, {node: k % 2 for k, node in enumerate(network)}, "side")
    return gv.load(network, label="side", features=features)


def build_weighted_graph():
    """30 nodes with edge weights and dense features, on which every setting has an effect."""
    rng, network = np.random.default_rng(0), nx.gnm_random_graph(30, 90, seed=0)
    nx.set_edge_attributes(network, {e: int(rng.integers(1, 5)) for e in network.edges}, "weight")
    return labelled(network, rng.standard_normal((30, 3)))


@st.composite
def awkward_graphs(draw):
    """Small graphs, directed or not, with self-loops, isolated nodes and weights."""
    size = draw(st.integers(1, 9))
    network = nx.empty_graph(size, draw(st.sampled_from([nx.Graph, nx.DiGraph])))
    node = st.integers(0, size - 1)
    network.add_weighted_edges_from(
        draw(st.lists(st.tuples(node, node, st.integers(1, 5)), max_size=20))
    )
    random = np.random.default_rng(draw(st.integers(0, 99)))
    return labelled(network, random.standard_normal((size, 3)))


@contextmanager
def mirror_of(folder, delay=0.0, status=None):
    """Serve a folder, or an error status, on loopback. Yields its address and the paths asked."""
    asked = []

    class Handler(SimpleHTTPRequestHandler):
        def __init__(self, *args):
            super().__init__(*args, directory=folder)

        def do_GET(self):
            return self.send_error(status) if status else super().do_GET()

        def log_message(self, *_):
            asked.append(self.path)
            sleep(delay)

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}", asked
        server.shutdown()
