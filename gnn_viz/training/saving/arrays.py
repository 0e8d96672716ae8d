"""The arrays and values of a saved file, none of which is trusted."""

import math
from typing import Any

import numpy as np

Arrays = dict[str, np.ndarray]
INTEGERS, FLOATS, BOOLEANS = "iu", "f", "b"  # NumPy's dtype kinds


def expect(
    arrays: Arrays,
    name: str,
    kinds: str,
    shape: tuple[int, ...],
    low: float | None = None,
    end: float = 0,
) -> np.ndarray:
    """The array, if it has this dtype kind and shape and, given `low`, values in [low, end)."""
    array = arrays[name]
    if array.dtype.kind not in kinds or array.shape != shape:
        raise ValueError(f"{name} has the wrong type or shape")
    if low is not None and not ((low <= array) & (array < end)).all():
        raise ValueError(f"{name} has values that are out of range")
    return array


def expect_finite(arrays: Arrays, name: str, shape: tuple[int, ...]) -> np.ndarray:
    if not np.isfinite(array := expect(arrays, name, FLOATS, shape)).all():
        raise ValueError(f"{name} has values that are not finite")
    return array


def expect_value(saved: dict[str, Any], name: str, kind: type, low: float = 0) -> Any:
    """The manifest's value, if it is a finite `kind` of at least `low`. An int is also a float."""
    value = saved[name]
    if type(value) not in ((int, float) if kind is float else (kind,)):
        raise ValueError(f"{name} is {value!r:.40}, not a value of type {kind.__name__}")
    if not low <= value < math.inf:
        raise ValueError(f"{name} is {value}, which is out of range")
    return value
