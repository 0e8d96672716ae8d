import sys

from gnn_viz.cli import main

sys.exit(main())
