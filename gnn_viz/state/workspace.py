"""One visitor's graph, runs and view. It follows them from page to page."""

import secrets
from collections.abc import Mapping, Sequence
from dataclasses import replace
from threading import RLock
from typing import Any, NamedTuple
from weakref import WeakValueDictionary

from gnn_viz.analysis.neighbourhood import worth_a_look
from gnn_viz.graphs.catalogue import CATALOGUE, from_catalogue
from gnn_viz.graphs.drafts import BLANK, Draft, blank
from gnn_viz.graphs.edits import Edit, find_unused_id
from gnn_viz.graphs.graph import Graph
from gnn_viz.nn.rules import coefficients
from gnn_viz.options import Options, written
from gnn_viz.state.runs import Kept, Runs
from gnn_viz.text import counted
from gnn_viz.training.comparison import Entry, Race, pinned
from gnn_viz.training.models import MODELS
from gnn_viz.training.presets import PRESETS, SOLVED_BY, settings_for
from gnn_viz.training.settings import Settings
from gnn_viz.views.subject import Subject
from gnn_viz.views.view import NO_NODE, View

FIRST_GRAPH = "lecture"
# Steps of undo: many for a small graph, and fewer as each copy grows.
MOST_UNDONE, UNDONE_EDGES = 200, 10_000_000
# Edits that still mean the same on a generated graph of another size.
WHOLE_GRAPH_EDITS = ("features", "per_class", "given_split", "noise_edges", "communities")
# Settings that no preset decides.
PRESET_INDEPENDENT = ("seed", "device")

# The player finds its workspace by token. Only the Streamlit session keeps one alive.
WORKSPACES: WeakValueDictionary[str, Workspace] = WeakValueDictionary()


class Slot(NamedTuple):
    """Settings are kept for each model, and apart for the pages that put it to another purpose."""

    model: str
    purpose: str = ""


def build_named_draft(name: str, parameters: Mapping[str, str] | None = None) -> Draft:
    """A catalogue graph or the blank one. A generator reads its own keys of `parameters`."""
    if name == BLANK:
        return Draft.of(blank(), {"graph": name})
    recipe = {**(parameters or {}), "graph": name}
    if (options := parse_generator_options(recipe)) is None:
        return Draft.of(from_catalogue(name), {"graph": name})
    recipe = {"graph": name} | {key: written(value) for key, value in options.values().items()}
    return Draft.of(CATALOGUE[name].build(options), recipe)


def parse_generator_options(recipe: Mapping[str, str]) -> Options | None:
    """None unless `recipe` names a generator."""
    entry = CATALOGUE.get(recipe.get("graph", ""))
    if entry is None or entry.parameters is None:
        return None
    return entry.parameters.changed(**entry.parameters.parse_values(recipe))


class Workspace:
    """Hold `lock` while using it: the page's script and the player's requests are two threads."""

    def __init__(self) -> None:
        self.token = secrets.token_urlsafe(24)
        self.lock = RLock()
        self.view = View()
        self.models = {"": "gcn", "sampling": "sage", "links": "gcn"}  # by purpose
        self.race: Race | None = None
        self.comparison_epoch: int | None = None  # on screen; None is each run's result
        self.race_plan: dict[str, Any] = {
            "models": ["gcn", "gat", "sage"],
            "preset": "default",
            "seeds": 3,
            "pins": [],
        }
        self.runs = Runs()
        self.drafts: dict[str, Draft] = {}  # the latest version of each graph opened
        self.preview: Subject | None = None
        self.recordings: dict[str, Kept] = {}  # by their graph's training key
        self.watching = True  # whether a recording is shown in place of our own models
        self.labs: dict[str, Subject] = {}
        self.awaited: dict[str, str] = {}  # a link that needs a file to be opened first
        self._settings: dict[str, tuple[dict[Slot, str], dict[Slot, dict[str, Any]]]] = {}
        self._drags: dict[str, dict[str, Edit]] = {}
        self.open_named(FIRST_GRAPH)
        WORKSPACES[self.token] = self

    @property
    def graph(self) -> Graph:
        return self.draft.graph

    def open_named(self, name: str, fresh: bool = False) -> None:
        """A graph that was open before comes back as it was left, unless it is wanted `fresh`."""
        if name in self.drafts and not fresh:
            self.open(self.drafts[name])
        else:
            self.open(build_named_draft(name))

    def open_file(self, graph: Graph) -> None:
        """It takes a name of its own, so that it replaces no graph that is open."""
        name, number = graph.name, 1
        while name in (*CATALOGUE, BLANK) or (
            name in self.drafts and self.drafts[name].origin.key != replace(graph, name=name).key
        ):
            number += 1
            name = f"{graph.name} ({number})"
        known = self.drafts.get(name)
        self.open(Draft.of(known.origin if known else replace(graph, name=name)))

    def open(self, draft: Draft) -> None:
        """Each graph has its own settings, which start as the ones that suit it."""
        name = draft.graph.name
        replaced = self.drafts.get(name, draft)
        self.past: list[Draft] = [] if replaced is draft else [self._take_drags(replaced)]
        self.future: list[Draft] = []
        slots = [Slot(model, purpose) for model in MODELS for purpose in self.models]
        fresh = dict.fromkeys(slots, "default"), {slot: dict[str, Any]() for slot in slots}
        if name in SOLVED_BY and name not in self._settings:
            self.use(Slot(SOLVED_BY[name]))
        self.presets, self.chosen = self._settings.setdefault(name, fresh)
        self.draft = self.drafts[name] = draft
        self._rebind_runs()
        self.untrained = Subject(draft.graph)
        self.look(
            node=worth_a_look(draft.graph), other=NO_NODE, columns=(), use_weights=False, knocked=()
        )

    def regenerate(self, **changes: Any) -> None:
        """Generate the graph with other parameters, and apply its edits again."""
        recipe = self.draft.recipe | {name: written(value) for name, value in changes.items()}
        draft = build_named_draft(self.graph.name, recipe)
        edits = self.as_arranged().edits
        is_same_size = draft.graph.size == self.draft.origin.size
        portable = [edit for edit in edits if is_same_size or edit[0] in WHOLE_GRAPH_EDITS]
        self._replace_draft(draft.replay(portable), len(edits))

    def edit(self, *edits: Sequence[Any]) -> None:
        """Apply the edits as one step of undo."""
        draft = self.as_arranged()
        for edit in edits:
            if len(edit) == 4 and edit[0] == "add_node":
                edit = (*edit, self._find_new_id(draft.graph))
            draft = draft.edited(edit)
        self._step_to(draft)
        if edits and edits[-1][0] == "add_node":
            self.look(node=self.graph.size - 1)

    def _find_new_id(self, graph: Graph) -> str:
        """An id of no other version of the graph, or a trained model would know it as that node."""
        drafts = self.draft, *self.past, *self.future, *(kept.draft for kept in self.runs.trained)
        origin = self.draft.origin
        return find_unused_id(graph, origin, *(d.graph for d in drafts if d.origin is origin))

    def restore_edits(self, edits: Sequence[Sequence[Any]]) -> None:
        """Apply a link's edits exactly as they are written."""
        self._step_to(self.draft.edited(*edits))

    def set_noise(self, share: float) -> None:
        """Noise edges take the place of any earlier ones. Other edits stay."""
        edits = [edit for edit in self.as_arranged().edits if edit[0] != "noise_edges"]
        noise = [("noise_edges", share, 0)] if share else []
        draft = Draft.of(self.draft.origin, self.draft.recipe).replay(edits).edited(*noise)
        self._replace_draft(draft, len(edits) + len(noise))

    def _replace_draft(self, draft: Draft, expected_edit_count: int) -> None:
        self._step_to(draft)
        if lost_count := expected_edit_count - len(draft.edits):
            self.runs.announce(
                f"{counted(lost_count, 'edit')} did not fit the new graph. "
                "Undo, on the Edit page, goes back."
            )

    def restore(self) -> None:
        self._step_to(Draft.of(self.draft.origin, self.draft.recipe))

    def undo(self) -> None:
        if self.past:
            self.future.append(self._take_drags(self.draft))
            self._show(self.past.pop())

    def redo(self) -> None:
        if self.future:
            self.past.append(self._take_drags(self.draft))
            self._show(self.future.pop())

    def drag(self, node: str, x: float, y: float) -> None:
        """A step of undo. It stays out of the draft, so that the player need not draw anew."""
        move = ("move", node, round(x), round(y))
        self.draft.edited(move)
        self._push_undo(self.as_arranged())
        self._drags.setdefault(self.graph.name, {})[node] = move

    @property
    def drags(self) -> list[Edit]:
        return list(self._drags.get(self.graph.name, {}).values())

    def as_arranged(self) -> Draft:
        return self.draft.edited(*self.drags)

    def _take_drags(self, draft: Draft) -> Draft:
        """Move the pending drags into `draft`, which is about to be replaced."""
        return draft.edited(*self._drags.pop(draft.graph.name, {}).values())

    def _push_undo(self, draft: Draft) -> None:
        graph = draft.graph
        size = graph.size * min(graph.features.width, 100) + len(graph.topology.source)
        self.past = [*self.past, draft][-min(MOST_UNDONE, 3 + UNDONE_EDGES // size) :]
        self.future = []

    def _step_to(self, draft: Draft) -> None:
        key = self.graph.training_key
        if (recorded := self.recordings.get(key)) and draft.graph.training_key != key:
            self.runs.announce(f"Your recorded {recorded.title} is kept under Runs.")
        self._push_undo(self._take_drags(self.draft))
        self._show(draft)

    def _show(self, draft: Draft) -> None:
        old, new, node = self.graph, draft.graph, self.view.node
        node = (
            NO_NODE if node == NO_NODE else new.topology.rows.get(old.topology.ids[node], NO_NODE)
        )
        self.draft = self.drafts[new.name] = draft
        self._rebind_runs()
        self.untrained = Subject(new)
        self.look(
            node=node,
            knocked=(),
            columns=self.view.columns if old.features.names == new.features.names else (),
        )

    def _rebind_runs(self) -> None:
        self.runs.rebind(self.draft)
        for recording in self.recordings.values():
            recording.rebind(self.draft)

    def look(self, **changes: Any) -> None:
        view = self.view.changed(**changes)
        view.check_against(self.graph)
        if view.use_weights and not self.view.use_weights:
            coefficients(self.graph.topology, "sum", use_weights=True)
        self.view = view

    def slot(self, purpose: str = "") -> Slot:
        """The purpose "attention" is the present model if that attends, and GAT otherwise."""
        if purpose == "attention":
            return Slot(self.models[""] if MODELS[self.models[""]].attends else "gat")
        return Slot(self.models[purpose], purpose)

    def use(self, slot: Slot) -> None:
        self.models[slot.purpose] = slot.model

    def _offered(self, slot: Slot, preset: str, **chosen: Any) -> Settings:
        values: dict[str, Any] = {"model": slot.model}
        if slot.purpose == "links":
            values["task"] = "links"
        elif slot.purpose == "sampling":
            batch = max(64, len(self.graph.members("train")) // 8)
            values |= {"fan_out": (3, 2), "batch_size": batch, "unseen": 0.3}
        return settings_for(self.graph, preset, **values | chosen)

    def settings(self, slot: Slot) -> Settings:
        settings = self._offered(slot, self.presets[slot], **self.chosen[slot])
        can_stop = settings.task == "links" or len(self.graph.members("validation"))
        return settings if can_stop else settings.changed(patience=0)

    def configure(self, slot: Slot, **changes: Any) -> None:
        """Settings that cannot run are refused, and the present ones stay."""
        settings = self._offered(slot, self.presets[slot], **self.chosen[slot] | changes)
        if settings.task == "links" or len(self.graph.members("train")):
            self.runs.get(self.draft, settings)
        self.chosen[slot] |= changes

    def use_preset(self, slot: Slot, preset: str) -> None:
        self._offered(slot, preset)
        self.presets[slot] = preset
        self.chosen[slot] = {k: v for k, v in self.chosen[slot].items() if k in PRESET_INDEPENDENT}

    def recording(self, slot: Slot) -> Kept | None:
        return (
            self.recordings.get(self.graph.training_key)
            if self.watching and not slot.purpose
            else None
        )

    def found(self, slot: Slot) -> Kept | None:
        """The run that `run` would give, if it has been begun."""
        return self.recording(slot) or self.runs.find(self.draft, self.settings(slot))

    def run(self, slot: Slot) -> Kept:
        return self.recording(slot) or self.runs.get(self.draft, self.settings(slot))

    def return_to(self, kept: Kept) -> None:
        """Bring back a run with its graph and its settings."""
        if kept.draft.graph.name != self.graph.name:
            self.open(kept.draft)
        elif kept.draft.graph.training_key != self.graph.training_key:
            self._step_to(kept.draft)
        if kept.subject.recorded:
            self.watching = True
        else:
            self.use_settings(kept.trainer.settings)

    def use_settings(self, settings: Settings) -> None:
        """Show them as the nearest preset, and what differs from it."""
        wanted, self.watching = settings.values(), False
        purposes = ["", "sampling"] if settings.unseen else [""]
        for purpose in ["links"] if settings.task == "links" else purposes:
            slot = Slot(settings.model, purpose)
            self.use(slot)
            changes = {
                preset: {k: v for k, v in wanted.items() if v != getattr(offered, k)}
                for preset in PRESETS
                for offered in [self._offered(slot, preset)]
            }
            self.presets[slot] = min(changes, key=lambda preset: len(changes[preset]))
            self.chosen[slot] = changes[self.presets[slot]]

    @property
    def last_trained(self) -> Kept | None:
        """The latest classifier on any version of this graph."""
        runs = (kept for kept in self.runs.trained if kept.trainer.settings.task == "nodes")
        return next((kept for kept in runs if kept.draft.origin is self.draft.origin), None)

    @property
    def comparable_runs(self) -> list[Kept]:
        runs = (kept for kept in self.runs.trained if kept.trainer.settings.task == "nodes")
        return [kept for kept in runs if kept.draft.graph.training_key == self.graph.training_key]

    @property
    def compared(self) -> list[Entry]:
        """The race on this graph, as far as it has got, and the runs pinned beside it."""
        if self.race is None or self.race.graph.training_key != self.graph.training_key:
            return []
        runs = enumerate(self.comparable_runs, 1)
        pins = [
            pinned(f"{k}. {r.title}", r.trainer) for k, r in runs if r.id in self.race_plan["pins"]
        ]
        return [*self.race.entries.values(), *pins]
