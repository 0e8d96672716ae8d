"""How much input is accepted. Past these, it is refused before the work begins."""

from gnn_viz.errors import InputError

LIMITS = {
    "bytes": 1_000_000_000,
    "bytes when unpacked": 2_000_000_000,
    "nodes": 500_000,
    "edges": 5_000_000,
    "table cells": 100_000_000,
    "feature values": 50_000_000,
    "classes": 1_000,
}


def check_limit(what: str, count: int) -> None:
    if count > LIMITS[what]:
        raise InputError(
            f"That comes to {count:,} {what} or more, and the limit is {LIMITS[what]:,}. "
            "Use a part of it."
        )
