"""Decoding for `glmp-plus`: greedily, or as the consensus of several drafts."""

from typing import TYPE_CHECKING

import numpy as np
import torch
from torch import Tensor

from pointerlab.common.arrays import Array
from pointerlab.dialogue.data.vocabulary import START, STOP, TAG_PREFIX, shown
from pointerlab.dialogue.models.base import GENERATED, SLOTS_AT_ONCE, Reply
from pointerlab.dialogue.models.batches import Batcher
from pointerlab.dialogue.models.config import DecodingConfig
from pointerlab.dialogue.models.glmp_plus.consensus import most_typical
from pointerlab.dialogue.models.glmp_plus.mentions import NULL_WORD
from pointerlab.dialogue.models.glmp_plus.pointer import Encoding
from pointerlab.dialogue.models.greedy import likeliest
from pointerlab.kernels.embedding import ABSENT
from pointerlab.kernels.segments import Segments

if TYPE_CHECKING:
    from pointerlab.dialogue.models.glmp_plus.model import GlmpPlus

TEMPERATURE = 0.8
MOST_SLOTS = SLOTS_AT_ONCE // 2
"""A turn with more is alone in its batch, and is decoded greedily: each draft would read the whole memory."""


class Drafter:
    def __init__(self, model: "GlmpPlus", batcher: Batcher, config: DecodingConfig) -> None:
        self.model, self.batcher, self.config = model, batcher, config
        self.step = model.sketch_gru.stepper()
        self.is_tag = np.array([word.startswith(TAG_PREFIX) for word in model.lexicon.words])
        self.barred = model.unsayable.masked_fill(torch.tensor(self.is_tag, device=batcher.device), 0)
        # Every turn has the same draws, so a reply depends on no other turn.
        self.draws = np.random.default_rng(0).random((config.longest_reply, 2, config.drafts))
        self.ranks = _ranks(batcher.examples.words, len(model.lexicon.words))

    def __call__(self, turns: Array) -> list[Reply]:
        encoding = self.model.encode(self.batcher, turns)
        drafts = self.config.drafts if encoding.mentions.context.memory.longest <= MOST_SLOTS else 1
        sketches, texts, sources = self._write(encoding, drafts)
        lengths, spelling, replies = (sketches == STOP).argmax(1), self.batcher.examples.words, []
        for first in range(0, len(texts), drafts):
            own = slice(first, first + drafts)
            row = first + most_typical(texts[own], lengths[own], sources[own] != GENERATED)
            text = " ".join(spelling[word] for word in texts[row, : lengths[row]])
            sketch = " ".join(spelling[word] for word in sketches[row, : lengths[row]])
            replies.append(Reply(text, shown(sketch), sources[row, : lengths[row]].tolist()))
        return replies

    def _write(self, encoding: Encoding, drafts: int) -> Array:
        """Sketches, texts and sources: (3, turns · drafts, places).

        Drafts that agree so far are on one path, and the network runs once for each path.
        """
        model, mentions, state = self.model, encoding.mentions, encoding.first_state
        memory, count = mentions.context.memory, len(state)
        written = np.full((3, count * drafts, self.config.longest_reply + 1), STOP)
        running, owners = np.arange(count * drafts), np.arange(count)
        paths, tokens, copies = running // drafts, np.full(count, START), np.full(count, ABSENT)
        # `running` lists the unfinished drafts and `paths` gives each one's path. By path: `owners` is its
        # turn, `tokens` and `copies` its last step, and `copies_ago` how lately it copied each word.
        copies_ago = np.zeros((count, mentions.words.longest), np.int64)
        in_order = np.tile(np.arange(mentions.words.longest), (count, 1))
        ranked = np.lexsort([self.ranks[mentions.spellings], mentions.owners])
        in_order[mentions.owners, mentions.words.places] = mentions.words.places[ranked]

        def by_turn(owners: Array) -> Segments:
            return Segments(np.bincount(owners, minlength=count), memory.device)

        def choose(scores: Tensor, rows: Array, draws: Array) -> Array:
            return _sample(scores, rows, draws) if drafts > 1 else likeliest(scores)[rows]

        for place, (for_token, for_copy) in enumerate(self.draws):
            # Each draft draws a token, and a path splits where its drafts differ.
            state = self.step(model.inputs(encoding, memory.tensor(tokens), memory.tensor(copies)), state)
            read = model.read(encoding, state, by_turn(owners))
            chosen = choose(model.next_token(read) + self.barred, paths, for_token[running % drafts])
            running, paths, chosen = (values[chosen != STOP] for values in (running, paths, chosen))
            if not len(running):
                break
            parents, tokens, paths = _branches(paths, chosen)
            # A draft that drew a tag also draws the word to copy, and the paths split again.
            words = np.full(len(running), NULL_WORD)
            if len(tagged := np.flatnonzero(self.is_tag[tokens])):
                at, copying = parents[tagged], self.is_tag[chosen]
                given = memory.tensor(tokens[tagged]), by_turn(owners[at]), memory.tensor(copies_ago[at])
                pointed = model.point(encoding, read[at], *given)
                queries, draws = np.searchsorted(tagged, paths[copying]), for_copy[running[copying] % drafts]
                order = in_order[owners[at]]
                by_word = pointed.by_word(order.shape[1]).gather(1, memory.tensor(order))
                words[copying] = order[queries, choose(by_word, queries, draws)]
            branches, words, paths = _branches(paths, words)
            parents, tokens, filled = parents[branches], tokens[branches], np.flatnonzero(words != NULL_WORD)
            owners, state, copies_ago = owners[parents], state[parents], copies_ago[parents]
            copies = np.where(words == NULL_WORD, ABSENT, words + mentions.words.offsets[owners])
            # A copied word's source is its likeliest slot.
            texts, sources = tokens.copy(), np.full(len(tokens), GENERATED)
            if len(filled):
                queries = np.searchsorted(tagged, branches[filled])
                slots = likeliest(pointed.by_slot(queries, memory.tensor(words[filled])))
                sources[filled] = mentions.context.rows[slots + memory.offsets[owners[filled]]]
                texts[filled] = mentions.spellings[copies[filled]]
                copies_ago[filled] += copies_ago[filled] > 0
                copies_ago[filled, words[filled]] = 1
            written[:, running, place] = tokens[paths], texts[paths], sources[paths]
        return written


def _ranks(words: list[str], known: int) -> Array:
    """The order of the words when sampling. Unseen ones go by spelling, not by their place in a file."""
    ranks = np.arange(len(words))
    ranks[sorted(range(known, len(words)), key=words.__getitem__)] = np.arange(known, len(words))
    return ranks


def _branches(paths: Array, choices: Array) -> tuple[Array, Array, Array]:
    """The distinct pairs of a path and a choice, in order, and which of them each draft has."""
    span = choices.max() + 1
    distinct, taken = np.unique(paths * span + choices, return_inverse=True)
    return distinct // span, distinct % span, taken


def _sample(scores: Tensor, rows: Array, draws: Array) -> Array:
    """A column for each of `rows`, by its draw from 0 to 1."""
    below = (scores / TEMPERATURE).softmax(1).cumsum(1).cpu().numpy()
    limits, found = below[rows, -1] * draws.astype(below.dtype), np.zeros_like(rows)
    # Several draws share a row, which `searchsorted` would need copies of.
    for bit in reversed(range(below.shape[1].bit_length())):
        further = np.minimum(found + (1 << bit), below.shape[1] - 1)
        found = np.where(below[rows, further - 1] < limits, further, found)
    return found
