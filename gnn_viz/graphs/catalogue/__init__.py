"""The graphs that come with the app. A new one is a function and a line in `CATALOGUE`."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, partial

from gnn_viz.errors import InputError
from gnn_viz.graphs.catalogue import classic, generated, planetoid, planted, texas, tube
from gnn_viz.graphs.catalogue.download import needs_download
from gnn_viz.graphs.graph import Graph
from gnn_viz.options import Options


@dataclass(frozen=True)
class Entry:
    """A generator has `parameters`, and its `build` also takes a changed copy of them."""

    title: str
    good_for: str
    build: Callable[..., Graph]
    parameters: Options | None = None


CATALOGUE = {
    "lecture": Entry("Lecture graph", "Check every sum by hand", classic.lecture),
    "friends": Entry("Friends", "Who will meet next?", classic.friends),
    "karate": Entry("Karate club", "Two labels sort a club", classic.karate),
    "two-communities": Entry(
        "Two communities", "Neighbours clean up noise", generated.two_communities
    ),
    "blocks": Entry(
        "Block model", "Set homophily and noise", generated.blocks, generated.BlockModel()
    ),
    "grid": Entry("Grid", "An image is a graph of pixels", generated.grid),
    "les-miserables": Entry("Les Misérables", "Names, hubs and weights", classic.les_miserables),
    "cora": Entry("Cora", "The papers’ benchmark", partial(planetoid.read, "cora")),
    "citeseer": Entry("CiteSeer", "Sparser, and in pieces", partial(planetoid.read, "citeseer")),
    "texas": Entry("Texas", "Neighbours differ", texas.read),
    "london-tube": Entry("London Tube", "Fare zones on a real map", tube.read),
    "witnesses": Entry(
        "Witnesses", "Attention finds whom to trust", planted.witnesses, planted.WitnessTask()
    ),
    "lookup": Entry("Lookup", "Static or dynamic?", planted.lookup),
    "lookup-misleading": Entry(
        "Misleading", "Right, for other reasons", partial(planted.lookup, True)
    ),
}


@cache
def from_catalogue(name: str) -> Graph:
    if name not in CATALOGUE:
        raise InputError(f"There is no graph called {name!r}. Use {', '.join(CATALOGUE)}.")
    return CATALOGUE[name].build()


def is_unchanged(graph: Graph) -> bool:
    """Whether its name alone would load it again, without a download."""
    at_hand = graph.name in CATALOGUE and not needs_download(graph.name)
    return at_hand and graph.key == from_catalogue(graph.name).key
