"""Everything that decides how a run goes. Widgets and `gv.train` both come from these fields."""

from dataclasses import dataclass

from gnn_viz.nn.network import ACTIVATIONS
from gnn_viz.nn.rules import RULES
from gnn_viz.options import Options, option
from gnn_viz.training.models import AGGREGATORS, MODELS

MOST_EPOCHS = 10_000


@dataclass(frozen=True)
class Settings(Options):
    model: str = option("gcn", "Model", choices={key: m.title for key, m in MODELS.items()})
    task: str = option("nodes", "Task", choices={"nodes": "Classes", "links": "Friends"})
    layers: int = option(2, "Layers", "In most models each layer adds one hop.", low=1, high=32)
    width: int = option(16, "Width", "Values a node in each hidden layer or head.", low=1, high=512)
    heads: int = option(4, "Heads", "Concatenated, but averaged in the last layer.", low=1, high=16)
    rule: str = option("symmetric", "Rule", "How neighbours are combined.", choices=RULES)
    aggregator: str = option(
        "mean", "Aggregator", choices={k: t for k, (t, _) in AGGREGATORS.items()}
    )
    order: int = option(3, "Order K", "Polynomial terms: a layer hears K - 1 hops.", low=1, high=8)
    walk_length: int = option(40, "Walk length", low=2, high=200)
    window: int = option(
        10, "Window", "Nodes this near on a walk are drawn together.", low=1, high=50
    )
    rate: float = option(0.01, "Learning rate", high=10**30, step=0.005)
    epochs: int = option(200, "Epochs", high=MOST_EPOCHS, step=50)
    activation: str = option(
        "relu", "Activation", choices={key: title for key, (title, _) in ACTIVATIONS.items()}
    )
    dropout: float = option(0.0, "Dropout", high=0.95, step=0.1)
    optimiser: str = option(
        "adam", "Optimiser", choices={"adam": "Adam", "adamw": "AdamW", "sgd": "SGD, momentum 0.9"}
    )
    weight_decay: float = option(5e-4, "Weight decay", high=1, step=5e-4)
    patience: int = option(
        0,
        "Early stopping",
        "Stop after this many epochs with no better score on the validation nodes. 0 is off.",
        high=MOST_EPOCHS,
        step=10,
    )
    seed: int = option(0, "Seed", "Decides the starting weights and the dropout.", high=2**32 - 1)
    fan_out: tuple[int, ...] = option(
        (),
        "Fan-out",
        "Neighbours sampled at each hop, such as 10, 5. Empty is all.",
        low=1,
        high=10_000,
    )
    batch_size: int = option(
        0, "Batch size", "Training nodes a step. 0 is all.", high=10**6, step=16
    )
    unseen: float = option(
        0.0,
        "Share unseen",
        "The share of test nodes hidden from training altogether.",
        high=1,
        step=0.1,
    )
    residual: bool = option(
        False, "Residual connections", "In each layer but the first and the last."
    )
    readout: bool = option(False, "Linear read-out")
    bias: bool = option(True, "Bias")
    normalise_features: bool = option(False, "Feature rows sum to 1")
    decay_first_only: bool = option(False, "Decay first layer only")
    one_output_head: bool = option(False, "One output head")
    use_weights: bool = option(False, "Use edge weights")
    device: str = option("cpu", "Device", choices={"cpu": "CPU", "cuda": "GPU (CUDA)"})

    @property
    def receptive_hops(self) -> int:
        """How many edges a message can cross on its way to a node's output."""
        if not MODELS[self.model].passes_messages:
            return 0
        return self.layers * (self.order - 1 if self.applies("order") else 1)

    def applies(self, name: str) -> bool:
        """Whether this model and task have this setting."""
        if name in ("fan_out", "batch_size", "unseen") and self.task == "links":
            return False
        if name == "device":
            # These draw their batches, walks or orders with NumPy at every step.
            sampled = self.applies("fan_out") and (self.fan_out or self.batch_size)
            lstm = self.applies("aggregator") and self.aggregator == "lstm"
            return not (sampled or lstm or self.applies("walk_length"))
        owners = [key for key, model in MODELS.items() if name in model.own_settings]
        return not owners or self.model in owners
