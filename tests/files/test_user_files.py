"""Real files, and the same files as people save them."""

import csv
import io
import re

import numpy as np
import pandas as pd
import pytest

import gnn_viz as gv
from gnn_viz.graphs.features import dense
from gnn_viz.state.pages import PAGES
from gnn_viz.state.workspace import Workspace
from gnn_viz.views.encoding import encode
from tests.conftest import SHARED

LIST = SHARED / "user-files" / "EXPECTED.tsv"
CASES = list(pd.read_table(LIST, dtype=str, na_filter=False).itertuples()) if LIST.exists() else []
TABLES = [case for case in CASES if case.file.endswith(".csv")]
OTHER_TEXT = [case for case in CASES if not case.file.endswith((".csv", ".xlsx", ".npz"))]


def each(cases):
    return pytest.mark.parametrize("case", cases, ids=lambda case: case.file)


def load(folder, case, **options):
    return gv.load(
        folder / case.file, nodes=folder / case.nodes_file if case.nodes_file else None, **options
    )


def essence(graph):
    topology = graph.topology
    ends = [list(map(str.lower, topology.ids)), topology.source.tolist(), topology.target.tolist()]
    numbers = [
        topology.weight.tolist(),
        np.round(dense(graph.features.values).sum(axis=1), 9).tolist(),
    ]
    return (
        ends,
        numbers,
        graph.directed,
        graph.labels.tolist(),
        list(map(str.lower, topology.names)),
    )


@each(CASES)
def test_counts_then_draws_propagates_and_trains(user_files, case):
    graph = load(user_files, case)
    sizes = [
        len(pair) for pair in {frozenset(edge) for edge in graph.edges[["source", "target"]].values}
    ]
    found = graph.size, sizes.count(2), sizes.count(1), len(graph.classes)
    assert found == (int(case.nodes), int(case.edges), int(case.self_loops), int(case.classes or 0))
    workspace = Workspace()
    workspace.open_file(graph)
    for page in ["graph", "propagate", *(["train"] if case.label else [])]:
        for feed in PAGES[page].scene(workspace).feeds.values():
            assert feed.slow or encode(feed.compute(workspace.view))
    if case.label:
        assert f"The label is {case.label}," in " ".join(graph.notes)
        assert (load(user_files, case, label=case.label.upper()).labels == graph.labels).all()
        loss = gv.train(graph, epochs=20).metrics["loss"]
        assert loss[20] < loss[0]


def rewrite(rows, separator=",", encoding="utf-8", cell=str, above=(), gap=False):
    text = io.StringIO()
    writer = csv.writer(text, delimiter=separator)
    writer.writerows(above)
    for k, row in enumerate(rows):
        writer.writerow(map(cell, row))
        if gap and k % 7 == 0:
            writer.writerow([""] * (len(row) if k % 2 else 0))
    return text.getvalue().encode(encoding)


def decimal_comma(cell):
    return re.sub(r"^(-?\d+)\.(\d+)$", r"\1,\2", cell)


WAYS = {
    "semicolons": {"separator": ";"},
    "tabs": {"separator": "\t"},
    "bars": {"separator": "|"},
    "decimal commas": {"separator": ";", "cell": decimal_comma},
    "upper case": {"cell": str.upper},
    "lower case": {"cell": str.lower},
    "BOM": {"encoding": "utf-8-sig"},
    "UTF-16": {"separator": "\t", "encoding": "utf-16"},
    "Windows": {"encoding": "cp1252"},
    "empty rows": {"gap": True},
    "title": {"above": [["My network, March 2024"], []]},
    "bare title": {"separator": ";", "above": [["Network export"]]},
}


@pytest.mark.parametrize("way", WAYS)
@each(TABLES)
def test_a_table_saved_another_way_is_the_same_graph(user_files, tmp_path, case, way):
    for name in filter(None, [case.file, case.nodes_file]):
        lines = (user_files / name).read_text("utf-8-sig").splitlines()
        separator = " " if "migration" in name else ";" if "tocache" in name else ","
        rows = list(csv.reader(lines, delimiter=separator))
        (tmp_path / name).write_bytes(rewrite(rows, **WAYS[way]))
    assert essence(load(tmp_path, case)) == essence(load(user_files, case))


@each(OTHER_TEXT)
def test_other_formats_in_utf_16_with_empty_rows(user_files, tmp_path, case):
    text = (user_files / case.file).read_text("utf-8")
    (tmp_path / case.file).write_text(text.replace("\n", "\n\n"), "utf-16")
    assert essence(load(tmp_path, case)) == essence(load(user_files, case))


@each([case for case in CASES if not case.file.endswith((".csv", ".txt", ".sif", ".net"))])
def test_half_a_file_is_refused(user_files, tmp_path, case):
    content = (user_files / case.file).read_bytes()
    (tmp_path / case.file).write_bytes(content[: len(content) // 2])
    with pytest.raises(gv.InputError, match=case.file):
        load(tmp_path, case)
