"""Settings that cannot affect a run, and the reason for each.

Only new input is checked. A saved file or a URL may hold such a setting, and still opens.
"""

import warnings
from collections.abc import Mapping, Sequence
from typing import Any

from gnn_viz.errors import InputError
from gnn_viz.graphs.graph import Graph
from gnn_viz.text import listed
from gnn_viz.training.models import MODELS
from gnn_viz.training.presets import settings_for
from gnn_viz.training.settings import Settings

_NO_HIDDEN_LAYER = "a network of one layer has no hidden layer"


def explain_no_effect(name: str, settings: Settings, graph: Graph) -> str | None:
    """Return why setting `name` cannot affect this run, or None if it can."""
    if not settings.applies(name):
        return _explain_unsupported(name, settings)
    is_stacked = settings.applies("layers")
    depth = settings.layers + settings.readout
    has_hidden_layer = not is_stacked or depth > 1
    match name:
        case "residual" if depth < 3:
            return f"it skips the layers between the first and the last, and there are only {depth}"
        case "activation" if not has_hidden_layer:
            return _NO_HIDDEN_LAYER
        case "width" if not has_hidden_layer and settings.task == "nodes":
            # A GIN layer has a hidden layer of its own.
            return None if settings.model == "gin" else _NO_HIDDEN_LAYER
        case "heads" if not has_hidden_layer and settings.one_output_head:
            return "the only layer is the output layer, and one_output_head is on"
        case "one_output_head" if settings.readout:
            return "the output layer is the linear read-out"
        case "one_output_head" if settings.heads == 1:
            return "every layer has one head already"
        case "decay_first_only" if not is_stacked:
            return "DeepWalk never decays its embedding table"
        case "decay_first_only" if not has_hidden_layer or not settings.weight_decay:
            return "it needs two or more layers and a weight_decay above 0"
        case "bias" | "weight_decay" if not is_stacked and settings.task == "links":
            return "it applies to DeepWalk's classifier, which link prediction does not use"
        case "patience" if settings.task == "nodes" and not len(graph.members("validation")):
            return "early stopping needs validation nodes, and this graph has none"
        case "unseen" if not len(graph.members("test")):
            return "this graph has no test nodes"
        case "unseen" if is_stacked and not settings.receptive_hops:
            return "this model passes no messages, so test nodes never reach its training"
    return _explain_unchanged_data(name, graph)


def _explain_unchanged_data(name: str, graph: Graph) -> str | None:
    if name == "use_weights" and (graph.topology.weight == 1).all():
        return "every edge of this graph has weight 1"
    if name == "normalise_features" and graph.features.is_row_normalised:
        return "each row of these features sums to 1 already"
    return None


def _explain_unsupported(name: str, settings: Settings) -> str:
    if name == "device":
        return "mini-batches, the LSTM aggregator and DeepWalk run on the CPU only"
    titles = [model.title for model in MODELS.values() if name in model.own_settings]
    if titles and name not in MODELS[settings.model].own_settings:
        return f"only {listed(titles, len(MODELS))} {'has' if len(titles) == 1 else 'have'} it"
    return "link prediction does not use it"


def find_ineffective_settings(
    graph: Graph, preset: str | None, overrides: Mapping[str, Any]
) -> dict[str, str]:
    """Return a reason for each of `overrides` that asks for a change which would not happen.

    A value equal to the default or to the preset's asks for no change.
    """
    settings = settings_for(graph, preset, **overrides)
    baselines = Settings(), settings_for(graph, preset, model=settings.model, task=settings.task)
    changed = [
        name
        for name in overrides
        if all(getattr(settings, name) != getattr(baseline, name) for baseline in baselines)
    ]
    reasons = {name: why for name in changed if (why := explain_no_effect(name, settings, graph))}
    if "fan_out" in changed and len(settings.fan_out) > settings.layers:
        reasons.setdefault("fan_out", f"it lists more hops than layers={settings.layers}")
    if "window" in changed and settings.window >= settings.walk_length:
        reasons.setdefault("window", f"no walk is longer than walk_length={settings.walk_length}")
    return reasons


def check_settings_apply(
    graph: Graph, preset: str | None, overrides: Mapping[str, Any], models: Sequence[str] = ()
) -> None:
    """Raise `InputError` unless each override applies to the run, or to at least one of `models`.

    One that is applied, but leaves this graph's data as it is, gets a warning.
    """
    runs = [{**overrides, "model": model} for model in models] or [{"model": "gcn", **overrides}]
    reasons = [find_ineffective_settings(graph, preset, run) for run in runs]
    for name, reason in reasons[0].items():
        if all(name in others for others in reasons):
            titles = listed([MODELS[run["model"]].title for run in runs], len(MODELS))
            message = f"{name}={overrides[name]!r:.60} has no effect on {titles} here"
            data_reason = _explain_unchanged_data(name, graph)
            if data_reason and any(name in MODELS[run["model"]].own_settings for run in runs):
                warnings.warn(f"{message}: {data_reason}.", RuntimeWarning, stacklevel=3)
            else:
                raise InputError(f"{message}: {reason}. Leave it out.")
