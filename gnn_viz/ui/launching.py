"""Starting the server, perhaps on something that every visitor then begins with."""

import socket
from dataclasses import dataclass
from pathlib import Path

from streamlit.web import cli

from gnn_viz.capacity import ALLOWANCE
from gnn_viz.graphs.readers import File
from gnn_viz.lessons.lesson import Lesson
from gnn_viz.state.opening import open_work, page_for
from gnn_viz.state.workspace import Workspace
from gnn_viz.training.saving import Work, read_work
from gnn_viz.ui.showing import LESSONS, classroom_of

SHARED_BYTES, SHARED_UPLOAD_MEGABYTES = 1e9, 50
EVERYWHERE = ("0.0.0.0", "::")
PACKAGE = Path(__file__).parent.parent


@dataclass
class Start:
    """Whoever starts the server chooses this. Nothing that a visitor sends can."""

    what: str | Work | File | Lesson | None = None  # a str is a catalogue name

    def begin(self, workspace: Workspace) -> str:
        """Returns the page that shows it."""
        match self.what:
            case str(name):
                workspace.open_named(name)
            case Lesson() as lesson:
                classroom_of(workspace).open(lesson)
                return LESSONS
            case Work() | File() as saved:
                # A run is read anew for each visitor, who may go on to train it.
                work = read_work(saved) if isinstance(saved, File) else saved
                open_work(work, workspace)
                return page_for(work)
        return "graph"


START = Start()


def serve(host: str, port: int | None, browser: bool, shared: bool) -> None:
    # A wheel has the app inside the package, and a checkout beside it.
    script = next(p for p in (PACKAGE / "app/app.py", PACKAGE.parent / "app.py") if p.exists())
    options = {"address": host, "headless": str(not browser).lower()} | (
        {"port": str(port)} if port else {}
    )
    flags = [f"--server.{name}={value}" for name, value in options.items()]
    if shared:
        ALLOWANCE.most_bytes = SHARED_BYTES
        flags.append(f"--server.maxUploadSize={SHARED_UPLOAD_MEGABYTES}")
        # Without an address of its own to show, Streamlit asks an outside site for one.
        flags.append(
            f"--browser.serverAddress={socket.gethostname() if host in EVERYWHERE else host}"
        )
    cli.main(
        ["run", str(script), *flags, "--browser.gatherUsageStats=false"], standalone_mode=False
    )
