"""Some turns as a graph: each turn's distinct words, and the slots that mention them.

It holds neither the order of the KB's lines nor their number. S counts slots, N history words and U words.
"""

import numpy as np

from pointerlab.common.arrays import Array
from pointerlab.dialogue.models.batches import Batcher
from pointerlab.kernels.embedding import ABSENT
from pointerlab.kernels.segments import Segments

ROLES = 3
SAID, OBJECT, KEY = range(ROLES)
"""A word is said, or is the object of a KB line, or is one of the line's other tokens."""
AGES = 8
"""Utterances are counted back from the user's last. Older ones than these are told apart by speaker only."""
FLAGS = AGES + 2
NULL_WORD = 0
"""Each turn's first word is the null slot's, which cannot be copied."""


class Mentions:
    def __init__(self, batcher: Batcher, turns: Array) -> None:
        self.context = context = batcher.context(turns)
        examples, memory, history = batcher.examples, context.memory, context.history
        tokens = examples.slots[context.rows].astype(np.int64)
        spoken = np.flatnonzero(memory.places >= np.repeat(examples.fact_count[turns], memory.lengths))
        said = spoken[context.rows[spoken] > 0]  # The null slot is last.
        ages = _ages(tokens[said, 1:3], history)
        tokens[spoken, 1:] = ABSENT

        self.spelled = len(examples.words)
        present = tokens != ABSENT
        turn_of_slot = np.repeat(np.arange(len(turns)), memory.lengths)[:, None]
        owned = tokens + self.spelled * turn_of_slot
        self.distinct, tokens[present] = np.unique(owned[present], return_inverse=True)
        self.owners, self.spellings = np.divmod(self.distinct, self.spelled)
        """Both (U,): each word's turn, and its index of the examples' `words`."""
        self.words = Segments(np.bincount(self.owners), batcher.device)
        within = np.where(present, tokens - self.words.offsets[turn_of_slot], NULL_WORD)
        self.padded = memory.pad(memory.tensor(within))
        """(turns, most slots, 6): the words that each slot mentions, counted within their turn."""

        roles = np.full(tokens.shape, KEY)
        roles[:, 0] = OBJECT
        roles[spoken, 0] = SAID
        links = np.where(present, ROLES * tokens + roles, ABSENT)
        counts = np.bincount(links[present], minlength=ROLES * len(self.distinct))
        flags = np.zeros((len(self.distinct), FLAGS), np.float32)
        flags[tokens[said, 0], ages] = 1
        flags[:, AGES:] = counts.reshape(-1, ROLES)[:, OBJECT:] > 0
        self.links, self.ages, self.flags = map(memory.tensor, (links, ages, flags))
        """(S, 6), a word and its role in one number; (N,); and (U, FLAGS)."""
        self.shares = memory.tensor(1 / np.maximum(counts, 1).astype(np.float32)[:, None])
        """(U · ROLES, 1): what turns a sum over mentions into their mean."""

    def find(self, owners: Array, spellings: Array) -> Array:
        """Each word's number among the U, or `ABSENT` if its turn does not mention it."""
        wanted = spellings + self.spelled * owners
        found = np.searchsorted(self.distinct, wanted).clip(max=len(self.distinct) - 1)
        return np.where(self.distinct[found] == wanted, found, ABSENT)


def _ages(markers: Array, history: Segments) -> Array:
    """From each word's speaker and turn. The user's utterances get the even numbers."""
    last = np.repeat(history.offsets[1:] - 1, history.lengths)
    utterances = np.cumsum((markers != np.roll(markers, 1, 0)).any(1))
    by_system = markers[:, 0] != markers[last, 0]
    return np.asarray(np.minimum((utterances[last] - utterances) // 2 * 2, AGES - 2) + by_system)
