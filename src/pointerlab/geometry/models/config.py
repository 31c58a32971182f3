"""The parameters that geometry models share, and those of their decoding."""

from collections.abc import Collection
from typing import Annotated, ClassVar

from pydantic import NonNegativeFloat, PositiveFloat, PositiveInt, SerializeAsAny

from pointerlab.common.registry import Registry
from pointerlab.common.settings import Settings, chosen_by
from pointerlab.training.config import ModelConfig


class GeometryConfig(ModelConfig):
    serves_any_n: ClassVar[bool] = True
    problems: ClassVar[tuple[str, ...]] = ()
    """Those that the model is made for. Empty if it can learn any."""
    teacher: ClassVar[str] = "optimal"
    """The solver whose labels `pointerlab train` generates, where a problem has it."""

    def check_fit(self, problem: str, sizes: Collection[object]) -> None:
        if self.problems and problem not in self.problems:
            raise ValueError(f"{self.name} learns {', '.join(self.problems)}, not {problem}")
        if len(sizes) > 1 and not self.serves_any_n:
            raise ValueError(f"{self.name} trains and is tested on one n only")


class SequenceConfig(GeometryConfig):
    """Of the paper's three models."""

    attention: PositiveInt = 64
    """The length of v. `lstm` has none."""
    embedding: PositiveInt = 32
    """Coordinates pass through one linear map of this width on their way into both LSTMs."""
    gate_spread: NonNegativeFloat = 0.0
    """At 1, the LSTMs' forget gates start evenly spread from 0 to 1, so some units remember at once."""
    uniform_init: PositiveFloat | None = None
    """Start every weight in ± this, as the paper does with 0.08. None keeps torch's own scales."""

    recipe: ClassVar = {"attention": 128, "gate_spread": 1.0} | {
        "optimiser": "soap",
        "learning_rate": 0.01,
        "batch_size": 128,
        "clip": 2.0,
    }


MODELS = Registry[type[GeometryConfig]]("CONFIG", "pointerlab.geometry.models", folders=True)
AnyGeometryConfig = Annotated[SerializeAsAny[GeometryConfig], chosen_by("name", MODELS)]


class BeamConfig(Settings):
    beam: PositiveInt = 8
