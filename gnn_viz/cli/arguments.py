"""The command's arguments and help. Training's options come from the fields of Settings."""

from argparse import ArgumentParser, BooleanOptionalAction, Namespace, RawDescriptionHelpFormatter
from collections.abc import Sequence

from gnn_viz.graphs.catalogue import CATALOGUE
from gnn_viz.options import written
from gnn_viz.training.presets import PRESETS
from gnn_viz.training.settings import Settings

GRAPH = f"a graph's file, or one of {', '.join(CATALOGUE)}"
OTHER_COMMANDS = """other commands, each with its own --help:
  gnn-viz info SOURCE           describe a graph, a run or a lesson
  gnn-viz train GRAPH           train a model, and perhaps save the run
  gnn-viz export SOURCE OUTPUT  write a page, an animation, a script or a table

exit status: 0 done, 1 bad input or a loss that is no longer finite, 2 bad arguments"""
EXPORTS = """The output's ending chooses what is written.

  of a graph:   .html (propagation), .graphml, .gnnviz
  of a run:     those, and .gif (trajectories), .py (a PyG script), .tex (with --node),
                .csv (predictions)
  of a lesson:  .html"""


def parsed(words: Sequence[str]) -> Namespace:
    parsers = {"info": _info, "train": _train, "export": _export}
    if words and words[0] in parsers:
        parser = parsers[words[0]]()
        parser.add_argument("--json", action="store_true", help="print the result as JSON")
        return _with_graph_options(parser).parse_args(words[1:], Namespace(command=words[0]))
    return _with_graph_options(_open()).parse_args(words, Namespace(command="open"))


def _parser(name: str, about: str, after: str = "") -> ArgumentParser:
    return ArgumentParser(
        f"gnn-viz {name}".strip(),
        description=about,
        epilog=after,
        formatter_class=RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )


def _open() -> ArgumentParser:
    parser = _parser("", "Open the app: see how graph neural networks work.", OTHER_COMMANDS)
    parser.add_argument("source", nargs="?", help=f"a saved run, a lesson, {GRAPH}")
    parser.add_argument("--port", type=int, help="by default 8501, or the next that is free")
    parser.add_argument(
        "--host",
        default="127.0.0.1",
        help="0.0.0.0 shares the app with everyone who can reach this machine, with no password",
    )
    parser.add_argument(
        "--shared",
        action="store_true",
        help="keep to a class's limits, as --host does: for use behind a proxy",
    )
    parser.add_argument("--no-browser", action="store_true", help="do not open a browser")
    return parser


def _info() -> ArgumentParser:
    parser = _parser("info", "Describe a graph, a saved run or a lesson.")
    parser.add_argument("source", help=f"a saved run, a lesson, {GRAPH}")
    return parser


def _train() -> ArgumentParser:
    parser = _parser("train", "Train a model. Progress goes to standard error.")
    parser.add_argument("source", metavar="graph", help=GRAPH)
    parser.add_argument("-o", "--output", help="save the run here: a .gnnviz file, or any export")
    parser.add_argument(
        "--preset", choices=PRESETS, help="by default, settings that suit the graph"
    )
    parser.add_argument("-q", "--quiet", action="store_true", help="show no progress")
    group = parser.add_argument_group("settings, which go over the preset's")
    for name, spec in Settings.options().items():
        about = spec.help or spec.label
        if spec.choices:
            about = f"{', '.join(spec.choices)}. {spec.help}"
        about = f"{about.replace('%', '%%')} [{written(spec.default)}]"
        kind = (
            {"action": BooleanOptionalAction}
            if isinstance(spec.default, bool)
            else {"metavar": "X"}
        )
        group.add_argument(f"--{name.replace('_', '-')}", help=about, **kind)
    return parser


def _export() -> ArgumentParser:
    parser = _parser("export", EXPORTS)
    parser.add_argument(
        "source", help=f"a saved run, a lesson's file, lesson:karate (or another of ours), {GRAPH}"
    )
    parser.add_argument("to", nargs="?", metavar="output", help="the file to write")
    parser.add_argument("-o", "--output", help="the same")
    parser.add_argument("--node", help="the id of the node whose arithmetic a .tex file shows")
    return parser


def _with_graph_options(parser: ArgumentParser) -> ArgumentParser:
    group = parser.add_argument_group("reading a graph's file, where the guesses are not right")
    group.add_argument("--nodes", metavar="FILE", help="a node table")
    group.add_argument("--label", metavar="COLUMN", help="the column that holds the class")
    group.add_argument(
        "--features", nargs="+", metavar="X", help="identity, degree, random, constant, or columns"
    )
    group.add_argument("--directed", action=BooleanOptionalAction, help="overrule the file")
    return parser
