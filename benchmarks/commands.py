"""The command line, from start to exit, beside the imports that any PyG script begins with."""

import subprocess
import sys
import tempfile
import time
from pathlib import Path

from benchmarks.graphs import SIZES, graph_called
from benchmarks.report import table
from tools.driver import ROOT


def seconds(*words: object) -> str:
    start = time.perf_counter()
    subprocess.run([sys.executable, *map(str, words)], cwd=ROOT, check=True, capture_output=True)
    return f"{time.perf_counter() - start:.1f}"


def row(name: str, folder: Path) -> list[str]:
    source, run = name, folder / "run.gnnviz"
    if name.isdigit():
        graph, source = graph_called(name), [folder / "edges.csv", "--nodes", folder / "nodes.csv"]
        graph.edges.to_csv(source[0], index=False)
        features = {f"f{k}": column.round(3) for k, column in enumerate(graph.features.values.T)}
        graph.nodes[["id", "label"]].assign(**features).to_csv(source[2], index=False)
    given = source if name.isdigit() else [source]
    commands = [
        ["info", *given],
        ["train", *given, "--epochs=20", "-o", run],
        ["export", run, folder / "run.html"],
    ]
    return [
        name,
        *(seconds("-m", "gnn_viz", *words) for words in commands),
        seconds("-c", "import torch_geometric"),
    ]


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        headings = [
            "Seconds",
            "info",
            "train 20 epochs, save",
            "export a page",
            "import torch_geometric",
        ]
        table(headings, (row(name, Path(scratch)) for name in sys.argv[1:] or SIZES))
