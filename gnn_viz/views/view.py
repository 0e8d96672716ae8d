"""What is on screen, apart from the graph and the run."""

from dataclasses import dataclass

from gnn_viz.analysis.attribution import MEASURES
from gnn_viz.analysis.tampering import SWAPS
from gnn_viz.analysis.walkthrough import DEPTH, SHOWN_COLUMNS
from gnn_viz.errors import InputError
from gnn_viz.graphs.graph import Graph
from gnn_viz.options import Options, option
from gnn_viz.training.recording import MAX_RECORDED_LAYERS
from gnn_viz.training.settings import MOST_EPOCHS

NO_NODE, LABS_OWN = -1, -2
LAST_LAYER = MAX_RECORDED_LAYERS  # a layer number past a run's depth means its last layer

STAGES = {
    "sum": "1  Raw sum",
    "self-loops": "2  + Self-loops",
    "symmetric": "3  Normalised",
    "gcn": "4  + W, ReLU",
    "mean": "Mean",
}
COLOURINGS = {"label": "Label", "prediction": "Prediction", "mistake": "Mistake", "split": "Split"}
PROJECTIONS = {"linear": "Embedding", "classes": "Class corners", "tsne": "t-SNE"}
TOOLS = {"select": "Select", "draw": "Draw", "erase": "Erase", "label": "Label"}
QUESTIONS = {
    "where": "Where does it look?",
    "truth": "Does it find the right edges?",
    "anything": "Is it doing anything?",
    "dynamic": "Static or dynamic?",
    "why": "Why this prediction?",
    "controls": "Does it matter?",
}
LABS = {
    "smoothing": "Over-smoothing",
    "heterophily": "Heterophily",
    "twins": "Twins",
    "stripes": "Stripes",
    "spectral": "Spectral",
    "filter": "CNN filter",
    "sage": "GraphSAGE",
    "gat": "GAT",
    "masking": "Masking",
    "heads": "Heads",
    "code": "Code",
}
TWINS = {
    "rings": "Ring and triangles",
    "molecules": "Two molecules",
    "trees": "Two trees",
    "copies": "A ring and its copy",
}
SPEEDS = dict.fromkeys(("slow", "steady", "flat-out"), "")  # the player has their names


@dataclass(frozen=True)
class View(Options):
    node: int = option(NO_NODE, "Node", low=NO_NODE)
    clicking: str = option(
        "select", "A click", choices={"select": "Selects", "label": "Labels or unlabels"}
    )
    graph_colour: str = option("label", "Colour", choices={"label": "Label", "split": "Split"})

    tool: str = option("draw", "Tool", choices=TOOLS)
    beside: str = option("what-if", "Show", choices={"what-if": "What if", "working": "Sums"})
    brush: str = option("A", "Class")

    rule: str = option("sum", "Rule", choices=STAGES)
    side_by_side: bool = option(False, "Side by side")
    depth: int = option(1, "Layer", high=DEPTH)
    columns: tuple[int, ...] = option((), "Columns")
    use_weights: bool = option(False, "Use edge weights")

    epoch: int = option(0, "Epoch", high=MOST_EPOCHS)
    speed: str = option("steady", "Speed", choices=SPEEDS)
    layer: int = option(LAST_LAYER, "Layer", low=1, high=LAST_LAYER)
    head: int = option(1, "Head")

    projection: str = option("linear", "Show", choices=PROJECTIONS)
    colour: str = option("label", "Colour", choices=COLOURINGS)
    all_layers: bool = option(False, "All layers")
    trails: bool = option(True, "Trails")
    edges: bool = option(False, "Edges")

    draw: int = option(0, "Sample again")
    revealed: bool = option(False, "Reveal")
    other: int = option(NO_NODE, "The node selected before", low=NO_NODE)
    comparing: str = option("race", "Show", choices={"race": "The race", "runs": "Two runs"})
    first: int = option(0, "Left", high=100)
    second: int = option(1, "Right", high=100)

    attention_layer: int = option(1, "Layer", low=1, high=LAST_LAYER)
    scale: str = option("weight", "Scale", choices={"weight": "Weight", "uniform": "× uniform"})
    least_weight: float = option(0.0, "Hide below", high=1, step=0.01)
    least_ratio: float = option(0.0, "Hide below", high=3, step=0.05)

    question: str = option("where", "Question", choices=QUESTIONS)
    truth: bool = option(True, "Mark planted edges")
    explaining: bool = option(False, "Why this prediction?")
    measure: str = option("deletion", "Measure", choices=MEASURES)
    knocked: tuple[int, ...] = option((), "Edges knocked out")
    swap: str = option("learned", "Attention", choices=SWAPS)

    lab: str = option("smoothing", "Lab", choices=LABS)
    lab_node: int = option(LABS_OWN, "The row selected in a lab", low=LABS_OWN)
    lab_epoch: int = option(0, "The epoch on screen in a lab", high=MOST_EPOCHS)
    shortcut: bool = option(False, "Residual connections")
    alike: float = option(0.8, "Homophily", high=1, step=0.1)
    blocks: int = option(4, "Classes", low=2, high=4)
    twins: str = option("rings", "Pair", choices=TWINS)
    one_hot: bool = option(False, "One-hot features")
    structural: bool = option(False, "Return probabilities")
    channel: int = option(1, "Filter", low=1, high=4)
    mode: int = option(1, "Eigenvector", high=33)
    terms: int = option(3, "ChebNet's K", low=1, high=12)
    weights: tuple[float, ...] = option((), "Weights", low=-100, high=100, step=0.1)

    present: bool = option(False, "Present")
    answered: bool = option(False, "Whether a lesson's question has been answered")

    def check_against(self, graph: Graph) -> None:
        if self.node >= graph.size:
            raise InputError(f"There is no node in row {self.node}.")
        width = graph.features.width
        if len(self.columns) > SHOWN_COLUMNS or not all(0 <= k < width for k in self.columns):
            raise InputError(f"Choose up to {SHOWN_COLUMNS} of the {width:,} feature columns.")
