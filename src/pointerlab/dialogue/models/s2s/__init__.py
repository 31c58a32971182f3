"""Sequence to sequence (Sutskever, Vinyals and Le 2014)."""

from typing import ClassVar

from pydantic import PositiveFloat

from pointerlab.common.settings import Rate
from pointerlab.dialogue.models.config import DialogueConfig


class Seq2SeqConfig(DialogueConfig):
    dropout: Rate = 0.1
    unknown_rate: Rate = 0.0
    """The share of the words read that are masked in training."""
    embedding_scale: PositiveFloat = 1.0

    network = "model:Seq2Seq"
    recipe: ClassVar = {"width": 64, "unknown_rate": 0.05, "learning_rate": 0.01, "weight_decay": 0.05}


CONFIG = Seq2SeqConfig
