"""The app's pages, and the scene that each shows."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from urllib.parse import urlencode

from gnn_viz.graphs.graph import Graph
from gnn_viz.labs import LAB_SCENES
from gnn_viz.state import links, what_if
from gnn_viz.state.what_if import GraphLoader
from gnn_viz.state.workspace import Slot, Workspace
from gnn_viz.views.scene import Scene, row
from gnn_viz.views.scenes.attention import attention_scene
from gnn_viz.views.scenes.compare import compare_scene
from gnn_viz.views.scenes.edit import Frozen, edit_scene
from gnn_viz.views.scenes.embeddings import embeddings_scene
from gnn_viz.views.scenes.graph import graph_scene, preview_scene
from gnn_viz.views.scenes.links import links_scene
from gnn_viz.views.scenes.propagate import propagate_scene
from gnn_viz.views.scenes.sampling import sampling_scene
from gnn_viz.views.scenes.train import train_scene
from gnn_viz.views.subject import Subject
from gnn_viz.views.view import NO_NODE, View


@dataclass(frozen=True)
class Page:
    """A page about the present graph."""

    title: str
    make_scene: Callable[..., Scene]
    purpose: str = ""

    def slot(self, workspace: Workspace) -> Slot:
        return workspace.slot(self.purpose)

    def view(self, workspace: Workspace) -> View:
        return workspace.view

    def subject(self, workspace: Workspace) -> Subject:
        return workspace.untrained

    def scene(self, workspace: Workspace) -> Scene:
        return self.make_scene(self.subject(workspace), workspace.view)

    def remember(self, workspace: Workspace, values: dict[str, object]) -> None:
        workspace.look(**values)

    def link(self, workspace: Workspace) -> str:
        return urlencode(links.describe(workspace, self.slot(workspace)))

    def describe_step(self, workspace: Workspace) -> tuple[dict[str, str], list[Graph]]:
        """The link of a lesson step, and the graphs that the lesson must hold for it."""
        link = links.describe(workspace, self.slot(workspace))
        if "file" not in link:
            return link, []
        graph = workspace.as_arranged().graph
        return link | {"file": graph.key}, [graph]

    def follow(
        self, link: Mapping[str, str], workspace: Workspace, load_graph: GraphLoader | None = None
    ) -> None:
        """`load_graph` gives a graph that a lesson holds."""
        links.follow(link, workspace, self.purpose)


class RunPage(Page):
    """A page about a run, each of which remembers its own epoch."""

    def view(self, workspace: Workspace) -> View:
        return workspace.view.changed(epoch=workspace.run(self.slot(workspace)).epoch)

    def subject(self, workspace: Workspace) -> Subject:
        return workspace.run(self.slot(workspace)).subject

    def scene(self, workspace: Workspace) -> Scene:
        kept = workspace.run(self.slot(workspace))
        scene = self.make_scene(kept.subject, workspace.view)
        assert scene.timeline is not None
        return replace(
            scene, timeline=replace(scene.timeline, cursor=kept.epoch, behind=bool(kept.owed))
        )

    def remember(self, workspace: Workspace, values: dict[str, object]) -> None:
        super().remember(workspace, values)
        if "epoch" in values:
            kept = workspace.run(self.slot(workspace))
            kept.epoch = kept.subject.run.history.nearest(workspace.view.epoch)


class EditPage(Page):
    def scene(self, workspace: Workspace) -> Scene:
        kept = workspace.last_trained
        frozen = kept and Frozen(kept.subject, what_if.get_epochs(kept)[1], kept.replay)
        edits = workspace.draft.edits or workspace.drags
        steps = {"undo": workspace.past, "redo": workspace.future, "restore": edits}
        possible = tuple(name for name, taken in steps.items() if taken)
        return self.make_scene(workspace.untrained, workspace.view, frozen, possible)

    def link(self, workspace: Workspace) -> str:
        extra, _ = what_if.describe(workspace, can_embed_graph=False)
        return urlencode(links.describe(workspace, self.slot(workspace)) | extra)

    def describe_step(self, workspace: Workspace) -> tuple[dict[str, str], list[Graph]]:
        link, graphs = super().describe_step(workspace)
        if workspace.view.beside != "what-if":
            return link, graphs
        extra, trained_graphs = what_if.describe(workspace, can_embed_graph=True)
        return link | extra, graphs + trained_graphs

    def follow(
        self, link: Mapping[str, str], workspace: Workspace, load_graph: GraphLoader | None = None
    ) -> None:
        super().follow(link, workspace)
        if link.get("what_if"):
            what_if.restore(link["what_if"], workspace, load_graph)


class ComparePage(Page):
    """A comparison has an epoch of its own, which starts at the end."""

    def view(self, workspace: Workspace) -> View:
        last = max((entry.first.result_epoch for entry in workspace.compared), default=0)
        epoch = last if workspace.comparison_epoch is None else workspace.comparison_epoch
        return workspace.view.changed(epoch=epoch)

    def remember(self, workspace: Workspace, values: dict[str, object]) -> None:
        super().remember(workspace, values)
        if "epoch" in values:
            workspace.comparison_epoch = workspace.view.epoch

    def scene(self, workspace: Workspace) -> Scene:
        if not (entries := workspace.compared):
            # A player left over from another graph finds its subject gone.
            return Scene("", row(), {})
        return self.make_scene(workspace.untrained, workspace.view, entries, workspace.race)


class LabPage(Page):
    """A lab has a graph of its own, and so a selected node and an epoch of its own."""

    def view(self, workspace: Workspace) -> View:
        view, size = workspace.view, self.subject(workspace).graph.size
        node = view.lab_node if NO_NODE <= view.lab_node < size else LAB_SCENES[view.lab].node
        return view.changed(node=node, epoch=view.lab_epoch, columns=())

    def subject(self, workspace: Workspace) -> Subject:
        name = workspace.view.lab
        return workspace.labs.setdefault(name, Subject(LAB_SCENES[name].graph()))

    def remember(self, workspace: Workspace, values: dict[str, object]) -> None:
        aliases = {"node": "lab_node", "epoch": "lab_epoch"}
        workspace.look(**{aliases.get(k, k): v for k, v in values.items() if k != "other"})

    def describe_step(self, workspace: Workspace) -> tuple[dict[str, str], list[Graph]]:
        return {"lab": workspace.view.lab} | links.describe_view(workspace.view), []


def _lab_scene(subject: Subject, view: View) -> Scene:
    return LAB_SCENES[view.lab].scene(subject, view)


class PreviewPage(Page):
    """What is done to a preview stays with it."""

    def view(self, workspace: Workspace) -> View:
        return View(node=NO_NODE)

    def subject(self, workspace: Workspace) -> Subject:
        return workspace.preview or workspace.untrained

    def remember(self, workspace: Workspace, values: dict[str, object]) -> None:
        pass


PAGES = {
    "graph": Page("Graph", graph_scene),
    "propagate": Page("Propagate", propagate_scene),
    "train": RunPage("Train", train_scene),
    "embeddings": RunPage("Embeddings", embeddings_scene),
    "attention": RunPage("Attention", attention_scene, "attention"),
    "sampling": RunPage("Sampling", sampling_scene, "sampling"),
    "links": RunPage("Links", links_scene, "links"),
    "compare": ComparePage("Compare", compare_scene),
    "labs": LabPage("Labs", _lab_scene),
    "edit": EditPage("Edit", edit_scene),
    "open": PreviewPage("Open", preview_scene),
}
