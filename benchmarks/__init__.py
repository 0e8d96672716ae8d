"""Speed and accuracy, measured beside a peer in the same run."""

import gnn_viz  # noqa: F401 (before torch, which it sets up: for the peer as much as for us)
