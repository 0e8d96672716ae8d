import contextlib
import csv
import gzip
import io
import json
import pickle

import networkx as nx
import numpy as np
import pandas as pd
import pytest
import scipy.io
import torch
from hypothesis import given, settings
from hypothesis import strategies as st
from torch_geometric.data import Data

import gnn_viz as gv
from gnn_viz.graphs import limits
from gnn_viz.graphs.assembling import assemble
from gnn_viz.graphs.guessing import guess_roles
from gnn_viz.graphs.readers import File, read_files
from tests.helpers import mirror_of

RING = "source,target\n" + "".join(f"{k},{(k + 1) % 12}\n" for k in range(12))


def read(content, nodes=None, name="g.csv", **chosen):
    content = content if isinstance(content, bytes) else content.encode()
    tables = read_files(File(name, content), nodes and File("nodes.csv", nodes.encode()))
    return assemble(tables, *guess_roles(tables, **chosen))


def edges(graph):
    return [tuple(row) for row in graph.edges.values]


def with_columns(**columns):
    return pd.DataFrame({"id": range(12), **columns}).to_csv(index=False)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("a,b\nb,c\n", [("a", "b", 1), ("b", "c", 1)]),
        ("a,b\n", [("a", "b", 1)]),
        ("a,b,5\n", [("a", "b", 5)]),
        ("a,a\na,b\n", [("a", "a", 1), ("a", "b", 1)]),
        ("0,1\n1,2\n", [("0", "1", 1), ("1", "2", 1)]),
        ("source,target\n01,1\n007,NA\n", [("01", "1", 1), ("007", "NA", 1)]),
        ("01,1\n007,NA\n", [("01", "1", 1), ("007", "NA", 1)]),
        (
            "Jon Snow,Arya Stark\nArya Stark,Hot Pie\n",
            [("Jon Snow", "Arya Stark", 1), ("Arya Stark", "Hot Pie", 1)],
        ),
        ("# a remark\n1 2 0,5\n2  3\t1,5\n", [("1", "2", 0.5), ("2", "3", 1.5)]),
        ("from,to\n#tag,#other\n", [("#tag", "#other", 1)]),
        ("weight,to,from\n2,b,a\n", [("a", "b", 2)]),
        (",gene1,gene2\n0,x,y\n1,y,z\n", [("x", "y", 1), ("y", "z", 1)]),
        ("a likes b\nb likes c\nc hates a\n", [("a", "b", 1), ("b", "c", 1), ("c", "a", 1)]),
        ("Friends in 2024\n\nsource target\na b\n", [("a", "b", 1)]),
        ('"from" "to"\n"1" "a" "b"\n"2" "b" "c"\n', [("a", "b", 1), ("b", "c", 1)]),
        ("Unnamed: 0,user,friend\n0,a,b\n1,b,c\n", [("a", "b", 1), ("b", "c", 1)]),
        ("date,sender,recipient\n2020-01-01,a,b\n", [("a", "b", 1)]),
        (
            "% bip\n1 1\n1 2\n2 1\n",
            [("left 1", "right 1", 1), ("left 1", "right 2", 1), ("left 2", "right 1", 1)],
        ),
        (
            "userId,movieId,rating\n1,1,4\n1,2,5\n",
            [("user 1", "movie 1", 4), ("user 1", "movie 2", 5)],
        ),
        ("% asym\n1 2 5\n2 1 3\n", [("1", "2", 5), ("2", "1", 3)]),
        ("a b {'weight': 8}\nb c {}\n", [("a", "b", 8), ("b", "c", 1)]),
        ("1 2 1082040961\n2 3 1082040962\n", [("1", "2", 1), ("2", "3", 1)]),
        (",a,b\na,0,2\nb,2,0\n", [("a", "b", 2)]),
        ("0 1 0\n1 0 1\n0 1 0\n", [("0", "1", 1), ("1", "2", 1)]),
        ("1 2 5\n2 3 1\n3 1 2\n", [("1", "2", 5), ("2", "3", 1), ("3", "1", 2)]),
        ('{"nodes": ["a", "b"], "links": [{"source": 0, "target": 1}]}', [("0", "1", 1)]),
        (
            '{"nodes": [{"name": "a"}, {"name": "b"}], "links": [{"source": "b", "target": "a"}]}',
            [("b", "a", 1)],
        ),
    ],
)
def test_small_pastes(text, expected):
    assert edges(read(text)) == expected


def test_direction_follows_the_file_with_a_switch():
    assert not read(RING).directed
    assert read(RING, directed=True).directed
    assert not read("Source,Target,Type\na,b,Directed\n", directed=False).directed
    mixed = read("Source,Target,Type\na,b,Directed\nb,c,Undirected\n")
    assert edges(mixed) == [("a", "b", 1), ("b", "c", 1), ("c", "b", 1)]
    pajek = read("*Vertices 3\n*Arcs\n1 2\n\n*Edges\n2 3\n")
    assert edges(pajek) == [("1", "2", 1), ("2", "3", 1), ("3", "2", 1)]
    assert edges(read(",a,b,c\na,0,1,0\nb,0,0,0\nc,1,0,0\n")) == [("a", "b", 1), ("c", "a", 1)]


def test_names_and_ids_are_never_the_class_and_the_class_is_never_a_feature():
    names = [f"person {k}" for k in range(12)]
    assert read(RING, with_columns(Label=names, name=["Ann", "Bob"] * 6)).classes == ()
    table = with_columns(
        team=["red", "Red", "blue"] * 4,
        code=[1, 1, 2] * 4,
        age=[*range(20, 42, 2), None],
        town=[*"xy"] * 6,
    )
    graph = read(RING, table)
    assert graph.classes == ("blue", "red")
    assert graph.features.names == ("age", "town=x", "town=y")
    assert any("code gives the label away" in note for note in graph.notes)
    with pytest.raises(gv.InputError, match="cannot be a feature"):
        read(RING, table, label="team", features=["team"])


def test_tiny_classes_train_and_a_split_column_is_used():
    graph = read(RING, with_columns(group=[*"aaaaaaabbc", None, None]))
    by_class = graph.nodes.groupby("label")["split"].agg(set).to_dict()
    assert by_class == {
        "a": {"train", "validation", "test"},
        "b": {"train", "test"},
        "c": {"train"},
    }
    given_split = read(RING, with_columns(group=[*"ab"] * 6, fold=["Train"] * 4 + ["test"] * 8))
    assert given_split.members("train").tolist() == [0, 1, 2, 3]


def test_a_workbook_with_a_sheet_of_nodes(tmp_path):
    with pd.ExcelWriter(tmp_path / "g.xlsx") as book:
        pd.read_csv(io.StringIO(with_columns(group=[*"ab"] * 6))).to_excel(
            book, sheet_name="Sheet2", index=False
        )
        pd.read_csv(io.StringIO(RING)).to_excel(book, sheet_name="Ties", index=False, startrow=2)
    graph = gv.load(tmp_path / "g.xlsx")
    assert (graph.size, graph.classes, edges(graph)[0]) == (12, ("a", "b"), ("0", "1", 1))


def test_gml_names_are_unescaped():
    names = ("Zoë", "北京", 'a "b" & <c>')
    assert read("\n".join(nx.generate_gml(nx.path_graph(names)))).topology.names == names


def test_node_tables_from_machine_learning():
    masks = {"train_mask": [1] * 4 + [0] * 8, "test_mask": [0] * 4 + [1] * 8}
    graph = read(RING, with_columns(label=[0, 1] * 5 + [-1, -1], **masks))
    assert (graph.classes, graph.features.kind) == (("0", "1"), "identity")
    assert graph.members("test").tolist() == [4, 5, 6, 7, 8, 9]
    assert read(RING, "0\n1\n1\n" * 4).labels.tolist() == [0, 1, 1] * 4


def test_pyg_data():
    data = Data(
        x=torch.tensor([[5.0], [6.0], [7.0]]),
        edge_index=torch.tensor([[0, 1, 1, 2], [1, 0, 2, 1]]),
        y=torch.tensor([0, 1, -1]),
        train_mask=torch.tensor([True, False, False]),
        test_mask=torch.tensor([False, True, True]),
    )
    graph = gv.load(data)
    assert (edges(graph), graph.directed) == ([("0", "1", 1), ("1", "2", 1)], False)
    assert graph.features.values.tolist() == [[5], [6], [7]]
    assert graph.nodes["split"].fillna("").tolist() == ["train", "test", ""]
    assert gv.load(Data(edge_index=torch.tensor([[0], [1]]), num_nodes=3)).directed


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "empty"),
        ("source,target\n", "no edge beneath"),
        ("Dear Sam\n\nHello\nBye\nSoon\nYours\n", "source and a target|no target"),
        ("source,target\na,b\n\nc,\n", "Row 4 .* no target"),
        ("source,target,weight\na,b,1\nb,c,heavy\n", "row 3, holds 'heavy'"),
        ('source,target,weight\na,b,"1,234"\n', "decimals or thousands"),
        ('source,target\na,b\n"c,d\n', "row 3 is never closed"),
        ("source,target,weight\na,b,1\nb,c,1\nc,d,1\nd,e", "cut off: its last row, 5"),
        (",a,b,c,d,e\na,0,1,0,0,0\nb,1,0,0,0,0\n", "ends after 2 rows"),
        (",E0,E1,E2\n" + "".join(f"p{k},0,1,1\n" for k in range(9)), "9 rows and 3 columns"),
        ("<html><body>Sign in</body></html>", "<html> document"),
        ('{"a": 1}', "no list of links"),
        ("*Vertices 99999999999\n*Edges\n", "limit is 500,000"),
        ("%%MatrixMarket matrix coordinate real general\n999999999 999999999 1\n1 1 1\n", "limit"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\x81", "not text"),
        (pickle.dumps(nx.path_graph(2)), "pickle"),
    ],
    ids=lambda value: repr(value)[:25],
)
def test_a_wrong_file_is_told_why(content, message):
    with pytest.raises(gv.InputError, match=message):
        read(content)


def test_a_node_table_that_does_not_fit_is_told_why():
    with pytest.raises(gv.InputError, match="none of them is in"):
        read(RING, "id,team\nx,red\ny,blue\n")
    with pytest.raises(gv.InputError, match="Rows 2 and 4 both have the id '1'"):
        read(RING, "id,team\n1,red\n2,red\n1,blue\n")


def test_pickled_arrays_are_never_opened():
    buffer = io.BytesIO()
    np.savez(buffer, adj_indptr=np.array([None]), adj_data=[], adj_indices=[], adj_shape=[1, 1])
    with pytest.raises(gv.InputError, match="never opened"):
        read(buffer.getvalue())


def test_limits_apply_to_what_a_file_unpacks_to(monkeypatch):
    assert read(gzip.compress(RING.encode()), name="g.csv.gz").size == 12
    monkeypatch.setitem(limits.LIMITS, "bytes", 10_000)
    with pytest.raises(gv.InputError, match="limit is 10,000"):
        read(gzip.compress(b"a,b\n" * 100_000))


def test_xml_reaches_for_nothing_that_it_names(tmp_path):
    (tmp_path / "secret").write_text("hidden")
    with mirror_of(tmp_path) as (address, asked):
        for place in ((tmp_path / "secret").as_uri(), f"{address}/secret"):
            document = f'<!DOCTYPE graphml [<!ENTITY e SYSTEM "{place}">]><graphml><graph><node id="a"><data key="name">&e;</data></node></graph></graphml>'  # noqa: E501
            with pytest.raises(gv.InputError, match="entity"):
                read(document)
    assert asked == []


def as_csv(network):
    text = io.StringIO()
    csv.writer(text).writerows([("Source", "Target", "Weight"), *network.edges(data="weight")])
    return text.getvalue()


def as_matrix_market(network):
    buffer = io.BytesIO()
    scipy.io.mmwrite(buffer, nx.to_scipy_sparse_array(network))
    return buffer.getvalue()


WRITERS = {
    "csv": as_csv,
    "graphml": lambda g: "\n".join(nx.generate_graphml(g)),
    "gexf": lambda g: "\n".join(nx.generate_gexf(g)),
    "json": lambda g: json.dumps(nx.node_link_data(g)),
    "cyjs": lambda g: json.dumps(nx.cytoscape_data(g)),
    "gml": lambda g: "\n".join(nx.generate_gml(g)),
    "net": lambda g: "\n".join(nx.generate_pajek(g)),
    "mtx": as_matrix_market,
}
NAMES = ["01", "1", "007", "NA", "Zoë", "北京", "<b>x</b>", "a b", "x,y", "$x$", "a_b", "null"]
EDGES = st.dictionaries(
    st.tuples(*[st.sampled_from(NAMES)] * 2),
    st.sampled_from([0.5, 1.0, 7.25]),
    min_size=1,
    max_size=12,
)


def network_of(weights):
    return nx.Graph([(*pair, {"weight": weight}) for pair, weight in weights.items()])


@pytest.mark.parametrize("suffix", WRITERS)
@given(weights=EDGES)
def test_what_others_write_is_read_back(suffix, weights):
    network = network_of(weights)
    graph = read(WRITERS[suffix](network), name=f"g.{suffix}")
    # These three number their nodes, in order.
    names = list(network) if suffix in ("gml", "net", "mtx") else graph.topology.ids
    ends = zip(graph.topology.source, graph.topology.target, graph.topology.weight, strict=True)
    assert {frozenset([names[s], names[t]]): w for s, t, w in ends} == {
        frozenset([s, t]): w for s, t, w in network.edges(data="weight")
    }


@pytest.mark.parametrize("suffix", WRITERS)
@settings(max_examples=60)
@given(
    weights=EDGES,
    start=st.floats(0, 1),
    length=st.integers(0, 30),
    junk=st.text(',;"\n <>{}[]01a.-', max_size=4),
)
def test_damage_gives_a_graph_or_a_message_and_never_a_crash(suffix, weights, start, length, junk):
    content = WRITERS[suffix](network_of(weights))
    content = content if isinstance(content, bytes) else content.encode()
    at = int(start * len(content))
    with contextlib.suppress(gv.InputError):
        graph = read(content[:at] + junk.encode() + content[at + length :], name=f"g.{suffix}")
        assert np.isfinite(gv.propagate(graph)).all()


@pytest.mark.parametrize("name", ["да", "Щи", "α→β"])
def test_a_few_letters_of_utf8_are_never_taken_for_another_encoding(name):
    assert read(f"source,target\n{name},Bob\n").topology.names[0] == name
