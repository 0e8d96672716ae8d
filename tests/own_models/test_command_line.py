import json
import re
import shlex
import socket
import subprocess
import sys

import pytest

import gnn_viz as gv
from gnn_viz.cli import main
from tools.driver import ROOT


@pytest.fixture
def run(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(line):
        try:
            status = main(shlex.split(line))
        except SystemExit as stop:
            status = stop.code
        return status, *capsys.readouterr()

    return run


def test_training_gives_pythons_numbers_with_progress_on_standard_error(run):
    status, out, err = run(
        "train karate --model gat --epochs 20 --seed 3 --no-bias -o a.gnnviz --json"
    )
    expected = gv.train(gv.load("karate"), model="gat", epochs=20, seed=3, bias=False)
    assert (status, json.loads(out)["accuracy"]["test"]) == (0, expected.accuracy())
    assert "20/20" in err
    assert gv.load_run("a.gnnviz").metrics.equals(expected.metrics)
    assert json.loads(run("info a.gnnviz --json")[1])["epochs"] == 20


def test_the_documented_commands_work(run, tmp_path):
    (tmp_path / "edges.csv").write_text("source,target\na,b\nb,c\nc,d\n")
    (tmp_path / "nodes.csv").write_text("id,party\na,red\nb,red\nc,blue\nd,blue\n")
    text = (ROOT / "docs/command-line.md").read_text("utf-8")
    lines = re.findall(r"^gnn-viz ((?:info|train|export) .*?)(?: +#.*)?$", text, re.M)
    assert len(lines) >= 5
    for line in lines:
        status, out, _ = run(line)
        assert (status, bool(out)) == (0, True), line


@pytest.mark.parametrize(
    ("line", "status", "message"),
    [
        ("info nowhere.csv", 1, "Cannot read"),
        ("info karat", 1, "no graph or file"),
        ("train karate --layers 99", 1, "from 1 to 32"),
        ("train karate -o run.doc", 1, "Use .html"),
        ("train karate -o missing/run.gnnviz", 1, "no folder"),
        ("export karate karate.gif", 1, "Cannot write"),
        ("export karate", 1, "Name the file"),
        ("train karate --colour red", 2, "unrecognized"),
    ],
)
def test_bad_input_gets_a_message_and_a_status(run, line, status, message):
    result = run(line)
    assert result[:2] == (status, "")
    assert message in result[2]
    assert "epoch/s" not in result[2]


def test_a_run_that_diverges_fails(run):
    status, out, _ = run("train karate --rate 1e20 --json")
    assert (status, json.loads(out)["diverged"]) == (1, True)


def test_a_port_in_use_is_refused(run):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        status, _, err = run(f"--port {taken.getsockname()[1]}")
    assert (status, "Cannot listen" in err) == (1, True)


def test_sharing_says_what_it_exposes(run, monkeypatch):
    monkeypatch.setattr("gnn_viz.ui.launching.serve", lambda *_, **__: None)
    monkeypatch.setattr("gnn_viz.cli.commands.check_port", lambda *_: None)
    assert "no password" in run("--host 0.0.0.0")[2]
    assert run("")[2] == ""


@pytest.mark.parametrize("command", ["", "info", "train", "export"])
def test_help(run, command):
    status, out, _ = run(f"{command} --help")
    assert (status, out.startswith(f"usage: gnn-viz {command}")) == (0, True)


def test_importing_it_needs_neither_streamlit_nor_pyg():
    check = "import sys, gnn_viz.cli; "
    check += "sys.exit('streamlit' in sys.modules or 'torch_geometric' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", check], cwd=ROOT, check=False).returncode == 0
