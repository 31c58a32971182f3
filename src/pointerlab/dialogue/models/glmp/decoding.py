"""Greedy decoding: write each sketch, then fill its tags by pointing (GLMP, section 2.3)."""

from itertools import pairwise
from typing import TYPE_CHECKING

import numpy as np
import torch
from torch import Tensor

from pointerlab.common.arrays import Array
from pointerlab.dialogue.data.vocabulary import START, STOP, TAG_PREFIX, shown
from pointerlab.dialogue.models.base import GENERATED, Pointers, Reply
from pointerlab.dialogue.models.batches import Batcher, Context
from pointerlab.dialogue.models.config import DecodingConfig
from pointerlab.kernels.linear import product
from pointerlab.kernels.segments import Segments

if TYPE_CHECKING:
    from pointerlab.dialogue.models.glmp.model import Encoding, Glmp


class GlmpDecoder:
    def __init__(self, model: "Glmp", batcher: Batcher, config: DecodingConfig) -> None:
        self.model, self.batcher, self.config, words = model, batcher, config, batcher.examples.words
        self.words, self.shown = np.array(words, object), np.array(list(map(shown, words)), object)
        self.is_tag = np.array([word.startswith(TAG_PREFIX) for word in words])
        is_tag = torch.tensor(self.is_tag[: len(model.embedding)], device=batcher.device)
        self.sayable = (is_tag | (model.unsayable == 0)).nonzero()[:, 0]
        self.output_weights = model.embedding[self.sayable].T.contiguous()
        self.step = model.sketch_gru.stepper()

    def __call__(self, batch: Array) -> list[Reply]:
        context = self.batcher.context(batch)
        encoding = self.model.encode(context)
        turns, sketch, states = self._sketch(encoding.first_state)
        filled, tags = sketch.copy(), np.flatnonzero(self.is_tag[sketch])
        sources = np.full(len(sketch), GENERATED)
        if len(tags):
            unfit = self._unfit(context, sketch[tags], turns[tags]) if self.config.match_relations else None
            slots = self._copy(encoding, states[context.memory.tensor(tags)], turns[tags], unfit)
            slots += context.memory.offsets[turns[tags]]
            filled[tags], sources[tags] = context.objects[slots], context.rows[slots]
        ends = np.searchsorted(turns, np.arange(len(context.memory) + 1)).tolist()
        text, outline, rows = self.words[filled].tolist(), self.shown[sketch].tolist(), sources.tolist()
        return [
            Reply(" ".join(text[a : b - 1]), " ".join(outline[a : b - 1]), rows[a : b - 1])
            for a, b in pairwise(ends)
        ]

    def pointers(self, turn: int) -> Pointers:
        context = self.batcher.context(np.array([turn]))
        encoding = self.model.encode(context)
        states = self._sketch(encoding.first_state)[2]
        asking = Segments(np.array([len(states)]), states.device)
        ungated, gated = (
            self.model.point(encoding, states, asking, gated=gated).softmax(1)[:-1].cpu().numpy()
            for gated in (False, True)
        )
        return Pointers(context.rows, encoding.global_scores[0].sigmoid().cpu().numpy(), ungated, gated)

    def _sketch(self, state: Tensor) -> tuple[Array, Array, Tensor]:
        """Turn by turn, `STOP` included: each word's turn, the word, and the state that wrote it."""
        running = torch.arange(len(state), device=state.device)
        words = torch.full_like(running, START)
        steps: list[tuple[Tensor, Tensor, Tensor]] = []
        while len(running):
            state = self.step(self.model.embedding.index_select(0, words), state)
            words = self.sayable[product(state, self.output_weights).max(1).indices]
            if len(steps) == self.config.longest_reply:
                words.fill_(STOP)
            steps.append((running, words, state))
            going = (words != STOP).nonzero()[:, 0]
            running, words, state = running[going], words[going], state.index_select(0, going)
        turns, words, states = map(torch.cat, zip(*steps, strict=True))
        turns, order = turns.sort(stable=True)
        return turns.cpu().numpy(), words[order].cpu().numpy(), states.index_select(0, order)

    def _unfit(self, context: Context, tags: Array, turns: Array) -> Array:
        """(tags, most slots): the KB lines of other relations, for each tag that is some line's relation."""
        examples, memory = self.batcher.examples, context.memory
        relations = np.full((len(memory), memory.longest), None)
        in_kb = (context.word_of_slot[:, 0].cpu().numpy() < 0) & (context.rows > 0)
        owners = np.repeat(np.arange(len(memory)), memory.lengths)
        relations[owners[in_kb], memory.places[in_kb]] = self.words[examples.slots[context.rows[in_kb], 1]]
        wanted = np.array([tag.removeprefix(TAG_PREFIX) for tag in self.words[tags]], object)
        fitting = relations[turns] == wanted[:, None]
        return np.asarray(relations[turns].astype(bool) & ~fitting & fitting.any(1, keepdims=True))

    def _copy(self, encoding: "Encoding", states: Tensor, turns: Array, unfit: Array | None) -> Array:
        """The slot for each tag: argmax(L ⊙ R), never the null slot."""
        memory = encoding.memory
        asking = Segments(np.bincount(turns, minlength=len(memory)), memory.device)
        scores = self.model.point(encoding, states, asking).cpu().numpy()
        scores[np.arange(len(turns)), memory.lengths[turns] - 1] = -np.inf
        if unfit is not None:
            scores[unfit] = -np.inf
        slots: Array = scores.argmax(1)
        if self.config.record:
            for earlier in range(1, asking.longest):
                tags = asking.offsets[:-1][asking.lengths > earlier] + earlier
                scores[tags[:, None], slots[tags[:, None] - np.arange(1, earlier + 1)]] = -np.inf
                # With every slot used, the first choice stands.
                slots[tags] = np.where(scores[tags].max(1) > -np.inf, scores[tags].argmax(1), slots[tags])
        return slots
