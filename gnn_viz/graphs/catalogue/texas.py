"""Web pages of a university department, with the first split of Pei et al. (2020)."""

import io

import numpy as np
import pandas as pd

from gnn_viz.graphs.catalogue.download import fetch
from gnn_viz.graphs.catalogue.links import simple_topology
from gnn_viz.graphs.features import Features
from gnn_viz.graphs.graph import Graph
from gnn_viz.graphs.splits import TEST, TRAIN, UNUSED, VALIDATION


def read() -> Graph:
    files = {name: io.BytesIO(content) for name, content in fetch("texas").items()}
    pages = pd.read_table(files["out1_node_feature_label.txt"]).sort_values("node_id")
    words = np.loadtxt(pages["feature"], delimiter=",")
    topology, notes = simple_topology(
        len(pages), pd.read_table(files["out1_graph_edges.txt"]).values
    )
    masks = np.load(files["texas_split_0.6_0.2_0.npz"])
    chosen = [masks[f"{part}_mask"].astype(bool) for part in ("train", "val", "test")]
    return Graph(
        "texas",
        topology,
        Features.build(words, [f"w{word}" for word in range(words.shape[1])]),
        pages["label"].to_numpy(),
        tuple(f"Class {label}" for label in range(pages["label"].max() + 1)),
        np.select(chosen, [TRAIN, VALIDATION, TEST], UNUSED),
        ("Web pages from CMU WebKB, as prepared and split by Pei et al. (2020).", *notes),
    )
