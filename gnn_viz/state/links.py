"""A workspace as the query of a link, and back. A link's values pass the same checks as typed ones.

Training is repeatable, so a link names the epochs and the server trains them again. Nothing from
a user's file goes into a link, which browsers and proxies keep, except the file's name.
"""

import base64
import json
import zlib
from collections.abc import Mapping, Sequence
from typing import Any
from urllib.parse import parse_qsl

from gnn_viz.errors import InputError
from gnn_viz.graphs.catalogue import CATALOGUE
from gnn_viz.graphs.edits import Edit
from gnn_viz.graphs.graph import Graph
from gnn_viz.graphs.topology import fingerprint
from gnn_viz.options import Option, written
from gnn_viz.state.workspace import Slot, Workspace, build_named_draft
from gnn_viz.text import listed
from gnn_viz.training.applicability import find_ineffective_settings
from gnn_viz.training.settings import MOST_EPOCHS, Settings
from gnn_viz.views.view import NO_NODE, View

LONGEST_EDITS, MOST_EDITS = 4000, 500
# The others are tools in the hand, or have words of their own.
NOT_IN_LINKS = {
    "node",
    "epoch",
    "columns",
    "use_weights",
    "clicking",
    "tool",
    "brush",
    "speed",
    "answered",
}

WORDS = {
    *("graph", "edits", "file", "check", "preset", "for", "trained", "row", "stage", "weighted"),
    "what_if",
    *(name for kind in (Settings, View) for name in kind.options()),
    *(name for e in CATALOGUE.values() if e.parameters for name in e.parameters.options()),
}
# Each View field that a link carries as it is, by its word. Settings has a `rule` too.
VIEW_FIELDS = {
    "stage" if name == "rule" else name: name for name in View.options() if name not in NOT_IN_LINKS
}
# Release 0.1.0 wrote these words into every link, and its `witnesses` had 12 cases.
_FIRST_RELEASE_QUERY_KEYS, FIRST_RELEASE_CASES = {"model", "preset", "seed"}, "12"


def parse_query(query: str) -> dict[str, str]:
    return drop_blank_values(dict(parse_qsl(query, keep_blank_values=True)))


def drop_blank_values(link: Mapping[str, str]) -> dict[str, str]:
    """A blank value is no value, but for `fan_out`, where it means every neighbour."""
    return {word: text for word, text in link.items() if text or word == "fan_out"}


def describe(workspace: Workspace, slot: Slot) -> dict[str, str]:
    edits = pack_edits([*workspace.draft.edits, *workspace.drags])
    whole = fits_in_link(workspace)
    words: dict[str, Any] = (
        dict(workspace.draft.recipe) if whole else {"file": workspace.graph.name}
    )
    if not whole:
        words["check"] = checksum(workspace.graph)
    elif edits:
        words["edits"] = edits

    words |= {"model": slot.model, "preset": workspace.presets[slot]}
    if slot.purpose:
        words["for"] = slot.purpose
    words |= workspace.chosen[slot] | {"seed": workspace.settings(slot).seed}
    kept = workspace.found(slot)
    if kept and kept.subject.recorded:
        words["epoch"] = kept.epoch
    elif kept and (kept.trainer.epoch or kept.owed):
        words["trained"], words["epoch"] = kept.owed or (kept.trainer.epoch, kept.epoch)

    view = workspace.view
    if whole and view.node != NO_NODE:
        words["node"] = workspace.graph.topology.ids[view.node]
    else:
        words["row"] = view.node
    words |= describe_view(view)
    if view.use_weights:
        words["weighted"] = True
    if view.columns:
        words["columns"] = ".".join(map(str, view.columns))
    return {k: written(v) for k, v in words.items()}


def describe_view(view: View) -> dict[str, str]:
    """The part of a link that refers to no graph and no run."""
    values, defaults = view.values(), View().values()
    return {w: written(values[n]) for w, n in VIEW_FIELDS.items() if values[n] != defaults[n]}


def checksum(graph: Graph) -> str:
    """Enough to tell that a file's graph is not the one that a link was made on."""
    topology = graph.topology
    edges = topology.source, topology.target, topology.weight, topology.directed
    return fingerprint(*edges, graph.features.key, graph.labels, graph.split)[:6]


def fits_in_link(workspace: Workspace) -> bool:
    return bool(workspace.draft.recipe) and can_fit_in_link(
        [*workspace.draft.edits, *workspace.drags]
    )


def can_fit_in_link(edits: Sequence[Edit]) -> bool:
    return len(edits) <= MOST_EDITS and len(pack_edits(edits)) <= LONGEST_EDITS


def follow(link: Mapping[str, str], workspace: Workspace, page_purpose: str = "") -> None:
    """A link with no `for` or `model` is about the run of the page with `page_purpose`."""
    link = drop_blank_values(link)
    if unknown := sorted(link.keys() - WORDS):
        words = listed([f"{word:.40}" for word in unknown])
        workspace.runs.announce(f"The link has {words}, which gnn-viz does not know.")
    if "file" in link and link.get("check") != checksum(workspace.graph):
        workspace.awaited = dict(link)
        raise InputError(
            f"It is for the graph {link['file']!r:.80}, which a link does not carry. "
            "Open that file, or the .gnnviz file saved from it, under Open."
        )
    if "graph" in link:
        defaults = (
            {"cases": FIRST_RELEASE_CASES} if link.keys() >= _FIRST_RELEASE_QUERY_KEYS else {}
        )
        workspace.open(build_named_draft(link["graph"], defaults | link))
    if "edits" in link:
        workspace.restore_edits(unpack_edits(link["edits"]))
    arrange(link, workspace, page_purpose)


def arrange(link: Mapping[str, str], workspace: Workspace, page_purpose: str = "") -> None:
    """Everything in a link but its graph."""
    chosen = Settings.parse_values(link)
    purpose = Option("", "", choices=dict.fromkeys(workspace.models, "")).checked(
        "for", link.get("for", "")
    )
    slot = workspace.slot(purpose or page_purpose)
    slot = slot._replace(model=chosen.pop("model", slot.model))
    chosen.pop("task", None)
    workspace.use(slot)
    workspace.chosen[slot] = {}
    workspace.use_preset(slot, link.get("preset", "default"))
    usual = workspace.settings(slot).values()
    if changes := {name: value for name, value in chosen.items() if value != usual[name]}:
        workspace.configure(slot, **changes)
        overrides = changes | {"model": slot.model, "task": usual["task"]}
        reasons = find_ineffective_settings(workspace.graph, workspace.presets[slot], overrides)
        for name, reason in reasons.items():
            workspace.runs.announce(f"The link's {name} has no effect: {reason}.")
    look(link, workspace)
    if "epoch" in link or "trained" in link:
        epoch = Option(0, "", high=MOST_EPOCHS).parsed(
            "epoch", link.get("epoch") or link["trained"]
        )
        trained = Option(0, "", high=MOST_EPOCHS).parsed("trained", link.get("trained", "0"))
        kept = workspace.run(slot)
        if max(trained, epoch) > kept.subject.run.epoch and not kept.subject.recorded:
            kept.owed = max(trained, epoch), epoch
        else:
            kept.epoch = kept.subject.run.history.nearest(epoch)


def look(link: Mapping[str, str], workspace: Workspace) -> None:
    """Follow the part of a link that only changes the view."""
    workspace.look(**view_changes(link, workspace.graph))


def view_changes(link: Mapping[str, str], graph: Graph) -> dict[str, Any]:
    names = VIEW_FIELDS | {"row": "node", "weighted": "use_weights"}
    changes = {
        name: View.options()[name].parsed(word, link[word])
        for word, name in names.items()
        if word in link
    }
    if "node" in link:
        changes["node"] = graph.topology.row_of(link["node"])
    if "columns" in link:
        changes["columns"] = tuple(
            Option(0, "").parsed("columns", c) for c in link["columns"].split(".")
        )
    return changes


def pack_edits(edits: Sequence[Edit]) -> str:
    text = json.dumps(edits, separators=(",", ":")).encode()
    return base64.urlsafe_b64encode(zlib.compress(text)).decode().rstrip("=") if edits else ""


def unpack_edits(packed: str) -> list[list[Any]]:
    try:
        text = zlib.decompressobj().decompress(base64.urlsafe_b64decode(packed + "=="), 1 << 20)
        edits = json.loads(text)
    except (ValueError, zlib.error, RecursionError) as error:
        raise InputError("Its edits are damaged. Was it copied whole?") from error
    if not (
        isinstance(edits, list) and len(edits) <= MOST_EDITS and all(type(e) is list for e in edits)
    ):
        raise InputError(f"Its edits are not a list of at most {MOST_EDITS}.")
    return edits
