"""Our own model. Like GLMP it writes a sketch and fills each tag by pointing, but it knows words by identity.

Each distinct word of a turn has a state, which it exchanges with every slot that mentions it. So a KB line
learns that its subject was asked for, and what the subject's other lines say, even if the model has never
seen that name. No table of entities is read at prediction time, and the KB's order plays no part.

Shapes: B turns, S slots and U words in all, Q queries.
"""

from collections.abc import Callable

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from pointerlab.common.arrays import Array
from pointerlab.dialogue.data.vocabulary import START, UNKNOWN
from pointerlab.dialogue.models.base import Decoder, DialogueModel, Lexicon
from pointerlab.dialogue.models.batches import Batcher
from pointerlab.dialogue.models.config import DecodingConfig
from pointerlab.dialogue.models.glmp_plus import GlmpPlusConfig
from pointerlab.dialogue.models.glmp_plus.decoding import Drafter
from pointerlab.dialogue.models.glmp_plus.mentions import AGES, FLAGS, ROLES, Mentions
from pointerlab.dialogue.models.glmp_plus.pointer import Encoding, MentionPointer, Pointed
from pointerlab.kernels.embedding import ABSENT, embedding_sum, sum_by_token
from pointerlab.kernels.gru import GRU
from pointerlab.kernels.linear import Linear, linear
from pointerlab.kernels.memory import attend
from pointerlab.kernels.segments import Segments

HIDDEN_IN_DISGUISE = 0.8
"""In a turn that training picks for masking (`unknown_rate`), the share of the values that are masked."""
EMBEDDING_SCALE = 0.3

Dropout = Callable[[Tensor], Tensor]


class Round(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.gather, self.tell = Linear(ROLES * width, width), Linear(width, ROLES * width)
        self.hear, self.update = Linear(width, width), Linear(width, width)

    def forward(
        self, words: Tensor, slots: Tensor, mentions: Mentions, drop: Dropout
    ) -> tuple[Tensor, Tensor]:
        pooled = sum_by_token(slots, mentions.links, ROLES * len(words)) * mentions.shares
        words = words + drop(self.gather(pooled.view(len(words), -1)).relu())
        heard = embedding_sum(self.tell(words).view(-1, words.shape[1]), mentions.links, self.hear(slots))
        return words, _normal(slots + self.update(drop(heard.relu())))


class Hop(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.ask = Linear(width, width)
        self.hear, self.update = Linear(2 * width, 2 * width), Linear(2 * width, width)

    def forward(self, states: Tensor, asking: Segments, encoding: Encoding, drop: Dropout) -> Tensor:
        slots, memory = encoding.slots, encoding.mentions.context.memory
        _, found = attend(self.ask(states) * states.shape[1] ** -0.5, slots, slots, asking, memory)
        heard = self.hear(drop(torch.cat([states, found], 1))).relu()
        return _normal(states + self.update(drop(heard)))


class GlmpPlus(DialogueModel):
    config: GlmpPlusConfig

    def __init__(self, config: GlmpPlusConfig, lexicon: Lexicon) -> None:
        super().__init__(config, lexicon)
        size, width = len(lexicon.words), config.width
        self.embedding, self.flags, self.ages = (
            nn.Parameter(EMBEDDING_SCALE * torch.randn(count, width)) for count in (size, FLAGS, AGES)
        )
        self.in_role = Linear(width, ROLES * width)
        self.forward_gru, self.backward_gru = GRU(width), GRU(width, reverse=True)
        self.join_directions, self.summarise = Linear(2 * width, width), Linear(2 * width, 2 * width)
        self.rounds = nn.ModuleList(Round(width) for _ in range(config.rounds))
        self.relevance = Linear(width, 1) if config.global_pointer else None
        self.feed, self.sketch_gru = Linear(width, width, bias=False), GRU(width)
        self.hops = nn.ModuleList(Hop(width) for _ in range(config.hops))
        self.to_word, self.word_bias = Linear(width, width), nn.Parameter(torch.zeros(size))
        self.pointer = MentionPointer(config)

    def encode(self, batcher: Batcher, turns: Array) -> Encoding:
        mentions, width = Mentions(batcher, turns), self.config.width
        context, links = mentions.context, mentions.links
        memory, history = context.memory, context.history
        words = embedding_sum(self.embedding, memory.tensor(self._disguised(batcher, mentions)[:, None]))
        words = self.dropout(words)
        if self.config.match_flags:
            words = words + linear(mentions.flags.to(words.dtype), self.flags.T)
        slots = embedding_sum(self.in_role(words).view(-1, width), links)

        said = embedding_sum(self.ages, mentions.ages[:, None], slots.index_select(0, context.slot_of_word))
        said = self.dropout(_normal(said))
        forward, backward = self.forward_gru(said, history), self.backward_gru(said, history)
        ends = forward.index_select(0, history.last_rows), backward.index_select(0, history.first_rows)
        first_state, summary = self.summarise(self.dropout(torch.cat(ends, 1))).chunk(2, 1)
        states = self.join_directions(self.dropout(torch.cat([forward, backward], 1)))
        slots = embedding_sum(states, context.word_of_slot, slots)
        slots = _normal(embedding_sum(summary, memory.owners[:, None], slots))

        for exchange in self.rounds:
            words, slots = exchange(words, slots, mentions, self.dropout)
        words = _normal(words)
        relevance = self.relevance(words) if self.relevance else None
        return Encoding(mentions, words, slots, first_state.tanh(), relevance)

    def _disguised(self, batcher: Batcher, mentions: Mentions) -> Array:
        """In training, a masked word is unknown wherever its turn mentions it."""
        tokens = batcher.known(mentions.spellings)
        if not self.training:
            return tokens
        disguised = torch.rand(len(mentions.words)).numpy() < self.config.unknown_rate
        is_hidden_value = disguised[mentions.owners] & batcher.is_value[mentions.spellings]
        rates = np.where(is_hidden_value, HIDDEN_IN_DISGUISE, self.config.word_dropout)
        return np.where(torch.rand(len(tokens)).numpy() < rates, UNKNOWN, tokens)

    def inputs(self, encoding: Encoding, tokens: Tensor, copied: Tensor) -> Tensor:
        """What the decoder is fed after `tokens` (Q,) of a sketch, with the words `copied` for its tags."""
        fed = embedding_sum(self.embedding, tokens[:, None])
        if self.config.copy_feedback:
            fed = fed + self.feed(embedding_sum(encoding.words, copied[:, None]))
        return self.dropout(fed)

    def read(self, encoding: Encoding, states: Tensor, asking: Segments) -> Tensor:
        """The sketch GRU's states (Q, width), with what they find in memory."""
        states = _normal(states)
        for hop in self.hops:
            states = hop(states, asking, encoding, self.dropout)
        return states

    def next_token(self, states: Tensor) -> Tensor:
        return linear(self.to_word(self.dropout(states)), self.embedding, self.word_bias)

    def point(
        self, encoding: Encoding, states: Tensor, tags: Tensor, asking: Segments, copies_ago: Tensor
    ) -> Pointed:
        wishes = self.dropout(torch.cat([states, embedding_sum(self.embedding, tags[:, None])], 1))
        return self.pointer.forward(encoding, wishes, asking, copies_ago)

    def losses(self, batcher: Batcher, turns: Array) -> dict[str, Tensor]:
        """Each is a mean over the sketches' words."""
        encoding, gold = self.encode(batcher, turns), batcher.replies(turns)
        sketch, replies = batcher.targets(turns).sketch, gold.words
        owners = np.repeat(np.arange(len(turns)), replies.lengths)
        copies = np.where(gold.is_entity, encoding.mentions.find(owners, gold.said), ABSENT)
        previous = sketch.roll(1).index_fill(0, replies.first_rows, START)
        # A reply ends in `STOP`, which copies nothing, so no copy rolls over into the next.
        inputs = self.inputs(encoding, previous, replies.tensor(np.roll(copies, 1)))
        states = self.read(encoding, self.sketch_gru(inputs, replies, encoding.first_state), replies)
        scores, smoothing = self.next_token(states), self.config.label_smoothing
        losses = {"loss_sketch": functional.cross_entropy(scores, sketch, label_smoothing=smoothing)}
        losses["loss_local"] = self._local_loss(encoding, states, sketch, owners, copies) / len(sketch)
        if encoding.relevance is not None:
            relevant = replies.tensor(np.isin(np.arange(len(encoding.words)), copies).astype(np.float32))
            logits = encoding.relevance[:, 0]
            total = functional.binary_cross_entropy_with_logits(logits, relevant, reduction="sum")
            losses["loss_global"] = total / len(sketch)
        return {"loss": torch.stack(list(losses.values())).sum()} | losses

    def _local_loss(
        self, encoding: Encoding, states: Tensor, sketch: Tensor, owners: Array, copies: Array
    ) -> Tensor:
        """A value that its turn does not mention has a tag to learn, but nothing to point to."""
        words, steps = encoding.mentions.words, np.flatnonzero(copies != ABSENT)
        if not len(steps):
            return states.new_zeros(())
        asking = Segments(np.bincount(owners[steps], minlength=len(words)), words.device)
        wanted = copies[steps] - words.offsets[owners[steps]]
        copies_ago = np.zeros((len(steps), words.longest), np.int64)
        for back in range(asking.longest - 1, 0, -1):
            later = np.flatnonzero(asking.places >= back)
            copies_ago[later, wanted[later - back]] = back
        at = words.tensor(steps)
        pointed = self.point(encoding, states[at], sketch[at], asking, words.tensor(copies_ago))
        return -pointed.of(words.tensor(wanted)).logsumexp((1, 2)).sum()

    def decoder(self, batcher: Batcher, config: DecodingConfig) -> Decoder:
        return Drafter(self, batcher, config)


def _normal(values: Tensor) -> Tensor:
    return functional.layer_norm(values, values.shape[1:])
