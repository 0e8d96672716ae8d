"""Public data sets: found on disk or downloaded, and never used unless their hash matches."""

import hashlib
import os
import ssl
import tomllib
from collections.abc import Callable
from dataclasses import dataclass
from http.client import HTTPException
from pathlib import Path
from urllib.error import HTTPError, URLError
from urllib.request import urlopen

import certifi
from platformdirs import user_cache_path

from gnn_viz.errors import InputError
from gnn_viz.files import write_atomically

TIMEOUT_SECONDS = 15
CHUNK_BYTES = 1 << 16


@dataclass(frozen=True)
class Source:
    dataset: str
    name: str
    url: str
    size: int
    sha256: str

    def matches(self, content: bytes) -> bool:
        return hashlib.sha256(content).hexdigest() == self.sha256


SOURCES = {
    dataset: [
        Source(dataset, Path(path).name, f"{entry['base']}/{path}", size, sha256)
        for path, size, sha256 in entry["files"]
    ]
    for dataset, entry in tomllib.loads(
        Path(__file__).with_name("sources.toml").read_text()
    ).items()
}


def cache_folder() -> Path:
    return Path(os.environ.get("GNN_VIZ_CACHE") or user_cache_path("gnn-viz"))


def needs_download(dataset: str) -> bool:
    return not all(any(map(Path.is_file, _places(source))) for source in SOURCES.get(dataset, []))


def fetch(dataset: str, progress: Callable[[float], object] = lambda _: None) -> dict[str, bytes]:
    """Return each file's content by name. `progress` hears the share downloaded so far."""
    files, done = {}, 0
    total = sum(source.size for source in SOURCES[dataset])

    def advance(count: int) -> None:
        nonlocal done
        done += count
        progress(min(done / total, 1))

    for source in SOURCES[dataset]:
        copies = (path.read_bytes() for path in _places(source) if path.is_file())
        if content := next(filter(source.matches, copies), None):
            done += source.size
        else:
            content = _download(source, advance)
            _keep(source, content)
        files[source.name] = content
    return files


def _places(source: Source) -> list[Path]:
    folders = filter(None, [os.environ.get("GNN_VIZ_DATA"), cache_folder()])
    return [Path(folder, source.dataset, source.name) for folder in folders]


def _download(source: Source, advance: Callable[[int], None]) -> bytes:
    mirror = os.environ.get("GNN_VIZ_MIRROR", "").rstrip("/")
    url = f"{mirror}/{source.dataset}/{source.name}" if mirror else source.url
    content = b""
    try:
        with urlopen(url, timeout=TIMEOUT_SECONDS, context=create_tls_context()) as response:
            while len(content) <= source.size and (chunk := response.read(CHUNK_BYTES)):
                content += chunk
                advance(len(chunk))
    except (OSError, HTTPException, ValueError) as error:
        raise InputError(
            f"Could not download {source.name}. {_describe_failure(error)} "
            "You can also set GNN_VIZ_DATA to a directory that has the data."
        ) from error
    if not source.matches(content):
        raise InputError(
            f"The download of {source.name} does not match its known hash, so it was not used. "
            "Try again; a network's sign-in page can cause this."
        )
    return content


def create_tls_context() -> ssl.SSLContext:
    """Trust certifi's roots and the system's: some Python builds come with none of their own."""
    context = ssl.create_default_context()
    context.load_verify_locations(certifi.where())
    return context


def _describe_failure(error: BaseException | str) -> str:
    match error:
        case HTTPError(code=code):
            advice = "Try again later." if code == 429 or code >= 500 else "It may have moved."
            return f"The server answered {code} ({error.reason}). {advice}"
        case URLError():
            return _describe_failure(error.reason)
        case ssl.SSLCertVerificationError():
            return (
                f"The server's certificate was not accepted ({error.verify_message}). "
                "Check this machine's clock; behind a proxy, set SSL_CERT_FILE to its root."
            )
        case ssl.SSLError():
            return f"The TLS connection failed ({error.reason})."
        case TimeoutError():
            return f"The server did not answer within {TIMEOUT_SECONDS} seconds. Try again."
        case ConnectionResetError() | HTTPException():
            return f"The transfer failed ({error}). Try again."
        case OSError():
            return f"The server cannot be reached ({error}). It is down, or you are offline."
    return f"Its address is not valid ({error}). Check GNN_VIZ_MIRROR."


def _keep(source: Source, content: bytes) -> None:
    folder = cache_folder() / source.dataset
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(
            f"Could not keep {source.name} in {folder} ({error.strerror}). "
            "Set GNN_VIZ_CACHE to a folder that can be written."
        ) from error
    write_atomically(folder / source.name, content)
