"""The app in a real browser, beside a plain pyvis page, and from start to a large graph."""

import sys
import tempfile
import time
from collections.abc import Iterator
from itertools import chain
from pathlib import Path

import networkx as nx
import numpy as np
import psutil
from playwright.sync_api import Browser
from pyvis.network import Network

import gnn_viz as gv
from benchmarks.graphs import SIZES, graph_called
from benchmarks.report import table, versus
from gnn_viz.graphs.catalogue import CATALOGUE
from gnn_viz.training.saving import Work, pack_work
from tools.driver import ROOT, Visitor, chromium, serving

HERE = Path(__file__).parent
ACTIONS = [
    ("Propagate", "step"),
    ("Propagate", "hover"),
    ("Train", "scrub"),
    ("Train", "hover"),
    ("Train", "click"),
    ("Embeddings", "scrub"),
    ("Attention", "scrub"),
]
LARGE_STEPS = {
    "First picture": Visitor.ready,
    "Propagate": lambda visitor: visitor.go("Propagate"),
    "Train": lambda visitor: visitor.go("Train"),
    "An epoch": lambda visitor: visitor.press("Step forward"),
    "Arithmetic": lambda visitor: visitor.find("27"),
    "Explain": lambda visitor: visitor.set("explaining"),
    "Attention": lambda visitor: visitor.go("Attention"),
}


def timed(visitor: Visitor, action: str) -> float:
    visitor.page.wait_for_timeout(3000)
    visitor.page.add_script_tag(path=HERE / "interaction.js", type="module")
    visitor.page.wait_for_function("globalThis.timings")
    return float(visitor.page.evaluate(f"timings.{action}()"))


def compare(browser: Browser, ours: str, plain: str) -> Iterator[tuple[str, ...]]:
    for name in ("karate", "cora"):
        peer = Visitor(browser, f"{plain}/?graph={name}")
        peer.page.wait_for_selector("iframe")
        rerun = timed(peer, "plain")
        peer.page.close()
        visitor = Visitor(browser, ours)
        visitor.choose("Graph", CATALOGUE[name].title)
        for page, action in ACTIONS:
            visitor.go(page)
            if visitor.page.get_by_role("button", name="Train", exact=True).is_visible():
                visitor.train()
            yield name, f"{page}: {action}", *versus(timed(visitor, action), rerun)
            if (page, action) == ("Train", "click"):
                shown = visitor.page.evaluate("timings.play()")
                yield (
                    name,
                    "Train: play, frames a second",
                    f"{shown['ours']:.0f}",
                    f"display: {shown['display']:.0f}",
                    "",
                )
        visitor.page.close()


def first_picture(browser: Browser, url: str) -> tuple[str, ...]:
    """On a server that has not yet read Cora. The peer's time stops before any drawing."""
    visitor = Visitor(browser, url)
    visitor.ready()
    visitor.page.wait_for_timeout(2000)
    start = time.perf_counter()
    visitor.page.get_by_role("button", name="Cora").click()
    visitor.page.wait_for_selector('.gnn-viz[aria-busy="false"]:has-text("2,708")')
    ours = time.perf_counter() - start
    visitor.page.close()

    network = nx.from_pandas_edgelist(gv.load("cora").edges)
    start = time.perf_counter()
    nx.spring_layout(network)
    (picture := Network()).from_nx(network)
    picture.generate_html()
    return "cora", "Choose it: first picture", *versus(ours, time.perf_counter() - start)


def large(browser: Browser, name: str, folder: Path) -> list[str]:
    """Seconds, each with the 0.3 that `ready` takes to be sure."""
    (path := folder / f"{name}.gnnviz").write_bytes(pack_work(Work(graph_called(name))))
    times = [time.perf_counter()]
    with serving(launcher=[sys.executable, "-m", "gnn_viz", str(path)]) as server:
        times.append(time.perf_counter())
        visitor = Visitor(browser, server.url)
        for step in LARGE_STEPS.values():
            step(visitor)
            times.append(time.perf_counter())
        memory = psutil.Process(server.process.pid).memory_info().rss / 1e6
        visitor.page.close()
    return [name, *(f"{wait:.1f}" for wait in np.diff(times)), f"{memory:,.0f}"]


if __name__ == "__main__":
    plain_page = serving(HERE / "plain_page.py", env={"PYTHONPATH": str(ROOT)})
    with serving() as app, plain_page as plain, chromium() as browser:
        headings = ["Graph", "Action", "gnn-viz, ms", "Peer, ms", "Ratio"]
        table(
            headings, chain([first_picture(browser, app.url)], compare(browser, app.url, plain.url))
        )
    with chromium() as browser, tempfile.TemporaryDirectory() as scratch:
        rows = (large(browser, name, Path(scratch)) for name in SIZES)
        table(["Seconds", "Start", *LARGE_STEPS, "Server, MB"], rows)
