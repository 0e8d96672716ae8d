"""Cora and CiteSeer, with the public split of Yang, Cohen and Salakhutdinov (2016)."""

import io
import pickle
from typing import Any

import numpy as np
import scipy.sparse as sp

from gnn_viz.graphs.catalogue.download import fetch
from gnn_viz.graphs.catalogue.links import simple_topology
from gnn_viz.graphs.features import Features
from gnn_viz.graphs.graph import Graph
from gnn_viz.graphs.splits import TEST, TRAIN, UNLABELLED, UNUSED, VALIDATION

CLASSES = {
    "cora": (
        "Theory",
        "Reinforcement Learning",
        "Genetic Algorithms",
        "Neural Networks",
        "Probabilistic Methods",
        "Case Based",
        "Rule Learning",
    ),
    "citeseer": ("AI", "ML", "IR", "DB", "Agents", "HCI"),
}
VALIDATION_NODES = 500


class _Python2Unpickler(pickle.Unpickler):
    def find_class(self, module: str, name: str) -> Any:
        moved = {
            "scipy.sparse.csr": "scipy.sparse",
            "numpy.core.multiarray": "numpy._core.multiarray",
        }
        return super().find_class(moved.get(module, module), name)


def read(name: str) -> Graph:
    files = fetch(name)

    def part(suffix: str) -> Any:
        # Safe only because `fetch` has matched these very bytes against their hash.
        return _Python2Unpickler(
            io.BytesIO(files[f"ind.{name}.{suffix}"]), encoding="latin1"
        ).load()

    citations, known, train = part("graph"), part("ally"), len(part("y"))
    size = len(citations)
    test = np.array(files[f"ind.{name}.test.index"].split(), dtype=int)
    # The files list the test nodes last and out of order; some of CiteSeer's nodes are in neither.
    rows = np.concatenate([np.arange(len(known)), test])
    words = sp.coo_array(sp.vstack([part("allx"), part("tx")]))
    bags = sp.csr_array((words.data, (rows[words.row], words.col)), shape=(size, words.shape[1]))
    labels = np.full(size, UNLABELLED)
    labels[rows] = np.vstack([known, part("ty")]).argmax(axis=1)
    split = np.full(size, UNUSED)
    split[:train] = TRAIN
    split[train : train + VALIDATION_NODES] = VALIDATION
    split[test] = TEST
    pairs = [(paper, other) for paper, cited in citations.items() for other in cited]
    topology, notes = simple_topology(size, np.array(pairs))
    credit = "Papers, their words and their topics from LINQS; Planetoid split (Yang et al. 2016)."
    features = Features.build(bags, [f"w{word}" for word in range(bags.shape[1])])
    return Graph(name, topology, features, labels, CLASSES[name], split, (credit, *notes))
