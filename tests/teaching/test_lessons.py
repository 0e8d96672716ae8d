import re

import networkx as nx
import pytest

import gnn_viz as gv
from gnn_viz.graphs.readers import File
from gnn_viz.lessons.classroom import Classroom
from gnn_viz.lessons.lesson import Lesson, built_in, read_lesson
from gnn_viz.lessons.prose import as_html
from gnn_viz.lessons.writing import with_step
from gnn_viz.state.workspace import Workspace
from tests.helpers import labelled
from tools.driver import ROOT

STEP = 'title = "T"\n[[step]]\ntitle = "S"\nview = "propagate?graph=lecture"\n'
# Worked by hand, or from the lecture.
ANSWERS = {
    "The adjacency matrix": "3",
    "A CNN looks around": "1",
    "Common friends": "2",
    "Further apart": "4",
    "Adding up the neighbours": "[2, 2, 1]",
    "The raw sum": "[0, 1, 0]",
    "The fix: self-loops": "[3, 2, 2]",
    "The fix: normalise": "[0, 0.354, 0.5]",
    "How far a node can hear": "6",
    "The hard case": "John A",
    "Aggregate": "[0.667, 0.333]",
    "Concatenate and transform": "[2, 0.667]",
    "Whom to trust": "A!",
}


def read(text, encoding="utf-8"):
    return read_lesson(File("mine.lesson.toml", text.encode(encoding)))


def story(classroom):
    return classroom.scene().bundle("story", classroom.view())


def test_every_step_opens_with_the_panels_it_names_and_the_right_answer():
    classroom, answers = Classroom(), {}
    for name, lesson in built_in().items():
        for index, step in enumerate(lesson.steps):
            classroom.enter(name, index)
            assert classroom.problem == ""
            assert step.task or step.question
            panels = {panel.name for panel in classroom.scene().layout.panels()}
            assert {*step.panels, *(step.question.hide if step.question else ())} <= panels
            if step.question:
                while classroom.scene().timeline and classroom.scene().timeline.behind:
                    classroom.workspace.run(classroom.page.slot(classroom.workspace)).train_ahead()
                answers[step.title] = story(classroom)["question"]["said"]
    assert answers == ANSWERS


def test_the_friends_graph_has_the_lectures_two_facts():
    circle = nx.from_pandas_edgelist(gv.load("friends").edges)
    assert len(nx.common_neighbors(circle, "1", "11")) == 1
    assert nx.shortest_path_length(circle, "3", "11") == 4


def test_a_lesson_written_on_ones_own_graph_opens_elsewhere():
    workspace = Workspace()
    workspace.open_file(labelled(nx.path_graph(["Zoë", "北京", "</script>"])))
    workspace.look(node=2, rule="mean", depth=3)
    written = with_step(Lesson("Mine", ()), workspace, "propagate", "One", 'A """b""" \\ $x$', "")
    opened = read_lesson(File("mine.lesson.toml", written.packed()))
    assert opened == written
    classroom = Classroom({"mine": opened})
    assert classroom.workspace.graph.topology.names[classroom.view().node] == "</script>"
    assert (classroom.view().rule, classroom.view().depth) == ("mean", 3)


def test_our_lessons_survive_saving_and_the_documented_one_opens():
    for lesson in built_in().values():
        assert read_lesson(File("again.toml", lesson.packed())) == lesson
    documented = re.search(
        r"```toml\n(.*?)```", (ROOT / "docs/teaching.md").read_text("utf-8"), re.S
    )[1]
    assert story(Classroom({"docs": read(documented)}))["question"]["said"] == "[0, 1, 0]"


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_lesson_saved_on_windows(encoding):
    assert read(STEP.replace('"T"', '"Café"').replace("\n", "\r\n"), encoding).title == "Café"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("title = ", "line 1|end of document"),
        ('title = "T"', "at least one"),
        ("format = 2\n" + STEP, "Upgrade"),
        (STEP + 'txet = "x"', "Step 1 has 'txet'"),
        (STEP + "text = 3", "text must be text"),
        (STEP.replace("propagate", "nowhere"), "view must start with"),
        (STEP + '[step.question]\nask = "?"\nanswer = "eval"', "answer must be one of"),
        (STEP + '[step.question]\nask = "?"', "needs its answer"),
    ],
)
def test_a_faulty_lesson_is_refused_by_name(text, message):
    with pytest.raises(gv.InputError, match=message):
        read(text)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (STEP.replace("lecture", "./pyproject.toml"), "no graph called"),
        (STEP.replace("graph=", "grph="), "not a word of a link"),
        (STEP + 'panels = ["nope"]', "no panel 'nope'"),
    ],
)
def test_a_step_that_cannot_be_shown_says_why(text, message):
    classroom = Classroom({"bad": read(text)})
    assert message in classroom.scene().bundle("problem", classroom.view())["remark"]


def test_markdown_can_neither_run_nor_fetch():
    markup = as_html(
        r"<script>x</script> ![a](http://example.org/a.png) [b](javascript:x) "
        r"$\text{<img src=x onerror=x>}$ $\href{javascript:x}{y}$ **bold** $x^2$"
    )
    assert not re.search(r'<script|<img|onerror="|href="javascript', markup)
    assert "<strong>bold</strong>" in markup
    assert "<msup>" in markup
