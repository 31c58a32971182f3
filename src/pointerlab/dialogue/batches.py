"""Examples gathered into tensors, with no padding."""

from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor

from pointerlab.arrays import Array
from pointerlab.dialogue.examples import Examples
from pointerlab.dialogue.vocabulary import UNKNOWN
from pointerlab.kernels.embedding import ABSENT
from pointerlab.kernels.segments import Segments, ranges


@dataclass(frozen=True)
class Context:
    """What a model sees of some turns. S counts their slots, and N their history words."""

    memory: Segments
    history: Segments
    tokens: Tensor
    """(S, 6)"""
    slot_of_word: Tensor
    """(N,)"""
    word_of_slot: Tensor
    """(S, 1): `ABSENT` at KB lines and the null slot."""
    objects: Array
    """(S,): what each slot copies, as an index of the examples' `words`."""


@dataclass(frozen=True)
class Targets:
    """What it should give. T counts the words of the sketches."""

    replies: Segments
    sketch: Tensor
    """(T,)"""
    local_label: Tensor
    """(T,)"""
    global_label: Tensor
    """(turns, most slots)"""


class Batcher:
    def __init__(self, examples: Examples, vocabulary_size: int, device: torch.device) -> None:
        self.examples, self.vocabulary_size, self.device = examples, vocabulary_size, device
        self.slot_count = examples.slot_count
        self.sketch_start = np.cumsum(examples.sketch_length) - examples.sketch_length
        self.label_start = np.cumsum(examples.global_label_count) - examples.global_label_count

    def context(self, turns: Array) -> Context:
        examples = self.examples
        facts, words = examples.fact_count[turns], examples.history_count[turns]
        memory = Segments(self.slot_count[turns], self.device)
        slot_of_word = ranges(memory.offsets[:-1] + facts, words)
        rows = np.zeros(memory.offsets[-1], np.int64)
        rows[ranges(memory.offsets[:-1], facts)] = ranges(
            examples.fact_start[turns] + facts - 1, facts, step=-1
        )
        rows[slot_of_word] = ranges(examples.history_start[turns], words)
        word_of_slot = np.full((len(rows), 1), ABSENT)
        word_of_slot[slot_of_word, 0] = np.arange(len(slot_of_word))
        tokens = examples.slots.take(rows, axis=0)
        return Context(
            memory,
            Segments(words, self.device),
            memory.tensor(self._known(tokens)),
            memory.tensor(slot_of_word),
            memory.tensor(word_of_slot),
            objects=tokens[:, 0],
        )

    def targets(self, turns: Array) -> Targets:
        examples = self.examples
        replies = Segments(examples.sketch_length[turns], self.device)
        words, counts = ranges(self.sketch_start[turns], replies.lengths), examples.global_label_count[turns]
        relevant = np.zeros((len(turns), self.slot_count[turns].max()), np.float32)
        slots = examples.global_label[ranges(self.label_start[turns], counts)]
        relevant[np.repeat(np.arange(len(turns)), counts), slots] = 1
        labels = self._known(examples.sketch[words]), examples.local_label[words].astype(np.int64), relevant
        return Targets(replies, *map(replies.tensor, labels))

    def _known(self, tokens: Array) -> Array:
        return np.where(tokens < self.vocabulary_size, tokens, UNKNOWN).astype(np.int64)
