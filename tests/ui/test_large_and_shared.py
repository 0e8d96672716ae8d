import gc
import weakref
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import pytest

import gnn_viz as gv
from benchmarks.graphs import generated
from gnn_viz.capacity import ALLOWANCE
from gnn_viz.state.workspace import Workspace
from gnn_viz.ui.requests import answer
from gnn_viz.ui.showing import Showing, classroom_of
from gnn_viz.views.encoding import encode


def ask(workspace, page, action, **details):
    subject = Showing(workspace, page).scene().subject
    return answer(workspace, {"page": page, "subject": subject, "action": action, **details})


def test_messages_do_not_grow_with_the_graph():
    def sizes(nodes):
        workspace = Workspace()
        workspace.open_file(generated(nodes))
        wanted = {
            "graph": ["names", "labels"],
            "propagate": ["field"],
            "train": ["predicted", "coloured"],
        }
        return [
            len(encode(ask(workspace, page, "feeds", wanted=[[name, {}]])))
            for page, names in wanted.items()
            for name in names
        ]

    for small, large in zip(sizes(8000), sizes(32_000), strict=True):
        assert large < 1.1 * small


def test_thirty_visitors_at_once_get_the_numbers_they_would_alone():
    def visit(seed):
        workspace = Workspace()
        workspace.open_named("karate")
        workspace.configure(workspace.slot(), seed=seed % 3, dropout=0.3, epochs=30)
        for epoch in range(0, 30, 3):
            ask(workspace, "train", "train", epochs=3, more=0)
            ask(workspace, "train", "feeds", wanted=[["inside", {"epoch": epoch}]])
        trainer = workspace.run(workspace.slot()).trainer
        trainer.advance()
        return [row[0] for row in trainer.metrics]

    alone = [
        gv.train(gv.load("karate"), seed=s, dropout=0.3, epochs=30).metrics["loss"].tolist()
        for s in range(3)
    ]
    with ThreadPoolExecutor(30) as visitors:
        assert list(visitors.map(visit, range(30))) == alone * 10


def test_nothing_holds_a_reset_run_or_a_departed_visitor():
    workspace = Workspace()
    ask(workspace, "train", "train", epochs=5, more=0)
    ask(workspace, "train", "feeds", wanted=[["why-field", {}]])
    held = [
        weakref.ref(one)
        for one in (workspace.run(workspace.slot()).trainer, classroom_of(workspace), workspace)
    ]
    ask(workspace, "train", "reset")
    gc.collect()
    assert held[0]() is None
    del workspace
    gc.collect()
    gc.collect()
    assert [one() for one in held] == [None] * 3


def test_what_would_not_fit_is_refused_first_with_a_reason(monkeypatch, tmp_path):
    graph = generated(20_000)
    monkeypatch.setattr(ALLOWANCE, "most_bytes", 1e9)
    with pytest.raises(gv.InputError, match=r"would need about .* the limit is 1 GB"):
        gv.train(graph, model="gat", heads=16, width=256)
    monkeypatch.setattr("psutil.virtual_memory", lambda: SimpleNamespace(available=1e8))
    (tmp_path / "edges.csv").write_text("a,b\nb,c\n")
    with pytest.raises(gv.InputError, match=r"0\.0 GB to spare"):
        gv.load(tmp_path / "edges.csv")
