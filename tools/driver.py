"""Start the app and use it in Chromium, for tests, benchmarks and screenshots."""

import os
import shutil
import subprocess
import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from playwright.sync_api import Browser, Locator, Route, expect, sync_playwright

from gnn_viz.api.showing import free_port, wait_until_listening

ROOT = Path(__file__).parent.parent
NO_PLAYER = ".stMain:not(:has(.st-key-player)) :is(.stAlert, .stRadio)"
PATIENCE_MILLISECONDS = 90_000


@dataclass(frozen=True)
class Server:
    url: str
    process: subprocess.Popen[bytes]


@contextmanager
def serving(
    script: Path = ROOT / "app.py",
    folder: Path = ROOT,
    env: Mapping[str, str] | None = None,
    launcher: Sequence[str] = (),
    flags: Sequence[str] = (),
) -> Iterator[Server]:
    """`launcher` is a gnn-viz command, to use in place of `streamlit run`."""
    port = free_port()
    command = [sys.executable, "-m", "streamlit", "run", str(script)]
    command += ["--server.headless=true", f"--server.port={port}", *flags]
    if launcher:
        command = [*launcher, "--no-browser", f"--port={port}"]
    environment = {**os.environ, **(env or {})}
    with subprocess.Popen(
        command, cwd=folder, env=environment, stdout=subprocess.DEVNULL
    ) as process:
        try:
            wait_until_listening(process, port)
            yield Server(f"http://127.0.0.1:{port}", process)
        finally:
            process.kill()


@contextmanager
def chromium() -> Iterator[Browser]:
    expect.set_options(timeout=PATIENCE_MILLISECONDS)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"))


class Visitor:
    """One tab at 1366x768. Requests to anywhere but the app are blocked, and noted as problems."""

    def __init__(self, browser: Browser, url: str, **context: Any) -> None:
        self.problems: list[str] = []
        options: dict[str, Any] = {"viewport": {"width": 1366, "height": 768}, **context}
        self.page = browser.new_page(**options)
        self.page.set_default_timeout(PATIENCE_MILLISECONDS)
        self.page.on("pageerror", lambda error: self.problems.append(str(error.stack)))
        self.page.on("response", lambda r: self.problems.append(r.url) if r.status >= 500 else None)
        self.page.route(
            lambda address: not address.startswith(("http://127.0.0.1:", url)), self._block
        )
        self.page.goto(url)

    def _block(self, route: Route) -> None:
        self.problems.append(f"outside request: {route.request.url}")
        route.abort()

    def ready(self) -> None:
        """Wait until the page's script has run and every panel shows the current frame."""
        for _ in range(2):
            self.page.wait_for_timeout(150)
            if not self.page.url.startswith("file:"):
                self.page.wait_for_selector('[data-test-script-state="notRunning"]')
            self.page.wait_for_selector(f'.gnn-viz[aria-busy="false"], {NO_PLAYER}')

    def go(self, title: str) -> None:
        self.page.get_by_role("link", name=title, exact=True).click()
        expect(self.page).to_have_title(f"{title} · gnn-viz")
        self.ready()

    def choose(self, menu: str, option: str) -> None:
        self.page.get_by_role("combobox", name=menu).first.click()
        self.page.get_by_role("option", name=option, exact=True).click()
        self.ready()

    def enter(self, field: str, value: object) -> None:
        box = self.page.get_by_role("spinbutton", name=field)
        box.fill(str(value))
        box.press("Enter")
        box.blur()
        self.ready()

    def press(self, button: str) -> None:
        self.page.get_by_role("button", name=button, exact=True).click()
        self.ready()

    def set(self, control: str, option: str | None = None) -> None:
        """Use one of the player's controls: pick an option, or flip a switch."""
        element = self.page.locator(f'[data-control="{control}"]:visible')
        if option is None:
            element.click()
        elif element.locator("select").count():
            element.locator("select").select_option(label=option)
        else:
            element.get_by_role("button", name=option, exact=True).click()
        self.ready()

    def find(self, name: str) -> None:
        self.page.get_by_label("Find a node").press_sequentially(name)
        self.page.get_by_label("Find a node").press("Enter")
        self.ready()

    def train(self) -> None:
        self.page.locator(".transport select").select_option(label="Flat out")
        self.page.locator("button.train").click()
        expect(self.page.locator("button.train")).to_contain_text("more", timeout=120_000)
        self.ready()

    def upload(self, *files: Path) -> None:
        for place, file in enumerate(files):
            self.page.locator('input[type="file"]').nth(place).set_input_files(file)
            self.page.wait_for_timeout(500)
            self.ready()

    def download(self, button: Locator) -> Path:
        with self.page.expect_download(timeout=120_000) as download:
            button.click()
        path = Path(download.value.path())
        return path.rename(path.with_name(path.name + download.value.suggested_filename))

    def scrub(self, frame: int) -> None:
        self.page.get_by_label("Timeline").fill(str(frame))
        self.ready()

    def panel(self, name: str) -> Locator:
        return self.page.locator(f'[data-panel="{name}"]')

    def spot(self, panel: str, node: int) -> tuple[float, float]:
        """Where in the window the panel last drew the node in this row."""
        x, y = self.panel(panel).evaluate(
            """({ card }, node) => {
              const [{ spots }, box] = [card.panel, card.body.getBoundingClientRect()];
              const k = spots.nodes.indexOf(node);
              return [box.left + spots.x[k], box.top + spots.y[k]];
            }""",
            node,
        )
        return x, y

    def click_node(self, panel: str, node: int) -> None:
        self.page.mouse.click(*self.spot(panel, node))
        self.page.mouse.move(0, 0)
        self.ready()
