"""The pointer of `glmp-plus`. It scores every mention, and a word has the sum of its mentions' shares.

Shapes: Q queries, M slots in the largest memory, W words in the turn that has most.
"""

from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from pointerlab.common.arrays import Array
from pointerlab.dialogue.data.corpus import MAX_FACT_TOKENS
from pointerlab.dialogue.models.glmp_plus import GlmpPlusConfig
from pointerlab.dialogue.models.glmp_plus.mentions import NULL_WORD, Mentions
from pointerlab.kernels.linear import Linear
from pointerlab.kernels.memory import match
from pointerlab.kernels.segments import Segments

NEVER = -1e4
GATES = MAX_FACT_TOKENS, 2, 2, 2
"""For a mention's place in its slot; then for a copied word as itself, as a slot's object and as its key."""


class Encoding(NamedTuple):
    mentions: Mentions
    words: Tensor
    """(U, width)"""
    slots: Tensor
    """(S, width)"""
    first_state: Tensor
    """(B, width)"""
    relevance: Tensor | None
    """(U, 1): the global pointer's logits."""


class Pointed(NamedTuple):
    """Both (Q, M, 6)."""

    scores: Tensor
    """Log-probabilities."""
    words: Tensor
    """Counted within their turn."""

    def of(self, words: Tensor) -> Tensor:
        """The scores of the mentions of one word a query (Q,)."""
        return self.scores.masked_fill(self.words != words[:, None, None], NEVER)

    def by_slot(self, queries: Array, words: Tensor) -> Tensor:
        """For each of `queries`, the best score of its word in each slot."""
        return Pointed(self.scores[queries], self.words[queries]).of(words).amax(2)

    def by_word(self, count: int) -> Tensor:
        shares = self.scores.new_zeros(len(self.scores), count)
        return shares.scatter_add(1, self.words.flatten(1), self.scores.flatten(1).exp()).log()


class MentionPointer(nn.Module):
    def __init__(self, config: GlmpPlusConfig) -> None:
        super().__init__()
        self.config, width = config, config.width
        self.aim, self.queries = Linear(2 * width, width), Linear(width, 2 * width)
        self.gates = Linear(width, sum(GATES))

    def forward(self, encoding: Encoding, wishes: Tensor, asking: Segments, copies_ago: Tensor) -> Pointed:
        """`wishes` (Q, 2 · width) are states and their tags. `copies_ago` (Q, W) is 0 until a copy."""
        mentions, aim = encoding.mentions, self.aim(wishes).relu()
        for_slot, for_word = (self.queries(aim) * self.config.width**-0.5).chunk(2, 1)
        by_slot = match(for_slot, encoding.slots, asking, mentions.context.memory)
        by_word = match(for_word, encoding.words, asking, mentions.words)
        if encoding.relevance is not None:
            relevance = mentions.words.pad(encoding.relevance)[..., 0]
            by_word = by_word + functional.logsigmoid(relevance)[asking.owners]
        words = mentions.padded[asking.owners]
        by_place, *for_copied = self.gates(aim).split(GATES, 1)

        def spread(values: Tensor, over: Tensor) -> Tensor:
            return values.gather(1, over.flatten(1)).view(over.shape)

        if self.config.reply_flags:
            itself, as_object, as_key = (
                (copies_ago > 0) * gates[:, :1] + (copies_ago == 1) * gates[:, 1:] for gates in for_copied
            )
            by_word = by_word + itself
            by_slot = by_slot + as_object.gather(1, words[..., 0]) + spread(as_key, words[..., 1:]).sum(2)
        scores = spread(by_word, words) + by_slot[..., None] + by_place[:, None]
        scores = torch.where(words == NULL_WORD, NEVER, scores)
        return Pointed(scores.flatten(1).log_softmax(1).view(words.shape), words)
