"""The installed command, notebooks, and the app opened from Python."""

import shutil
import site
import subprocess
import sys
import venv

import nbformat
import pytest
from nbclient import NotebookClient
from playwright.sync_api import expect
from torch_geometric.nn import GAT

import gnn_viz as gv
from tests.browser.looking import epoch
from tools.driver import ROOT, serving

PIP = [sys.executable, "-m", "pip", "--quiet", "--disable-pip-version-check"]
ALONE = ["--no-deps", "--no-build-isolation", "--no-index"]


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_the_installed_command_runs_the_whole_app_from_any_folder(visit, tmp_path, source):
    if source == "git" and not ((ROOT / ".git").exists() and shutil.which("git")):
        pytest.skip("needs a git checkout")
    # A fresh environment that borrows this one's libraries, but not the checkout.
    venv.create(home := tmp_path / "venv")
    (next(home.glob("lib/*/site-packages")) / "borrowed.pth").write_text(site.getsitepackages()[0])
    package = f"git+{ROOT.as_uri()}"
    if source == "wheel":
        subprocess.run([*PIP, "wheel", *ALONE, "--wheel-dir", tmp_path, ROOT], check=True)
        package = next(tmp_path.glob("*.whl"))
    subprocess.run([home / "bin/python", *PIP[1:], "install", *ALONE, package], check=True)
    assert list(home.glob("lib/*/site-packages/gnn_viz/py.typed"))

    gv.train(gv.load("karate"), epochs=9).save(tmp_path / "run.gnnviz")
    launcher = [home / "bin/gnn-viz", "run.gnnviz"]
    with serving(folder=tmp_path, launcher=launcher, env={"PYTHONPATH": ""}) as server:
        visitor = visit(url=server.url)
        expect(visitor.panel("inside")).to_contain_text("at epoch 9")
        expect(visitor.page.locator(".stApp")).to_have_css("background-color", "rgb(247, 247, 250)")
        visitor.page.wait_for_url("**trained=9**")
        visitor.page.reload()
        expect(visitor.panel("inside")).to_contain_text("at epoch 9")
        for title in ("Graph", "Lessons", "Attention"):
            visitor.go(title)
        stranger = visit(f"train?graph={tmp_path / 'run.gnnviz'}", url=server.url)
        expect(stranger.page.get_by_text("There is no graph called")).to_be_visible()
        stranger.page.close()
        visitor.page.close()


def test_show_opens_the_app_on_a_recorded_run(visit):
    data = gv.to_pyg(gv.load("karate"))
    recorder = gv.Recorder(GAT(34, 8, 2, 2, heads=2), data)
    recorder.snapshot(), recorder.snapshot()
    app = gv.show(recorder.run(), browser=False, block=False)
    try:
        visitor = visit(url=app.url)
        expect(visitor.panel("inside")).to_contain_text("needs gnn-viz's own layers")
        visitor.go("Embeddings")
        assert epoch(visitor) == 1
        visitor.go("Attention")
        visitor.set("question", "Why this prediction?")
        expect(visitor.panel("why-edges")).to_contain_text("GAtt")
        visitor.page.get_by_text("Your recorded GAT").click()
        expect(visitor.page.locator("button.train")).to_be_visible()
        visitor.page.close()
    finally:
        app.close()


def test_the_example_notebook_runs_and_its_players_need_no_kernel(visit, tmp_path):
    notebook = nbformat.read(ROOT / "docs/tour.ipynb", 4)
    NotebookClient(notebook, timeout=300, resources={"metadata": {"path": ROOT}}).execute()
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    assert any("100/100" in output.get("text", "") for output in outputs)
    frames = [
        text
        for output in outputs
        if (text := output.get("data", {}).get("text/html", "")).startswith("<iframe")
    ]
    assert len(frames) == 3
    (page := tmp_path / "saved.html").write_text(
        '<meta charset="utf-8">' + "".join(frames), "utf-8"
    )

    visitor = visit(page, wait=False)
    ours, theirs = (visitor.page.frame_locator("iframe").nth(k) for k in (1, 2))
    expect(visitor.page.frame_locator("iframe").first.locator(".facts")).to_contain_text("78")
    ours.get_by_role("button", name="Step back").click()
    expect(ours.locator(".reading")).to_have_text("epoch 99 / 100")
    theirs.get_by_role("button", name="Attention").click()
    expect(theirs.locator(".reading")).to_have_text("epoch 60 / 60")
    expect(theirs.locator('[data-panel="listening"]')).to_contain_text("listens to")
