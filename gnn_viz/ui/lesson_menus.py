"""Writing a lesson, and taking it away or bringing it back."""

from dataclasses import replace

import streamlit as st

from gnn_viz.exports import html
from gnn_viz.graphs.readers import File
from gnn_viz.lessons.classroom import Classroom
from gnn_viz.lessons.lesson import LONGEST_TEXT, SUFFIX, Lesson, built_in, read_lesson
from gnn_viz.lessons.writing import describe_included_data, with_step
from gnn_viz.state.workspace import Workspace
from gnn_viz.text import counted
from gnn_viz.ui.session import as_text, attempt
from gnn_viz.ui.showing import classroom_of
from gnn_viz.ui.widgets import download, mirrored

MINE = "mine"


def _own_name(classroom: Classroom) -> str:
    """Steps go to the lesson that is open, unless that is one of ours."""
    return MINE if classroom.name in built_in() else classroom.name


def add_step_form(workspace: Workspace, page: str) -> None:
    classroom = classroom_of(workspace)
    name = _own_name(classroom)
    lesson = classroom.lessons.get(name, Lesson("My lesson", ()))

    def add() -> None:
        texts = (st.session_state[f"step-{part}"] for part in ("title", "text", "task"))
        classroom.rewrite(name, with_step(lesson, workspace, page, *texts), len(lesson.steps))

    with (
        st.expander("Add this view to a lesson"),
        st.form("step", clear_on_submit=True, border=False),
    ):
        st.caption("A step keeps this view, but not its zoom, its lasso or the chosen tool.")
        st.text_input("Step title", key="step-title", max_chars=200)
        st.text_area("Text, in Markdown", key="step-text", height=68, max_chars=LONGEST_TEXT)
        st.text_input("Something to try", key="step-task", max_chars=500)
        st.form_submit_button("Add step", on_click=attempt, args=[add])
        if lesson.steps:
            count = counted(len(lesson.steps), "step")
            st.caption(f"{as_text(lesson.title)} has {count}. Download it from the Lessons page.")


def lesson_files_menu(workspace: Workspace) -> None:
    menu = st.popover("Lesson files", key="lesson-menu", on_change="rerun")
    if not menu.open:
        return
    classroom = classroom_of(workspace)
    name, lesson = classroom.name, classroom.lesson

    def uploaded() -> None:
        if upload := st.session_state["lesson-file"]:
            classroom.open(read_lesson(File(upload.name, upload.getvalue())))

    def rename(title: str) -> None:
        classroom.rewrite(name, replace(lesson, title=title), classroom.index)

    def packed() -> bytes:
        classroom.unsaved.discard(name)
        return lesson.packed()

    def remove_step() -> None:
        steps = lesson.steps[: classroom.index] + lesson.steps[classroom.index + 1 :]
        classroom.rewrite(name, replace(lesson, steps=steps), classroom.index)

    with menu, st.container(width=360, gap="xsmall"):
        download(workspace, "This lesson, to edit or share (TOML)", name + SUFFIX, packed)
        label = "This lesson, as a page that needs no server (HTML)"
        download(workspace, label, f"{name}.html", lambda: html.of_lesson(lesson))
        st.caption(as_text(describe_included_data(lesson)))
        if name not in built_in():
            st.text_input("Title", max_chars=200, **mirrored("lesson-title", lesson.title, rename))
            only_step = len(lesson.steps) == 1
            st.button("Remove this step", on_click=attempt, args=[remove_step], disabled=only_step)
        st.file_uploader("Open a lesson", key="lesson-file", on_change=attempt, args=[uploaded])
        st.caption("To write one, set up any page and choose Save, then Add this view to a lesson.")
