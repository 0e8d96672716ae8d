"""GraphML and GEXF. The XML parser loads no external entity, and bounds the internal ones."""

from xml.etree import ElementTree
from xml.etree.ElementTree import Element

import numpy as np

from gnn_viz.errors import InputError
from gnn_viz.graphs.limits import check_limit
from gnn_viz.graphs.tables import Tables, numbered

Record = dict[str, str | None]


def read_xml(text: str) -> Tables:
    check_limit("nodes", text.count("<node "))
    check_limit("edges", text.count("<edge "))
    try:
        root = ElementTree.fromstring(text.lstrip())
    except ElementTree.ParseError as error:
        raise InputError(f"The XML is damaged or cut off: {error}.") from error
    # Writers disagree about namespaces, so tags are matched without them.
    for element in root.iter():
        element.tag = element.tag.rpartition("}")[2].lower()
    graph = root.find("graph")
    if root.tag not in ("graphml", "gexf") or graph is None:
        raise InputError(f"This is a <{root.tag}> document, with no GraphML or GEXF graph in it.")
    read = _graphml if root.tag == "graphml" else _gexf
    nodes, edges = read(root, graph, "node"), read(root, graph, "edge")
    default = graph.get("edgedefault") or graph.get("defaultedgetype") or "undirected"
    ways = (e.get("directed") or e.get("type") or default for e in graph.iter("edge"))
    skipped = len(root.findall("graph")) > 1 or graph.find("hyperedge") is not None
    return Tables(
        "",
        numbered(edges, ["source", "target"]),
        numbered(nodes, ["id"]),
        one_way=np.array([way.lower() in ("true", "directed") for way in ways], dtype=bool),
        known={"source": "source", "target": "target", "id": "id"},
        notes=("Only the first graph's plain edges were read.",) if skipped else (),
    )


def _graphml(root: Element, graph: Element, kind: str) -> list[Record]:
    keys = [key for key in root.iter("key") if key.get("for", "all") in (kind, "all")]
    names = {key.get("id"): key.get("attr.name") or key.get("id", "") for key in keys}
    defaults = {names[k.get("id")]: k.findtext("default") for k in keys if k.findtext("default")}
    own = ("id",) if kind == "node" else ("source", "target")
    records = []
    for element in graph.iter(kind):
        record = dict(defaults)
        for data in element.findall("data"):
            if len(data):
                record |= _yed(data)
            else:
                name = names.get(data.get("key"), data.get("key", ""))
                record[f"{name} (data)" if name in own else name] = (data.text or "").strip()
        records.append({name: element.get(name) for name in own} | record)
    return records


def _yed(data: Element) -> Record:
    """yEd keeps a node's name and place inside its drawing."""
    place, label = data.find(".//geometry"), data.findtext(".//nodelabel")
    record: Record = {"name": label.strip()} if label else {}
    if place is not None:
        record |= {"x": place.get("x"), "y": f"-{place.get('y')}".removeprefix("--")}
    return record


def _gexf(root: Element, graph: Element, kind: str) -> list[Record]:
    declared = graph.findall(f"attributes[@class='{kind}']/attribute")
    names = {one.get("id"): one.get("title") or one.get("id", "") for one in declared}
    defaults = {
        names[a.get("id")]: a.findtext("default") for a in declared if a.findtext("default")
    }
    own = ("id", "label") if kind == "node" else ("source", "target", "weight")
    records = []
    for element in graph.iter(kind):
        record: Record = {name: element.get(name) for name in own if name in element.attrib}
        values = dict(defaults)
        for value in element.findall("attvalues/attvalue"):
            key = value.get("for") or value.get("id", "")
            values[names.get(key, key)] = value.get("value")
        if (place := element.find("position")) is not None:
            values |= {axis: place.get(axis) for axis in "xy"}
        records.append(record | {f"{n} (data)" if n in record else n: v for n, v in values.items()})
    return records
