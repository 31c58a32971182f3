"""The parameters of geometry models and of their decoding."""

from typing import Literal

from pydantic import NonNegativeFloat, PositiveFloat, PositiveInt

from pointerlab.settings import Settings

LARGEST_TRAINED, LARGEST_EXACT_TSP = 2000, 60

ProblemName = Literal["hull", "delaunay", "tsp"]


class SequenceConfig(Settings):
    name: Literal["ptrnet", "lstm", "lstm-attn"]
    width: PositiveInt = 128
    attention: PositiveInt = 64
    """The length of v. `lstm` has none."""
    embedding: PositiveInt = 32
    """Coordinates pass through one linear map of this width on their way into both LSTMs."""
    gate_spread: NonNegativeFloat = 0.0
    """At 1, the LSTMs' forget gates start evenly spread from 0 to 1, so some units remember at once."""
    uniform_init: PositiveFloat | None = None
    """Start every weight in ± this, as the paper does with 0.08. None keeps torch's own scales."""

    @property
    def label(self) -> str:
        return self.name


class BeamConfig(Settings):
    beam: PositiveInt = 8
