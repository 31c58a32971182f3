"""The parameters of the training loop."""

from typing import Annotated, Literal

from pydantic import Field, NonNegativeFloat, PositiveFloat, PositiveInt

from pointerlab.common.settings import Settings

Share = Annotated[float, Field(ge=0, le=1)]


class TrainingConfig(Settings):
    epochs: PositiveFloat
    batch_size: PositiveInt
    learning_rate: PositiveFloat
    optimiser: Literal["adam", "muon", "soap", "sgd"] = "adam"
    warmup: Share = 0.03
    """The share of the steps over which the rate rises from zero."""
    decay: Share = 0.7
    """The share of the steps, at the end, over which it falls to its floor."""
    floor: Share = 0.0
    """As a share of `learning_rate`."""
    weight_decay: NonNegativeFloat = 0.0
    clip: PositiveFloat = 10.0
    """The largest norm of a step's whole gradient."""
    evaluations: PositiveInt = 5
    """How many evenly spaced checkpoints compete on dev."""
    device: Literal["auto", "cpu", "cuda"] = "auto"
    precision: Literal["auto", "fp32"] = "auto"
    """`auto` trains in bf16 where both the model and the CPU gain from it."""
