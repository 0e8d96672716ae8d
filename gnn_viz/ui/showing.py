"""What a visitor's player is showing: a page of their own, or a step of a lesson."""

from dataclasses import dataclass
from weakref import WeakKeyDictionary

from gnn_viz.lessons.classroom import Classroom
from gnn_viz.state.pages import PAGES, Page
from gnn_viz.state.workspace import Workspace
from gnn_viz.views.scene import Bundle, Scene
from gnn_viz.views.subject import Subject
from gnn_viz.views.view import View

LESSONS = "lessons"
_CLASSROOMS: WeakKeyDictionary[Workspace, Classroom] = WeakKeyDictionary()


def classroom_of(visitor: Workspace) -> Classroom:
    if visitor not in _CLASSROOMS:
        _CLASSROOMS[visitor] = Classroom()
    return _CLASSROOMS[visitor]


def has_unsaved_lesson(visitor: Workspace) -> bool:
    return visitor in _CLASSROOMS and bool(_CLASSROOMS[visitor].unsaved)


@dataclass(frozen=True)
class Showing:
    visitor: Workspace
    name: str

    @property
    def classroom(self) -> Classroom | None:
        return classroom_of(self.visitor) if self.name == LESSONS else None

    @property
    def workspace(self) -> Workspace:
        return self.classroom.workspace if self.classroom else self.visitor

    @property
    def page(self) -> Page:
        return self.classroom.page if self.classroom else PAGES[self.name]

    @property
    def subject(self) -> Subject:
        if self.classroom and self.classroom.problem:
            return self.workspace.untrained
        return self.page.subject(self.workspace)

    def scene(self) -> Scene:
        return self.classroom.scene() if self.classroom else self.page.scene(self.visitor)

    def view(self) -> View:
        return self.classroom.view() if self.classroom else self.page.view(self.visitor)

    def link(self) -> str:
        return self.classroom.link() if self.classroom else self.page.link(self.visitor)

    def spec(self) -> Bundle:
        topology = self.workspace.graph.topology
        rows = [topology.rows[move[1]] for move in self.workspace.drags]
        return self.scene().spec(self.view()) | {"drags": {"space": topology.key, "rows": rows}}
