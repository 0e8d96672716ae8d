"""A step shows what was on screen, and its lesson holds no other data."""

from dataclasses import replace
from pathlib import Path

import networkx as nx
import pytest
from numpy.testing import assert_allclose

from gnn_viz.graphs.readers import File
from gnn_viz.lessons.classroom import Classroom
from gnn_viz.lessons.lesson import Lesson, read_lesson
from gnn_viz.lessons.writing import describe_included_data, with_step
from gnn_viz.state.pages import PAGES
from gnn_viz.state.workspace import Slot, Workspace
from tests.helpers import labelled

EMPTY = Lesson("Mine", ())


def open_private_graph():
    workspace = Workspace()
    workspace.open_file(replace(labelled(nx.cycle_graph(list("abcdef"))), name="private.csv"))
    return workspace


def reopen_as_step(workspace, page):
    lesson = with_step(EMPTY, workspace, page, "", "", "")
    classroom = Classroom({"mine": read_lesson(File("mine.lesson.toml", lesson.packed()))})
    assert classroom.problem == ""
    return classroom


@pytest.mark.parametrize("open_workspace", [Workspace, open_private_graph])
@pytest.mark.parametrize("is_edited", [False, True])
def test_step_keeps_what_if(open_workspace, is_edited):
    workspace, slot = open_workspace(), Slot("sage")
    first, _, third, *_, last = workspace.graph.topology.ids
    workspace.edit(("add_edge", first, third))
    workspace.configure(slot, seed=3, dropout=0.2)
    workspace.run(slot).train(40, 0, 60)
    workspace.run(slot).epoch = 30
    if is_edited:
        workspace.undo()
        workspace.edit(("add_node", 0, 0, last))
    expected = PAGES["edit"].scene(workspace).bundle("what-if", workspace.view)
    classroom = reopen_as_step(workspace, "edit")
    actual = classroom.scene().bundle("what-if", classroom.view())
    assert (actual["title"], actual["caption"]) == (expected["title"], expected["caption"])
    assert_allclose(actual["points"], expected["points"])


def test_what_if_holds_no_erased_name_and_says_what_it_holds():
    workspace = open_private_graph()
    workspace.run(workspace.slot()).train(3, 0, 60)
    workspace.edit(("remove_node", "a"), ("rename", "b", "anonymous"))
    lesson = with_step(EMPTY, workspace, "edit", "", "", "")
    trained = lesson.graph(lesson.steps[0].what_if_link["file"])
    assert trained.topology.names == trained.features.names == ("erased", "anonymous", *"cdef")
    assert "a" not in trained.topology.ids
    assert "later erased or changed" in describe_included_data(lesson)


def test_released_step_on_witnesses_keeps_its_twelve_cases():
    text = 'title = "T"\n[[step]]\ntitle = "S"\nview = "attention?graph=witnesses&node=9"'
    classroom = Classroom({"old": read_lesson(File("old.lesson.toml", text.encode()))})
    assert classroom.workspace.graph.size == 60


def test_step_keeps_the_epoch_of_a_lab():
    workspace = Workspace()
    PAGES["labs"].remember(workspace, {"lab": "stripes", "epoch": 60})
    assert reopen_as_step(workspace, "labs").view().epoch == 60


def test_step_keeps_an_empty_fan_out():
    workspace = Workspace()
    workspace.configure(workspace.slot("sampling"), fan_out=())
    step = reopen_as_step(workspace, "sampling").workspace
    assert step.settings(step.slot("sampling")).fan_out == ()


def test_lab_step_holds_nothing_of_the_users_graph():
    lesson = with_step(EMPTY, open_private_graph(), "labs", "", "", "")
    assert (lesson.graphs, lesson.steps[0].view) == ({}, "labs?lab=smoothing")
    assert describe_included_data(lesson) == "It holds no data from your files."


def test_graph_leaves_with_its_last_step():
    workspace = open_private_graph()
    lesson = with_step(with_step(EMPTY, workspace, "labs", "", "", ""), workspace, "graph", *"abc")
    assert "all of private.csv (6 nodes" in describe_included_data(lesson)
    assert "for step 2" in describe_included_data(lesson)
    assert b"graphs" not in replace(lesson, steps=lesson.steps[:1]).packed()


def test_released_lab_step_no_longer_holds_the_graph():
    lesson = read_lesson(
        File.at(Path(__file__).parents[1] / "compatibility/0.1.0/saved.lesson.toml")
    )
    lab_steps = tuple(step for step in lesson.steps if step.page == "labs")
    assert lesson.graphs
    assert not replace(lesson, steps=lab_steps).graphs
