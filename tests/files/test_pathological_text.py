"""Text on which a backtracking pattern would run for hours. Each case ends in about a second."""

import contextlib

import pytest

import gnn_viz as gv
from gnn_viz.graphs.readers.grids import _check_extent

EDGES = "1 2\n2 3\n3 4\n"
LENGTH = 130_000  # just within the csv module's limit on a cell


def load_text(tmp_path, text, name="graph.txt"):
    (tmp_path / name).write_text(text, encoding="utf-8")
    return gv.load(tmp_path / name)


@pytest.mark.parametrize("mark", ["#", "%"])
def test_banner_of_padded_comments(tmp_path, mark):
    banner = f"{mark} a comment{' ' * 30}{mark}   \n" * 30
    assert len(load_text(tmp_path, banner + EDGES).edges) == 3


@pytest.mark.parametrize(
    "header", ['Creator "a tool" ', 'Creator "a tool"\nVersion 1\n', "# a comment   \n\n"]
)
def test_gml_is_detected_after_its_header(tmp_path, header):
    text = header + "graph [ node [ id 1 ] node [ id 2 ] edge [ source 1 target 2 ] ]"
    assert len(load_text(tmp_path, text).edges) == 1


def test_braces_do_not_span_rows(tmp_path):
    assert len(load_text(tmp_path, "source,target\na{,b\nb,c\nc,d}\n").edges) == 3


@pytest.mark.parametrize(
    "text",
    [
        "version   \n" * 150 + EDGES,
        " " * 10 * LENGTH + "\n" + EDGES,
        "1 2 " + "{'weight': 1 " * LENGTH + "\n" + EDGES,
        "1" * LENGTH + "x 2\n" + EDGES,
        "0" * LENGTH + "x 2\n" + EDGES,
        "a" + "_" * LENGTH + "c b\nc d\nd e\n",
        "*Vertices 2\n*Edges\n1 2\n" + "\n" * 10 * LENGTH + "x",
        "*Network\n" + "\n" * 10 * LENGTH + "x\n*Vertices 2\n*Edges\n1 2\n",
    ],
    ids=["keywords", "spaces", "braces", "digits", "zeros", "underscores", "edges", "vertices"],
)
def test_long_run_of_one_pattern(tmp_path, text):
    with contextlib.suppress(gv.InputError):
        assert len(load_text(tmp_path, text).edges)


def test_worksheet_with_an_unclosed_tag():
    with pytest.raises(gv.InputError, match="table cells"):
        _check_extent(b'<c r="XFD1000000"><v>1</v></c><c ' + b'r="A1" ' * LENGTH)
