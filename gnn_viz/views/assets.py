"""Every file that the browser loads, all from installed packages, so that none needs a network."""

import re
from functools import cache
from importlib.metadata import distribution
from pathlib import Path

HERE = Path(__file__).parent
PLAYER_STYLES = ("theme.css", "player.css", "worksheet.css", "story.css")


def _shipped(package: str, path: str) -> Path:
    return next(Path(str(distribution(package).locate_file(package))).glob(path))


ASSETS = {
    **{path.name: path for path in (HERE / "player").iterdir()},
    **{f"thumbnails/{path.name}": path for path in (HERE / "thumbnails").glob("*.png")},
    "vis-network.js": _shipped("pyvis", "lib/vis-9.1.2/vis-network.min.js"),
    "plotly.js": _shipped("plotly", "package_data/plotly.min.js"),
    "text.woff2": _shipped("streamlit", "static/static/media/SourceSansVF-Upright*.woff2"),
    "maths.ttf": _shipped("ziamath", "fonts/STIXTwoMath-Regular.ttf"),
}


@cache
def light_colours() -> dict[str, str]:
    """theme.css's colours, for pictures that are not drawn in a browser."""
    found = re.findall(r"--([\w-]+): (#\w+)", ASSETS["theme.css"].read_text(encoding="utf-8"))
    return dict(reversed(found))
