"""A run, or a recording, in a saved file."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import Any, get_type_hints

import numpy as np
import scipy.sparse as sp
import torch

from gnn_viz.graphs.graph import Graph
from gnn_viz.training.recording import Captured, Recording
from gnn_viz.training.saving.arrays import (
    FLOATS,
    INTEGERS,
    Arrays,
    expect,
    expect_finite,
    expect_value,
)
from gnn_viz.training.settings import MOST_EPOCHS, Settings
from gnn_viz.training.stopping import EarlyStopping
from gnn_viz.training.trainer import Trainer


def pack_run(trainer: Trainer, arrays: Arrays) -> dict[str, Any]:
    history = trainer.history
    arrays |= {
        "metrics": np.array(trainer.metrics),
        "epochs": np.array(history.epochs),
        "weights": torch.stack(list(history.kept.values())).numpy(),
    }
    for index, state in enumerate(trainer.optimiser.state.values()):
        arrays |= {
            f"optimiser/{index}/{name}": value.cpu().numpy() for name, value in state.items()
        }
    stopping = asdict(trainer.stopping)
    return {
        "settings": trainer.settings.values(),
        "goal": trainer.goal,
        "seconds": trainer.seconds,
        "diverged": trainer.diverged,
        "stride": history.stride,
        "stopping": {name: value for name, value in stopping.items() if np.isfinite(value)},
        "random": trainer.random.bit_generator.state,
    }


def read_run(saved: dict[str, Any], arrays: Arrays, graph: Graph) -> Trainer:
    settings = Settings().changed(**saved["settings"])
    trainer = Trainer(
        graph, settings if torch.cuda.is_available() else settings.changed(device="cpu")
    )
    trainer.metrics, epochs = _read_history(arrays, trainer.metrics[0])
    weights = expect(arrays, "weights", FLOATS, (len(epochs), len(trainer.history.kept[0])))
    trainer.goal = Settings.options()["epochs"].checked("goal", saved["goal"])
    trainer.seconds = expect_value(saved, "seconds", float)
    trainer.diverged = expect_value(saved, "diverged", bool)
    trainer.stopping = _read_stopping(saved["stopping"], settings)
    trainer.random.bit_generator.state = saved["random"]
    if trainer.stopping.best not in epochs:
        raise ValueError("its history has lost the best epoch")
    kept = dict(zip(epochs, torch.from_numpy(weights).float(), strict=True))
    trainer.history.restore(kept, expect_value(saved, "stride", int, 1), trainer.stopping.best)
    trainer.take_up(kept[trainer.epoch])
    for epoch, values in kept.items():
        # In a run that diverged, a weight that the output does not use may overflow first.
        if not values.isfinite().all() and not (
            trainer.diverged and np.isfinite(trainer.history.trace(epoch).embedding(-1)).all()
        ):
            raise ValueError(f"the weights of epoch {epoch} are not finite")

    for index, state in enumerate(trainer.optimiser.state.values()):
        for name, value in state.items():
            # A parameter that has not yet been updated may have no state.
            if (path := f"optimiser/{index}/{name}") in arrays:
                value.copy_(torch.tensor(expect(arrays, path, FLOATS, tuple(value.shape))))
                if value.isnan().any() and not trainer.diverged:
                    raise ValueError(f"{path} holds NaN")
    return trainer


def _read_history(
    arrays: Arrays, untrained_metrics: Sequence[float]
) -> tuple[list[tuple[float, ...]], list[int]]:
    """Return each epoch's metrics, and the kept epochs.

    Only a metric that is NaN in `untrained_metrics`, as for an empty split, may be NaN.
    """
    count = len(arrays["metrics"])
    metrics = expect(arrays, "metrics", FLOATS, (count, len(untrained_metrics)))
    if count > MOST_EPOCHS + 1 or (np.isnan(metrics) != np.isnan(untrained_metrics)).any():
        raise ValueError("metrics has values that are out of range")
    epochs = expect(arrays, "epochs", INTEGERS, (len(arrays["epochs"]),), 0, count).tolist()
    if not {0, count - 1} <= set(epochs) or epochs != sorted(set(epochs)):
        raise ValueError("its history has lost an epoch")
    return list(map(tuple, metrics.tolist())), epochs


def _read_stopping(saved: dict[str, Any], settings: Settings) -> EarlyStopping:
    kinds = get_type_hints(EarlyStopping)
    stopping = EarlyStopping(**{name: expect_value(saved, name, kinds[name]) for name in saved})
    if stopping.patience != settings.patience:
        raise ValueError("the patience under stopping differs from that under settings")
    return stopping


def pack_recording(run: Recording, arrays: Arrays) -> dict[str, Any]:
    arrays |= {"metrics": np.array(run.metrics), "epochs": np.array(run.history.epochs)}
    for k, layers in enumerate(zip(*(t.layers for t in run.history.kept.values()), strict=True)):
        arrays[f"layers/{k}/output"] = np.stack([layer.output for layer in layers])
        if "attention" in layers[0].steps:
            arrays[f"layers/{k}/messages"] = np.column_stack([layers[0].sources, layers[0].targets])
            arrays[f"layers/{k}/attention"] = np.stack([one.steps["attention"] for one in layers])
    return {"title": run.title, "layers": run.depth, "stride": run.history.stride}


def read_recording(saved: dict[str, Any], arrays: Arrays, graph: Graph) -> Recording:
    run, size = Recording(graph, str(saved["title"])), graph.size
    uniform_metrics = run.task.measure(torch.zeros(size, len(graph.classes)))
    run.metrics, epochs = _read_history(arrays, uniform_metrics)
    depth = expect_value(saved, "layers", int, 1)
    by_layer: list[list[Captured]] = []
    for k in range(depth):
        name = f"layers/{k}/"
        width = len(graph.classes) if k == depth - 1 else arrays[name + "output"].shape[-1]
        outputs = expect_finite(arrays, name + "output", (len(epochs), size, width))
        attended: list[Any] = [None] * len(epochs)
        if name + "attention" in arrays:
            message_count = len(arrays[name + "messages"])
            source, target = expect(
                arrays, name + "messages", INTEGERS, (message_count, 2), 0, size
            ).T
            links = sp.csr_array((np.ones(len(source)), (target, source)), (size, size))
            shape = len(epochs), links.nnz, arrays[name + "attention"].shape[-1]
            attention = expect_finite(arrays, name + "attention", shape)
            attended = [(links, weights) for weights in attention]
        by_layer.append(list(zip(outputs, attended, strict=True)))
    traces = dict(zip(epochs, map(run.as_trace, zip(*by_layer, strict=True)), strict=True))
    run.history.restore(traces, expect_value(saved, "stride", int, 1))
    return run
