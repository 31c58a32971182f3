"""Decoding for `glmp-plus`: greedily, or as the consensus of several drafts."""

from typing import TYPE_CHECKING

import numpy as np
import torch
from torch import Tensor

from pointerlab.arrays import Array
from pointerlab.dialogue.batches import Batcher
from pointerlab.dialogue.config import GreedyConfig
from pointerlab.dialogue.models.consensus import most_typical
from pointerlab.dialogue.models.greedy import likeliest, unsayable
from pointerlab.dialogue.models.model import GENERATED, SLOTS_AT_ONCE, Reply
from pointerlab.dialogue.vocabulary import START, STOP, TAG_PREFIX, shown
from pointerlab.kernels.embedding import ABSENT
from pointerlab.kernels.segments import Segments

if TYPE_CHECKING:
    from pointerlab.dialogue.models.glmp_plus import GlmpPlus

TEMPERATURE = 0.8
MOST_SLOTS = SLOTS_AT_ONCE // 2
"""A turn with more is alone in its batch, and is decoded greedily: each draft would read the whole memory."""


class Drafter:
    def __init__(self, model: "GlmpPlus", batcher: Batcher, config: GreedyConfig) -> None:
        self.model, self.batcher, self.config = model, batcher, config
        self.step = model.sketch_gru.stepper()
        self.is_tag = np.array([word.startswith(TAG_PREFIX) for word in model.lexicon.words])
        self.barred = (
            unsayable(model.lexicon.words).masked_fill(torch.from_numpy(self.is_tag), 0).to(batcher.device)
        )
        # Every turn has the same draws, so a reply depends on no other turn.
        self.draws = np.random.default_rng(0).random((config.longest_reply, 2, config.drafts))

    def __call__(self, turns: Array) -> list[Reply]:
        model, device = self.model, self.batcher.device
        encoding = model.encode(self.batcher, turns)
        mentions, memory = encoding.mentions, encoding.mentions.context.memory
        drafts = self.config.drafts if memory.longest <= MOST_SLOTS else 1
        choose = _sample if drafts > 1 else lambda scores, _: likeliest(scores)
        running = np.arange(len(turns) * drafts)
        sketches, texts, sources = np.full((3, len(running), self.config.longest_reply + 1), STOP)
        ago = np.zeros((len(running), mentions.words.longest), np.int64)
        tokens, copies = np.full(len(running), START), np.full(len(running), ABSENT)
        state = encoding.first_state.repeat_interleave(drafts, 0)

        def by_turn(rows: Array) -> Segments:
            return Segments(np.bincount(rows // drafts, minlength=len(turns)), device)

        for place, (for_token, for_copy) in enumerate(self.draws):
            state = self.step(model.inputs(encoding, memory.tensor(tokens), memory.tensor(copies)), state)
            read = model.read(encoding, state, by_turn(running))
            tokens = choose(model.next_token(read) + self.barred, for_token[running % drafts])
            sketches[running, place] = texts[running, place] = tokens
            sources[running, place], copies = GENERATED, np.full(len(running), ABSENT)
            if len(tagged := np.flatnonzero(self.is_tag[tokens])):
                rows = running[tagged]
                given = read[tagged], memory.tensor(tokens[tagged]), by_turn(rows), memory.tensor(ago[rows])
                pointed = model.point(encoding, *given)
                words = choose(pointed.by_word(ago.shape[1]), for_copy[rows % drafts])
                slots = likeliest(pointed.of(memory.tensor(words)).amax(2))
                copies[tagged] = words + mentions.words.offsets[rows // drafts]
                texts[rows, place] = mentions.spellings[copies[tagged]]
                sources[rows, place] = mentions.context.rows[slots + memory.offsets[rows // drafts]]
                ago[rows] += ago[rows] > 0
                ago[rows, words] = 1
            if not len(going := np.flatnonzero(tokens != STOP)):
                break
            running, tokens, copies, state = running[going], tokens[going], copies[going], state[going]

        lengths, spelling, replies = (sketches == STOP).argmax(1), self.batcher.examples.words, []
        for first in range(0, len(texts), drafts):
            own = slice(first, first + drafts)
            row = first + most_typical(texts[own], lengths[own], sources[own] != GENERATED)
            text, sketch = (
                " ".join(spelling[word] for word in words[row, : lengths[row]]) for words in (texts, sketches)
            )
            replies.append(Reply(text, shown(sketch), sources[row, : lengths[row]].tolist()))
        return replies


def _sample(scores: Tensor, draws: Array) -> Array:
    below = (scores / TEMPERATURE).softmax(1).cumsum(1)
    limits = below[:, -1:] * torch.from_numpy(draws[:, None]).to(below)
    return torch.searchsorted(below, limits)[:, 0].cpu().numpy()
