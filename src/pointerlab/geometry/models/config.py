"""The parameters of geometry models and of their decoding."""

from typing import Annotated, Literal, Self

from pydantic import Field, NonNegativeFloat, PositiveFloat, PositiveInt, model_validator

from pointerlab.common.settings import Settings

LARGEST_TRAINED, LARGEST_EXACT_TSP = 2000, 60

ProblemName = Literal["hull", "delaunay", "tsp"]
Shape = Literal["gaussian", "clustered", "stretched"]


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


class PlusConfig(Settings):
    name: Literal["ptrnet-plus"]
    width: PositiveInt = 64
    inputs: Literal["frame", "raw", "best"] = "frame"
    """An edge's own frame, raw coordinates, or the frame's best single feature with no network."""
    direct: bool = True
    """Hull and Delaunay: a weighted sum of the features is added to the network's score."""
    even_spread: bool = True
    """Hull: the points are first stretched to the same spread in every direction."""
    rounds: PositiveInt = 16
    """TSP: how often cities and edges exchange their states."""

    @property
    def label(self) -> str:
        return self.name

    @model_validator(mode="after")
    def _has_weights(self) -> Self:
        if self.inputs == "best" and not self.direct:
            raise ValueError("with no network, the direct sum is all there is")
        return self


AnyGeometryConfig = Annotated[SequenceConfig | PlusConfig, Field(discriminator="name")]


class BeamConfig(Settings):
    beam: PositiveInt = 8
