"""A scene with every bundle that its controls can ask for, as far as a budget allows."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import product
from math import prod
from typing import Any

from gnn_viz.exports.cargo import Cargo
from gnn_viz.views.networks import count_components_per_group, get_component_group
from gnn_viz.views.scene import Bundle, Control, Panel, Scene, holds
from gnn_viz.views.subject import Subject
from gnn_viz.views.view import NO_NODE, View

Domains = dict[str, list[Any]]

MOST_NODES, MOST_PAIRED, MOST_SERIES, MOST_BUNDLES, DRAWS = 150, 40, 2000, 8000, 4
# A small graph's arithmetic is kept for at least this many frames, whatever the budget.
LEAST_FRAMES, LEAST_LAYERS = 10, 4
# Unless the caller lists values for them, these stay as they are: the rest needs a server.
HELD = ("question", "explaining", "clicking", "tool", "beside", "brush")


class Freezer:
    """`allowed` limits the values that some View fields can take."""

    def __init__(
        self,
        scene: Scene,
        subject: Subject,
        view: View,
        cargo: Cargo,
        allowed: Mapping[str, Sequence[Any]],
    ) -> None:
        self.view, self.cargo = view, cargo
        self.min_frames = LEAST_FRAMES if not subject.large else 2 if subject.close_ups else 1
        self.axis = scene.timeline.key if scene.timeline else ""
        self.domains = _domains(scene, subject, view, allowed)
        layout = scene.layout.rewritten(self._reachable)
        self.scene = replace(scene, layout=layout, controls=self._controls(scene.controls))
        self.held: set[str] = set()
        panels = [*layout.panels(), *filter(None, [scene.banner])]
        self.drawn = {name for p in panels if p.kind != "worksheet" for name in p.feeds}
        wanted: dict[tuple[str, tuple[tuple[str, Any], ...]], None] = {("names", ()): None}
        for panel in panels:
            for name in panel.feeds:
                wanted |= {(name, values): None for values in self._states(panel, name)}
        self.series: list[tuple[str, Bundle, dict[int, int]]] = [
            (name, dict(values), {}) for name, values in wanted
        ]

    def _reachable(self, panel: Panel) -> Panel | None:
        shown = holds(panel.when, self.domains)
        return replace(panel, controls=self._controls(panel.controls)) if shown else None

    def _controls(self, controls: Sequence[Control]) -> tuple[Control, ...]:
        def narrowed(control: Control) -> Control:
            kept = [one for one in control.options if one[0] in self.domains[control.key]]
            return replace(control, options=kept)

        usable = (c for c in controls if len(self.domains.get(c.key, ())) > 1)
        return tuple(narrowed(c) for c in usable if holds(c.when, self.domains))

    def _states(self, panel: Panel, name: str) -> Iterator[tuple[tuple[str, Any], ...]]:
        keys = [key for key in self.scene.feeds[name].depends if key != self.axis]
        choices = {
            key: [panel.fixed[key]]
            if key in panel.fixed
            else [value for value in self.domains[key] if holds(panel.when, {key: [value]})]
            for key in keys
        }
        while prod(map(len, choices.values())) > MOST_SERIES:
            widest = max(choices, key=lambda key: len(choices[key]))
            choices[widest] = self.domains[widest] = [getattr(self.view, widest)]
        self.held |= {key for key in keys if len(self.domains[key]) == 1}
        return (tuple(zip(keys, values, strict=True)) for values in product(*choices.values()))

    def frozen(self, budget: float) -> Bundle:
        """Frames go in by priority until `budget` bytes are used: pictures, then arithmetic."""
        scene, full, made = self.scene, self.cargo.weight + budget, 0
        frames = (
            _by_priority(scene.timeline.frames, getattr(self.view, self.axis), self.axis)
            if scene.timeline
            else [0]
        )
        least = min(len(frames), self.min_frames)
        fewest_pictures = LEAST_LAYERS if self.axis == "depth" else least + LEAST_FRAMES
        shown, worked = [], []

        def room() -> bool:
            return self.cargo.weight < full and made < MOST_BUNDLES

        for k, frame in enumerate(frames):
            if k >= fewest_pictures and not room():
                break
            made += self._fill(frame, k, pictures=True)
            shown.append(frame)
            if k < least:
                made += self._fill(frame, k, pictures=False)
                worked.append(frame)
        for k, frame in list(enumerate(shown))[least:]:
            if room():
                made += self._fill(frame, k, pictures=False)
                worked.append(frame)

        timeline = scene.timeline and replace(
            scene.timeline, frames=sorted(shown), goal=None, finished=True, more=0, behind=False
        )
        still = replace(scene, timeline=timeline, possible=(), held=tuple(sorted(self.held)))
        return {
            "scene": still.spec(self.view),
            "series": self.series,
            "draws": DRAWS,
            "note": self._note(len(frames), len(shown), len(worked)),
        }

    def _fill(self, frame: int, rank: int, pictures: bool) -> int:
        made = 0
        for name, values, kept in self.series:
            feed = self.scene.feeds[name]
            moves = self.axis in feed.depends
            if (name in self.drawn or name == "names") == pictures and (
                rank == 0 or (moves and (rank == 1 or not feed.slow))
            ):
                view = self.view.changed(**values, **({self.axis: frame} if moves else {}))
                kept[frame] = self.cargo.add(self.scene.bundle(name, view))
                made += 1
        return made

    def _note(self, frames: int, shown: int, worked: int) -> str:
        noun = "layers" if self.axis == "depth" else "epochs"
        sheets = any(name not in self.drawn and name != "names" for name, *_ in self.series)
        parts = [f"{shown} of {frames} {noun}"] if shown < frames else []
        if sheets and worked < shown:
            parts.append(f"the arithmetic at {worked} of {frames} {noun}")
        if "other" in self.held:
            parts.append("only the pair of nodes on screen")
        return f"To stay small, this page holds {' and '.join(parts)}." if parts else ""


def _domains(
    scene: Scene, subject: Subject, view: View, allowed: Mapping[str, Sequence[Any]]
) -> Domains:
    """The values that each View field can take."""
    domains: Domains = {name: [value] for name, value in view.values().items()}
    for control in [*scene.controls, *(c for p in scene.layout.panels() for c in p.controls)]:
        if control.kind != "action" and control.key not in HELD:
            domains[control.key] += _values(control)
    size = subject.graph.size
    # A click changes both nodes of a pair, so either every pair is held or neither node moves.
    has_pairs = any("other" in feed.depends for feed in scene.feeds.values())
    if size <= (MOST_PAIRED if has_pairs else MOST_NODES):
        domains["node"] += range(NO_NODE, size)
        domains["other"] += range(NO_NODE, size)
    elif subject.close_ups and not has_pairs and count_components_per_group(subject) > 1:
        domains["node"] += get_component_group(subject, subject.centre(view)).nodes.tolist()
    domains["knocked"].append(())
    if view.projection == "tsne":
        domains["projection"], domains["layer"] = ["tsne"], [view.layer]
    else:
        domains["projection"] = [kind for kind in domains["projection"] if kind != "tsne"]
    domains |= {key: list(values) for key, values in allowed.items()}
    return {key: list(dict.fromkeys(values)) for key, values in domains.items()}


def _values(control: Control) -> list[Any]:
    if control.kind == "slider" and control.limits:
        low, high, step = control.limits
        return [round(low + k * step, 6) for k in range(round((high - low) / step) + 1)]
    kinds: Domains = {"switch": [False, True], "again": list(range(DRAWS))}
    return kinds.get(control.kind, [value for value, _ in control.options])


def _by_priority(frames: Sequence[int], current: int, axis: str) -> list[int]:
    """Layers in order. The epoch on screen, then the rest from coarse to fine,
    and finer early on, where most happens."""
    if axis == "depth":
        return list(dict.fromkeys([min(current, frames[-1]), *frames]))
    shares = [
        k / 2**depth
        for depth in range(1, len(frames).bit_length() + 2)
        for k in range(1, 2**depth, 2)
    ]
    spread = [frames[round(share**1.6 * (len(frames) - 1))] for share in shares]
    nearest = min(frames, key=lambda frame: abs(frame - current))
    return list(dict.fromkeys([nearest, frames[-1], frames[0], *spread, *frames]))
