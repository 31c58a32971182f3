"""Our own dialogue model."""

from typing import ClassVar

from pydantic import NonNegativeInt, PositiveInt

from pointerlab.common.settings import Rate
from pointerlab.dialogue.models.config import DialogueConfig


class GlmpPlusConfig(DialogueConfig):
    rounds: NonNegativeInt = 2
    """How often words and the slots that mention them exchange their states."""
    hops: PositiveInt = 2
    match_flags: bool = True
    """Input features for each word: its speaker, its recency, and whether the KB has it."""
    reply_flags: bool = True
    """Pointer features that mark which words the reply has copied so far."""
    copy_feedback: bool = True
    """The decoder is fed the word that it copied, and not only its tag."""
    global_pointer: bool = False
    """Learn each word's probability of being copied at all, and weight the pointer by it."""
    dropout: Rate = 0.2
    word_dropout: Rate = 0.05
    """The share of a turn's distinct words that are masked in training."""
    unknown_rate: Rate = 0.2
    """The share of the turns in which most values are masked in training."""
    label_smoothing: Rate = 0.0

    network = "model:GlmpPlus"
    copies = tells_unseen_words_apart = True
    recipe: ClassVar = {"width": 64, "global_pointer": True} | {
        "optimiser": "soap",
        "learning_rate": 0.005,
        "weight_decay": 0.1,
        "clip": 1.0,
    }


CONFIG = GlmpPlusConfig
