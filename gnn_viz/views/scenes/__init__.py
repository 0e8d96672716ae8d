"""One module a page: its panels, and the feeds behind them."""
