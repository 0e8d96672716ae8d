"""Tables of text. A cell may be tinted, and may do something when clicked."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from gnn_viz.text import fixed
from gnn_viz.views.scene import Bundle


def table(
    head: Sequence[str | Bundle], rows: Sequence[Sequence[object]], style: str = ""
) -> Bundle:
    """The first cell of a row is its heading. `style` is "compact", "fill" or neither."""
    return {"table": {"head": list(head), "rows": rows, "style": style}}


def tinted(value: float, tone: ArrayLike | None = None, pattern: str = "z.2f") -> Bundle:
    """`tone` runs from -1 to 1, and is by default the value itself."""
    shade = value if tone is None else tone
    return {"text": fixed(value, pattern), "tone": np.nan_to_num(np.asarray(shade)).item()}
