"""Work that takes longer than one request.

A bundle with `progress` is a part result. The player draws it and asks again, so the work stops as
soon as nobody is looking, or somebody presses Stop.
"""

import time
from collections.abc import Iterable

from gnn_viz.views.scene import Bundle

SLICE_SECONDS = 0.06


def worked_on(steps: Iterable[float]) -> Bundle:
    """Take some steps, each of which gives the share done. Empty once there are none left."""
    deadline = time.perf_counter() + SLICE_SECONDS
    for share in steps:
        if time.perf_counter() > deadline:
            return {"progress": share}
    return {}
