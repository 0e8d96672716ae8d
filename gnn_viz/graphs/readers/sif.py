"""Cytoscape's simple interaction format."""

from gnn_viz.errors import InputError
from gnn_viz.graphs.tables import Tables, numbered


def read_sif(text: str) -> Tables:
    """Each line is a source, an interaction, and any number of targets."""
    rows = [
        line.split("\t" if "\t" in text else None) for line in text.splitlines() if line.strip()
    ]
    if short := next((k for k, row in enumerate(rows, 1) if len(row) == 2), None):
        raise InputError(f"Row {short} has a source and an interaction, but no target.")
    edges = [
        {"source": row[0], "target": end, "interaction": row[1]} for row in rows for end in row[2:]
    ]
    ids = dict.fromkeys(node for row in rows for node in (row[0], *row[2:]))
    known: dict[str, str | None] = {
        "source": "source",
        "target": "target",
        "weight": None,
        "id": "id",
    }
    return Tables(
        "", numbered(edges, ["source", "target"]), numbered({"id": list(ids)}), known=known
    )
