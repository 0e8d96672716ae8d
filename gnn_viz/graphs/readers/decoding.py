"""Bytes as text, or as an archive."""

import io
import zipfile

from charset_normalizer import from_bytes

from gnn_viz.capacity import check_room
from gnn_viz.errors import InputError
from gnn_viz.graphs.limits import check_limit

BYTES_A_LETTER = 8  # at the peak of parsing
ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "cp1252"]


def decode(content: bytes) -> str:
    check_room(BYTES_A_LETTER * len(content), "Reading this file", "Use a part of it.")
    matches = from_bytes(content, cp_isolation=ENCODINGS, threshold=1.0)
    # Valid UTF-8 is no accident, however much likelier its letters look in another encoding.
    match = min(matches, key=lambda match: match.encoding != "utf_8", default=None)
    text = "\0" if match is None else str(match)
    if "\0" in text:
        raise InputError(
            "This is not text in UTF-8, UTF-16 or the Western Windows encoding, nor an xlsx or "
            "npz file. Save it as CSV in UTF-8."
        )
    if not text or text.isspace():
        raise InputError("The file is empty.")
    return text.replace("\r\n", "\n").replace("\r", "\n")


def unzipped(content: bytes) -> zipfile.ZipFile:
    try:
        archive = zipfile.ZipFile(io.BytesIO(content))
    except (zipfile.BadZipFile, ValueError, NotImplementedError) as error:
        raise InputError("The file is empty, cut off, or not what its name says.") from error
    unpacked = sum(member.file_size for member in archive.infolist())
    check_limit("bytes when unpacked", unpacked)
    check_room(3 * unpacked, "Unpacking this file", "Use a part of it.")
    return archive
