"""What the pages about a run share: its timeline, its layer menus and its node marks."""

from collections.abc import Sequence
from typing import Any

from gnn_viz.analysis.attention import head_count
from gnn_viz.nn.trace import LayerTrace
from gnn_viz.training.recording import AnyRun, Recording
from gnn_viz.training.settings import MOST_EPOCHS
from gnn_viz.views.scene import Control, Timeline, control
from gnn_viz.views.view import View

MORE_EPOCHS = 100


def epoch_timeline(trainer: AnyRun) -> Timeline:
    if isinstance(trainer, Recording):
        return Timeline("epoch", trainer.history.epochs)
    return Timeline(
        "epoch",
        trainer.history.epochs,
        goal=trainer.goal,
        finished=trainer.finished,
        more=0 if trainer.diverged else min(MORE_EPOCHS, MOST_EPOCHS - trainer.epoch),
        notice=trainer.stop_reason,
    )


def numbered_control(key: str, options: dict[int, str], **when: Any) -> Control:
    return control("tabs" if len(options) <= 5 else "menu", key, options, **when)


def _layers(trainer: AnyRun, key: str) -> Sequence[LayerTrace]:
    trace = trainer.history.untrained
    return trace.layers if key == "layer" else trace.attending


def layer_control(trainer: AnyRun, key: str = "layer", **when: object) -> Control:
    numbers = range(1, len(_layers(trainer, key)) + 1)
    return numbered_control(key, {number: str(number) for number in numbers}, **when)


def head_controls(
    trainer: AnyRun, layer_key: str, with_mean: bool, **when: object
) -> tuple[Control, ...]:
    """Layers may differ in their number of heads, so each has its own control."""
    controls = []
    for number, layer in enumerate(_layers(trainer, layer_key), 1):
        if "attention" in layer.steps:
            options = {head: str(head) for head in range(1, head_count(layer) + 1)}
            if with_mean and len(options) > 1:
                options[0] = "Mean"
            controls.append(numbered_control("head", options, **when, **{layer_key: number}))
    return tuple(controls)


def epoch_of(trainer: AnyRun, view: View) -> int:
    return trainer.history.nearest(view.epoch)
