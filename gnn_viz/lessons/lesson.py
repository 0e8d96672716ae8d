"""The lesson file, which docs/teaching.md defines. It is TOML, and nothing in it is run."""

import base64
import tomllib
from dataclasses import asdict, dataclass, field, fields, replace
from functools import cache
from pathlib import Path
from typing import Any
from urllib.parse import urlencode, urlsplit

import tomli_w

from gnn_viz.errors import InputError
from gnn_viz.graphs.graph import Graph
from gnn_viz.graphs.readers import File
from gnn_viz.graphs.readers.decoding import decode
from gnn_viz.lessons.answers import ANSWERS
from gnn_viz.state import links
from gnn_viz.state.pages import PAGES
from gnn_viz.training.saving import read_work

FORMAT, SUFFIX = 1, ".lesson.toml"
MOST_BYTES, MOST_STEPS, LONGEST_TEXT = 100_000_000, 200, 20_000
# A race and a file's preview are not part of a link.
STEP_PAGES = [name for name in PAGES if name not in ("compare", "open")]


@dataclass(frozen=True)
class Question:
    ask: str
    answer: str
    reveal: str = ""
    hide: list[str] = field(default_factory=list)
    working: str = ""


@dataclass(frozen=True)
class Step:
    """`view` is a link, such as "propagate?graph=lecture&depth=1"."""

    title: str
    view: str
    text: str = ""
    task: str = ""
    panels: list[str] = field(default_factory=list)
    question: Question | None = None

    @property
    def page(self) -> str:
        return urlsplit(self.view).path.rpartition("/")[2] or "graph"

    @property
    def link(self) -> dict[str, str]:
        return links.parse_query(urlsplit(self.view).query)

    @property
    def what_if_link(self) -> dict[str, str]:
        return links.parse_query(self.link.get("what_if", ""))

    @property
    def graph_names(self) -> set[str]:
        """The keys of `Lesson.graphs` that this step shows."""
        return {link["file"] for link in (self.link, self.what_if_link) if "file" in link}


@dataclass(frozen=True)
class Lesson:
    """`graphs` holds, as .gnnviz files by name, the graphs that no link can make.

    A graph that no step shows is dropped, so that sharing the lesson does not share it.
    """

    title: str
    steps: tuple[Step, ...]
    graphs: dict[str, bytes] = field(default_factory=dict)

    def __post_init__(self) -> None:
        shown = {name for step in self.steps for name in step.graph_names}
        graphs = {name: content for name, content in self.graphs.items() if name in shown}
        object.__setattr__(self, "graphs", graphs)

    def graph(self, name: str) -> Graph:
        if name not in self.graphs:
            raise InputError(f"The lesson holds no graph called {name!r:.80}.")
        return read_work(File(name, self.graphs[name])).graph

    def packed(self) -> bytes:
        def filled(items: list[tuple[str, Any]]) -> dict[str, Any]:
            return {key: value for key, value in items if value or key == "title"}

        steps = [asdict(step, dict_factory=filled) for step in self.steps]
        graphs = {name: base64.b64encode(saved).decode() for name, saved in self.graphs.items()}
        parts = [("format", FORMAT), ("title", self.title), ("step", steps), ("graphs", graphs)]
        content = tomli_w.dumps(filled(parts), multiline_strings=True).encode()
        _check_size(content, len(steps))
        return content


def read_lesson(file: File) -> Lesson:
    try:
        _check_size(file.content)
        saved = tomllib.loads(decode(file.content))
        if str(saved.get("format", FORMAT)) != str(FORMAT):
            raise InputError(
                f"Its format is {saved['format']!r:.20}, not {FORMAT}. Upgrade gnn-viz."
            )
        title, steps = saved.get("title"), saved.get("step")
        if not (isinstance(title, str) and isinstance(steps, list) and steps):
            raise InputError("A lesson needs a title and at least one [[step]].")
        _check_size(file.content, len(steps))
        graphs = {name: base64.b64decode(text) for name, text in saved.get("graphs", {}).items()}
        return Lesson(title, tuple(_step(k, step) for k, step in enumerate(steps, 1)), graphs)
    except (ValueError, TypeError, AttributeError, RecursionError) as error:
        raise InputError(f"{file.name} cannot be read as a lesson. {error}") from error


def _check_size(content: bytes, steps: int = 0) -> None:
    if len(content) > MOST_BYTES or steps > MOST_STEPS:
        raise InputError(f"A lesson holds at most {MOST_STEPS} steps and {MOST_BYTES // 10**6} MB.")


def _step(number: int, saved: dict[str, Any]) -> Step:
    where, question = f"Step {number}", saved.pop("question", None)
    asked = None if question is None else _made(Question, question, f"{where}'s question")
    step = _made(Step, saved, where, question=asked)
    if step.page not in STEP_PAGES:
        raise InputError(f"{where}'s view must start with one of {', '.join(STEP_PAGES)}.")
    if asked and asked.answer not in ANSWERS:
        raise InputError(f"{where}'s answer must be one of {', '.join(ANSWERS)}.")
    return _migrate_step(step)


def _migrate_step(step: Step) -> Step:
    """Give a step that release 0.1.0 may have written the meaning that it had there."""
    if step.page == "labs" and step.link.keys() & {"file", "edits"}:
        # A lab never shows the user's graph, which that release wrote into its steps too.
        view = {word: text for word, text in step.link.items() if word in links.VIEW_FIELDS}
        return replace(step, view=f"labs?{urlencode(view)}")
    if step.link.get("graph") == "witnesses" and "cases" not in step.link:
        view = step.link | {"cases": links.FIRST_RELEASE_CASES}
        return replace(step, view=f"{step.page}?{urlencode(view)}")
    return step


def _made[T](kind: type[T], saved: dict[str, Any], where: str, **rest: object) -> T:
    types = {one.name: one.type for one in fields(kind)}  # type: ignore[arg-type]
    for key, value in saved.items():
        if key not in types:
            raise InputError(f"{where} has {key!r:.40}, which is not one of {', '.join(types)}.")
        texts = [value] if types[key] is str else value if isinstance(value, list) else [None]
        if not all(isinstance(text, str) and len(text) <= LONGEST_TEXT for text in texts):
            wanted = "text" if types[key] is str else "a list of texts"
            raise InputError(
                f"{where}'s {key} must be {wanted}, of up to {LONGEST_TEXT:,} letters."
            )
    for key in list(types)[:2]:
        if key not in saved:
            raise InputError(f"{where} needs its {key}.")
    return kind(**saved, **rest)


@cache
def built_in() -> dict[str, Lesson]:
    """In the lecture's order. A lesson's name is its file's, without the number."""
    paths = sorted((Path(__file__).parent / "texts").glob(f"*{SUFFIX}"))
    return {path.name[2:].removesuffix(SUFFIX): read_lesson(File.at(path)) for path in paths}
