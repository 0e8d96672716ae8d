"""The full app on a graph or a run, started from Python."""

import atexit
import socket
import subprocess
import sys
import time
import webbrowser
from pathlib import Path
from tempfile import TemporaryDirectory

from gnn_viz.api.run import Run
from gnn_viz.errors import InputError
from gnn_viz.graphs.graph import Graph
from gnn_viz.training.saving import Work, pack_work

LOOPBACK, START_SECONDS = "127.0.0.1", 120


def free_port() -> int:
    with socket.create_server((LOOPBACK, 0)) as probe:
        return int(probe.getsockname()[1])


def wait_until_listening(process: subprocess.Popen[bytes], port: int) -> None:
    deadline = time.monotonic() + START_SECONDS
    while process.poll() is None and time.monotonic() < deadline:
        with socket.socket() as probe:
            if probe.connect_ex((LOOPBACK, port)) == 0:
                return
        time.sleep(0.05)
    raise RuntimeError("The app did not start. Its messages, above, say why.")


class App:
    """A server of its own, which ends with `close`, or with this Python."""

    def __init__(self, shown: Graph | Run, port: int) -> None:
        self.url = f"http://{LOOPBACK}:{port}"
        with TemporaryDirectory() as folder:
            path = Path(folder) / "shown.gnnviz"
            if isinstance(shown, Run):
                shown.save(path)
            else:
                path.write_bytes(pack_work(Work(shown)))
            command = [sys.executable, "-m", "gnn_viz", str(path), f"--port={port}", "--no-browser"]
            self._process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
            atexit.register(self.close)
            wait_until_listening(self._process, port)

    def __repr__(self) -> str:
        return f"<gnn-viz at {self.url}>"

    def _repr_html_(self) -> str:
        return f'gnn-viz is running at <a href="{self.url}" target="_blank">{self.url}</a>'

    def wait(self) -> None:
        """Until Ctrl+C."""
        try:
            self._process.wait()
        except KeyboardInterrupt:
            self.close()

    def close(self) -> None:
        self._process.terminate()
        self._process.wait()


def show(
    shown: Graph | Run, *, port: int | None = None, browser: bool = True, block: bool | None = None
) -> App:
    """Open the app on a copy of this graph or run.

    In a script it waits for Ctrl+C, and in a notebook or at a prompt it does not, unless `block`
    says otherwise.
    """
    if not isinstance(shown, Graph | Run):
        raise InputError(f"Expected a Graph or a Run, not a {type(shown).__name__}. Use gv.load.")
    if port:
        check_port(LOOPBACK, port)
    app = App(shown, port or free_port())
    if browser:
        webbrowser.open(app.url)
    interactive = "ipykernel" in sys.modules or hasattr(sys, "ps1")
    if block or (block is None and not interactive):
        print(f"gnn-viz is at {app.url}. Press Ctrl+C to stop it.", file=sys.stderr)
        app.wait()
    return app


def check_port(host: str, port: int) -> None:
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        socket.create_server((host, port), family=family).close()
    except (OSError, OverflowError) as error:
        raise InputError(
            f"Cannot listen on {host}, port {port}: {error}. Choose another."
        ) from error
