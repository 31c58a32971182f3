"""Sequence to sequence with global attention and the "general" score (Luong, Pham and Manning 2015, 3.1)."""

import torch
from torch import Tensor

from pointerlab.dialogue.models.base import Lexicon
from pointerlab.dialogue.models.s2s import Seq2SeqConfig
from pointerlab.dialogue.models.s2s.model import Encoded, Seq2Seq
from pointerlab.kernels.linear import Linear
from pointerlab.kernels.memory import attend
from pointerlab.kernels.segments import Segments


class Seq2SeqAttention(Seq2Seq):
    def __init__(self, config: Seq2SeqConfig, lexicon: Lexicon) -> None:
        super().__init__(config, lexicon)
        self.w_a = Linear(config.width, config.width, bias=False)
        self.w_c = Linear(2 * config.width, config.width)

    def attention(self, encoded: Encoded, states: Tensor, asking: Segments) -> tuple[Tensor, Tensor]:
        """The scores h_t W_a h_s (T, most words read), and tanh(W_c [c_t; h_t]) (T, width)."""
        # W_a could absorb this factor. Without it the softmax saturates before it has found the entities.
        queries = self.w_a(states) / self.config.width**0.5
        scores, context = attend(queries, encoded.states, encoded.states, asking, encoded.transcript.words)
        return scores, self.w_c(torch.cat([context, states], 1)).tanh()

    def word_scores(self, encoded: Encoded, states: Tensor, asking: Segments) -> Tensor:
        return super().word_scores(encoded, self.attention(encoded, states, asking)[1], asking)
