"""GLMP (Wu, Socher and Xiong 2019)."""

from typing import ClassVar

from pydantic import NonNegativeFloat, PositiveFloat, PositiveInt

from pointerlab.common.settings import Rate, Share
from pointerlab.dialogue.models.config import DialogueConfig


class GlmpConfig(DialogueConfig):
    hops: PositiveInt = 3
    """K"""
    write_states: bool = True
    """H: add the encoder's states to the history's slots."""
    global_pointer: bool = True
    """G: scale each slot by the global pointer."""
    alpha: NonNegativeFloat = 1.0
    """The weight of the global pointer's loss."""
    beta: NonNegativeFloat = 1.0
    """The weight of the sketch's loss."""
    gamma: NonNegativeFloat = 1.0
    """The weight of the local pointer's loss."""
    dropout: Rate = 0.2
    unknown_rate: Rate = 0.2
    """The share of slots whose object is masked in training."""
    teacher_forcing: Share = 1.0
    """The share of batches whose decoder is fed the gold sketch, and not its own."""
    embedding_scale: PositiveFloat = 1.0
    """The standard deviation at which the shared table starts."""

    network, copies = "model:Glmp", True
    recipe: ClassVar = {**DialogueConfig.recipe, "embedding_scale": 0.2}

    @property
    def label(self) -> str:
        ablations = ("" if self.write_states else "-no-h") + ("" if self.global_pointer else "-no-g")
        return f"glmp-k{self.hops}{ablations}"


CONFIG = GlmpConfig
