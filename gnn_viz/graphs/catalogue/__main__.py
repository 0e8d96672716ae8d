"""Download every public data set ahead of need: `python -m gnn_viz.graphs.catalogue`."""

import sys

from gnn_viz.errors import InputError
from gnn_viz.graphs.catalogue.download import SOURCES, fetch

try:
    for dataset in SOURCES:
        fetch(dataset)
        print(f"{dataset}: ready")
except InputError as error:
    sys.exit(str(error))
