"""The .gnnviz file: a zip of one JSON manifest and plain arrays. docs/file-format.md defines it."""

import io
import json
import zipfile
from dataclasses import dataclass, field

import numpy as np

from gnn_viz.errors import InputError
from gnn_viz.graphs.graph import Graph
from gnn_viz.graphs.limits import check_limit
from gnn_viz.graphs.readers import File
from gnn_viz.graphs.readers.arrays import ARCHIVE_ERRORS
from gnn_viz.graphs.readers.decoding import unzipped
from gnn_viz.training.recording import AnyRun, Recording
from gnn_viz.training.saving.arrays import Arrays
from gnn_viz.training.saving.graphs import pack_graph, read_graph
from gnn_viz.training.saving.runs import pack_recording, pack_run, read_recording, read_run
from gnn_viz.training.trainer import Trainer

VERSION = 1
MANIFEST = "gnnviz.json"


@dataclass(frozen=True)
class Work:
    """`view` holds what was on screen, in the words of a link."""

    graph: Graph
    trainer: AnyRun | None = None
    view: dict[str, str] = field(default_factory=dict)


def pack_work(work: Work) -> bytes:
    arrays: Arrays = {}
    run = work.trainer
    manifest = {
        "version": VERSION,
        "graph": pack_graph(work.graph, arrays),
        "run": pack_run(run, arrays) if isinstance(run, Trainer) else None,
        "recording": pack_recording(run, arrays) if isinstance(run, Recording) else None,
        "view": work.view,
    }
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr(MANIFEST, json.dumps(manifest, allow_nan=False))
        for name, array in arrays.items():
            # What a model has learned is as good as random, so compressing it only takes time.
            member = zipfile.ZipInfo(f"{name}.npy") if array.dtype == np.float32 else f"{name}.npy"
            with archive.open(member, "w", force_zip64=True) as file:
                np.save(file, array, allow_pickle=False)
    # What could not be opened again must not be called saved.
    check_limit("bytes", buffer.tell())
    return buffer.getvalue()


def is_saved_work(file: File) -> bool:
    return file.suffix == ".gnnviz" or file.content[30:].startswith(MANIFEST.encode())


def read_work(file: File) -> Work:
    try:
        archive = unzipped(file.content)
        if MANIFEST not in archive.namelist():
            raise InputError("This is not a .gnnviz file. Open other formats with gv.load.")
        manifest = json.loads(archive.read(MANIFEST))
        if manifest["version"] != VERSION:
            raise InputError(
                f"It has format version {manifest['version']}, and this gnn-viz reads up to "
                f"{VERSION}. Upgrade gnn-viz."
            )
        names = [name for name in archive.namelist() if name.endswith(".npy")]
        arrays = {n[:-4]: np.load(io.BytesIO(archive.read(n)), allow_pickle=False) for n in names}
        graph = read_graph(manifest["graph"], arrays)
        trainer = manifest["run"] and read_run(manifest["run"], arrays, graph)
        if recording := manifest.get("recording"):
            trainer = read_recording(recording, arrays, graph)
        return Work(graph, trainer or None, {str(k): str(v) for k, v in manifest["view"].items()})
    except InputError as error:
        raise InputError(f"{file.name}: {error}") from error
    except (*ARCHIVE_ERRORS, RuntimeError, AttributeError, OverflowError) as error:
        raise InputError(f"{file.name} is damaged ({error}). Try another copy.") from error
