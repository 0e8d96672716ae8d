"""Files as Tables. A reader sees bytes only, so it can neither fetch nor open anything else."""

import gzip
import io
import re
import zlib
from collections.abc import Callable
from dataclasses import dataclass, replace
from os import PathLike
from pathlib import Path
from typing import Self

from gnn_viz.errors import InputError
from gnn_viz.graphs.limits import LIMITS, check_limit
from gnn_viz.graphs.readers import arrays, markup, node_link, sheets, sif, via_igraph
from gnn_viz.graphs.readers.decoding import decode, unzipped
from gnn_viz.graphs.readers.grids import read_text_grid, read_workbook
from gnn_viz.graphs.tables import Tables

PICKLES = (".pkl", ".pickle", ".gpickle", ".pt", ".pth")
# Possessive quantifiers keep matching linear: a banner of padded comments has many other parses.
_GML_START = r'((creator|version)\s++("[^"]*+"|\S++)\s*+|#.*+\s++)*+graph\s*+\['
# Each format by its extensions, and by how its text starts, since pasted text has no extension.
TEXT_FORMATS: list[tuple[tuple[str, ...], str, Callable[[str], Tables]]] = [
    ((".graphml", ".gexf", ".xml"), r"<[?!]|<(graphml|gexf|html)\b", markup.read_xml),
    ((".json", ".cyjs"), r'\{\s*["}]|\[\s*[{\[]', node_link.read_json),
    ((".mtx",), r"%+MatrixMarket", arrays.read_matrix_market),
    ((".net", ".paj"), r"(%.*+\s++)*+\*(vertices|network)\s", via_igraph.read_pajek),
    ((".gml",), _GML_START, via_igraph.read_gml),
    ((".sif",), r"(?!)", sif.read_sif),
]


@dataclass(frozen=True)
class File:
    name: str
    content: bytes

    @classmethod
    def at(cls, path: str | PathLike[str]) -> Self:
        path = Path(path).expanduser()
        try:
            check_limit("bytes", path.stat().st_size)
            return cls(path.name, path.read_bytes())
        except OSError as error:
            raise InputError(f"Cannot read {path}: {error.strerror}. Check the path.") from error

    @property
    def suffix(self) -> str:
        return Path(self.name).suffix.lower()


def read_files(file: File, nodes: File | None = None, header: bool | None = None) -> Tables:
    """`header` says whether an edge list's first row names its columns; None is a guess."""
    tables = _naming(file, lambda plain: _read(plain, header))
    if nodes is not None:
        tables = _naming(nodes, lambda plain: _with_nodes(tables, plain))
    return replace(tables, name=file.name)


def _naming(file: File, read: Callable[[File], Tables]) -> Tables:
    try:
        return read(_unpacked(file))
    except InputError as error:
        raise InputError(f"{file.name}: {error}") from error


def _unpacked(file: File) -> File:
    check_limit("bytes", len(file.content))
    if file.content.startswith(b"\x1f\x8b"):
        try:
            content = gzip.GzipFile(fileobj=io.BytesIO(file.content)).read(LIMITS["bytes"] + 1)
        except (OSError, EOFError, zlib.error) as error:
            raise InputError(f"This gzip file is damaged or cut off ({error}).") from error
        check_limit("bytes", len(content))
        file = File(file.name.removesuffix(".gz"), content)
    if file.suffix in PICKLES or re.match(rb"\x80[\x02-\x05]", file.content):
        raise InputError(
            "This is a pickle, which can run code, so it is never opened. "
            "Save the graph as GraphML or CSV, or pass the object itself to gv.load."
        )
    return file


def _is_zip(file: File) -> bool:
    return file.content.startswith(b"PK\x03\x04") or file.suffix in (".xlsx", ".npz")


def _read(file: File, header: bool | None) -> Tables:
    if _is_zip(file):
        archive = unzipped(file.content)
        if any(name.endswith(".npy") for name in archive.namelist()):
            return arrays.read_npz(file.content)
        return sheets.from_workbook(read_workbook(archive, file.content), header)
    text = decode(file.content)
    start = text[:2000].lstrip()
    by_content = (
        read for _, pattern, read in TEXT_FORMATS if re.match(pattern, start, re.IGNORECASE)
    )
    by_name = (read for suffixes, _, read in TEXT_FORMATS if file.suffix in suffixes)
    if read := next(by_content, None) or next(by_name, None):
        return read(text)
    return sheets.from_grid(read_text_grid(text), header)


def _with_nodes(tables: Tables, file: File) -> Tables:
    if _is_zip(file):
        grid = next(iter(read_workbook(unzipped(file.content), file.content).values()))
    else:
        grid = read_text_grid(decode(file.content), single_column=True)
    return sheets.with_node_table(tables, grid)
