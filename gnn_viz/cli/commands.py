"""What each command does. It returns the facts to print."""

import math
import sys
from argparse import Namespace
from collections.abc import Callable
from pathlib import Path
from typing import Any

from gnn_viz.analysis.neighbourhood import worth_a_look
from gnn_viz.api.functions import load
from gnn_viz.api.progress import train_with_bar
from gnn_viz.api.run import Run
from gnn_viz.api.showing import LOOPBACK, check_port
from gnn_viz.errors import InputError
from gnn_viz.exports import html
from gnn_viz.exports.animation import to_gif
from gnn_viz.files import write_atomically
from gnn_viz.graphs.catalogue import CATALOGUE, is_unchanged
from gnn_viz.graphs.exports import to_csv, to_graphml
from gnn_viz.graphs.readers import File
from gnn_viz.graphs.splits import SPLITS
from gnn_viz.lessons.lesson import Lesson, built_in, read_lesson
from gnn_viz.options import written
from gnn_viz.training.applicability import check_settings_apply
from gnn_viz.training.presets import settings_for
from gnn_viz.training.saving import Work, pack_work, read_work
from gnn_viz.training.settings import Settings
from gnn_viz.training.trainer import Trainer
from gnn_viz.views.subject import Subject

Report = dict[str, Any]

LESSON_PREFIX = "lesson:"
EXPOSED = """gnn-viz is shared on {host}, with no password and no encryption.
Anyone who can reach this machine can train and upload, which takes its processor and memory,
and can see and download {what}. They cannot read or write its files."""


def _source(asked: Namespace) -> Work | Lesson:
    name, features = asked.source, asked.features
    chosen = {key: getattr(asked, key) for key in ("nodes", "label", "directed")}
    chosen["features"] = features[0] if features and len(features) == 1 else features
    if name.startswith(LESSON_PREFIX):
        if (lesson := built_in().get(name.removeprefix(LESSON_PREFIX))) is None:
            raise InputError(f"There is no {name}. Our lessons are {', '.join(built_in())}.")
        return lesson
    if name.lower().endswith(".toml"):
        return read_lesson(File.at(name))
    if name.lower().endswith(".gnnviz") and all(value is None for value in chosen.values()):
        return read_work(File.at(name))
    return Work(load(name, **chosen))


def _open(asked: Namespace) -> Report:
    from gnn_viz.ui.launching import START, serve  # the other commands need no Streamlit

    if asked.source:
        START.what = source = _source(asked)
        if isinstance(source, Work) and source.trainer:
            START.what = File.at(asked.source)
        elif isinstance(source, Work) and asked.source in CATALOGUE and is_unchanged(source.graph):
            START.what = asked.source
    check_port(asked.host, asked.port or 0)
    shared = asked.shared or asked.host not in (LOOPBACK, "localhost", "::1")
    if shared:
        what = asked.source or "the catalogue's graphs"
        print(EXPOSED.format(host=asked.host, what=what), file=sys.stderr)
    serve(asked.host, asked.port, browser=not asked.no_browser, shared=shared)
    return {}


def _described(source: Work | Lesson) -> Report:
    if isinstance(source, Lesson):
        return {"lesson": source.title, "steps": [step.title for step in source.steps]}
    graph, run = source.graph, source.trainer
    report: Report = {
        "graph": graph.name,
        "nodes": graph.size,
        "edges": len(graph.topology.source),
        "directed": bool(graph.directed),
        "features": graph.features.width,
        "classes": list(graph.classes),
        "split": {split: len(graph.members(split)) for split in SPLITS},
        "homophily": graph.homophily,
        "notes": graph.notes,
    }
    if run is None:
        return report
    loss, _, *scores = run.metrics[run.result_epoch]
    measured = {
        split: score for split, score in zip(SPLITS, scores, strict=True) if not math.isnan(score)
    }
    return report | {
        "model": run.title,
        "settings": run.settings.values() if isinstance(run, Trainer) else None,
        "epochs": run.epoch,
        "best_epoch": run.result_epoch if run.result_epoch != run.epoch else None,
        "loss": loss,
        "auc" if run.settings.task == "links" else "accuracy": measured,
        "diverged": run.diverged or None,
        "stopped": run.stop_reason,
    }


def _train(asked: Namespace) -> Report:
    source = _source(asked)
    if isinstance(source, Lesson):
        raise InputError("A lesson cannot be trained. Give a graph.")
    given = {
        name: getattr(asked, name)
        for name in Settings.options()
        if getattr(asked, name) is not None
    }
    chosen = {
        name: Settings.options()[name].parsed(name, written(value)) for name, value in given.items()
    }
    check_settings_apply(source.graph, asked.preset, chosen)
    trainer = Trainer(source.graph, settings_for(source.graph, asked.preset, **chosen))
    work = Work(source.graph, trainer)
    # An output that cannot be written is refused before the training, and not after.
    write = asked.output and _writer(work, asked)
    train_with_bar(trainer, not asked.quiet)
    return _described(work) | (write() if write else {})


def _export(asked: Namespace) -> Report:
    if not (output := asked.output or asked.to):
        raise InputError("Name the file to write, as in: gnn-viz export karate karate.html")
    asked.output = output
    return _writer(_source(asked), asked)()


def _writer(source: Work | Lesson, asked: Namespace) -> Callable[[], Report]:
    path, makers = Path(asked.output).expanduser(), _makers(source, getattr(asked, "node", None))
    if (make := makers.get(path.suffix.lower())) is None:
        raise InputError(f"Cannot write {path.name} from that. Use {', '.join(makers)}.")
    if not path.resolve().parent.is_dir():
        raise InputError(f"There is no folder {path.parent}.")
    if path.resolve() in [
        Path(name).expanduser().resolve() for name in (asked.source, asked.nodes) if name
    ]:
        raise InputError(f"{path} is what is being read. Write to another file.")

    def write() -> Report:
        write_atomically(path, make())
        return {"written": str(path), "bytes": path.stat().st_size}

    return write


def _makers(source: Work | Lesson, node: str | None) -> dict[str, Callable[[], bytes]]:
    if isinstance(source, Lesson):
        return {".html": lambda: html.of_lesson(source)}
    graph, trainer = source.graph, source.trainer
    makers = {
        ".html": lambda: html.of_run(trainer) if trainer else html.of_graph(graph),
        ".gnnviz": lambda: pack_work(source),
        ".graphml": lambda: to_graphml(graph),
    }
    if trainer is None:
        return makers
    run = Run(trainer)
    if trainer.settings.task == "nodes":
        makers[".csv"] = lambda: to_csv(run.predictions())
        chosen = node or graph.topology.ids[worth_a_look(graph)]
        makers[".tex"] = lambda: run.to_latex(chosen).encode()
    return makers | {
        ".gif": lambda: to_gif(Subject(graph, trainer), trainer.depth),
        ".py": lambda: run.to_script().encode(),
    }


COMMANDS: dict[str, Callable[[Namespace], Report]] = {
    "open": _open,
    "info": lambda asked: _described(_source(asked)),
    "train": _train,
    "export": _export,
}
