"""Bringing saved work into a workspace."""

from gnn_viz.graphs.drafts import Draft
from gnn_viz.state import links
from gnn_viz.state.runs import Kept
from gnn_viz.state.workspace import Workspace
from gnn_viz.training.recording import Recording
from gnn_viz.training.saving import Work
from gnn_viz.training.settings import Settings
from gnn_viz.views.subject import Subject


def page_for(work: Work) -> str:
    if work.trainer is None:
        return "graph"
    return "links" if work.trainer.settings.task == "links" else "train"


def open_work(work: Work, workspace: Workspace) -> None:
    """Its run becomes the present one, unless that is here already and has been trained further."""
    workspace.open_file(work.graph)
    run, draft = work.trainer, Draft.of(workspace.draft.origin)
    if run is None:
        if work.view:
            links.arrange(work.view, workspace)
        return
    run.graph = draft.graph
    kept = Kept(draft, Subject(draft.graph, run))
    if isinstance(run, Recording):
        workspace.recordings[draft.graph.training_key], workspace.watching = kept, True
    else:
        present = workspace.runs.find(draft, run.settings)
        kept = (
            present if present and present.trainer.epoch > run.epoch else workspace.runs.add(kept)
        )
        workspace.return_to(kept)
    shown = Settings.options()["epochs"].parsed(
        "epoch", work.view.get("epoch", str(run.result_epoch))
    )
    kept.epoch = kept.subject.run.history.nearest(shown)
    links.look(work.view, workspace)
