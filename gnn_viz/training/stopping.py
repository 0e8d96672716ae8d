"""Early stopping, after the rule in the GAT authors' code."""

import math
from dataclasses import dataclass


@dataclass
class EarlyStopping:
    """Patience restarts when validation loss or accuracy sets a record; `best` is when both do."""

    patience: int
    best: int = 0
    waited: int = 0
    lowest_loss: float = math.inf
    highest_accuracy: float = 0

    def observe(self, epoch: int, loss: float, accuracy: float) -> None:
        if loss <= self.lowest_loss and accuracy >= self.highest_accuracy:
            self.best = epoch
        # The authors count a tie as a record, but a small graph ties in accuracy for ever.
        improved = loss < self.lowest_loss or accuracy > self.highest_accuracy
        self.waited = 0 if improved else self.waited + 1
        self.lowest_loss = min(loss, self.lowest_loss)
        self.highest_accuracy = max(accuracy, self.highest_accuracy)

    @property
    def exhausted(self) -> bool:
        return 0 < self.patience <= self.waited
