"""Opening a file, beside networkx (with pandas for CSV), which only parses it."""

import json
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path

import networkx as nx
import numpy as np
import pandas as pd

import gnn_viz as gv
from benchmarks.report import alternate, table, versus

Format = tuple[Callable[[nx.Graph, Path], object], Callable[[Path], nx.Graph]]
FORMATS: dict[str, Format] = {
    "csv": (
        lambda network, path: nx.to_pandas_edgelist(network).to_csv(path, index=False),
        lambda path: nx.from_pandas_edgelist(pd.read_csv(path), edge_attr="weight"),
    ),
    "graphml": (nx.write_graphml, nx.read_graphml),
    "gml": (nx.write_gml, nx.read_gml),
    "json": (
        lambda network, path: path.write_text(json.dumps(nx.node_link_data(network))),
        lambda path: nx.node_link_graph(json.loads(path.read_text())),
    ),
}


def random_network(nodes: int, edges: int) -> nx.Graph:
    random = np.random.default_rng(1)
    network = nx.empty_graph(nodes)
    ends = random.integers(nodes, size=(2, edges)).tolist()
    network.add_weighted_edges_from(zip(*ends, random.random(edges).round(3).tolist(), strict=True))
    return network


def compare(network: nx.Graph, suffix: str, folder: Path) -> tuple[str, ...]:
    path, (write, read) = folder / f"graph.{suffix}", FORMATS[suffix]
    write(network, path)
    times = alternate(lambda: gv.load(path), lambda: read(path), rounds=1)
    return suffix, f"{network.number_of_edges():,}", *versus(*times)


def rows(folder: Path) -> Iterator[tuple[str, ...]]:
    for size in ((200, 1000), (20_000, 100_000)):
        network = random_network(*size)
        yield from (compare(network, suffix, folder) for suffix in FORMATS)
    yield compare(random_network(200_000, 2_000_000), "csv", folder)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        table(["Format", "Edges", "gnn-viz, ms", "networkx, ms", "Ratio"], rows(Path(scratch)))
