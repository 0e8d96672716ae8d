"""The run behind the Edit page's What if, as the `what_if` word of a link.

Its value is a query of its own: settings, epochs, and the version of the graph that was trained on.
"""

from collections.abc import Callable
from dataclasses import replace
from urllib.parse import urlencode

from gnn_viz.errors import InputError
from gnn_viz.graphs.drafts import Draft
from gnn_viz.graphs.graph import Graph
from gnn_viz.options import Option, written
from gnn_viz.state import links
from gnn_viz.state.runs import Kept
from gnn_viz.state.workspace import Workspace
from gnn_viz.training.settings import MOST_EPOCHS, Settings

type GraphLoader = Callable[[str], Graph]


def get_epochs(kept: Kept) -> tuple[int, int]:
    """The number of epochs trained, and the epoch whose weights What if uses."""
    trained, epoch = kept.owed or (kept.trainer.epoch, kept.epoch or kept.trainer.result_epoch)
    return trained, epoch or trained


def describe(workspace: Workspace, can_embed_graph: bool) -> tuple[dict[str, str], list[Graph]]:
    """The word, if there is a trained run, and that run's graph if no link can make it.

    Without `can_embed_graph`, as for the address bar, such a run gets no word.
    """
    if (kept := workspace.last_trained) is None:
        return {}, []
    defaults, graph = Settings().values(), kept.draft.graph
    words = {k: written(v) for k, v in kept.trainer.settings.values().items() if v != defaults[k]}
    words["trained"], words["epoch"] = map(str, get_epochs(kept))
    graphs = []
    if graph.training_key != workspace.graph.training_key:
        if links.fits_in_link(workspace) and links.can_fit_in_link(kept.draft.edits):
            words |= {"base": "original", "edits": links.pack_edits(kept.draft.edits)}
        elif not can_embed_graph:
            return {}, []
        else:
            graphs = [_remove_earlier_names(graph, workspace.graph)]
            words["file"] = graphs[0].key
    return {"what_if": urlencode(links.drop_blank_values(words))}, graphs


def _remove_earlier_names(trained: Graph, current: Graph) -> Graph:
    """Training reads no names, so nodes take their current ones, and erased nodes get none."""
    topology, features = trained.topology, trained.features
    current_names = dict(zip(current.topology.ids, current.topology.names, strict=True))
    ids = tuple(
        node if node in current_names else f"erased {row} {trained.training_key}"
        for row, node in enumerate(topology.ids)
    )
    names = tuple(current_names.get(node, "erased") for node in ids)
    if features.kind == "identity":
        features = replace(features, names=names)
    topology = replace(topology, ids=ids, names=names)
    return replace(trained, topology=topology, features=features, remarks=())


def restore(query: str, workspace: Workspace, load_graph: GraphLoader | None) -> None:
    """Begin the run. The What if panel trains the rest of its epochs."""
    words, draft = links.parse_query(query), workspace.draft
    if "file" in words:
        if load_graph is None:
            raise InputError("Its What if was trained on a graph that only a lesson can carry.")
        graph = replace(load_graph(words["file"]), name=draft.graph.name)
        draft = Draft(draft.origin, graph, {})
    elif "base" in words:
        edits = links.unpack_edits(words["edits"]) if "edits" in words else []
        draft = Draft.of(draft.origin, draft.recipe).edited(*edits)
    limits = Option(0, "", low=1, high=MOST_EPOCHS)
    trained, epoch = (limits.parsed(word, words.get(word, "")) for word in ("trained", "epoch"))
    kept = workspace.runs.get(draft, Settings().changed(**Settings.parse_values(words)))
    kept.owed = max(trained, epoch), epoch
    next(kept.replay())
