"""Making a lesson from what is on screen."""

from collections.abc import Iterable
from dataclasses import replace
from urllib.parse import urlencode

from gnn_viz.errors import InputError
from gnn_viz.lessons.lesson import Lesson, Step
from gnn_viz.state.pages import PAGES
from gnn_viz.state.workspace import Workspace
from gnn_viz.text import counted, listed
from gnn_viz.training.saving import Work, pack_work


def with_step(
    lesson: Lesson, workspace: Workspace, page: str, title: str, text: str, task: str
) -> Lesson:
    """The lesson with this view as its last step. A graph that no link can make goes in whole."""
    link, shown_graphs = PAGES[page].describe_step(workspace)
    link.pop("present", None)
    graphs = lesson.graphs | {graph.key: pack_work(Work(graph)) for graph in shown_graphs}
    step = Step(title or f"Step {len(lesson.steps) + 1}", f"{page}?{urlencode(link)}", text, task)
    longer = replace(lesson, steps=(*lesson.steps, step), graphs=graphs)
    # What could not be downloaded is refused now, while nothing can be lost.
    longer.packed()
    return longer


def describe_included_data(lesson: Lesson) -> str:
    """Say which of the user's data a download of this lesson holds."""

    def list_steps(flags: Iterable[bool]) -> str:
        numbers = [str(k) for k, flag in enumerate(flags, 1) if flag]
        return f"{'step' if len(numbers) == 1 else 'steps'} {listed(numbers)}" if numbers else ""

    parts = []
    for name in lesson.graphs:
        steps = list_steps(name in step.graph_names for step in lesson.steps)
        try:
            graph = lesson.graph(name)
            size = counted(graph.size, "node")
            if any(step.link.get("file") == name for step in lesson.steps):
                parts.append(f"all of {graph.name} ({size}, with names, labels and features)")
            else:
                parts.append(
                    f"{graph.name} as What if was trained on it ({size}, with the edges, labels "
                    "and features that were later erased or changed, but not erased names)"
                )
        except InputError:
            parts.append("a graph that cannot be read")
        parts[-1] += f" for {steps}"
    if steps := list_steps("edits" in step.link | step.what_if_link for step in lesson.steps):
        parts.append(f"the edits, with any names typed, of {steps}")
    if not parts:
        return "It holds no data from your files."
    return f"It holds {'; '.join(parts)}. Sharing it shares that data."
