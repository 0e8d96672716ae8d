"""One student's place in the lessons. Each step has a fresh workspace, so their own work stays."""

from collections.abc import Mapping
from dataclasses import replace
from html import escape
from urllib.parse import urlencode

from gnn_viz.errors import InputError
from gnn_viz.lessons.answers import ANSWERS
from gnn_viz.lessons.lesson import Lesson, Question, Step, built_in
from gnn_viz.lessons.prose import as_html
from gnn_viz.options import Option
from gnn_viz.state import links
from gnn_viz.state.pages import PAGES, Page
from gnn_viz.state.workspace import Workspace
from gnn_viz.views.networks import graph_feeds
from gnn_viz.views.scene import Bundle, Control, Feed, Panel, Scene, holds, remark, row
from gnn_viz.views.view import View

HEAD_START_SECONDS = 1.5


class Classroom:
    def __init__(self, lessons: Mapping[str, Lesson] | None = None) -> None:
        self.lessons = dict(lessons or built_in())
        self.workspace, self._visits = Workspace(), 0
        self.unsaved: set[str] = set()  # lessons changed since they were last downloaded
        self.enter(next(iter(self.lessons)), 0)

    @property
    def lesson(self) -> Lesson:
        return self.lessons[self.name]

    @property
    def step(self) -> Step:
        return self.lesson.steps[self.index]

    @property
    def page(self) -> Page:
        return PAGES[self.step.page]

    def enter(self, name: str, index: int) -> None:
        """Go to the start of a step, counted from 0."""
        name = Option("", "", choices=dict.fromkeys(self.lessons, "")).checked("lesson", name)
        last = len(self.lessons[name].steps)
        self.index = Option(0, "", low=1, high=last).checked("step", index + 1) - 1
        self.name, self.problem, present = name, "", self.workspace.view.present
        self.workspace, self._visits = Workspace(), self._visits + 1
        try:
            link = self.step.link
            if link.get("file") in self.lesson.graphs:
                self.workspace.open_file(self.lesson.graph(link.pop("file")))
            for word in link.keys() - links.WORDS:
                raise InputError(f"Its view has {word!r:.40}, which is not a word of a link.")
            lab_node = (
                link.pop("node", None) if self.step.page == "labs" and "graph" not in link else None
            )
            self.page.follow(link, self.workspace, self.lesson.graph)
            if lab_node:
                self.workspace.look(
                    lab_node=self.page.subject(self.workspace).graph.topology.row_of(lab_node)
                )
            scene = self.page.scene(self.workspace)
            _check_panels(self.step, scene)
            if scene.timeline and scene.timeline.behind:
                # Watching a short run catch up would only give its answer away.
                self.workspace.run(self.page.slot(self.workspace)).train(0, 0, HEAD_START_SECONDS)
            self._start = self.page.view(self.workspace)
        except InputError as error:
            self.problem = str(error)
        self.workspace.look(present=present)

    def open(self, lesson: Lesson) -> None:
        name = f"file-{len(self.lessons.keys() - built_in().keys()) + 1}"
        self.lessons[name] = lesson
        self.enter(name, 0)

    def rewrite(self, name: str, lesson: Lesson, index: int) -> None:
        self.lessons[name] = lesson
        self.unsaved.add(name)
        self.enter(name, min(index, len(lesson.steps) - 1))

    def follow(self, link: Mapping[str, str]) -> None:
        link = links.drop_blank_values(link)
        self.workspace.look(present=link.get("present") == "true")
        if link.get("lesson", self.name) not in self.lessons:
            raise InputError(
                "It is for somebody's own lesson, which a link does not carry. "
                "If that was downloaded, open it under Lesson files."
            )
        step = Option(1, "").parsed("step", link.get("step", "1"))
        self.enter(link.get("lesson", self.name), step - 1)

    def link(self) -> str:
        words = {"lesson": self.name, "step": self.index + 1}
        return urlencode(words | ({"present": "true"} if self.workspace.view.present else {}))

    def view(self) -> View:
        return self.workspace.view if self.problem else self.page.view(self.workspace)

    def scene(self) -> Scene:
        key = f"{self.name}/{self.index}/{self._visits}"
        if self.problem:
            note = Feed(key, lambda _: remark("This step cannot be shown", self.problem))
            feeds = graph_feeds(self.workspace.untrained) | {"problem": note}
            scene = Scene(key, row(Panel("problem", "facts", ("problem",))), feeds)
        else:
            scene = self.page.scene(self.workspace)
            scene = replace(scene, layout=scene.layout.rewritten(self._staged))
        training = bool(scene.timeline and scene.timeline.behind)
        feeds = {**scene.feeds, "story": Feed(key, lambda _: self._story(scene), revision=training)}
        banner = Panel("story", "story", ("story",), 0, options={"visit": self._visits})
        return replace(scene, feeds=feeds, banner=banner, controls=self._controls(scene))

    def _staged(self, panel: Panel) -> Panel | None:
        step = self.step
        if step.panels and panel.name not in step.panels:
            return None
        hidden = step.question and panel.name in step.question.hide
        return replace(panel, options={**panel.options, "veiled": True}) if hidden else panel

    def _controls(self, scene: Scene) -> tuple[Control, ...]:
        """A step is about one thing, so controls that would swap its panels are left out."""
        swapping = ("question", "explaining", "side_by_side", "all_layers", "clicking")
        start = {} if self.problem else {key: [getattr(self._start, key)] for key in swapping}
        return tuple(c for c in scene.controls if c.key not in swapping and holds(c.when, start))

    def _story(self, scene: Scene) -> Bundle:
        step = self.step
        story: Bundle = {
            "lessons": [[name, one.title, len(one.steps)] for name, one in self.lessons.items()],
            "lesson": self.name,
            "index": self.index,
            "heading": step.title,
            "text": as_html(step.text),
            "task": as_html(step.task),
        }
        if step.question is None or self.problem:
            return story
        try:
            return story | self._question(scene, step.question)
        except InputError as error:
            return story | {"task": f"<p>{escape(str(error))}</p>"}

    def _question(self, scene: Scene, question: Question) -> Bundle:
        subject, words = self.page.subject(self.workspace), links.parse_query(question.reveal)
        revealed = self._start.changed(**links.view_changes(words, subject.graph))
        revealed.check_against(subject.graph)
        if epoch := (self.step.link | words).get("epoch") or self.step.link.get("trained"):
            revealed = revealed.changed(epoch=View.options()["epoch"].parsed("epoch", epoch))
        if scene.timeline and scene.timeline.behind:
            # The answer waits for the training that the step's link asks for.
            return {}
        changes = {k: v for k, v in revealed.values().items() if k not in ("present", "speed")}
        asked: Bundle = {"ask": as_html(question.ask), "working": as_html(question.working)}
        asked |= ANSWERS[question.answer](scene, subject, revealed)
        return {"question": asked | {"reveal": changes | {"answered": True}}}


def _check_panels(step: Step, scene: Scene) -> None:
    names = [panel.name for panel in scene.layout.panels()]
    for name in {*step.panels, *(step.question.hide if step.question else ())} - set(names):
        raise InputError(f"There is no panel {name!r:.40}. This view has {', '.join(names)}.")
