"""Sequence to sequence (Sutskever, Vinyals and Le 2014), over the KB and the history as one run of words.

Shapes: B turns, N words read and T words written in all.
"""

from typing import NamedTuple, cast

from torch import Tensor, nn, randn
from torch.nn import functional

from pointerlab.common.arrays import Array
from pointerlab.dialogue.models.base import GENERATED, Decoder, DialogueModel, Lexicon, Reply
from pointerlab.dialogue.models.batches import Batcher, Replies, Transcript
from pointerlab.dialogue.models.config import DecodingConfig
from pointerlab.dialogue.models.greedy import likeliest, write
from pointerlab.dialogue.models.s2s import Seq2SeqConfig
from pointerlab.kernels.embedding import embedding_sum
from pointerlab.kernels.linear import Linear
from pointerlab.kernels.lstm import LSTM
from pointerlab.kernels.segments import Segments


class Encoded(NamedTuple):
    transcript: Transcript
    states: Tensor
    """(N, width): the encoder's."""


class Seq2Seq(DialogueModel):
    pads = True
    config: Seq2SeqConfig

    def __init__(self, config: Seq2SeqConfig, lexicon: Lexicon) -> None:
        super().__init__(config, lexicon)
        size, width = len(lexicon.words), config.width
        self.read_embedding = nn.Parameter(config.embedding_scale * randn(size, width))
        self.write_embedding = nn.Parameter(config.embedding_scale * randn(size, width))
        self.reader, self.writer = LSTM(width), LSTM(width)
        self.output = Linear(width, size)

    def embed(self, table: Tensor, tokens: Tensor) -> Tensor:
        return self.dropout(embedding_sum(table, self.mask_objects(tokens[:, None])))

    def encode(self, transcript: Transcript) -> tuple[Encoded, tuple[Tensor, Tensor]]:
        """The encoder's last state is the decoder's first."""
        states, last = self.reader(self.embed(self.read_embedding, transcript.tokens), transcript.words)
        return Encoded(transcript, states), last

    def word_scores(self, encoded: Encoded, states: Tensor, asking: Segments) -> Tensor:
        """(T, vocabulary), from the decoder's states (T, width)."""
        return cast(Tensor, self.output(self.dropout(states)))

    def output_losses(self, encoded: Encoded, states: Tensor, replies: Replies) -> dict[str, Tensor]:
        scores = self.word_scores(encoded, states, replies.words)
        return {"loss": functional.cross_entropy(scores, replies.tokens)}

    def choose(self, encoded: Encoded, states: Tensor, asking: Segments) -> tuple[Array, Array | int]:
        return likeliest(self.word_scores(encoded, states, asking) + self.unsayable), GENERATED

    def losses(self, batcher: Batcher, turns: Array) -> dict[str, Tensor]:
        (encoded, state), replies = self.encode(batcher.transcript(turns)), batcher.replies(turns)
        states, _ = self.writer(self.embed(self.write_embedding, replies.previous), replies.words, state)
        return self.output_losses(encoded, states, replies)

    def decoder(self, batcher: Batcher, config: DecodingConfig) -> Decoder:
        def reply(turns: Array) -> list[Reply]:
            encoded, state = self.encode(batcher.transcript(turns))
            one_each = encoded.transcript.words.one_each

            def step(previous: Tensor) -> tuple[Array, Array | int]:
                nonlocal state
                states, state = self.writer(self.embed(self.write_embedding, previous), one_each, state)
                return self.choose(encoded, states, one_each)

            return write(step, batcher, len(turns), config.longest_reply)

        return reply
