"""Models and data that a recording would misrepresent, each refused with its reason."""

from typing import Any

import torch
from torch import nn

from gnn_viz.errors import InputError
from gnn_viz.graphs.readers.objects import SPLIT_ATTRIBUTES, is_pyg_data

_LINK_SPLIT_ATTRIBUTES = ("edge_label_index", "pos_edge_label_index", "train_pos_edge_index")
ONLY_CLASSIFIERS = "Only node classifiers can be recorded."


def check_recordable(model: object, data: Any) -> None:
    """Raise `InputError` unless `model` is a PyG node classifier and `data` has a clear split."""
    from torch_geometric.nn import GAE, DeepGraphInfomax, MessagePassing  # optional

    if not isinstance(model, nn.Module):
        raise InputError(f"Expected a torch module, not a {type(model).__name__}.")
    if not is_pyg_data(data):
        raise InputError(f"Expected a PyG Data, not a {type(data).__name__}. Use gv.to_pyg.")
    if not any(isinstance(module, MessagePassing) for module in model.modules()):
        raise InputError(
            f"{type(model).__name__} has no MessagePassing layer of PyG, so its layers cannot be "
            "told apart. Plain torch models cannot be recorded."
        )
    if isinstance(model, GAE | DeepGraphInfomax):
        raise InputError(
            f"{type(model).__name__} gives embeddings, and not class scores. {ONLY_CLASSIFIERS}"
        )
    names = set(data.keys())
    for name in names.intersection(_LINK_SPLIT_ATTRIBUTES):
        raise InputError(f"data.{name} is for link prediction. {ONLY_CLASSIFIERS}")
    if not names.intersection(SPLIT_ATTRIBUTES["train"]):
        for name in filter(lambda name: "train" in name, names):
            raise InputError(f"data.{name} is not a known form of split. Set data.train_mask.")
    for name in names.intersection(sum(SPLIT_ATTRIBUTES.values(), ())):
        split = torch.as_tensor(data[name])
        if split.dim() == 2 and split.shape[1] > 1:
            raise InputError(
                f"data.{name} holds {split.shape[1]} splits. Keep the one that is in use, as in "
                f"data.{name} = data.{name}[:, 0]."
            )
        if name in SPLIT_ATTRIBUTES["train"] and not (
            split.any() if split.dtype == torch.bool else split.numel()
        ):
            raise InputError(f"data.{name} selects no node.")
