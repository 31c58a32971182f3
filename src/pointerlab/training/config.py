"""The parameters of the training loop, and the base of each model's."""

from collections.abc import Mapping
from typing import Any, ClassVar, Literal

from pydantic import NonNegativeFloat, PositiveFloat, PositiveInt

from pointerlab.common.settings import Settings, Share


class TrainingConfig(Settings):
    epochs: PositiveFloat
    batch_size: PositiveInt
    learning_rate: PositiveFloat
    optimiser: Literal["adam", "muon", "soap", "sgd"] = "adam"
    warmup: Share = 0.03
    """The share of the steps over which the learning rate rises from zero."""
    decay: Share = 0.7
    """The share of the steps, at the end, over which it falls to its floor."""
    floor: Share = 0.0
    """As a share of `learning_rate`."""
    weight_decay: NonNegativeFloat = 0.0
    clip: PositiveFloat = 10.0
    """The largest norm of a step's whole gradient."""
    evaluations: PositiveInt = 5
    """How many evenly spaced checkpoints are evaluated on dev."""
    device: Literal["auto", "cpu", "cuda"] = "auto"
    precision: Literal["auto", "fp32"] = "auto"
    """`auto` trains in bf16 where both the model and the CPU gain from it."""

    @property
    def optimiser_path(self) -> str | None:
        """Of an optimiser that torch does not have. Only the runs that use it depend on its file."""
        paths = {"muon": "pointerlab.training.muon:Muon", "soap": "pointerlab.training.soap:Soap"}
        return paths.get(self.optimiser)


class ModelConfig(Settings):
    """Each model's folder has a subclass in its `__init__.py`, so checking parameters needs no torch."""

    name: str
    width: PositiveInt = 128

    network: ClassVar[str]
    """The model's class, as `module:Class` within its folder."""
    recipe: ClassVar[Mapping[str, Any]]
    """The defaults of `pointerlab train`, by the keys of `--set`."""

    @property
    def label(self) -> str:
        """The model's name in the tables."""
        return self.name

    def network_path(self, problem: str = "") -> str:
        return f"{type(self).__module__}.{self.network.format(problem=problem)}"
