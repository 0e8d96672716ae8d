"""The vocabulary that scenes are written in, and that the player reads.

A scene is panels in rows and columns. Each panel draws the bundles of some feeds. A feed names the
View fields that it depends on, so the player can keep its bundles, and ask for them ahead of need.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from functools import partial
from typing import Any

from gnn_viz.errors import InputError
from gnn_viz.views.view import View

type Bundle = dict[str, Any]
type Condition = Mapping[str, object]


@dataclass(frozen=True)
class Feed:
    """Bundles of another `subject` are unrelated; those of an older `revision` merely outdated.

    A `slow` feed is never asked ahead, nor during play. Its `compute` may return a job, to be run
    once the workspace is free again.
    """

    subject: str
    compute: Callable[[View], Bundle | Callable[[], Bundle]]
    depends: tuple[str, ...] = ()
    revision: object = 0
    slow: bool = False

    def spec(self) -> Bundle:
        return {name: getattr(self, name) for name in ("subject", "depends", "revision", "slow")}


@dataclass(frozen=True)
class Control:
    """Sets one View field, in the browser."""

    kind: str
    key: str
    label: str
    options: Sequence[tuple[object, str]] = ()
    limits: tuple[float, float, float] | None = None
    when: Condition = field(default_factory=dict)


def control(
    kind: str, key: str, options: Mapping[Any, str] | None = None, label: str = "", **when: Any
) -> Control:
    """A "tabs", "menu", "switch", "slider", "text", "again" or "questions" for a View field."""
    spec = View.options()[key]
    choices = list((options or spec.choices or {}).items())
    return Control(kind, key, label or spec.label, choices, (spec.low, spec.high, spec.step), when)


def action(name: str, label: str) -> Control:
    """A button that has the server do something."""
    return Control("action", name, label)


@dataclass(frozen=True)
class Panel:
    """`kind` names a drawing in the player. `fixed` View values hold for this panel alone.

    `grow` is its share of the room, or 0 for as much as its content needs.
    """

    name: str
    kind: str
    feeds: tuple[str, ...]
    grow: float = 1
    controls: tuple[Control, ...] = ()
    options: Mapping[str, object] = field(default_factory=dict)
    fixed: Condition = field(default_factory=dict)
    when: Condition = field(default_factory=dict)


@dataclass(frozen=True)
class Group:
    direction: str
    children: Sequence[Panel | Group]
    grow: float
    when: Condition

    def panels(self) -> Iterator[Panel]:
        """Each with all the conditions that it is shown under."""
        for child in self.children:
            for panel in [child] if isinstance(child, Panel) else child.panels():
                yield replace(panel, when={**self.when, **panel.when})

    def rewritten(self, change: Callable[[Panel], Panel | None]) -> Group:
        """`change` sees a panel as `panels` gives it. Those it drops, and emptied groups, go."""
        children: list[Panel | Group] = []
        for child in self.children:
            inherited = replace(child, when={**self.when, **child.when})
            made = (
                change(inherited) if isinstance(inherited, Panel) else inherited.rewritten(change)
            )
            if made and (isinstance(made, Panel) or made.children):
                children.append(made)
        if len(children) == 1 < len(self.children):
            children = [replace(children[0], grow=1)]
        return replace(self, children=children)


def holds(when: Condition, values: Mapping[str, Sequence[object]]) -> bool:
    """Whether the condition can hold, if each field in `values` takes one of those."""
    wanted = {key: one if isinstance(one, list) else [one] for key, one in when.items()}
    return all(set(values[key]) & set(wanted[key]) for key in wanted.keys() & values.keys())


def row(*children: Panel | Group, grow: float = 1, **when: object) -> Group:
    return Group("row", children, grow, when)


def column(*children: Panel | Group, grow: float = 1, **when: object) -> Group:
    return Group("column", children, grow, when)


@dataclass(frozen=True)
class Timeline:
    """The View field that plays, and its frames. `goal` is set where training can add more."""

    key: str
    frames: Sequence[int]
    goal: int | None = None
    finished: bool = True
    more: int = 0
    cursor: int = 0  # the frame that training has just made the one to show
    behind: bool = False  # whether a link asks for epochs that are yet to be trained
    notice: str | None = None
    when: Condition = field(default_factory=dict)  # it is hidden unless this holds


@dataclass(frozen=True)
class Scene:
    subject: str
    layout: Group
    feeds: Mapping[str, Feed]
    controls: tuple[Control, ...] = ()
    timeline: Timeline | None = None
    possible: tuple[str, ...] = ()  # the actions, such as undo, that can be taken now
    banner: Panel | None = None  # goes above the controls
    held: tuple[str, ...] = ()  # the View fields that cannot change, as in an export

    def bundle(self, name: str, view: View) -> Bundle:
        """A feed's whole result, however long it takes."""
        while True:
            made = self.feeds[name].compute(view)
            if "progress" not in (bundle := made() if callable(made) else made):
                return bundle

    def status(self) -> Bundle:
        """The part that changes as training goes on."""
        return {
            "subject": self.subject,
            "feeds": {name: feed.spec() for name, feed in self.feeds.items()},
            "possible": self.possible,
            "held": self.held,
            "timeline": self.timeline and vars(self.timeline),
        }

    def spec(self, view: View) -> Bundle:
        frame: Bundle = {
            "layout": asdict(self.layout),
            "controls": [asdict(c) for c in self.controls],
        }
        frame["banner"] = self.banner and asdict(self.banner)
        return {"frame": frame, "status": self.status(), "state": view.values()}


def remark(title: str, text: str) -> Bundle:
    """What any panel shows in place of its drawing, when there is nothing to draw."""
    return {"title": title, "remark": text}


def or_why_not(feeds: Mapping[str, Feed]) -> dict[str, Feed]:
    """These feeds, each giving a remark where it would refuse."""

    def guarded(feed: Feed, view: View) -> Bundle | Callable[[], Bundle]:
        try:
            return feed.compute(view)
        except InputError as error:
            return remark("", str(error))

    return {name: replace(feed, compute=partial(guarded, feed)) for name, feed in feeds.items()}
