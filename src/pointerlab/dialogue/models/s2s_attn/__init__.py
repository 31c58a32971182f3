"""Sequence to sequence with attention (Luong, Pham and Manning 2015)."""

from pointerlab.dialogue.models.s2s import Seq2SeqConfig


class AttentionConfig(Seq2SeqConfig):
    network = "model:Seq2SeqAttention"


CONFIG = AttentionConfig
