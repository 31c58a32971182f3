"""From dialogues to GLMP's examples: memory slots, sketches and both pointers' labels (paper, section 2).

A turn's memory is its KB lines in reverse order, then the history word by word, then the null slot. The turns
of a dialogue share their slots, so each slot is stored once and a turn names two ranges.
"""

from array import array
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import safetensors.numpy

from pointerlab.common.arrays import Array, save_arrays
from pointerlab.dialogue.data.corpus import MAX_FACT_TOKENS, Dialogue, EntityTypes, Turn, object_first
from pointerlab.dialogue.data.vocabulary import NULL, RESERVED, STOP, TAG_PREFIX, Vocabulary

NO_TOKEN = -1
"""The kernels' `ABSENT`. Importing it would cost preprocessing more time than its work."""
UNTYPED = "entity"


@dataclass(frozen=True)
class Examples:
    """One example a system turn. Ragged fields lie end to end, with their lengths beside them."""

    words: list[str]
    """The model's vocabulary, then the words that only this split has, which can still be copied."""
    slots: Array
    """(rows, 6) token numbers, the object first. Row 0 is the null slot."""
    fact_start: Array
    fact_count: Array
    history_start: Array
    history_count: Array
    sketch: Array
    """Each reply with tags for its entities, then `STOP`."""
    sketch_length: Array
    local_label: Array
    """For each word of `sketch`: the last slot whose object is that entity, else the null slot."""
    global_label: Array
    """The slots whose object is in the reply, and the null slot."""
    global_label_count: Array

    def __len__(self) -> int:
        return len(self.fact_start)

    @property
    def slot_count(self) -> Array:
        return np.asarray(self.fact_count + self.history_count + 1)


def build_examples(dialogues: list[Dialogue], types: EntityTypes, known: list[str] = RESERVED) -> Examples:
    """`known` is the training split's `words`, for any other split."""
    builder = _Builder(types, Vocabulary(known))
    for dialogue in dialogues:
        if dialogue.turns:
            builder.add(dialogue)
    columns = {name: np.array(values, np.int32) for name, values in builder.columns.items()}
    slots = columns.pop("slots").reshape(-1, MAX_FACT_TOKENS)
    return Examples(words=list(builder.vocabulary), slots=slots, **columns)


class _Builder:
    def __init__(self, types: EntityTypes, vocabulary: Vocabulary) -> None:
        self.types, self.vocabulary = types, vocabulary
        self.columns: dict[str, array[int]] = defaultdict(lambda: array("i"))
        self.slots = self.columns["slots"]
        self.slots.extend([NULL] * MAX_FACT_TOKENS)
        self.positions: list[int] = []
        self.places: dict[str, list[int]] = defaultdict(list)
        """Where each word is an object in this dialogue. History counts from 0, and KB lines from −1 down."""

    def add(self, dialogue: Dialogue) -> None:
        number, columns = self.vocabulary, self.columns
        facts = dialogue.facts[: dialogue.turns[-1].facts_known]
        fact_start = len(self.slots) // MAX_FACT_TOKENS
        history_start = fact_start + len(facts)
        self.places.clear()
        relations: dict[str, str] = {}
        for index, fact in enumerate(map(object_first, facts)):
            self.slots.extend([number[token] for token in fact] + [NO_TOKEN] * (MAX_FACT_TOKENS - len(fact)))
            self.places[fact[0]].append(-1 - index)
            # The token before the last is a weekday in SMD's weather lines, not a relation.
            if dialogue.domain not in ("", "weather"):
                relations.setdefault(fact[0], fact[1])
        said = 0
        for turn in dialogue.turns:
            said = self._add_utterance(turn.user, "user", turn, said)
            columns["fact_start"].append(fact_start)
            columns["fact_count"].append(turn.facts_known)
            columns["history_start"].append(history_start)
            columns["history_count"].append(said)
            self._add_labels(turn, relations, said)
            said = self._add_utterance(turn.reply, "system", turn, said)

    def _add_utterance(self, words: list[str], speaker: str, turn: Turn, said: int) -> int:
        number, places = self.vocabulary, self.places
        who, when = number[f"<said by {speaker}>"], number[f"<turn {turn.number}>"]
        while len(self.positions) < len(words):
            self.positions.append(number[f"<word {len(self.positions)}>"])
        for index, word in enumerate(words):
            self.slots.extend((number[word], who, when, self.positions[index], NO_TOKEN, NO_TOKEN))
            places[word].append(said + index)
        return said + len(words)

    def _add_labels(self, turn: Turn, relations: dict[str, str], said: int) -> None:
        known, null = turn.facts_known, turn.facts_known + said
        entities = self.types if turn.entities is None else turn.entities
        sketch, local, relevant = self.columns["sketch"], self.columns["local_label"], {null}
        for word in turn.reply:
            slots = [known + place for place in self.places.get(word, ()) if place >= -known]
            relevant.update(slots)
            if word in entities:
                kind = relations.get(word) or self.types.get(word, UNTYPED)
                sketch.append(self.vocabulary[TAG_PREFIX + kind])
                local.append(max(slots, default=null))
            else:
                sketch.append(self.vocabulary[word])
                local.append(null)
        sketch.append(STOP)
        local.append(null)
        self.columns["sketch_length"].append(len(turn.reply) + 1)
        self.columns["global_label"].extend(sorted(relevant))
        self.columns["global_label_count"].append(len(relevant))


def save_examples(path: Path, examples: Examples) -> None:
    words = np.frombuffer("\n".join(examples.words).encode(), np.uint8)
    save_arrays(path, vars(examples) | {"words": words})


def load_examples(path: Path) -> Examples:
    arrays = safetensors.numpy.load_file(path)
    return Examples(words=arrays.pop("words").tobytes().decode().split("\n"), **arrays)
