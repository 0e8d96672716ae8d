"""What every reader returns, and what its columns mean."""

from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from gnn_viz.graphs.features import Features


@dataclass(frozen=True)
class Roles:
    """The column that plays each part; None where there is none."""

    source: str = "source"
    target: str = "target"
    weight: str | None = None
    id: str | None = None
    name: str | None = None
    label: str | None = None
    x: str | None = None
    y: str | None = None
    split: str | None = None
    features: tuple[str, ...] = ()
    directed: bool = False


@dataclass(frozen=True, eq=False)
class Tables:
    """Each table's index holds its rows' numbers in the file, for messages.

    `one_way` says, for all edges or for each, whether the file calls it directed. `known` holds the
    roles that the format fixes, so that they need no guess. `features` is an array used as given.
    """

    name: str
    edges: pd.DataFrame
    nodes: pd.DataFrame | None = None
    one_way: bool | np.ndarray = False
    known: dict[str, str | None] = field(default_factory=dict)
    features: Features | None = None
    y_down: bool = False
    notes: tuple[str, ...] = ()


def numbered(records: object, columns: list[str] | None = None) -> pd.DataFrame:
    """A table whose rows count from 1, and which has these columns even if it is empty."""
    table = pd.DataFrame(records, dtype=object if isinstance(records, list) else None)
    table = table.rename(columns=str).set_axis(pd.RangeIndex(1, len(table) + 1))
    return table.assign(**{name: None for name in columns or [] if name not in table})
