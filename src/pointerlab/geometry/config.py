"""The parameters of geometry models and of their decoding."""

from typing import Literal

from pydantic import PositiveFloat, PositiveInt

from pointerlab.settings import Settings


class PtrNetConfig(Settings):
    name: Literal["ptrnet"]
    width: PositiveInt = 128
    attention: PositiveInt = 64
    """The length of v."""
    embedding: PositiveInt = 32
    """Coordinates pass through one linear map of this width on their way into both LSTMs."""
    uniform_init: PositiveFloat | None = None
    """Start every weight in ± this, as the paper does with 0.08. None keeps torch's own scales."""

    @property
    def label(self) -> str:
        return self.name


class BeamConfig(Settings):
    beam: PositiveInt = 8
