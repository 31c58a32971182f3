"""Our own model. Like GLMP it writes a sketch and fills each tag by pointing, but it follows words by identity.

Each distinct word of a turn has a state, which it exchanges with every slot that mentions it. So a KB line
learns that its subject was asked for, and what the subject's other lines say, even if the model has never
seen that name. No table of entities is read at prediction time, and the KB's order plays no part.

Shapes: B turns, S slots, U words and T reply words in all, Q queries, M slots in the largest memory.
"""

from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from pointerlab.arrays import Array
from pointerlab.dialogue.batches import Batcher
from pointerlab.dialogue.config import GlmpPlusConfig, GreedyConfig
from pointerlab.dialogue.mentions import AGES, FLAGS, ROLES, Mentions
from pointerlab.dialogue.models.glmp_plus_decoding import Drafter
from pointerlab.dialogue.models.model import Decoder, DialogueModel, Lexicon
from pointerlab.dialogue.vocabulary import START, UNKNOWN
from pointerlab.kernels.embedding import ABSENT, embedding_sum, sum_by_token
from pointerlab.kernels.gru import GRU
from pointerlab.kernels.linear import Linear, linear
from pointerlab.kernels.memory import attend, match
from pointerlab.kernels.segments import Segments

HIDDEN_IN_DISGUISE = 0.8
NEVER = -1e4


class Encoding(NamedTuple):
    mentions: Mentions
    words: Tensor
    """(U, width)"""
    slots: Tensor
    """(S, width)"""
    first_state: Tensor
    """(B, width)"""
    relevance: Tensor


class Round(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.gather, self.tell = Linear(ROLES * width, width), Linear(width, ROLES * width)
        self.hear, self.update = Linear(width, width), Linear(width, width)


class Hop(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.ask, self.hear, self.update = (
            Linear(width, width),
            Linear(2 * width, 2 * width),
            Linear(2 * width, width),
        )


class GlmpPlus(DialogueModel):
    copies = True

    def __init__(self, config: GlmpPlusConfig, lexicon: Lexicon) -> None:
        super().__init__(config, lexicon)
        self.config, width, size = config, config.width, len(lexicon.words)
        self.embedding = nn.Parameter(config.embedding_scale * torch.randn(size, width))
        self.flags = nn.Parameter(0.3 * torch.randn(FLAGS, width))
        self.ages = nn.Parameter(0.3 * torch.randn(AGES, width))
        self.in_role = Linear(width, ROLES * width)
        self.forward_gru, self.backward_gru = GRU(width), GRU(width, reverse=True)
        self.join_directions, self.summarise = Linear(2 * width, width), Linear(2 * width, 2 * width)
        self.rounds = nn.ModuleList(Round(width) for _ in range(config.rounds))
        self.relevance = Linear(width, 1)
        self.feed, self.sketch_gru = Linear(width, width, bias=False), GRU(width)
        self.hops = nn.ModuleList(Hop(width) for _ in range(config.hops))
        self.to_word, self.word_bias = Linear(width, width), nn.Parameter(torch.zeros(size))
        self.aim, self.queries, self.gates = (
            Linear(2 * width, width),
            Linear(width, 2 * width),
            Linear(width, 12),
        )

    def encode(self, batcher: Batcher, turns: Array) -> Encoding:
        mentions, width = Mentions(batcher, turns), self.config.width
        context, links = mentions.context, mentions.links
        memory, history = context.memory, context.history
        words = embedding_sum(self.embedding, memory.tensor(self._disguised(batcher, mentions)[:, None]))
        words = self._dropout(words)
        if self.config.match_flags:
            words = words + linear(mentions.flags.to(words.dtype), self.flags.T)
        slots = embedding_sum(self.in_role(words).view(-1, width), links)

        said = embedding_sum(self.ages, mentions.ages[:, None], slots.index_select(0, context.slot_of_word))
        said = self._dropout(_normal(said))
        forward, backward = self.forward_gru(said, history), self.backward_gru(said, history)
        ends = forward.index_select(0, history.last_rows), backward.index_select(0, history.first_rows)
        first_state, summary = self.summarise(self._dropout(torch.cat(ends, 1))).chunk(2, 1)
        states = self.join_directions(self._dropout(torch.cat([forward, backward], 1)))
        slots = embedding_sum(states, context.word_of_slot, slots)
        slots = _normal(embedding_sum(summary, memory.owners[:, None], slots))

        for step in self.rounds:
            pooled = sum_by_token(slots, links, ROLES * len(words)) * mentions.shares
            words = words + self._dropout(step.gather(pooled.view(len(words), -1)).relu())
            heard = embedding_sum(step.tell(words).view(-1, width), links, step.hear(slots))
            slots = _normal(slots + step.update(self._dropout(heard.relu())))
        words = _normal(words)
        return Encoding(mentions, words, slots, first_state.tanh(), self.relevance(words))

    def _disguised(self, batcher: Batcher, mentions: Mentions) -> Array:
        """In training, a hidden word is unknown wherever its turn mentions it."""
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
        return self._dropout(fed)

    def read(self, encoding: Encoding, states: Tensor, asking: Segments) -> Tensor:
        """The sketch GRU's states (Q, width), with what they find in memory."""
        slots, memory, states = encoding.slots, encoding.mentions.context.memory, _normal(states)
        for hop in self.hops:
            _, found = attend(hop.ask(states) * self.config.width**-0.5, slots, slots, asking, memory)
            heard = hop.hear(self._dropout(torch.cat([states, found], 1))).relu()
            states = _normal(states + hop.update(self._dropout(heard)))
        return states

    def next_token(self, states: Tensor) -> Tensor:
        return linear(self.to_word(self._dropout(states)), self.embedding, self.word_bias)

    def point(
        self, encoding: Encoding, states: Tensor, tags: Tensor, asking: Segments, copied: Tensor
    ) -> tuple[Tensor, Tensor]:
        """Log-probabilities (Q, M · 6) of every mention, and the word of each, counted within its turn.

        `copied` (Q, most words) says how many copies ago the reply had each word, or 0.
        """
        mentions, scale = encoding.mentions, self.config.width**-0.5
        memory, words = mentions.context.memory, mentions.words
        aim = self.aim(
            self._dropout(torch.cat([states, embedding_sum(self.embedding, tags[:, None])], 1))
        ).relu()
        for_slot, for_word = (self.queries(aim) * scale).chunk(2, 1)
        by_slot = match(for_slot, encoding.slots, asking, memory)
        by_word = match(for_word, encoding.words, asking, words)
        if self.config.global_pointer:
            by_word = by_word + functional.logsigmoid(words.pad(encoding.relevance)[..., 0])[asking.owners]
        within = np.where(
            mentions.of_slot == ABSENT,
            0,
            mentions.of_slot + 1 - np.repeat(words.offsets[:-1], memory.lengths)[:, None],
        )
        # Each turn's first word is the null slot's, or the unknown word. Neither can be copied.
        mentioned = (memory.pad(memory.tensor(within))[asking.owners] - 1).clamp(min=0)
        by_place, as_word, as_object, as_key = self.gates(aim).split([6, 2, 2, 2], 1)
        if self.config.reply_flags:

            def bonus(gates: Tensor) -> Tensor:
                return (copied > 0) * gates[:, :1] + (copied == 1) * gates[:, 1:]

            by_word = by_word + bonus(as_word)
            by_slot = by_slot + bonus(as_object).gather(1, mentioned[..., 0])
            by_slot = by_slot + bonus(as_key).gather(1, mentioned[..., 1:].flatten(1)).view(
                *by_slot.shape, -1
            ).sum(2)
        scores = (
            by_word.gather(1, mentioned.flatten(1)).view(mentioned.shape)
            + by_slot[..., None]
            + by_place[:, None]
        )
        return scores.masked_fill(mentioned == 0, NEVER).flatten(1).log_softmax(1), mentioned.flatten(1)

    def losses(self, batcher: Batcher, turns: Array) -> dict[str, Tensor]:
        encoding, gold, sketch = (
            self.encode(batcher, turns),
            batcher.replies(turns),
            batcher.targets(turns).sketch,
        )
        mentions, replies = encoding.mentions, gold.words
        owners = np.repeat(np.arange(len(turns)), replies.lengths)
        copies = np.where(gold.is_entity, mentions.find(owners, gold.said), ABSENT)
        if self.config.generate_missing:
            sketch = torch.where(replies.tensor(copies == ABSENT), gold.tokens, sketch)
        previous = sketch.roll(1).index_fill(0, replies.first_rows, START)
        # A reply ends in `STOP`, which copies nothing, so no copy rolls over into the next.
        inputs = self.inputs(encoding, previous, replies.tensor(np.roll(copies, 1)))
        states = self.read(encoding, self.sketch_gru(inputs, replies, encoding.first_state), replies)
        sketch_loss = functional.cross_entropy(
            self.next_token(states), sketch, label_smoothing=self.config.label_smoothing
        )

        steps = np.flatnonzero(copies != ABSENT)
        pointer_loss = (
            0 * sum(p.sum() for m in (self.aim, self.queries, self.gates) for p in m.parameters())
            if not len(steps)
            else 0
        )
        if len(steps):
            asking = Segments(np.bincount(owners[steps], minlength=len(turns)), replies.device)
            wanted = copies[steps] - mentions.words.offsets[owners[steps]]
            ago = np.zeros((len(steps), mentions.words.longest), np.int64)
            for back in range(asking.longest - 1, 0, -1):
                later = np.flatnonzero(asking.places >= back)
                ago[later, wanted[later - back]] = back
            at = replies.tensor(steps)
            scores, mentioned = self.point(encoding, states[at], sketch[at], asking, replies.tensor(ago))
            right = scores.masked_fill(mentioned != replies.tensor(wanted)[:, None], NEVER).logsumexp(1)
            pointer_loss = -right.sum() / len(sketch)
        relevant = np.zeros((len(encoding.words), 1), np.float32)
        relevant[copies[steps]] = 1
        global_loss = functional.binary_cross_entropy_with_logits(
            encoding.relevance, replies.tensor(relevant), reduction="sum"
        ) / len(sketch)
        return {
            "loss": sketch_loss + pointer_loss + self.config.global_pointer * global_loss,
            "loss_sketch": sketch_loss,
            "loss_local": pointer_loss,
        }

    def decoder(self, batcher: Batcher, config: GreedyConfig) -> Decoder:
        return Drafter(self, batcher, config)

    def _dropout(self, values: Tensor) -> Tensor:
        return self.dropout(values, self.config.dropout)


def _normal(values: Tensor) -> Tensor:
    return functional.layer_norm(values, values.shape[1:])
