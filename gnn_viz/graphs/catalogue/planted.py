"""Tasks with a known answer: each labelled node's class comes in along one planted edge."""

from dataclasses import dataclass, replace
from math import isqrt

import numpy as np

from gnn_viz.graphs.features import Features
from gnn_viz.graphs.graph import Graph
from gnn_viz.graphs.splits import TEST, TRAIN, UNLABELLED
from gnn_viz.graphs.topology import Topology, read_only
from gnn_viz.options import Options, option

WITNESSES, VERDICTS = 4, "ABC"
GROUPS, KEYS, VALUES = 18, "abcd", "1234"
TRAINING_SHARE = 2 / 3


@dataclass(frozen=True)
class WitnessTask(Options):
    cases: int = option(72, "Cases", "A third of them are test cases.", low=12, high=192, step=12)


def witnesses(task: WitnessTask = WitnessTask()) -> Graph:
    """Each case is followed by its witnesses. The flagged one states its class; the rest guess."""
    random = np.random.default_rng(0)
    verdict = np.arange(task.cases) % len(VERDICTS)
    flagged = np.eye(WITNESSES, dtype=bool)[random.integers(WITNESSES, size=task.cases)]
    says = np.where(flagged, verdict[:, None], random.integers(len(VERDICTS), size=flagged.shape))

    rows = np.arange(task.cases * (1 + WITNESSES)).reshape(task.cases, -1)
    cases, heard = rows[:, 0], rows[:, 1:]
    features = np.zeros((rows.size, 2 + len(VERDICTS)))
    features[cases, 0] = features[heard[flagged], 1] = features[heard, 2 + says] = 1
    labels = np.full(rows.size, UNLABELLED)
    labels[cases] = verdict

    ids, names = [], []
    for case in range(task.cases):
        ids += [str(case + 1), *(f"{case + 1}.{k + 1}" for k in range(WITNESSES))]
        statements = zip(says[case], flagged[case], strict=True)
        names += [str(case + 1), *(VERDICTS[said] + "!" * int(flag) for said, flag in statements)]
    star = np.array([(0, 0), (-1.15, 1), (1.15, 1), (1.15, -1), (-1.15, -1)])
    topology = Topology.build(
        ids,
        np.column_stack([heard.ravel(), np.repeat(cases, WITNESSES)]),
        names=names,
        coordinates=_tiled(star, task.cases, across=isqrt(4 * task.cases // 3), step=(3.5, 3.15)),
    )
    return Graph(
        "witnesses",
        replace(topology, planted=read_only(flagged.ravel(), bool)),
        Features.build(features, ["case", "flag", *VERDICTS]),
        labels,
        tuple(VERDICTS),
        _two_thirds(labels),
        ("Generated: a numbered case's class is what its flagged witness (!) says. Others guess.",),
    )


def lookup(misleading: bool = False) -> Graph:
    """Each group is its queries, then its entries. A query's class is the value under its key.

    If `misleading`, a group holds each value once, so the other three entries give the answer too.
    """
    random, count = np.random.default_rng(0), len(KEYS)
    # With fewer groups, the misleading task can be learned by heart.
    groups = 3 * GROUPS if misleading else GROUPS
    if misleading:
        values = random.permuted(np.tile(np.arange(count), (groups, 1)), axis=1)
    else:
        values = random.integers(len(VALUES), size=(groups, count))

    rows = np.arange(groups * 2 * count).reshape(groups, 2, count)
    queries, entries = rows[:, 0], rows[:, 1]
    features = np.zeros((rows.size, count + len(VALUES) + 1))
    features[rows, np.arange(count)] = 1
    features[entries, count + values] = features[queries, -1] = 1
    labels = np.full(rows.size, UNLABELLED)
    labels[queries] = values

    ids, names = [], []
    for group in range(groups):
        ids += [f"{group + 1}{key}{mark}" for mark in ("?", "") for key in KEYS]
        names += [f"{key}?" for key in KEYS]
        names += [f"{key}={VALUES[value]}" for key, value in zip(KEYS, values[group], strict=True)]
    ends = np.broadcast_arrays(entries[:, None, :], queries[:, :, None])
    two_rows = np.column_stack([np.tile(np.arange(count), 2), np.repeat([2, 0], count)])
    topology = Topology.build(
        ids,
        np.stack(ends, axis=-1),
        names=names,
        coordinates=_tiled(two_rows, groups, across=6 if misleading else 3, step=(4.4, 3)),
    )
    planted = np.tile(np.eye(count).ravel(), groups)
    note = "Generated: the class of a query (a?) is the value under its key (a=3) in its group."
    return Graph(
        "lookup-misleading" if misleading else "lookup",
        replace(topology, planted=read_only(planted, bool)),
        Features.build(features, [*KEYS, *VALUES, "query"]),
        labels,
        tuple(VALUES),
        _two_thirds(labels),
        (note + misleading * " Each value occurs once, so the other three give the answer too.",),
    )


def _tiled(shape: np.ndarray, count: int, across: int, step: tuple[float, float]) -> np.ndarray:
    row, column = np.divmod(np.arange(count), across)
    return (np.column_stack([column, -row])[:, None] * step + shape).reshape(-1, 2)


def _two_thirds(labels: np.ndarray) -> np.ndarray:
    """The first cases or groups train, and the last test."""
    labelled = np.flatnonzero(labels != UNLABELLED)
    split = np.full(len(labels), TEST)
    split[labelled[: round(TRAINING_SHARE * len(labelled))]] = TRAIN
    return split
