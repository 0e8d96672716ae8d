"""GML and Pajek, which igraph parses."""

import html
import re
import tempfile
import warnings
from collections.abc import Callable
from pathlib import Path

import igraph
import numpy as np
import pandas as pd

from gnn_viz.errors import InputError
from gnn_viz.graphs.cells import as_texts
from gnn_viz.graphs.limits import check_limit
from gnn_viz.graphs.tables import Tables, numbered

# igraph warns of each nested attribute that it skips, such as a node's graphics.
warnings.filterwarnings("ignore", category=RuntimeWarning, module=re.escape(__name__))

KNOWN: dict[str, str | None] = {"source": "source", "target": "target", "id": "id"}


def read_gml(text: str) -> Tables:
    check_limit("edges", text.count("source "))
    # GML writes other letters than ASCII's as numbers, which igraph leaves as they are.
    text = re.sub(
        r"&#\w+;", lambda entity: html.escape(html.unescape(entity[0])).replace("&#x27;", "'"), text
    )
    graph = _parse(igraph.Graph.Read_GML, text, "GML")
    nodes = _attributes(graph.vs)
    ids = as_texts(nodes["id"]) if "id" in nodes else pd.Series(nodes.index - 1, nodes.index)
    return Tables("", _edges(graph, ids), nodes.assign(id=ids), graph.is_directed(), KNOWN)


def read_pajek(text: str) -> Tables:
    if size := re.search(r"^[ \t]*\*vertices\s+(\d{1,30})", text, re.IGNORECASE | re.MULTILINE):
        check_limit("nodes", int(size[1]))
    check_limit("edges", text.count("\n") - (int(size[1]) if size else 0) - 100)
    # igraph gives a whole file one direction, so arcs and edges are read in turn, the other
    # kind's lines blanked so that an error's line number stays true.
    sections = re.split(r"(?im)^(?=[ \t]*\*[a-z])", text.strip() + "\n")
    kinds = [re.match(r"\s*(\*[a-z]*)?", section.lower())[1] or "" for section in sections]  # type: ignore[index]
    parts, graph = [], None
    for wanted in (("*arcs", "*arcslist", "*matrix"), ("*edges", "*edgeslist")):
        keep = (*wanted, "*network", "*vertices", "")
        blanked = (
            s if kind in keep else "\n" * s.count("\n")
            for s, kind in zip(sections, kinds, strict=True)
        )
        # It also stops, without a word, at an empty line; a comment is safe.
        graph = _parse(
            igraph.Graph.Read_Pajek, re.sub(r"(?m)^[ \t]*\n", "%\n", "".join(blanked)), "Pajek"
        )
        parts.append(_edges(graph, pd.Series(range(1, graph.vcount() + 1))))
        # And it may stop at a character that it does not expect.
        rows = [
            len(re.findall(r"(?m)^[ \t]*\d", s))
            for s, k in zip(sections, kinds, strict=True)
            if k == wanted[0]
        ]
        if graph.ecount() < sum(rows):
            raise InputError(
                f"Only {graph.ecount():,} of the {sum(rows):,} rows under {wanted[0]} were read. "
                "Look for a stray character before them."
            )
    assert graph is not None
    if not any(kind.startswith(("*arcs", "*edges", "*matrix")) for kind in kinds):
        raise InputError("There is no *Edges or *Arcs section. Is the file cut off?")
    nodes = _attributes(graph.vs).assign(id=range(1, graph.vcount() + 1))
    edges = numbered(pd.concat(parts, ignore_index=True))
    return Tables("", edges, nodes, np.arange(len(edges)) < len(parts[0]), KNOWN, y_down=True)


def _parse(read: Callable[[str], igraph.Graph], text: str, kind: str) -> igraph.Graph:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "graph")
        path.write_text(text, encoding="utf-8")
        try:
            return read(str(path))
        except (igraph.InternalError, ValueError, NotImplementedError, MemoryError) as error:
            cause = re.sub(r"^Error at \S+ | -- .*", "", str(error))
            raise InputError(f"This is not whole, valid {kind}. {cause}") from error


def _attributes(sequence: igraph.VertexSeq | igraph.EdgeSeq) -> pd.DataFrame:
    table = pd.DataFrame(
        {name: sequence[name] for name in sequence.attributes()}, range(len(sequence))
    )
    return numbered(table)


def _edges(graph: igraph.Graph, ids: pd.Series) -> pd.DataFrame:
    source, target = np.array(graph.get_edgelist(), dtype=int).reshape(-1, 2).T
    return _attributes(graph.es).assign(source=ids.array[source], target=ids.array[target])
