"""Record what a release's fixtures open as: `python -m tests.compatibility.freeze DIRECTORY`.

Run it once, at the release's commit. It refuses to replace an existing `expected.json`.
"""

import json
import sys
from pathlib import Path

from tests.compatibility.snapshots import snapshot_fixture


def freeze_release(directory):
    names = sorted(path.name for path in directory.iterdir() if path.suffix in (".gnnviz", ".toml"))
    names += (directory / "urls.txt").read_text("utf-8").splitlines()
    lines = [f"{json.dumps(n)}: {json.dumps(snapshot_fixture(directory, n))}" for n in names]
    with (directory / "expected.json").open("x", encoding="utf-8") as file:
        file.write("{\n" + ",\n".join(lines) + "\n}\n")


if __name__ == "__main__":
    freeze_release(Path(sys.argv[1]))
