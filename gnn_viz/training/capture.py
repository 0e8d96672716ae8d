"""One forward pass of a PyG model, watched, and leaving no mark on it."""

import random
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

import numpy as np
import scipy.sparse as sp
import torch
from torch import Tensor, nn

from gnn_viz.errors import InputError
from gnn_viz.training.recording import MAX_RECORDED_LAYERS, Captured


def captured(model: nn.Module, forward: Callable[[], object], size: int) -> list[Captured]:
    """Each call of a message-passing layer, then the model's output if that differs."""
    from torch_geometric.nn import GATConv, GATv2Conv, MessagePassing, TransformerConv  # optional

    layers: list[Captured] = []
    # For each layer call in progress, the attention of each propagation so far.
    stack: list[list[tuple[sp.csr_array, np.ndarray]]] = []

    def after_propagate(layer: Any, inputs: tuple[Any, Any, dict[str, Any]], _: Tensor) -> None:
        if not stack:
            raise InputError(
                f"The model runs {type(layer).__name__} through .forward or .propagate, which "
                "hides that layer's output. Call it as layer(x, edge_index)."
            )
        edges, _, arguments = inputs
        if isinstance(layer, GATConv | GATv2Conv | TransformerConv):
            # TransformerConv computes its weights within `message`, and leaves them in `_alpha`.
            weights = arguments.get("alpha", getattr(layer, "_alpha", None))
            if weights is not None:
                stack[-1].append(_attention(edges, weights, layer.flow, size))

    def after_forward(layer: Any, args: tuple[Any, ...], result: Any) -> None:
        output, attention = result[0] if isinstance(result, tuple) else result, stack.pop()
        # After pooling, rows are no longer nodes.
        if len(output) == size:
            layers.append((_array(output), attention[0] if len(attention) == 1 else None))

    with _undisturbed(model), ExitStack() as hooks:
        for layer in model.modules():
            if isinstance(layer, MessagePassing):
                hooks.enter_context(layer.register_forward_pre_hook(lambda *_: stack.append([])))
                hooks.enter_context(layer.register_propagate_forward_hook(after_propagate))
                hooks.enter_context(layer.register_forward_hook(after_forward))
        scores = _as_scores(forward(), size)
        hooks.close()
        if not 0 < len(layers) < MAX_RECORDED_LAYERS:
            raise InputError(
                f"The call runs {len(layers):,} message-passing layers on the whole graph, and a "
                f"recording needs from 1 to {MAX_RECORDED_LAYERS - 1}."
            )
        if scores.shape[1] == 1:
            logit = (
                torch.logit(torch.tensor(scores), 1e-7).numpy()
                if _ends_in_sigmoid(forward)
                else scores
            )
            scores = np.column_stack([np.zeros_like(logit), logit])
    if not np.array_equal(layers[-1][0], scores):
        layers.append((scores, None))
    return layers


@contextmanager
def _undisturbed(model: nn.Module) -> Iterator[None]:
    """In eval mode. Modes, caches, buffers and every global generator are put back afterwards."""
    attributes = [(module, dict(vars(module))) for module in model.modules()]
    buffers = [
        (module, name, buffer)
        for module in model.modules()
        for name, buffer in module.named_buffers(recurse=False)
    ]
    states = random.getstate(), np.random.get_state()  # noqa: NPY002
    gpus = list({p.device for p in model.parameters() if p.is_cuda})
    try:
        with torch.no_grad(), torch.random.fork_rng(gpus):
            for module, _ in attributes:
                module.training = False
            # The pass gets copies, so that a backward pass still to come sees no change.
            for module, name, buffer in buffers:
                setattr(module, name, buffer.clone())
            yield
    finally:
        random.setstate(states[0])
        np.random.set_state(states[1])  # noqa: NPY002
        for module, before in attributes:
            vars(module).clear()
            vars(module).update(before)
        for module, name, buffer in buffers:
            setattr(module, name, buffer)


def _array(values: Tensor) -> np.ndarray:
    """A copy, since the model may go on to change its own in place."""
    return values.detach().reshape(len(values), -1).to("cpu", torch.float32, copy=True).numpy()


def _attention(
    edges: Tensor, weights: Tensor, flow: str, size: int
) -> tuple[sp.csr_array, np.ndarray]:
    """`edges` are those that the layer propagates over, with any self-loops that it added."""
    from torch_geometric.utils import to_edge_index

    if edges.layout != torch.strided:
        # PyG's sparse matrices are transposed.
        edges = to_edge_index(edges)[0].flip(0)
    elif flow == "target_to_source":
        edges = edges.flip(0)
    source, target = edges.cpu().numpy()
    # An edge that is listed twice is one edge here, with both weights.
    codes, edge = np.unique(target * size + source, return_inverse=True)
    summed = np.column_stack([np.bincount(edge, head, len(codes)) for head in _array(weights).T])
    return sp.csr_array((np.ones(len(codes)), np.divmod(codes, size)), (size, size)), summed.astype(
        "f4"
    )


def _as_scores(output: object, size: int) -> np.ndarray:
    """Nodes x classes, such that softmax gives the model's own probabilities."""
    if not (isinstance(output, Tensor) and output.dim() in (1, 2) and len(output) == size):
        found = tuple(output.shape) if isinstance(output, Tensor) else type(output).__name__
        raise InputError(
            f"The model gave {found}, and not class scores for each of the {size:,} nodes. "
            "Give Recorder a forward= that returns just those."
        )
    scores = _array(output)
    tolerance = max(1e-4, torch.finfo(output.dtype).eps if output.is_floating_point() else 0)
    is_normalised = scores.min() >= 0 and np.allclose(scores.sum(axis=1), 1, atol=tolerance)
    if scores.shape[1] > 1 and is_normalised:
        return np.log(np.maximum(scores, 1e-30))
    return scores


@torch.enable_grad()
def _ends_in_sigmoid(forward: Callable[[], Any]) -> bool:
    """One column may be a logit or a probability, and its values alone cannot say which."""
    output = forward()
    if (step := output.grad_fn) is None:
        return bool(0 <= output.min() <= output.max() <= 1)
    while step.name().startswith(("View", "Squeeze", "Select", "Slice", "Reshape", "Unsafe")):
        step = step.next_functions[0][0]
    return step.name().startswith("Sigmoid")
