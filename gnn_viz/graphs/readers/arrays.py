"""Matrix Market, and npz files in the layout of gnn-benchmark."""

import io
import re
import zipfile
import zlib
from collections.abc import Mapping
from dataclasses import replace

import numpy as np
import scipy.io
import scipy.sparse as sp

from gnn_viz.errors import InputError
from gnn_viz.graphs.features import Features
from gnn_viz.graphs.limits import check_limit
from gnn_viz.graphs.readers.matrix import from_matrix
from gnn_viz.graphs.tables import Tables

ARCHIVE_ERRORS = (
    ValueError,
    KeyError,
    IndexError,
    TypeError,
    EOFError,
    MemoryError,
    zipfile.BadZipFile,
    zlib.error,
)


def read_matrix_market(text: str) -> Tables:
    # Network Repository's files lack a % in the banner, and some comment out the line of sizes.
    text = re.sub(r"^\s*%+MatrixMarket", "%%MatrixMarket", text, count=1, flags=re.IGNORECASE)
    text = re.sub(r"\n%\s*(\d+ \d+ \d+)\s*(?=\n\d+\s+\d+\s*\n)", r"\n\1", text, count=1)
    content = (text + "\n").encode()
    try:
        rows, columns, entries, *_, field, _ = scipy.io.mminfo(io.BytesIO(content))
        check_limit("nodes", max(rows, columns))
        check_limit("edges", entries // 2)
        if field == "complex":
            raise InputError("The matrix holds complex numbers, which cannot be edge weights.")
        matrix = sp.coo_array(scipy.io.mmread(io.BytesIO(content), spmatrix=False))
    except InputError:
        raise
    except (ValueError, OverflowError) as error:
        raise InputError(f"This is not whole, valid Matrix Market. {error}") from error
    return from_matrix(matrix, range(1, rows + 1))


def read_npz(content: bytes) -> Tables:
    try:
        with np.load(io.BytesIO(content), allow_pickle=False) as arrays:
            return _from_arrays(arrays)
    except InputError:
        raise
    except ARCHIVE_ERRORS as error:
        raise InputError(
            f"The arrays cannot be read ({error}). Pickles are never opened."
        ) from error


def _from_arrays(arrays: Mapping[str, np.ndarray]) -> Tables:
    # The last prefix is that of scipy's own save_npz.
    adjacency = _sparse(arrays, "adj_", "adj_matrix.", "")
    if adjacency is None:
        raise InputError(
            f"There is no adjacency among the arrays {', '.join(list(arrays)[:12])}. "
            "It needs adj_data, adj_indices, adj_indptr and adj_shape."
        )
    tables = from_matrix(adjacency, range(adjacency.shape[0]))
    assert tables.nodes is not None
    nodes, notes = tables.nodes, list(tables.notes)

    def optional(name: str) -> np.ndarray | None:
        try:
            return arrays.get(name)
        except ValueError:
            notes.append(f"Skipped {name}, which is a pickle.")
            return None

    if (names := optional("node_names")) is not None:
        nodes["name"] = names.astype(str)
    if (labels := optional("labels")) is not None:
        classes = optional("class_names")
        named = labels if classes is None else classes.astype(str)[labels]
        nodes["labels"] = named
        if labels.dtype.kind == "i":
            nodes["labels"] = nodes["labels"].mask(labels < 0)
    values = _sparse(arrays, "attr_", "attr_matrix.")
    values = optional("attr_matrix") if values is None else values
    features = None if values is None else Features.build(values)
    known = tables.known | {"label": None if labels is None else "labels"}
    return replace(tables, known=known, features=features, notes=tuple(notes))


def _sparse(arrays: Mapping[str, np.ndarray], *prefixes: str) -> sp.csr_array | None:
    for prefix in prefixes:
        if f"{prefix}indptr" in arrays:
            *parts, shape = (
                arrays[prefix + part] for part in ("data", "indices", "indptr", "shape")
            )
            check_limit("nodes", int(shape.max()))
            by_column = not prefix and "format" in arrays and arrays["format"].item() == b"csc"
            matrix = (sp.csc_array if by_column else sp.csr_array)(tuple(parts), shape=tuple(shape))
            matrix.check_format(full_check=True)
            return sp.csr_array(matrix)
    return None
