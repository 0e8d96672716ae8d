"""The arguments that a user's training loop passes to its model."""

import inspect
from dataclasses import dataclass
from functools import partial
from typing import Any

import torch
from torch import Tensor, nn

from gnn_viz.errors import InputError

FORWARD_ADVICE = (
    "Give Recorder the call to evaluate, as in "
    "forward=lambda: model(data.x, data.edge_index, data.edge_attr)."
)
WHOLE_DATA = "<data>"


@dataclass(frozen=True)
class ModelCall:
    """Each argument is the name of an attribute of the data, `WHOLE_DATA`, or None."""

    args: tuple[str | None, ...]
    kwargs: dict[str, str | None]

    def resolve_arguments(self, data: Any) -> tuple[tuple[Any, ...], dict[str, Any]]:
        def resolve(name: str | None) -> Any:
            return data if name == WHOLE_DATA else name and getattr(data, name)

        return tuple(map(resolve, self.args)), {k: resolve(v) for k, v in self.kwargs.items()}


class CallObserver:
    """A forward pre-hook. `call` is the latest call that passed only the data or its attributes.

    Until there is one, `call` follows the model's signature. That also stands if training passes
    other inputs each time, since those are samples or augmentations of the data.
    """

    def __init__(self, model: nn.Module, data: Any) -> None:
        self._model, self._data = model, data
        self._signature = inspect.signature(model.forward)
        self.call = self._infer_call()
        self._is_paused = self._has_seen_call = self._is_sampled = False
        self._error: str | None = None
        self._foreign_inputs: list[Tensor] = []  # of the last call, until a second can be compared
        self._handle = model.register_forward_pre_hook(self, with_kwargs=True)

    def __call__(self, module: nn.Module, args: tuple[Any, ...], kwargs: dict[str, Any]) -> None:
        if module is self._model and not self._is_paused:
            self._has_seen_call = True
            self._classify_call(args, kwargs)

    def __reduce__(self) -> tuple[Any, ...]:
        """A pickled or copied model gets a hook that does nothing."""
        return partial, (_ignore_call,)

    def run_model(self, state: dict[str, Tensor] | None = None) -> object:
        """Make `call`, unobserved, with the parameters and buffers in `state` if it is given."""
        args, kwargs = self.call.resolve_arguments(self._data)
        self._is_paused = True
        try:
            if state is None:
                return self._model(*args, **kwargs)
            return torch.func.functional_call(self._model, state, args, kwargs)
        finally:
            self._is_paused = False

    def stop_if_decided(self) -> None:
        if self._error or not self._foreign_inputs:
            self._handle.remove()

    def check_call(self, has_trained: bool) -> None:
        """Raise `InputError` if `call` is not, or may not be, what the model is trained with."""
        if problem := self.find_problem(has_trained):
            raise InputError(f"{problem} {FORWARD_ADVICE}")

    def find_problem(self, has_trained: bool) -> str | None:
        if self._error:
            return self._error
        try:
            bound = self._signature.bind(*self.call.args, **self.call.kwargs)
        except TypeError:
            return "The model needs more than features and edges."
        parameters = self._signature.parameters.values()
        takes_more = any(
            p.name not in bound.arguments or p.kind == p.VAR_POSITIONAL for p in parameters
        )
        if self._has_seen_call or not takes_more:
            return None
        if name := self._find_edge_data():
            return (
                "The model has not been called since the Recorder was made, so it is not known "
                f"whether it gets data.{name}."
            )
        if has_trained:
            return "The weights changed with no call of model(...), so its arguments are not known."
        return None

    def _infer_call(self) -> ModelCall:
        parameters = list(self._signature.parameters.values())
        takes_edges = any(
            (p.default is p.empty and p.kind < p.VAR_POSITIONAL)
            or p.name.startswith(("edge", "adj"))
            for p in parameters[1:2]
        )
        if takes_edges or not parameters or parameters[0].kind == inspect.Parameter.VAR_POSITIONAL:
            return ModelCall(("x", "adj_t" if self._data.edge_index is None else "edge_index"), {})
        return ModelCall(("x" if parameters[0].name == "x" else WHOLE_DATA,), {})

    def _find_edge_data(self) -> str | None:
        if getattr(self._data, "edge_attr", None) is not None:
            return "edge_attr"
        weight = getattr(self._data, "edge_weight", None)
        return None if weight is None or (weight == 1).all() else "edge_weight"

    def _classify_call(self, args: tuple[Any, ...], kwargs: dict[str, Any]) -> None:
        values = [*args, *kwargs.values()]
        names = [self._find_name(value) for value in values]
        given = [value for value in values if value is not None]
        foreign = [v for v, name in zip(values, names, strict=True) if v is not None and not name]
        previous_inputs, self._foreign_inputs = self._foreign_inputs, []
        if not foreign:
            self._error = None
            by_keyword = dict(zip(kwargs, names[len(args) :], strict=True))
            self.call = ModelCall(tuple(names[: len(args)]), by_keyword)
            return
        inputs = [tensor for value in foreign for tensor in self._list_tensors(value).values()]
        # One fixed tensor argument is no augmentation, but a Data is augmented if any part varies.
        combine = any if all(map(torch.is_tensor, foreign)) else all
        if len(given) > len(self._infer_call().args) or not all(map(self._list_tensors, foreign)):
            self._error = "Training passes the model an argument that is not in the data."
        elif not previous_inputs:
            self._foreign_inputs = [] if self._is_sampled else [t.detach().clone() for t in inputs]
        elif combine(map(_are_equal, inputs, previous_inputs, strict=False)):
            self._error = "Training passes the model features or edges other than the data's."
        else:
            self._is_sampled = True

    def _list_tensors(self, value: Any) -> dict[str, Tensor]:
        if torch.is_tensor(value):
            return {"": value}
        items = value.items() if isinstance(value, type(self._data)) else ()
        return {name: item for name, item in items if torch.is_tensor(item)}

    def _find_name(self, value: object) -> str | None:
        own, given = self._list_tensors(self._data), self._list_tensors(value)
        if not torch.is_tensor(value):
            is_data = value is self._data or (
                given.keys() == own.keys() and all(_are_equal(own[k], given[k]) for k in own)
            )
            return WHOLE_DATA if is_data else None
        identical = (name for name, tensor in own.items() if tensor is value)
        equal = (name for name, tensor in own.items() if _are_equal(tensor, value))
        return next(identical, None) or next(equal, None)


def _ignore_call(*_: object) -> None:
    pass


def _are_equal(left: Tensor, right: Tensor) -> bool:
    attributes = ("shape", "dtype", "device", "layout")
    if any(getattr(left, name) != getattr(right, name) for name in attributes):
        return False
    if left.layout == torch.strided:
        return torch.equal(left, right)
    left, right = (matrix.to_sparse_coo().coalesce() for matrix in (left, right))
    return _are_equal(left.indices(), right.indices()) and _are_equal(left.values(), right.values())
