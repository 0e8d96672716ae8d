"""GIN, ChebNet, a linear layer, and DeepWalk's table."""

from gnn_viz.views.marks import largest
from gnn_viz.views.worksheets import sheet as s
from gnn_viz.views.worksheets.common import INPUT_COLUMNS, Inside, Worked, output_step, weight_step
from gnn_viz.views.worksheets.gcn import summing_step


def gin_steps(inside: Inside) -> Worked:
    layer, nodes = inside.layer, inside.sheet.nodes
    gather, shown = summing_step(inside, INPUT_COLUMNS)
    inner = layer.steps["inner"][nodes]
    inner_shown = s.strongest(inner, INPUT_COLUMNS // 2)
    first = weight_step(
        "MLP, first layer",
        layer.weights["weight"],
        shown,
        r"u = \text{ReLU}(s\,<w>W_1</> + <w>b_1</>)",
    )
    first["rows"] = (s.line(s.vector("node", s.pick(inner, inner_shown))), *first["rows"])
    first["limit"] = largest(inner)
    second = weight_step("second", layer.weights["second_weight"], inner_shown, r"z = u\,<w>W_2</>")
    return [
        gather,
        first,
        second,
        output_step(inside, [("z", layer.steps["transformed"][nodes])], most=8),
    ]


def cheb_steps(inside: Inside) -> Worked:
    layer, sheet = inside.layer, inside.sheet
    terms = layer.steps["terms"][sheet.nodes]
    order, width = terms.shape[1:]
    own = s.strongest(layer.inputs[sheet.nodes], INPUT_COLUMNS)
    steps = [weight_step("Project", layer.weights["weight"], own, r"Z_k = <v>H</> <w>W_k</>")]
    if order > 1:
        shown = s.strongest(terms[:, 1], INPUT_COLUMNS)
        heard = sheet.of_senders(layer.steps["projection"][:, width : 2 * width], shown)
        coefficient = s.number("edge", layer.adjacency.data[sheet.entries], term="c")
        steps.append(
            s.step(
                "The one-hop term",
                s.head(s.FROM, s.maths(r"<c>\hat{L}_{@j}</>"), "", s.column_names(shown)),
                s.each_edge(s.SENDER, coefficient, "×", s.vector("edge", heard)),
                s.total("term 1", "", "=", s.vector("node", s.pick(terms[:, 1], shown))),
                formula=r"\text{term } k = T_k(<c>\hat{L}</>) \, Z_k, "
                r"\quad T_k = 2 \hat{L} T_{k-1} - T_{k-2}",
            )
        )
    lead = [(f"term {k}", terms[:, k]) for k in range(order)]
    return [
        *steps,
        output_step(inside, [*lead, ("z, their sum", layer.steps["transformed"][sheet.nodes])]),
    ]


def linear_steps(inside: Inside) -> Worked:
    layer, nodes = inside.layer, inside.sheet.nodes
    own = layer.inputs[nodes]
    shown = s.strongest(own, INPUT_COLUMNS)
    alone = s.step(
        "The node alone",
        s.head(s.column_names(shown, inside.input_names)),
        s.line(s.vector("node", s.pick(own, shown))),
        formula=rf"s = <v>h_{{@}}^{{({inside.depth - 1})}}</>",
        note=s.how_many(shown.shape[1], own.shape[1], "columns"),
    )
    transform = weight_step("× W", layer.weights["weight"], shown, r"z = s\,<w>W</>")
    return [alone, transform, output_step(inside, [("z", layer.steps["transformed"][nodes])])]


def table_steps(inside: Inside) -> Worked:
    row = inside.layer.output[inside.sheet.nodes]
    shown = s.strongest(row, 2 * INPUT_COLUMNS)
    lookup = s.step(
        "Its row of the table, which the walks alone have taught",
        s.head(s.column_names(shown)),
        s.total(s.vector("node", s.pick(row, shown))),
        formula=r"\text{near on a walk: raise } \sigma(<v>z_{@}</> \cdot <w>c_j</>); "
        r"\text{ at random: lower it}",
        note=s.how_many(shown.shape[1], row.shape[1], "values"),
    )
    return [lookup]
