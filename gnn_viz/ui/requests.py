"""What the player may ask of a workspace.

The player pulls: training goes on only while it keeps asking, so nothing outlives a closed tab.
"""

import time
from typing import Any

from gnn_viz.capacity import check_room
from gnn_viz.errors import InputError
from gnn_viz.state.pages import LabPage, PreviewPage
from gnn_viz.state.workspace import Workspace
from gnn_viz.ui.showing import Showing
from gnn_viz.views.bounding import bounded
from gnn_viz.views.scene import Bundle

FEED_SECONDS, TRAINING_SECONDS = 0.02, 0.05


def answer(visitor: Workspace, request: dict[str, Any]) -> Bundle:
    showing = Showing(visitor, request["page"])
    with visitor.lock:
        scene = showing.scene()
        if scene.subject != request["subject"]:
            # The page's script has moved on, and the player is about to hear of it.
            return {"outdated": True}
        if request["action"] != "feeds":
            return _act(showing, request) | {"link": showing.link()}

        bundles, deadline = [], time.perf_counter() + FEED_SECONDS
        present, subject = showing.view(), showing.subject
        for name, values in request["wanted"]:
            view = present.changed(**values)
            view.check_against(subject.graph)
            made = scene.feeds[name].compute(view)
            bundles.append(made if callable(made) else bounded(made, subject, view))
            if time.perf_counter() > deadline:
                break
    # Slow feeds hand back a job, which runs here, without holding up the rest.
    return {"bundles": [bundle() if callable(bundle) else bundle for bundle in bundles]}


def _act(showing: Showing, request: dict[str, Any]) -> Bundle:
    workspace, page = showing.workspace, showing.page
    match request:
        case {"action": "step", "lesson": str(name), "index": int(index)} if showing.classroom:
            showing.classroom.enter(name, index)
        case {"action": "view", "values": dict(values)}:
            page.remember(workspace, values)
        case {"action": "train", "epochs": int(epochs), "more": int(more)}:
            check_room(0, "Training")
            workspace.use(page.slot(workspace))
            workspace.run(page.slot(workspace)).train(epochs, more, TRAINING_SECONDS)
        case {"action": "reset"}:
            workspace.runs.drop(workspace.run(page.slot(workspace)))
        case {"action": "drag", "node": str(node), "to": [x, y]}:
            if not isinstance(page, PreviewPage | LabPage):
                workspace.drag(node, x, y)
        case {"action": "edit", "edit": list(edit)}:
            workspace.edit(edit)
        case {"action": "undo" | "redo" | "restore" as step}:
            getattr(workspace, step)()
        case _:
            raise InputError("The server does not know that request. Reload the page.")
    if request["action"] in ("view", "train", "reset", "drag"):
        return {"status": showing.scene().status()}
    return {"scene": showing.spec()}
