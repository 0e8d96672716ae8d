"""Progress bars and warnings, on standard error."""

import sys
import warnings
from typing import Any

from tqdm import tqdm

from gnn_viz.training.trainer import Trainer


def bar(wanted: bool | None, **look: Any) -> Any:
    """Left to itself, it shows where somebody is watching: in a terminal or a notebook."""
    watched = "ipykernel" in sys.modules or bool(sys.stderr and sys.stderr.isatty())
    return tqdm(disable=not (watched if wanted is None else wanted), **look)


def train_with_bar(trainer: Trainer, wanted: bool | None) -> None:
    with bar(
        wanted, desc=trainer.title, initial=trainer.epoch, total=trainer.goal, unit="epoch"
    ) as shown:
        while not trainer.finished:
            trainer.advance(seconds=0.1)
            shown.set_postfix_str(f"loss {trainer.metrics[-1][0]:.3g}", refresh=False)
            shown.update(trainer.epoch - shown.n)


def warn_if_diverged(trainer: Trainer) -> None:
    """Call it from a public function: the warning names that function's caller."""
    if trainer.diverged:
        warnings.warn(str(trainer.stop_reason), RuntimeWarning, stacklevel=3)
