"""One epoch, with evaluation and (for us) recording, beside PyG."""

import sys
import warnings
from functools import partial

from benchmarks.graphs import graph_called
from benchmarks.pyg import PygModel
from benchmarks.report import alternate, milliseconds, peak_megabytes, table
from gnn_viz.training.presets import settings_for
from gnn_viz.training.trainer import Trainer

SMALL = [
    (name, model) for name in ("karate", "cora", "citeseer") for model in ("gcn", "gat", "sage")
]
OTHERS = [("cora", model) for model in ("gatv2", "gin", "cheb", "mlp")]
LARGE = [(name, model) for name in ("10000", "100000") for model in ("gcn", "gat")]


def stepper(name: str, model: str, who: str, epochs: int):
    graph = graph_called(name)
    settings = settings_for(graph, "paper", model=model, patience=0, epochs=10_000)
    if who == "ours":
        return partial(Trainer(graph, settings).advance, epochs)
    peer = PygModel(graph, settings, tuned=who == "best")
    return lambda: [peer.epoch() for _ in range(epochs)]


def compare(name: str, model: str) -> list[str]:
    epochs = {"karate": 50, "cora": 5, "citeseer": 5}.get(name, 1)
    peers = {"examples": not name.isdigit(), "best": model in ("gcn", "gat")}
    racing = ["ours", *(who for who, runs in peers.items() if runs)]
    jobs = [stepper(name, model, who, epochs) for who in racing]
    times = dict(zip(racing, alternate(*jobs, rounds=3 if name == "100000" else 7), strict=True))
    ratios = [
        f"{milliseconds(times[who] / epochs)} ({times[who] / times['ours']:.1f}x)"
        if who in times
        else ""
        for who in peers
    ]
    return [name, model, milliseconds(times["ours"] / epochs), *ratios]


def two_epochs(name: str, model: str, who: str) -> None:
    stepper(name, model, who, 2)()


def memory(name: str, model: str) -> list[str]:
    ours, best = (
        peak_megabytes(partial(graph_called, name), partial(two_epochs, name, model, who))
        for who in ("ours", "best")
    )
    return [name, model, f"{ours:.0f}", f"{best:.0f} ({best / ours:.1f}x)"]


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    cases = [case for case in SMALL + OTHERS + LARGE if case[0] in (sys.argv[1:] or case)]
    headings = ["Graph", "Model", "gnn-viz, ms", "PyG's examples", "PyG at its best"]
    table(headings, (compare(*case) for case in cases))
    table(
        ["Graph", "Model", "gnn-viz, MB", "PyG at its best"],
        (memory(*c) for c in cases if c in LARGE),
    )
