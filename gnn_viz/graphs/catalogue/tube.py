"""London Underground stations, labelled by fare zone."""

import io

import numpy as np
import pandas as pd

from gnn_viz.graphs.catalogue.download import fetch
from gnn_viz.graphs.columns import as_features
from gnn_viz.graphs.graph import Graph
from gnn_viz.graphs.splits import stratified
from gnn_viz.graphs.topology import Topology

ZONES = ("Zone 1", "Zone 2", "Zone 3", "Zone 4", "Zone 5+")


def read() -> Graph:
    files = fetch("london-tube")
    stations = pd.read_csv(io.BytesIO(files["london.stations.csv"]))
    tracks = pd.read_csv(io.BytesIO(files["london.connections.csv"]))
    rows = pd.Index(stations["id"])
    # A degree of longitude is shorter than a degree of latitude this far north.
    east = stations["longitude"] * np.cos(np.radians(stations["latitude"].mean()))
    topology = Topology.build(
        stations["id"],
        np.column_stack([rows.get_indexer(tracks[end]) for end in ("station1", "station2")]),
        names=stations["name"],
        coordinates=np.column_stack([east, stations["latitude"]]),
    )
    labels = np.minimum(stations["zone"].to_numpy().astype(int), len(ZONES)) - 1
    features, _ = as_features(stations[["longitude", "latitude"]])
    credit = (
        "From nicola/tubemaps. The features are scaled coordinates; "
        "a station on a zone boundary counts in the inner zone."
    )
    return Graph("london-tube", topology, features, labels, ZONES, stratified(labels), (credit,))
