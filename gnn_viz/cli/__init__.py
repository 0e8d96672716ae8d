"""The gnn-viz command."""

import json
import sys
from collections.abc import Sequence

from gnn_viz.cli.arguments import parsed
from gnn_viz.cli.commands import COMMANDS
from gnn_viz.errors import InputError

BAD_INPUT, INTERRUPTED = 1, 130


def main(words: Sequence[str] | None = None) -> int:
    asked = parsed(sys.argv[1:] if words is None else words)
    try:
        report = COMMANDS[asked.command](asked)
    except InputError as error:
        print(f"gnn-viz: {error}", file=sys.stderr)
        return BAD_INPUT
    except KeyboardInterrupt:
        return INTERRUPTED
    if getattr(asked, "json", False):
        print(json.dumps(report, allow_nan=False))
    else:
        for name, value in report.items():
            if value not in (None, [], {}) and name != "settings":
                line = f"{name.replace('_', ' ') + ':':<13}{_said(value)}"
                print(
                    line.encode(sys.stdout.encoding, "backslashreplace").decode(sys.stdout.encoding)
                )
    return BAD_INPUT if report.get("diverged") else 0


def _said(value: object) -> str:
    if isinstance(value, dict):
        return ", ".join(f"{name} {_said(part)}" for name, part in value.items())
    if isinstance(value, list):
        return "; ".join(map(_said, value))
    if isinstance(value, bool):
        return "yes" if value else "no"
    return f"{value:.4g}" if isinstance(value, float) else str(value)
