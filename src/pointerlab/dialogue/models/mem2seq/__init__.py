"""Mem2Seq (Madotto, Wu and Fung 2018)."""

from pydantic import PositiveInt

from pointerlab.common.settings import Rate
from pointerlab.dialogue.models.config import DialogueConfig


class Mem2SeqConfig(DialogueConfig):
    hops: PositiveInt = 3
    unknown_rate: Rate = 0.2
    """The share of slots whose object is masked in training."""

    network, copies = "model:Mem2Seq", True


CONFIG = Mem2SeqConfig
