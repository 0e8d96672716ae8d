"""Race models on one split, and set any two runs side by side."""

import streamlit as st

from gnn_viz.options import Option
from gnn_viz.training.comparison import Race
from gnn_viz.training.models import MODELS
from gnn_viz.training.presets import PRESETS
from gnn_viz.ui import stage
from gnn_viz.ui.session import current
from gnn_viz.ui.widgets import mirrored

# A graph this small is raced at once, in about a second.
QUICK_NODES = 150
SEEDS = Option(3, "Seeds", low=1, high=30)

workspace = current()
graph, plan = workspace.graph, workspace.race_plan
runs = {kept.id: kept for kept in workspace.comparable_runs}

with st.container(horizontal=True, vertical_alignment="center", key="bar"):
    st.multiselect(
        "Models",
        [model for model in MODELS if model != "mlp"],
        format_func=lambda model: MODELS[model].title,
        width=440,
        **mirrored("race-models", plan["models"], lambda models: plan.update(models=models)),
    )
    st.selectbox(
        "Preset",
        list(PRESETS),
        format_func=PRESETS.__getitem__,
        width=165,
        **mirrored("race-preset", plan["preset"], lambda preset: plan.update(preset=preset)),
    )
    st.number_input(
        "Seeds",
        step=1,
        width=170,
        **mirrored(
            "race-seeds", plan["seeds"], lambda n: plan.update(seeds=SEEDS.checked("Seeds", n))
        ),
    )
    start = st.button("Race", type="primary")
    if runs:
        st.multiselect(
            "Pin",
            list(runs),
            format_func=lambda key: f"{list(runs).index(key) + 1}. {runs[key].title}",
            placeholder="your own runs",
            width=350,
            **mirrored(
                "pins", [k for k in plan["pins"] if k in runs], lambda keys: plan.update(pins=keys)
            ),
        )

fresh = workspace.race is None or workspace.race.graph.training_key != graph.training_key
if start or (fresh and graph.size <= QUICK_NODES):
    workspace.race = Race(graph, plan["models"], range(plan["seeds"]), plan["preset"])
    workspace.comparison_epoch = None
    place = st.empty()
    with place.container(horizontal=True, vertical_alignment="center"):
        # Pressing it reruns the page, which ends this loop. Finished runs stay.
        st.button("Cancel")
        bar = st.progress(0.0)
    for share, heat in workspace.race.run():
        bar.progress(share, heat)
    place.empty()

if (race := workspace.race) and workspace.compared:
    planned = {*plan["models"], "mlp"}, plan["preset"], plan["seeds"]
    if (set(race.settings), race.preset, len(race.seeds)) != planned:
        st.warning("These results are for the earlier choices. Press Race to use the ones above.")
    stage.show(workspace, "compare")
else:
    st.info("Press Race to train these models, and the MLP, on this graph's split with each seed.")
