"""Bundles as strict JSON, with arrays in base64."""

import json
from base64 import b64encode
from collections.abc import Callable

import numpy as np

FLOAT32_RANGE = 1e30


def encode(data: object, array: Callable[[np.ndarray], object] | None = None) -> str:
    """`array` gives what stands for an array, if that is not to be its bytes."""

    def plain(value: object) -> object:
        if isinstance(value, np.generic):
            return value.item()
        if not isinstance(value, np.ndarray):
            raise TypeError(f"A scene cannot hold a {type(value).__name__}.")
        return (array or _inline)(np.ascontiguousarray(value, dtype=f"<{_type_code(value)}"))

    return json.dumps(data, default=plain, allow_nan=False, separators=(",", ":"))


def _inline(array: np.ndarray) -> object:
    return {
        "$array": array.dtype.str[1:],
        "shape": array.shape,
        "bytes": b64encode(array.tobytes()).decode(),
    }


def _type_code(array: np.ndarray) -> str:
    """The smallest type that holds these values for display."""
    largest = np.fmax.reduce(np.abs(array, dtype=float), axis=None, initial=0)
    if array.dtype.kind in "biu":
        return "i1" if largest < 128 else "i4"
    return "f4" if largest == 0 or 1 / FLOAT32_RANGE < largest < FLOAT32_RANGE else "f8"
