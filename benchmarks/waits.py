"""Everything else that Python waits for, on four sizes of graph, with peak memory."""

import sys
import tempfile
import time
import tracemalloc
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

import networkx as nx
import numpy as np
import torch
from sklearn.decomposition import PCA
from torch_geometric.nn import SimpleConv
from torch_geometric.nn.conv.gcn_conv import gcn_norm

import gnn_viz as gv
from benchmarks.graphs import SIZES, graph_called
from benchmarks.pyg import PygModel
from benchmarks.report import alternate, milliseconds, table, versus
from gnn_viz.analysis.neighbourhood import worth_a_look
from gnn_viz.training.models import MODELS
from gnn_viz.training.presets import settings_for
from gnn_viz.training.trainer import Trainer
from gnn_viz.views.networks import whole
from gnn_viz.views.scenes.points import in_plane
from gnn_viz.views.subject import Subject
from gnn_viz.views.view import View
from gnn_viz.views.worksheets.inside import inside_node

Job = Callable[[], object]


def jobs(graph: gv.Graph, folder: Path) -> Iterator[tuple[str, Job, Job | None]]:
    """Each with its peer, where there is one that finishes."""
    run, data, node = gv.train(graph, epochs=10), gv.to_pyg(graph), worth_a_look(graph)
    trainer, hidden = run._trainer, run.embedding(layer=1)
    network = nx.from_pandas_edgelist(graph.edges) if graph.size < 100 else None

    def propagate_with_pyg() -> object:
        edges, weights = gcn_norm(data.edge_index, num_nodes=graph.size)
        return SimpleConv()(SimpleConv()(data.x, edges, weights), edges, weights)

    def lay_out() -> object:
        return whole(Subject(replace(graph, topology=replace(graph.topology))))

    # Both projections pay for their forward passes, which only small graphs would have cached.
    def project() -> object:
        trainer.history._traces.clear()
        return in_plane(Subject(graph, trainer), 1, hidden)

    def project_with_scikit_learn() -> object:
        trainer.history._traces.clear()
        return PCA(2).fit(np.vstack([run.embedding(e, 1) for e in range(11)])).transform(hidden)

    yield "layout", lay_out, network and partial(nx.spring_layout, network)
    yield "propagate, 2 layers", lambda: gv.propagate(graph, layers=2), propagate_with_pyg
    yield "projection, all epochs' plane", project, project_with_scikit_learn
    subject = Subject(graph, trainer)
    yield "a node's arithmetic", lambda: inside_node(subject, View(node=node, epoch=10)), None
    yield "explain", lambda: run.explain(graph.topology.ids[node]), None
    yield "save", lambda: run.save(folder / "run.gnnviz"), None
    yield "open a run", lambda: gv.load_run(folder / "run.gnnviz"), None
    yield "export a page", lambda: run.to_html(folder / "run.html"), None
    for model in MODELS:
        stepping = Trainer(graph, settings_for(graph, model=model, epochs=10_000))
        yield f"epoch: {model}", partial(stepping.advance, 1), None


def cell(ours: Job, peer: Job | None, rounds: int) -> tuple[str, float, float]:
    seconds, *others = alternate(*filter(None, [ours, peer]), rounds=rounds)
    tracemalloc.start()
    ours()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    ratio = f" ({others[0] / seconds:.1f}x)" if others else ""
    return milliseconds(seconds) + ratio, seconds, peak


def explaining(node: str) -> tuple[str, ...]:
    """The peer reruns the whole graph, with its edge list and features ready, for each edge."""
    graph = gv.load("cora")
    run = gv.train(graph)
    peer, messages = (
        PygModel(graph, run.settings).eval(),
        run.explain(node).dropna(subset="deletion"),
    )
    pairs = {tuple(sorted(map(int, ends))) for ends in messages[["source", "target"]].to_numpy()}
    every, start = peer.edge_index, time.perf_counter()
    low, high = every.sort(dim=0).values
    with torch.no_grad():
        for one, other in pairs:
            peer.edge_index = every[:, (low != one) | (high != other)]
            peer()
    theirs = time.perf_counter() - start
    return node, str(len(pairs)), *versus(alternate(lambda: run.explain(node))[0], theirs)


if __name__ == "__main__":
    names, results = sys.argv[1:] or SIZES, {}
    with tempfile.TemporaryDirectory() as scratch:
        for name in names:
            for work, *pair in jobs(graph_called(name), Path(scratch)):
                results.setdefault(work, []).append(
                    cell(*pair, rounds=1 if name == "100000" else 3)
                )
    rows = []
    for work, cells in results.items():
        (_, before, smaller), (_, after, larger) = cells[-2:]
        # torch's own allocations are not traced; epochs.py measures those.
        memory = "" if work.startswith("epoch") else f"{larger / 1e6:.0f} ({larger / smaller:.0f}x)"
        rows.append([work, *(text for text, *_ in cells), f"{after / before:.0f}x", memory])
    table(["Work, ms", *names, "Last step", "Peak MB"], rows)
    table(
        ["Cora's node", "Edges", "explain, ms", "PyG reruns, ms", "Ratio"],
        map(explaining, ("0", "500", "1000", "2000", "1358")),
    )
