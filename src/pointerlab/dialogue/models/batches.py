"""Examples gathered into tensors, with no padding."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import torch
from torch import Tensor

from pointerlab.common.arrays import Array
from pointerlab.dialogue.data.examples import Examples
from pointerlab.dialogue.data.vocabulary import START, STOP, UNKNOWN
from pointerlab.dialogue.models.transcripts import Transcripts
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
    rows: Array
    """(S,): each slot's row of the examples' `slots`."""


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


@dataclass(frozen=True)
class Transcript:
    """The same turns as running text: N words on L lines. A turn's last line is the user's."""

    words: Segments
    lines: Segments
    """Both by turn."""
    sentences: Segments
    """The words by line."""
    tokens: Tensor
    """(N,)"""
    speakers: Tensor
    """(L,)"""
    objects: Array
    rows: Array
    """Both (N,), as in `Context`."""


@dataclass(frozen=True)
class Replies:
    """The gold replies with their entities in place, each ending in `STOP`."""

    words: Segments
    said: Array
    """(T,): as indices of the examples' `words`."""
    is_entity: Array
    tokens: Tensor
    previous: Tensor
    """(T,): the token before each, or `START`."""

    def last_mention(self, objects: Array, at: Segments) -> Array:
        """(T,): the last place among its turn's `objects` that holds each word, or −1."""
        padded = np.full((len(at), at.longest), -1)
        padded[np.repeat(np.arange(len(at)), at.lengths), at.places] = objects
        same = np.repeat(padded, self.words.lengths, 0) == self.said[:, None]
        return np.asarray((same * np.arange(1, at.longest + 1)).max(1) - 1)


class Batcher:
    """Each model asks for the view of the turns that it reads."""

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
        last_facts = examples.fact_start[turns] + facts - 1
        rows[ranges(memory.offsets[:-1], facts)] = ranges(last_facts, facts, step=-1)
        rows[slot_of_word] = ranges(examples.history_start[turns], words)
        word_of_slot = np.full((len(rows), 1), ABSENT)
        word_of_slot[slot_of_word, 0] = np.arange(len(slot_of_word))
        tokens = examples.slots.take(rows, axis=0)
        return Context(
            memory,
            Segments(words, self.device),
            memory.tensor(self.known(tokens)),
            memory.tensor(slot_of_word),
            memory.tensor(word_of_slot),
            objects=tokens[:, 0],
            rows=rows,
        )

    def targets(self, turns: Array) -> Targets:
        examples = self.examples
        replies = Segments(examples.sketch_length[turns], self.device)
        words, counts = ranges(self.sketch_start[turns], replies.lengths), examples.global_label_count[turns]
        relevant = np.zeros((len(turns), self.slot_count[turns].max()), np.float32)
        slots = examples.global_label[ranges(self.label_start[turns], counts)]
        relevant[np.repeat(np.arange(len(turns)), counts), slots] = 1
        labels = self.known(examples.sketch[words]), examples.local_label[words].astype(np.int64), relevant
        return Targets(replies, *map(replies.tensor, labels))

    @cached_property
    def is_value(self) -> Array:
        """For each of the examples' `words`: whether some reply has it as an entity."""
        replies = self.replies(np.arange(len(self.examples)))
        return np.bincount(replies.said[replies.is_entity], minlength=len(self.examples.words)) > 0

    @cached_property
    def transcripts(self) -> Transcripts:
        return Transcripts(self.examples)

    def transcript(self, turns: Array) -> Transcript:
        text = self.transcripts
        words, lines = (Segments(counts[turns], self.device) for counts in (text.word_count, text.line_count))
        at_words = ranges(text.word_start[turns], words.lengths)
        at_lines = ranges(text.line_start[turns], lines.lengths)
        return Transcript(
            words,
            lines,
            Segments(text.line_lengths[at_lines], self.device),
            words.tensor(self.known(text.tokens[at_words])),
            words.tensor(text.speakers[at_lines]),
            objects=text.tokens[at_words],
            rows=text.rows[at_words],
        )

    def replies(self, turns: Array) -> Replies:
        examples = self.examples
        words = Segments(examples.sketch_length[turns], self.device)
        # A reply's slots follow its history's. The row after them belongs to something else.
        rows = ranges((examples.history_start + examples.history_count)[turns], words.lengths)
        said = examples.slots[:, 0].take(rows, mode="clip")
        said[words.offsets[1:] - 1] = STOP
        is_entity = said != examples.sketch[ranges(self.sketch_start[turns], words.lengths)]
        tokens = self.known(said)
        previous = np.where(words.places, np.roll(tokens, 1), START)
        return Replies(words, said, is_entity, words.tensor(tokens), words.tensor(previous))

    def known(self, tokens: Array) -> Array:
        return np.where(tokens < self.vocabulary_size, tokens, UNKNOWN).astype(np.int64)
