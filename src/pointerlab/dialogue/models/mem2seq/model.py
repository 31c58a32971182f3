"""Mem2Seq (Madotto, Wu and Fung 2018, section 2): a memory network encodes, and another one decodes.

The decoder's first hop informs the vocabulary's softmax, and its last hop points. Pointing to the sentinel,
which is the null slot, hands the word to the vocabulary.

Shapes: B turns, S slots and T reply words in all, M slots in the largest memory.
"""

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from pointerlab.common.arrays import Array
from pointerlab.dialogue.models.base import GENERATED, Decoder, DialogueModel, Lexicon, Reply
from pointerlab.dialogue.models.batches import Batcher, Context
from pointerlab.dialogue.models.config import DecodingConfig
from pointerlab.dialogue.models.greedy import likeliest, write
from pointerlab.dialogue.models.mem2seq import Mem2SeqConfig
from pointerlab.kernels.embedding import ABSENT, embedding_sum
from pointerlab.kernels.gru import GRU
from pointerlab.kernels.linear import Linear
from pointerlab.kernels.memory import attend
from pointerlab.kernels.segments import Segments

WORD_POSITION = 3
"""The place in a history slot of a token that only GLMP has."""


class Mem2Seq(DialogueModel):
    config: Mem2SeqConfig

    def __init__(self, config: Mem2SeqConfig, lexicon: Lexicon) -> None:
        super().__init__(config, lexicon)
        size, width = len(lexicon.words), config.width
        self.encoder_tables, self.decoder_tables = (
            nn.ParameterList(0.1 * torch.randn(size, width) for _ in range(count))
            # The last hop's read-out is used for nothing in the decoder, but with one hop it is the first's.
            for count in (config.hops + 1, max(config.hops, 2))
        )
        self.gru = GRU(width)
        self.output = Linear(2 * width, size)

    def slots(self, tables: nn.ParameterList, context: Context) -> list[Tensor]:
        """C^k of each slot (S, width): a word with its speaker and turn, or a KB line."""
        tokens = self.mask_objects(context.tokens).clone()
        tokens[:, WORD_POSITION].index_fill_(0, context.slot_of_word, ABSENT)
        return [embedding_sum(table, tokens) for table in tables]

    def encode(self, context: Context) -> Tensor:
        """(B, width): K hops from a query of zeros."""
        slots, memory = self.slots(self.encoder_tables, context), context.memory
        query = slots[0].new_zeros(len(memory), self.config.width)
        for hop in range(self.config.hops):
            query = query + attend(query, slots[hop], slots[hop + 1], memory.one_each, memory)[1]
        return query

    def read(
        self, slots: list[Tensor], states: Tensor, asking: Segments, at: Segments
    ) -> tuple[Tensor, Tensor]:
        """The scores of P_vocab (T, vocabulary), from [h_t; o^1], and of P_ptr (T, M), which is p^K."""
        query, read_outs = states, []
        for hop in range(self.config.hops):
            pointer, read_out = attend(query, slots[hop], slots[min(hop + 1, len(slots) - 1)], asking, at)
            query = query + read_out
            read_outs.append(read_out)
        return self.output(torch.cat([states, read_outs[0]], 1)), pointer

    def losses(self, batcher: Batcher, turns: Array) -> dict[str, Tensor]:
        context, replies = batcher.context(turns), batcher.replies(turns)
        fed = embedding_sum(self.decoder_tables[0], replies.previous[:, None])
        states = self.gru(fed, replies.words, self.encode(context))
        slots = self.slots(self.decoder_tables, context)
        words, pointer = self.read(slots, states, replies.words, context.memory)
        mention = replies.last_mention(context.objects, context.memory)
        sentinel = np.repeat(context.memory.lengths - 1, replies.words.lengths)
        word_loss = functional.cross_entropy(words, replies.tokens)
        label = replies.words.tensor(np.where(mention < 0, sentinel, mention))
        pointer_loss = functional.cross_entropy(pointer, label)
        return {"loss": word_loss + pointer_loss, "loss_vocabulary": word_loss, "loss_pointer": pointer_loss}

    def decoder(self, batcher: Batcher, config: DecodingConfig) -> Decoder:
        advance = self.gru.stepper()

        def reply(turns: Array) -> list[Reply]:
            context = batcher.context(turns)
            memory, slots = context.memory, self.slots(self.decoder_tables, context)
            state = self.encode(context)

            def step(previous: Tensor) -> tuple[Array, Array]:
                nonlocal state
                state = advance(self.decoder_tables[0][previous], state)
                words, pointer = self.read(slots, state, memory.one_each, memory)
                slot = memory.offsets[:-1] + likeliest(pointer)
                copying = slot < memory.offsets[1:] - 1
                chosen = np.where(copying, context.objects[slot], likeliest(words + self.unsayable))
                return chosen, np.where(copying, context.rows[slot], GENERATED)

            return write(step, batcher, len(turns), config.longest_reply)

        return reply
