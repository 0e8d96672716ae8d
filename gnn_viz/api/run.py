"""A trained model and its history, as tables."""

import warnings
from os import PathLike
from pathlib import Path

import numpy as np
import pandas as pd
import torch

from gnn_viz.analysis.attention import NO_EDGE_PAIRS_MESSAGE, auroc, is_planted
from gnn_viz.analysis.attribution import Explanation
from gnn_viz.analysis.surroundings import surroundings_in
from gnn_viz.api.progress import train_with_bar, warn_if_diverged
from gnn_viz.errors import InputError
from gnn_viz.exports import html
from gnn_viz.exports.animation import to_gif
from gnn_viz.exports.latex import to_latex
from gnn_viz.exports.script import to_script
from gnn_viz.files import write_atomically
from gnn_viz.graphs.features import dense
from gnn_viz.nn.trace import Trace
from gnn_viz.options import Option
from gnn_viz.training.link_task import LinkTask, auc, average_precision
from gnn_viz.training.recording import AnyRun
from gnn_viz.training.saving import Work, pack_work
from gnn_viz.training.settings import MOST_EPOCHS, Settings
from gnn_viz.views.subject import Subject
from gnn_viz.views.view import View
from gnn_viz.views.worksheets.inside import inside_node


class Run:
    """`epoch=None` means the result: the last epoch or, with early stopping, the best."""

    def __init__(self, trainer: AnyRun) -> None:
        self._trainer = trainer
        self._subject = Subject(trainer.graph, trainer)
        self.graph = trainer.graph

    @property
    def settings(self) -> Settings:
        return self._subject.trainer.settings

    def __repr__(self) -> str:
        return f"<Run: {self._trainer.title} on {self.graph.name}, {self._trainer.epoch} epochs>"

    def _repr_html_(self) -> str:
        return html.framed(html.of_run(self._trainer), repr(self))

    @property
    def epoch(self) -> int:
        """The epoch that is the result."""
        return self._trainer.result_epoch

    @property
    def stop_reason(self) -> str | None:
        """Why training ended before its last epoch, if it did."""
        return self._trainer.stop_reason

    @property
    def metrics(self) -> pd.DataFrame:
        """A row an epoch, from 0 (untrained), measured without dropout."""
        table = pd.DataFrame(self._trainer.metrics, columns=self._trainer.task.metrics)
        return table.rename_axis("epoch").reset_index()

    def accuracy(self, split: str = "test", epoch: int | None = None) -> float:
        """The share right on "train", "validation", "test" or "all" labelled nodes."""
        self._require_classes()
        rows = self.graph.members(split)
        if not len(rows):
            raise InputError(f'This graph has no {split} nodes. Try accuracy("all").')
        return float((self._trace(epoch).predicted[rows] == self.graph.labels[rows]).mean())

    def predictions(self, epoch: int | None = None) -> pd.DataFrame:
        """A row a node: id, label, predicted, confidence, split."""
        self._require_classes()
        trace = self._trace(epoch)
        table = self.graph.nodes.assign(
            predicted=self.graph.class_names(trace.predicted),
            confidence=trace.probabilities.max(axis=1),
        )
        return table[["id", "label", "predicted", "confidence", "split"]]

    def embedding(self, epoch: int | None = None, layer: int = -1) -> np.ndarray:
        """Nodes x width. Layer 0 is the input, 1 the first layer, and -1 the class scores."""
        return np.array(dense(self._trace(epoch).embedding(self._layer_number(layer))))

    def attention(self, epoch: int | None = None) -> pd.DataFrame:
        """A row a weight: layer, head (both from 1), source, target, weight."""
        layers = self._trace(epoch).attending
        if not layers:
            raise InputError(
                'This run has no attention. Train with model="gat", or record a model with '
                "GATConv, GATv2Conv or TransformerConv."
            )
        ids = pd.array(self.graph.topology.ids, dtype="str")
        tables = []
        for number, layer in enumerate(layers, 1):
            ends = {"source": ids[layer.sources], "target": ids[layer.targets]}
            for head, weight in enumerate(layer.steps["attention"].T, 1):
                tables.append(
                    pd.DataFrame({"layer": number, "head": head, **ends, "weight": weight})
                )
        return pd.concat(tables, ignore_index=True)

    def attention_auroc(self, epoch: int | None = None) -> float:
        """The chance that a planted edge outweighs another into the same node, in layer 1."""
        layers, topology = self._trace(epoch).attending, self.graph.topology
        if not layers or topology.planted is None:
            raise InputError("This needs a model with attention, on a graph with planted edges.")
        score = auroc(layers[0], self.graph, is_planted(layers[0], topology))
        if np.isnan(score):
            raise InputError(NO_EDGE_PAIRS_MESSAGE)
        return score

    def explain(self, node: object, epoch: int | None = None) -> pd.DataFrame:
        """A row for each message that can affect the prediction for the node with this id.

        Columns: source, target, attention, gatt, gradient, deletion. NaN is "does not apply".
        """
        self._require_classes()
        topology, trace = self.graph.topology, self._trace(epoch)
        row = topology.row_of(str(node))
        surroundings = surroundings_in(self._trainer, self._resolve_epoch(epoch), row)
        explanation = Explanation(topology, trace, row, surroundings)
        for _ in explanation.delete_each():
            pass
        ids, table = pd.array(topology.ids, dtype="str"), explanation.table.drop(columns="edge")
        return table.assign(source=ids[table["source"]], target=ids[table["target"]])

    def auc(self, split: str = "test", epoch: int | None = None) -> float:
        """For task="links": the chance that an edge outscores a pair of strangers."""
        return auc(*self._pair_scores(split, epoch))

    def average_precision(self, split: str = "test", epoch: int | None = None) -> float:
        return average_precision(*self._pair_scores(split, epoch))

    def resume(
        self, epochs: int, progress: bool | None = None, *, reset_patience: bool = False
    ) -> None:
        """Train for up to `epochs` more epochs, with the result of one uninterrupted run.

        So a run that has stopped early stays stopped, with a warning, unless `reset_patience`.
        """
        trainer = self._subject.trainer
        epochs = Option(0, "", high=MOST_EPOCHS - trainer.epoch).checked("epochs", epochs)
        if reset_patience:
            trainer.stopping.waited = 0
        if trainer.stopping.exhausted:
            message = f"{trainer.stop_reason} Pass reset_patience=True to train on."
            warnings.warn(message, RuntimeWarning, stacklevel=2)
            return
        trainer.extend(epochs)
        train_with_bar(trainer, progress)
        warn_if_diverged(trainer)

    def save(self, path: str | PathLike[str]) -> None:
        """Write a .gnnviz file. If that fails, any file already at `path` is left as it was."""
        write_atomically(Path(path), pack_work(Work(self.graph, self._trainer)))

    def to_html(self, path: str | PathLike[str]) -> None:
        """Write one page that plays this run from disk, with no server and no network."""
        write_atomically(Path(path), html.of_run(self._trainer))

    def to_gif(self, path: str | PathLike[str], layer: int = -1) -> None:
        """Write an animation of this layer's embeddings through the epochs."""
        if not (number := self._layer_number(layer)):
            raise InputError("Layer 0 is the input, which does not move. Use 1 or more.")
        write_atomically(Path(path), to_gif(self._subject, number))

    def to_latex(self, node: object, epoch: int | None = None) -> str:
        """A document that works through every layer for the node with this id."""
        self._trace(epoch)
        row = self.graph.topology.row_of(str(node))
        view = View(node=row, epoch=self._resolve_epoch(epoch))
        layers = range(1, self._trainer.depth + 1)
        sheets = [inside_node(self._subject, view.changed(layer=k))["sheet"] for k in layers]
        for layer, sheet in enumerate(sheets, 1):
            sheet["title"] += f", layer {layer}"
        return to_latex(sheets, row, self.graph.topology.names)

    def to_script(self) -> str:
        """A short PyTorch Geometric script for this graph and these settings."""
        return to_script(self._subject.trainer)

    def _layer_number(self, layer: int) -> int:
        depth = self._trainer.depth
        return int(Option(0, "", low=-depth - 1, high=depth).checked("layer", layer)) % (depth + 1)

    def _require_classes(self) -> None:
        if self._trainer.settings.task == "links":
            raise InputError("This run predicts links, and not classes. Use auc().")

    def _pair_scores(self, split: str, epoch: int | None) -> tuple[np.ndarray, np.ndarray]:
        task = self._trainer.task
        if not isinstance(task, LinkTask):
            raise InputError(
                'This run predicts classes. Use accuracy(), or train with task="links".'
            )
        if split not in task.pairs:
            raise InputError(f"There is no split called {split!r}. Use {', '.join(task.pairs)}.")
        joined, apart = task.scores(torch.from_numpy(self.embedding(epoch)), split)
        return joined.numpy(), apart.numpy()

    def _trace(self, epoch: int | None) -> Trace:
        return self._trainer.history.trace(self._resolve_epoch(epoch))

    def _resolve_epoch(self, epoch: int | None) -> int:
        if epoch is None:
            return self.epoch
        return int(Option(0, "", high=self._trainer.epoch).checked("epoch", epoch))
