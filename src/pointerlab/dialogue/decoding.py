"""Greedy decoding: write each sketch, then fill its tags by pointing (GLMP, section 2.3)."""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from pointerlab.arrays import Array
from pointerlab.dialogue.batches import Batcher, Context
from pointerlab.dialogue.config import GreedyConfig
from pointerlab.dialogue.examples import Examples
from pointerlab.dialogue.models.glmp import Encoding, Glmp
from pointerlab.dialogue.vocabulary import START, STOP, TAG_PREFIX, shown
from pointerlab.kernels.linear import product
from pointerlab.kernels.segments import Segments

SLOTS_AT_ONCE = 1 << 13


class Reply(NamedTuple):
    text: str
    sketch: str


@torch.inference_mode()
def decode(
    model: Glmp, examples: Examples, config: GreedyConfig, slots_at_once: int = SLOTS_AT_ONCE
) -> list[Reply]:
    """A reply to each turn, from its memory alone."""
    batcher = Batcher(examples, len(model.embedding), model.embedding.device)
    decoder = _Decoder(model, examples.words, config)
    replies: dict[int, Reply] = {}
    for turns in _of_like_size(examples.slot_count, slots_at_once):
        replies.update(zip(turns.tolist(), decoder.reply(batcher.context(turns)), strict=True))
    return [replies[turn] for turn in range(len(examples))]


def _of_like_size(sizes: Array, budget: int) -> Iterator[Array]:
    order = np.argsort(-sizes, kind="stable")
    while len(order):
        count = max(budget // sizes[order[0]], 1)
        yield order[:count]
        order = order[count:]


class _Decoder:
    def __init__(self, model: Glmp, words: list[str], config: GreedyConfig) -> None:
        self.model, self.config = model, config
        self.words, self.shown = np.array(words, object), np.array(list(map(shown, words)), object)
        self.is_tag = np.array([word.startswith(TAG_PREFIX) for word in words])
        # The unknown word and the markers of speaker, turn and position are inputs only.
        sayable = [" " not in word or word.startswith(TAG_PREFIX) for word in words[: len(model.embedding)]]
        sayable[STOP] = True
        self.sayable = torch.tensor(sayable).nonzero()[:, 0].to(model.embedding.device)
        self.output_weights = model.embedding[self.sayable].T.contiguous()
        self.step = model.sketch_gru.stepper()

    def reply(self, context: Context) -> list[Reply]:
        encoding = self.model.encode(context)
        turns, sketch, states = self._sketch(encoding.first_state)
        filled, tags = sketch.copy(), np.flatnonzero(self.is_tag[sketch])
        if len(tags):
            slots = self._copy(encoding, states[context.memory.tensor(tags)], turns[tags])
            filled[tags] = context.objects[context.memory.offsets[turns[tags]] + slots]
        ends = np.searchsorted(turns, np.arange(len(context.memory) + 1)).tolist()
        text, outline = self.words[filled].tolist(), self.shown[sketch].tolist()
        return [Reply(" ".join(text[a : b - 1]), " ".join(outline[a : b - 1])) for a, b in pairwise(ends)]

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

    def _copy(self, encoding: Encoding, states: Tensor, turns: Array) -> Array:
        """The slot for each tag: argmax(L ⊙ R), never the null slot."""
        memory = encoding.memory
        asking = Segments(np.bincount(turns, minlength=len(memory)), memory.device)
        scores = self.model.point(encoding, states, asking).cpu().numpy()
        scores[np.arange(len(turns)), memory.lengths[turns] - 1] = -np.inf
        slots: Array = scores.argmax(1)
        if self.config.record:
            for earlier in range(1, asking.longest):
                tags = asking.offsets[:-1][asking.lengths > earlier] + earlier
                scores[tags[:, None], slots[tags[:, None] - np.arange(1, earlier + 1)]] = -np.inf
                # With every slot used, the first choice stands.
                slots[tags] = np.where(scores[tags].max(1) > -np.inf, scores[tags].argmax(1), slots[tags])
        return slots
