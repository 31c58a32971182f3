"""GLMP, of Wu, Socher and Xiong (2019), section 2, with the details of the authors' program.

The pointer never feeds back into the sketch, so the decoder's GRU runs over a whole reply and memory is then
read for all of its steps at once. G scales scores and weights, which equals scaling the slots. Nothing is
padded but the scores, and there the padding has no weight.

Shapes: B turns, S slots and N history words in all, T sketch words in all, M slots in the largest memory.
"""

from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from pointerlab.common.arrays import Array
from pointerlab.dialogue.data.vocabulary import START
from pointerlab.dialogue.models.base import Decoder, DialogueModel, Lexicon, Pointers
from pointerlab.dialogue.models.batches import Batcher, Context
from pointerlab.dialogue.models.config import DecodingConfig
from pointerlab.dialogue.models.glmp import GlmpConfig
from pointerlab.dialogue.models.glmp.decoding import GlmpDecoder
from pointerlab.kernels.embedding import embedding_sum
from pointerlab.kernels.gru import GRU
from pointerlab.kernels.linear import Linear, linear, product
from pointerlab.kernels.memory import blend, match
from pointerlab.kernels.segments import Segments


class Encoding(NamedTuple):
    memory: Segments
    keys: list[Tensor]
    """c^1 to c^K, each (S, width), after dropout."""
    global_scores: Tensor
    """(B, M): G before its sigmoid."""
    first_state: Tensor
    """(B, width)"""


class Glmp(DialogueModel):
    config: GlmpConfig

    def __init__(self, config: GlmpConfig, lexicon: Lexicon) -> None:
        super().__init__(config, lexicon)
        size, width = len(lexicon.words), config.width
        self.embedding = nn.Parameter(config.embedding_scale * torch.randn(size, width))
        self.tables = nn.ParameterList(0.1 * torch.randn(size, width) for _ in range(config.hops + 1))
        self.forward_gru, self.backward_gru = GRU(width), GRU(width, reverse=True)
        self.join_directions = Linear(2 * width, width)
        self.start_decoder = Linear(2 * width, width)
        self.sketch_gru = GRU(width)

    def encode(self, context: Context) -> Encoding:
        """Sections 2.1 and 2.2: the context RNN, the external knowledge and the global pointer."""
        memory, history = context.memory, context.history
        tokens = self.mask_objects(context.tokens)
        words = self.dropout(embedding_sum(self.embedding, tokens.index_select(0, context.slot_of_word)))
        forward, backward = self.forward_gru(words, history), self.backward_gru(words, history)  # (N, width)
        ends = forward.index_select(0, history.last_rows), backward.index_select(0, history.first_rows)
        final = self.join_directions(torch.cat(ends, 1))  # (B, width): h

        written = None
        if self.config.write_states:
            states = self.join_directions(torch.cat([forward, backward], 1))
            written = embedding_sum(states, context.word_of_slot)  # (S, width): H, zero outside the history
        slots = [embedding_sum(table, tokens, plus=written) for table in self.tables]  # c^1 to c^(K+1)
        keys = [self.dropout(table) for table in slots[:-1]]

        one_each, query = memory.one_each, final
        for hop in range(self.config.hops):
            scores = match(query, keys[hop], one_each, memory)  # (B, M): q^k · c_i^k
            query = query + blend((scores + memory.padding).softmax(1), slots[hop + 1], one_each, memory)
        first_state = self.start_decoder(torch.cat([final, query], 1)).relu()
        return Encoding(memory, keys, scores, first_state)

    def point(self, encoding: Encoding, states: Tensor, asking: Segments, *, gated: bool = True) -> Tensor:
        """Section 2.3: the local pointer's scores (T, M), from the sketch GRU's states (T, width)."""
        memory, keys, query = encoding.memory, encoding.keys, states
        padding = memory.padding.index_select(0, asking.owners)
        global_pointer = encoding.global_scores.sigmoid().index_select(0, asking.owners)
        gate = global_pointer if self.config.global_pointer and gated else 1
        for hop in range(self.config.hops):
            scores = gate * match(query, keys[hop], asking, memory) + padding
            if hop + 1 < self.config.hops:
                query = query + blend(gate * scores.softmax(1), keys[hop + 1], asking, memory)
        return scores

    def losses(self, batcher: Batcher, turns: Array) -> dict[str, Tensor]:
        """α Loss_g + β Loss_v + γ Loss_l, each a mean over slots or over sketch words."""
        context, targets = batcher.context(turns), batcher.targets(turns)
        config, replies, encoding = self.config, targets.replies, self.encode(context)
        # Drawn first, so that a free-running decoder sees the same mask in both of its passes.
        kept = self.dropout(self.embedding.new_ones(len(targets.sketch), config.width))
        if self.training and float(torch.rand(())) >= config.teacher_forcing:
            fed = self._own_inputs(encoding.first_state, replies, kept)
        else:
            fed = targets.sketch.roll(1).index_fill(0, replies.first_rows, START)
        inputs = embedding_sum(self.embedding, fed[:, None]) * kept
        states = self.sketch_gru(inputs, replies, encoding.first_state)  # (T, width)

        by_slot = functional.binary_cross_entropy_with_logits(
            encoding.global_scores, targets.global_label.to(states.dtype), reduction="none"
        )
        global_loss = (by_slot * context.memory.present).sum() / len(context.tokens)
        sketch_loss = functional.cross_entropy(linear(states, self.embedding), targets.sketch)
        local_loss = functional.cross_entropy(self.point(encoding, states, replies), targets.local_label)
        return {
            "loss": config.alpha * global_loss + config.beta * sketch_loss + config.gamma * local_loss,
            "loss_global": global_loss,
            "loss_sketch": sketch_loss,
            "loss_local": local_loss,
        }

    @torch.no_grad()
    def _own_inputs(self, first_state: Tensor, replies: Segments, kept: Tensor) -> Tensor:
        """(T,): the decoder's own greedy inputs. Feeding these gives the gradient without teacher forcing."""
        step, vocabulary = self.sketch_gru.stepper(), self.embedding.T.contiguous()
        order = replies.tensor(replies.longest_first)
        rows, state = replies.first_rows[order], first_state[order]
        fed = torch.full((len(kept),), START, device=kept.device)
        words = fed[rows]
        for written in range(1, replies.longest):
            running = int((replies.lengths > written).sum())
            rows = rows[:running]
            state = step(self.embedding[words[:running]] * kept[rows], state[:running])
            rows, words = rows + 1, product(state, vocabulary).max(1).indices
            fed[rows] = words
        return fed

    def decoder(self, batcher: Batcher, config: DecodingConfig) -> Decoder:
        return GlmpDecoder(self, batcher, config)

    def pointers(self, batcher: Batcher, config: DecodingConfig, turn: int) -> Pointers:
        return GlmpDecoder(self, batcher, config).pointers(turn)
