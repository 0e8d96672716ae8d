"""Bring a graph. Nothing replaces the present one until its preview has been accepted."""

import streamlit as st

from gnn_viz.state.opening import page_for
from gnn_viz.ui import stage
from gnn_viz.ui.importing import bring, column_choices
from gnn_viz.ui.session import as_text, attempt, current
from gnn_viz.views.subject import Subject

PREVIEW_ROWS, PREVIEW_COLUMNS = 50, 30
FORMATS = """
#### What you can bring
- **An edge list** as CSV, TSV, text or xlsx: a source and a target on each row, and perhaps a
  weight. A **node table** adds names, labels, features and positions.
- **An adjacency matrix**, in the same kinds of file.
- **GraphML, GML, GEXF, Pajek, Matrix Market**, node-link **JSON**, or gnn-benchmark **npz**.
- **A .gnnviz file** saved here, with its run.

You will see a preview, and can change every guess, before it replaces the present graph.
"""

workspace = current()
form, result = st.columns([1, 1.1], gap="medium")

with form, st.container(key="import"):
    brought = bring()
    if brought:
        column_choices(brought)
    if brought and brought.tables:
        with st.expander("The first rows, as read"):
            for table in (brought.tables.edges, brought.tables.nodes):
                if table is not None:
                    st.dataframe(
                        table.iloc[:PREVIEW_ROWS, :PREVIEW_COLUMNS].astype("str"), height=180
                    )

with result, st.container(gap="xsmall"):
    if brought is None:
        workspace.preview = None
        st.markdown(FORMATS)
    elif brought.graph is None:
        st.error(as_text(brought.problem))
    else:
        has_run = brought.work.trainer if brought.work else None
        if st.button(
            "Open this graph and its run" if has_run else "Use this graph", type="primary"
        ):
            attempt(st.session_state.pop("import").open_in, workspace)
            st.switch_page(f"pages/{page_for(brought.work) if brought.work else 'graph'}.py")
        with st.container(key="notes"):
            st.caption("\n".join(f"- {as_text(note)}" for note in brought.graph.notes))
        if workspace.preview is None or workspace.preview.graph is not brought.graph:
            workspace.preview = Subject(brought.graph)
        stage.show(workspace, "open")
