"""The memory network of Bordes, Boureau and Weston (2017, appendix A), with no match-type features.

Each line is a bag of words, with its speaker and its age. The user's last line is the query, and its own
place in memory is left without words, so that no memory is empty. The answer is one of the candidates.

Shapes: B turns, L lines in all, C candidates.
"""

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from pointerlab.common.arrays import Array
from pointerlab.dialogue.data.vocabulary import STOP, UNKNOWN
from pointerlab.dialogue.models.base import GENERATED, Decoder, DialogueModel, Lexicon, Reply
from pointerlab.dialogue.models.batches import Batcher
from pointerlab.dialogue.models.config import DecodingConfig
from pointerlab.dialogue.models.greedy import likeliest
from pointerlab.dialogue.models.mn import MemoryNetworkConfig
from pointerlab.dialogue.models.transcripts import SPEAKERS
from pointerlab.kernels.embedding import ABSENT, embedding_sum
from pointerlab.kernels.linear import Linear, linear
from pointerlab.kernels.memory import attend

AGES = 1000


class MemoryNetwork(DialogueModel):
    config: MemoryNetworkConfig
    candidate_tokens: Tensor

    def __init__(self, config: MemoryNetworkConfig, lexicon: Lexicon) -> None:
        super().__init__(config, lexicon)
        size, width = len(lexicon.words), config.width
        self.a, self.w = (nn.Parameter(0.1 * torch.randn(size, width)) for _ in range(2))
        self.speakers_and_ages = nn.Parameter(0.1 * torch.randn(len(SPEAKERS) + AGES, width))
        self.r = Linear(width, width, bias=False)
        number = {word: index for index, word in enumerate(lexicon.words)}
        spelled = [[number.get(word, UNKNOWN) for word in reply.split()] for reply in lexicon.candidates]
        self.candidate_numbers = {(*words, STOP): index for index, words in enumerate(spelled)}
        longest = max(map(len, spelled))
        tokens = [[*words, *[ABSENT] * (longest - len(words))] for words in spelled]
        self.register_buffer("candidate_tokens", torch.tensor(tokens), persistent=False)

    def next_query(self, hop: int, query: Tensor, read_out: Tensor) -> Tensor:
        return query + read_out

    def scores(self, batcher: Batcher, turns: Array) -> Tensor:
        """(B, C): q_(K+1) · W Φ(y)"""
        text = batcher.transcript(turns)
        lines = text.lines
        words = embedding_sum(self.a, self.mask_objects(text.tokens[:, None]))
        bags = words.new_zeros(len(text.sentences), words.shape[1]).index_add(0, text.sentences.owners, words)
        ages = np.repeat(lines.lengths - 1, lines.lengths) - lines.places
        features = torch.stack([text.speakers, lines.tensor(len(SPEAKERS) + ages.clip(max=AGES - 1))], 1)
        memory = embedding_sum(self.speakers_and_ages, features, plus=bags.index_fill(0, lines.last_rows, 0))
        query = bags.index_select(0, lines.last_rows)
        for hop in range(self.config.hops):
            read_out = self.r(attend(query, memory, memory, lines.one_each, lines)[1])  # o = R Σ p_i m_i
            query = self.next_query(hop, query, read_out)
        return linear(query, embedding_sum(self.w, self.candidate_tokens))

    def losses(self, batcher: Batcher, turns: Array) -> dict[str, Tensor]:
        replies = batcher.replies(turns)
        said = np.split(replies.said, replies.words.offsets[1:-1])
        gold = np.array([self.candidate_numbers[tuple(words)] for words in said])
        return {"loss": functional.cross_entropy(self.scores(batcher, turns), replies.words.tensor(gold))}

    def decoder(self, batcher: Batcher, config: DecodingConfig) -> Decoder:
        replies = [Reply(text, text, [GENERATED] * len(text.split())) for text in self.lexicon.candidates]
        return lambda turns: [replies[best] for best in likeliest(self.scores(batcher, turns))]
