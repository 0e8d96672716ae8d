"""Frozen bundles of options. Each field states its limits once, for checks and widgets alike."""

import copy
import dataclasses
import difflib
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from numbers import Integral, Real
from typing import Any, Self

import numpy as np

from gnn_viz.errors import InputError


@dataclass(frozen=True)
class Option:
    """What one field may hold, and how to present it."""

    default: Any
    label: str
    help: str = ""
    choices: Mapping[str, str] | None = None
    low: float = 0
    high: float = 2**31 - 1
    step: float = 1

    @property
    def _of_each(self) -> Option:
        """A tuple's parts are numbers of the same type as `step`."""
        return dataclasses.replace(self, default=0 * self.step)

    def checked(self, name: str, value: object) -> Any:
        """Return the value as the default's type, or say what is wrong with it."""
        kind = type(self.default)
        if self.choices is not None:
            if isinstance(value, str) and value in self.choices:
                return value
            wanted = "one of " + ", ".join(self.choices)
        elif kind in (int, float):
            numeric = isinstance(value, Integral if kind is int else Real)
            if numeric and not isinstance(value, bool) and self.low <= value <= self.high:  # type: ignore[operator]
                return kind(value)
            noun = "a whole number" if kind is int else "a number"
            wanted = f"{noun} from {self.low:,} to {self.high:,}"
        elif kind is tuple:
            each = self._of_each
            parts = value if isinstance(value, list | tuple) else [value]
            return tuple(each.checked(name, part) for part in parts)
        elif isinstance(value, (bool, np.bool_) if kind is bool else kind):
            return kind(value)
        else:
            wanted = "True or False" if kind is bool else f"a {kind.__name__}"
        raise InputError(f"{name} is {value!r:.60}, but must be {wanted}.")

    def parsed(self, name: str, text: str) -> Any:
        """The checked value that this text stands for, as in a link."""
        value: object = text
        if isinstance(self.default, bool):
            value = {"true": True, "false": False}.get(text.lower(), text)
        elif isinstance(self.default, tuple):
            each = self._of_each
            value = [each.parsed(name, part) for part in text.replace(",", " ").split()]
        elif isinstance(self.default, int | float):
            with suppress(ValueError):
                value = type(self.default)(text)
        return self.checked(name, value)


def written(value: object) -> str:
    """The reverse of `Option.parsed`."""
    if isinstance(value, tuple):
        return ",".join(map(str, value))
    return str(value).lower() if isinstance(value, bool) else str(value)


def option[T](default: T, label: str, help: str = "", **limits: Any) -> T:
    """Declare a field of an `Options` dataclass."""
    spec = Option(default, label, help, **limits)
    return dataclasses.field(default=default, metadata={"option": spec})


@dataclass(frozen=True)
class Options:
    """Base of dataclasses whose `option` fields are checked whenever one is made."""

    def __post_init__(self) -> None:
        for name, spec in self.options().items():
            object.__setattr__(self, name, spec.checked(name, getattr(self, name)))

    @classmethod
    @cache
    def options(cls) -> dict[str, Option]:
        return {f.name: f.metadata["option"] for f in dataclasses.fields(cls) if f.metadata}

    @classmethod
    def parse_values(cls, texts: Mapping[str, str]) -> dict[str, Any]:
        """The checked value of each field that `texts` has. Its other keys are not looked at."""
        options = cls.options().items()
        return {name: spec.parsed(name, texts[name]) for name, spec in options if name in texts}

    def values(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in self.options()}

    def changed(self, **changes: Any) -> Self:
        known = self.options()
        for name in changes.keys() - known:
            close = difflib.get_close_matches(name, list(known), n=1)
            advice = f"Did you mean {close[0]}?" if close else f"Use any of {', '.join(known)}."
            raise InputError(f"There is no setting called {name!r:.60}. {advice}")
        # Only what changes is checked again: this runs for every bundle that is drawn.
        made = copy.copy(self)
        vars(made).update({name: known[name].checked(name, v) for name, v in changes.items()})
        return made
