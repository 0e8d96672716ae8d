"""The Attention page: a picture and one node first, and the rest as questions."""

from dataclasses import replace

from gnn_viz.errors import InputError
from gnn_viz.views.networks import graph_feeds
from gnn_viz.views.scene import Scene, column, control, or_why_not
from gnn_viz.views.scenes import why
from gnn_viz.views.scenes.attention import anything, controls, dynamic, truth, where
from gnn_viz.views.scenes.run import epoch_timeline, head_controls, layer_control
from gnn_viz.views.subject import Subject
from gnn_viz.views.view import View


def attention_scene(subject: Subject, view: View) -> Scene:
    run = subject.run
    if not run.history.untrained.attending:
        raise InputError("This model has no attention to show.")
    feeds = graph_feeds(subject) | where.where_feeds(subject) | why.why_feeds(subject)
    feeds |= truth.truth_feeds(subject) | anything.anything_feeds(subject)
    feeds |= dynamic.dynamic_feeds(subject) | controls.control_feeds(subject)
    by_head, drawn = ["where", "truth", "anything", "controls"], ["where", "truth"]
    if subject.large and subject.portable:
        drawn = []
    toolbar = (
        layer_control(run, "attention_layer", question=by_head),
        *head_controls(run, "attention_layer", with_mean=True, question=by_head),
        control("tabs", "scale", question=drawn),
        control("slider", "least_weight", scale="weight", question=drawn),
        control("slider", "least_ratio", scale="uniform", question=drawn),
        control("switch", "truth", question="truth"),
        control("again", "draw", label="Another group", question="dynamic"),
        why.measure_control(subject, question="why"),
        control("tabs", "swap", question="controls"),
        control("questions", "question"),
    )
    layout = column(
        where.where_panels(subject),
        truth.truth_panels(subject),
        anything.PANELS,
        dynamic.PANELS,
        why.why_panels(question="why"),
        controls.PANELS,
    )
    # "Static or dynamic?" shows two finished runs of its own.
    timeline = replace(epoch_timeline(run), when={"question": [*by_head, "why"]})
    return Scene(run.key, layout, or_why_not(feeds), toolbar, timeline)
