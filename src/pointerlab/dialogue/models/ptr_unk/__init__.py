"""The pointer softmax (Gulcehre et al. 2016)."""

from pointerlab.dialogue.models.s2s import Seq2SeqConfig


class PtrUnkConfig(Seq2SeqConfig):
    network, copies = "model:PtrUnk", True


CONFIG = PtrUnkConfig
