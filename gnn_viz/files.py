"""Writing a file whole or not at all."""

import os
from pathlib import Path
from uuid import uuid4

from gnn_viz.errors import InputError


def write_atomically(path: Path, content: bytes) -> None:
    path = path.expanduser().resolve()
    draft = path.with_name(f".{uuid4().hex}.part")
    try:
        with draft.open("xb") as file:
            if path.is_file():
                draft.chmod(path.stat().st_mode)
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}. Choose another place.") from error
    finally:
        if draft.exists():
            draft.unlink()
