"""Node-link JSON, as d3, networkx, Cytoscape and graphology write it."""

import json
from typing import Any

from gnn_viz.errors import InputError
from gnn_viz.graphs.limits import check_limit
from gnn_viz.graphs.tables import Tables, numbered
from gnn_viz.graphs.vocabulary import best_named

Record = dict[str, Any]
NESTED = ("data", "attributes", "properties", "metadata", "position")


def read_json(text: str) -> Tables:
    try:
        document = json.loads(text)
    except json.JSONDecodeError as error:
        raise InputError(
            f"The JSON is damaged or cut off at row {error.lineno}, column {error.colno}: "
            f"{error.msg}."
        ) from error
    except (RecursionError, ValueError) as error:
        raise InputError("The JSON is nested too deeply, or holds an absurd number.") from error
    top = _sections(document)
    links = top.get("links", top.get("edges"))
    listed = top.get("nodes", [])
    if isinstance(listed, dict):
        listed = [{"id": key, **_flat(value, "name")} for key, value in listed.items()]
    if not isinstance(links, list) or not isinstance(listed, list):
        raise InputError(
            f"The JSON has no list of links or edges among {list(top)[:8]}. "
            'Node-link JSON looks like {"nodes": [...], "links": [...]}.'
        )
    check_limit("nodes", len(listed))
    check_limit("edges", len(links))
    edges, nodes = (
        numbered([_link(link) for link in links]),
        numbered([_flat(n, "id") for n in listed]),
    )
    if not links:
        edges = numbered([], ["source", "target"])
    known: dict[str, str | None] = {}
    ids = [name for name in nodes if name.lower() in ("id", "key")]
    source = best_named(edges.columns, "source") or next(iter(edges), "")
    by_position = source in edges and len(edges) > 0 and all(type(v) is int for v in edges[source])
    if ids and not (by_position and not any(str(v).isdigit() for v in nodes[ids[0]])):
        known["id"] = ids[0]
    elif listed and by_position:
        # d3's links may count along the list of nodes.
        nodes.insert(0, "place in list", range(len(nodes)))
        known["id"] = "place in list"
    options = top.get("options")
    directed = top.get("directed") is True or (
        isinstance(options, dict) and options.get("type") in ("directed", "mixed")
    )
    one_way = (edges.pop("undirected") != True).to_numpy() if "undirected" in edges else True  # noqa: E712
    return Tables(
        "",
        edges,
        nodes if listed else None,
        directed & one_way,
        known,
        y_down="elements" in top,
    )


def _sections(document: Any) -> Record:
    if isinstance(document, list):
        document = {"elements": document}
    if not isinstance(document, dict):
        raise InputError("The JSON holds a single value, and not a graph.")
    top = {key.lower(): value for key, value in document.items()}
    inner = top.get("elements", top.get("graph"))
    if isinstance(inner, list) and "elements" in top:
        flat = [_link(element) for element in inner]
        edges = [one for one in flat if best_named(one, "source", whole=True)]
        inner = {
            "edges": edges,
            "nodes": [o for o in flat if not best_named(o, "source", whole=True)],
        }
    if isinstance(inner, dict) and "nodes" not in top:
        top |= {"edges": []} if "elements" in top else {}
        top |= {key.lower(): value for key, value in inner.items()}
    return top


def _link(link: Any) -> Record:
    if isinstance(link, list):
        return dict(zip(("source", "target", "weight"), link, strict=False))
    return _flat(link, "source")


def _flat(item: Any, bare: str) -> Record:
    """One level of keys. An item that is not an object becomes the value of `bare`."""
    if not isinstance(item, dict):
        return {bare: item}
    record: Record = {}
    for key, value in item.items():
        if not isinstance(value, dict):
            record[key] = value
        elif key.lower() in NESTED:
            inner = _flat(value, bare)
            record |= {
                f"{k} (data)" if k in item or ("key" in item and k == "id") else k: v
                for k, v in inner.items()
            }
        elif key in ("source", "target"):
            # After a simulation, d3 has put the nodes themselves in the links.
            record[key] = value.get("id", value.get("index"))
    return record
