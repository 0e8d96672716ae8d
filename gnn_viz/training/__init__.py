"""Settings, the stepwise trainer, and the history of a run."""
