"""Loss and accuracy over the epochs, as a plotly figure."""

import numpy as np

from gnn_viz.training.recording import AnyRun
from gnn_viz.views.charts import PERCENT, Line, line_chart
from gnn_viz.views.scene import Bundle

DASHES = {"train": "solid", "validation": "dot", "test": "dash"}


def epoch_axis(trainer: AnyRun) -> Bundle:
    return {"range": [0, max(trainer.goal, trainer.epoch, 1)]}


def curves(trainer: AnyRun) -> Bundle:
    kinds = [("train", "y"), ("validation", "y"), *((split, "y2") for split in DASHES)]
    lines = [
        Line(split, split, values, dash=DASHES[split], axis=axis)
        for (split, axis), values in zip(kinds, np.array(trainer.metrics).T, strict=True)
        if not np.isnan(values[0])
    ]
    score = (
        {"title": "accuracy"}
        if trainer.settings.task == "nodes"
        else {"title": "AUC", "tickformat": ""}
    )
    return line_chart(
        lines,
        xaxis=epoch_axis(trainer) | {"anchor": "y2"},
        yaxis={"domain": [0.55, 1], "title": "loss", "rangemode": "tozero", "nticks": 5},
        yaxis2={"domain": [0, 0.45], "nticks": 5, **PERCENT, **score},
    )


def scores(trainer: AnyRun, epoch: int) -> Bundle:
    loss, _, *accuracies = trainer.metrics[epoch]
    parts = [
        f"{accuracy:.1%} {split}"
        for split, accuracy in zip(DASHES, accuracies, strict=True)
        if not np.isnan(accuracy)
    ]
    return {"title": "Learning", "caption": f"Loss {loss:.3g}. Right: {', '.join(parts)}."}
