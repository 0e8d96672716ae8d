"""The functions that `gnn_viz` offers."""

import warnings
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import islice
from os import PathLike
from pathlib import Path
from typing import Any, Literal

import networkx as nx
import numpy as np
import pandas as pd
import torch
from numpy.typing import ArrayLike

from gnn_viz.analysis.propagation import propagated
from gnn_viz.api.progress import bar, train_with_bar, warn_if_diverged
from gnn_viz.api.run import Run
from gnn_viz.errors import InputError
from gnn_viz.exports import html
from gnn_viz.files import write_atomically
from gnn_viz.graphs.assembling import NO_FEATURES, assemble
from gnn_viz.graphs.catalogue import CATALOGUE, from_catalogue
from gnn_viz.graphs.edits import noise_edges
from gnn_viz.graphs.features import FEATURE_KINDS, Features, made_up
from gnn_viz.graphs.graph import Graph
from gnn_viz.graphs.guessing import guess_roles
from gnn_viz.graphs.pyg import pyg_arrays
from gnn_viz.graphs.readers import File, read_files
from gnn_viz.graphs.readers.objects import from_networkx, from_pyg, is_pyg_data
from gnn_viz.nn.rules import coefficients
from gnn_viz.options import Option
from gnn_viz.training.applicability import check_settings_apply
from gnn_viz.training.comparison import Race, summary
from gnn_viz.training.presets import settings_for
from gnn_viz.training.saving import is_saved_work, read_work
from gnn_viz.training.settings import Settings
from gnn_viz.training.trainer import Trainer

type FeatureChoice = str | Sequence[str] | ArrayLike | None
COLUMN_ROLES = ("source", "target", "weight", "id", "name", "x", "y", "split")
MAX_SEEDS = 1000


def load(
    source: object,
    *,
    nodes: str | PathLike[str] | None = None,
    label: str | Literal[False] | None = None,
    features: FeatureChoice = None,
    directed: bool | None = None,
    header: bool | None = None,
    columns: Mapping[str, str | None] | None = None,
) -> Graph:
    """Load a catalogue name, a file's path, a networkx graph or a PyG Data.

    What is left as None is guessed, and `graph.notes` says how. `nodes` is the path of a node
    table. `label` is the column that holds the class, or False for none. `features` is
    "identity", "degree", "random" or "constant", some columns, or an array with a row a node.
    `columns` names the source, target, weight, id, name, x, y or split column.

    >>> load("karate")
    <Graph karate: 34 nodes, 78 edges>
    """
    chosen = _roles(label, features, directed, columns or {})
    ready: Graph | None = None
    if isinstance(source, nx.Graph):
        tables = from_networkx(source)
    elif is_pyg_data(source):
        tables = from_pyg(source)
    elif isinstance(source, str) and source in CATALOGUE:
        ready = from_catalogue(source)
    elif isinstance(source, str | PathLike):
        file = _file(source)
        if is_saved_work(file):
            ready = read_work(file).graph
        else:
            tables = read_files(file, None if nodes is None else File.at(nodes), header)
    else:
        raise InputError(
            f"Cannot load a {type(source).__name__}. Give a name, path, networkx graph or Data."
        )
    if nodes is not None and (ready or not isinstance(source, str | PathLike)):
        raise InputError("A node table goes only with a file of edges. Leave out nodes=.")
    if ready and not chosen.items() <= {"features": (), "directed": ready.directed}.items():
        raise InputError(f"{source} is complete as it is. Only made-up features can be chosen.")
    graph = ready or assemble(tables, *guess_roles(tables, **chosen))
    if chosen.get("features") != ():
        return graph
    made = (
        made_up(features, graph.topology) if isinstance(features, str) else Features.build(features)
    )
    remarks = tuple(note for note in graph.remarks if note != NO_FEATURES)
    return replace(graph, features=made, remarks=remarks)


def _file(path: str | PathLike[str]) -> File:
    if isinstance(path, str) and not Path(path).suffix and not Path(path).exists():
        raise InputError(f"There is no graph or file called {path!r}. Use {', '.join(CATALOGUE)}.")
    return File.at(path)


def _roles(
    label: str | Literal[False] | None,
    features: FeatureChoice,
    directed: bool | None,
    columns: Mapping[str, str | None],
) -> dict[str, Any]:
    """The roles that were chosen. Features that are not columns show as no columns."""
    for role in columns.keys() - COLUMN_ROLES:
        raise InputError(f"A column cannot be the {role!r}. Use {', '.join(COLUMN_ROLES)}.")
    chosen: dict[str, Any] = dict(columns)
    if label is not None:
        chosen["label"] = label or None
    if directed is not None:
        chosen["directed"] = bool(directed)
    if isinstance(features, str):
        if features != "given":
            chosen["features"] = () if features in FEATURE_KINDS else (features,)
    elif features is not None:
        names = isinstance(features, list | tuple) and all(isinstance(f, str) for f in features)
        chosen["features"] = tuple(features) if names else ()  # type: ignore[arg-type]
    return chosen


def load_run(path: str | PathLike[str]) -> Run:
    """Open a run that `Run.save`, or the app, has saved."""
    trainer = read_work(File.at(path)).trainer
    if trainer is None:
        raise InputError(f"{path} holds a graph but no run. Open it with gv.load.")
    return Run(trainer)


def add_noise_edges(graph: Graph, share: float = 0.5, seed: int = 0) -> Graph:
    """A copy with `share` random new edges for each old one. They are not `planted`.

    >>> add_noise_edges(load("karate")).edges["planted"].value_counts().to_dict()
    {True: 78, False: 39}
    """
    _require_graph(graph)
    return noise_edges(graph, share, seed)


def to_pyg(graph: Graph) -> Any:
    """A PyTorch Geometric `Data`, with x, edge_index, edge_weight, y and the three masks."""
    from torch_geometric.data import Data  # optional

    _require_graph(graph)
    return Data(**{name: torch.tensor(array) for name, array in pyg_arrays(graph).items()})


def to_html(graph: Graph, path: str | PathLike[str]) -> None:
    """Write one page that steps through propagation on this graph, with no server."""
    _require_graph(graph)
    write_atomically(Path(path), html.of_graph(graph))


def propagate(
    graph: Graph, rule: str = "symmetric", layers: int = 1, *, use_weights: bool = False
) -> np.ndarray:
    """Apply "sum", "self-loops", "symmetric" or "mean" to the features, `layers` times.

    >>> propagate(load("lecture"), rule="sum")[0]
    array([2., 2., 1.])
    """
    _require_graph(graph)
    layers = Option(1, "Layers", high=10_000).checked("layers", layers)
    return propagated(
        coefficients(graph.topology, rule, use_weights), graph.features.values, layers
    )


def train(
    graph: Graph, *, preset: str | None = None, progress: bool | None = None, **settings: Any
) -> Run:
    """Train a model. `settings` are fields of `Settings`, put over the preset or the defaults.

    A setting that would have no effect raises `InputError`.

    >>> train(load("two-communities"), preset="lecture").accuracy("all")
    1.0
    """
    _require_graph(graph)
    check_settings_apply(graph, preset, settings)
    trainer = Trainer(graph, settings_for(graph, preset, **settings))
    train_with_bar(trainer, progress)
    warn_if_diverged(trainer)
    return Run(trainer)


def compare(
    graph: Graph,
    models: Sequence[str] = ("gcn", "gat", "sage"),
    *,
    seeds: int | Sequence[int] = 5,
    preset: str | None = None,
    progress: bool | None = None,
    **settings: Any,
) -> pd.DataFrame:
    """Train each model, and the MLP, with each seed on the graph's one split.

    `seeds` is a list, or a count that starts from `seed` (0 by default). Each of `settings` must
    affect at least one model.

    A row a model: the mean and the sample standard deviation (of test accuracy, or test AUC for
    links), the count of seeds in them, ms_per_epoch, parameters, the published figure where the
    set-up is the paper's, and the count of seeds that diverged, which have no score.
    """
    _require_graph(graph)
    if "model" in settings:
        raise InputError("compare takes models=[...], and not model=.")
    seeds = _resolve_seeds(seeds, settings.pop("seed", None))
    race = Race(graph, [models] if isinstance(models, str) else models, seeds, preset, **settings)
    with bar(progress, total=1, bar_format="{l_bar}{bar}| {elapsed}<{remaining}") as shown:
        for share, heat in race.run():
            shown.set_description_str(heat, refresh=False)
            shown.update(share - shown.n)
        shown.update(1 - shown.n)
    table = summary(list(race.entries.values()))
    if diverged_count := table["diverged"].sum():
        message = f"{diverged_count} of {race.planned_run_count} runs diverged, and have no score."
        warnings.warn(f"{message} Lower the learning rate.", RuntimeWarning, stacklevel=2)
    return table


def _resolve_seeds(seeds: int | Iterable[int], first_seed: int | None) -> list[int]:
    option = Settings.options()["seed"]
    if isinstance(seeds, np.ndarray):
        seeds = seeds.tolist()
    if not isinstance(seeds, Iterable):
        start = option.checked("seed", 0 if first_seed is None else first_seed)
        seeds = range(start, start + Option(1, "", low=1, high=MAX_SEEDS).checked("seeds", seeds))
    elif first_seed is not None:
        raise InputError("seed= is the first of a count of seeds. With a list, leave it out.")
    values = [option.checked("seeds", seed) for seed in islice(seeds, MAX_SEEDS + 1)]
    if not 0 < len(set(values)) == len(values) <= MAX_SEEDS:
        raise InputError(f"seeds must list from 1 to {MAX_SEEDS:,} different seeds.")
    return values


def _require_graph(graph: object) -> None:
    if not isinstance(graph, Graph):
        raise InputError(
            f"Expected a Graph, not a {type(graph).__name__}. Pass it to gv.load first."
        )
