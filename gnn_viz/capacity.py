"""Refusing work that would not fit in memory, before it begins."""

from dataclasses import dataclass

import psutil

from gnn_viz.errors import InputError

SPARE_BYTES = 3e8


@dataclass
class Allowance:
    """For one model or one file. A server that is shared with a class allows less."""

    most_bytes: float = 8e9


ALLOWANCE = Allowance()


def check_room(needed: float, what: str, advice: str = "Try again when less is running.") -> None:
    free = psutil.virtual_memory().available - SPARE_BYTES
    if needed > ALLOWANCE.most_bytes:
        reason = f"the limit is {ALLOWANCE.most_bytes / 1e9:.0f} GB"
    elif needed > free:
        reason = f"this machine has {max(free, 0) / 1e9:.1f} GB to spare"
    else:
        return
    need = f"about {needed / 1e9:.1f} GB" if needed >= 1e8 else "more memory"
    raise InputError(f"{what} would need {need}, and {reason}. {advice}")
