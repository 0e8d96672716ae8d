"""The Open page's form: the files, the guessed columns, and what would come of them."""

from dataclasses import dataclass, field, replace
from typing import Any

import streamlit as st

from gnn_viz.errors import InputError
from gnn_viz.graphs.assembling import assemble
from gnn_viz.graphs.graph import Graph
from gnn_viz.graphs.guessing import EDGE_ROLES, guess_roles
from gnn_viz.graphs.readers import File, read_files
from gnn_viz.graphs.tables import Roles, Tables
from gnn_viz.state import links
from gnn_viz.state.opening import open_work
from gnn_viz.state.workspace import Workspace
from gnn_viz.training.saving import Work, is_saved_work, read_work
from gnn_viz.ui.widgets import mirrored

TITLES = {"id": "Node id", "x": "Position x", "y": "Position y"}
NODE_ROLES = ("id", "name", "label", "x", "y", "split")
HEADERS = {"Guess": None, "Column names": True, "An edge": False}
NONE = "\0"


@dataclass
class Import:
    """What the user has brought. It is parsed once, and assembled again after each choice."""

    identity: object
    file: File
    nodes: File | None
    header: str = "Guess"
    chosen: dict[str, Any] = field(default_factory=dict)
    work: Work | None = None
    tables: Tables | None = None
    roles: Roles | None = None
    graph: Graph | None = None
    problem: str = ""

    def read(self, header: str = "Guess") -> None:
        self.header, self.chosen, self.tables, self.roles = header, {}, None, None
        try:
            if is_saved_work(self.file):
                self.work = read_work(self.file)
                self.graph = self.work.graph
                return
            self.tables = read_files(self.file, self.nodes, HEADERS[header])
        except InputError as error:
            self.graph, self.problem = None, str(error)
            return
        self.choose()

    def choose(self, **roles: Any) -> None:
        assert self.tables is not None
        self.chosen |= roles
        if "label" in roles and "features" in self.chosen:
            self.chosen["features"] = [c for c in self.chosen["features"] if c != roles["label"]]
        try:
            self.roles, notes = guess_roles(self.tables, **self.chosen)
            self.graph, self.problem = assemble(self.tables, self.roles, notes), ""
        except InputError as error:
            self.graph, self.problem = None, str(error)

    def open_in(self, workspace: Workspace) -> None:
        assert self.graph is not None
        awaited = workspace.awaited
        link = awaited if awaited.get("check") == links.checksum(self.graph) else {}
        work = self.work or Work(self.graph)
        open_work(replace(work, graph=replace(self.graph, name=self.file.name)), workspace)
        workspace.awaited, workspace.preview = {} if link else awaited, None
        if link:
            links.arrange(link, workspace)
        elif awaited.get("file") == self.file.name:
            raise InputError(
                "The file is open, but the link was made on an edited version of it, or with other "
                "columns. Open the .gnnviz file saved from that version to follow the link."
            )


def bring() -> Import | None:
    """The uploaders and the box to paste in. Returns what is in them, read."""
    how = st.radio("From", ["A file", "Pasted text"], horizontal=True, label_visibility="collapsed")
    left, right = st.columns(2)
    files: list[File | None]
    if how == "A file":
        uploads = (
            left.file_uploader("Graph or saved work"),
            right.file_uploader("Node table (optional)"),
        )
        identity: object = [upload and upload.file_id for upload in uploads]
        files = [File(upload.name, upload.getvalue()) if upload else None for upload in uploads]
    else:
        identity = texts = (
            left.text_area("Edges", placeholder="source, target\nAda, Ben\nBen, Cy", height=110),
            right.text_area("Node table (optional)", placeholder="id, team\nAda, red", height=110),
        )
        names = "Pasted graph", "Pasted nodes"
        files = [
            File(n, t.encode()) if t.strip() else None for n, t in zip(names, texts, strict=True)
        ]
    if files[0] is None:
        st.session_state.pop("import", None)
        return None
    if "import" not in st.session_state or st.session_state["import"].identity != identity:
        brought = Import(identity, files[0], files[1])
        with st.spinner("Reading…"):
            brought.read()
        st.session_state["import"] = brought
    current: Import = st.session_state["import"]
    return current


def column_choices(brought: Import) -> None:
    tables, roles = brought.tables, brought.roles
    if tables is None or roles is None:
        return

    def menu(role: str, columns: list[str]) -> None:
        st.selectbox(
            TITLES.get(role, role.capitalize()),
            columns if role in ("source", "target", "id") else [NONE, *columns],
            format_func=lambda name: "none" if name == NONE else name,
            **mirrored(
                f"role-{role}",
                getattr(roles, role) or NONE,
                lambda name: brought.choose(**{role: None if name == NONE else name}),
            ),
        )

    for role, place in zip(EDGE_ROLES, st.columns(3), strict=True):
        with place:
            menu(role, list(tables.edges.columns))
    if tables.nodes is not None and len(columns := list(tables.nodes.columns)) > 1:
        for role, place in zip(NODE_ROLES, [*st.columns(3), *st.columns(3)], strict=True):
            with place:
                menu(role, columns)
        st.multiselect(
            "Features",
            [name for name in columns if name != roles.label],
            placeholder="The file's own array" if tables.features else "None: each node is one-hot",
            **mirrored(
                "role-features", list(roles.features), lambda names: brought.choose(features=names)
            ),
        )
    with st.container(horizontal=True, vertical_alignment="center", key="bar"):
        st.toggle(
            "Directed",
            **mirrored("directed", roles.directed, lambda on: brought.choose(directed=on)),
        )
        if "source" not in tables.known:
            st.selectbox(
                "First row",
                list(HEADERS),
                width=230,
                **mirrored("header", brought.header, brought.read),
            )
