"""Generating replies with a trained model, in a chat or for a file of dialogues."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
import torch

from pointerlab.common.errors import PointerlabError
from pointerlab.dialogue.data.conventions import Conventions
from pointerlab.dialogue.data.corpus import SILENCE, Dialogue, object_first, renumbered
from pointerlab.dialogue.data.examples import Examples, build_examples
from pointerlab.dialogue.data.readers.conversation import Conversation, KbLine
from pointerlab.dialogue.data.readers.formats import Source
from pointerlab.dialogue.data.readers.kb import Entry, entries_of
from pointerlab.dialogue.data.readers.spelling import Speller, sentence
from pointerlab.dialogue.models.base import GENERATED, DialogueModel, Reply
from pointerlab.dialogue.models.config import MOST_DRAFTS, DecodingConfig
from pointerlab.dialogue.models.decoding import decode
from pointerlab.inference.batches import batches
from pointerlab.inference.stand_ins import with_stand_ins
from pointerlab.kernels.dispatch import plain_operations

SLOTS_A_CHUNK = 200_000
"""A file is answered in chunks of about this many memory slots (KB lines and words)."""
FEW_SLOTS = 300_000
"""Below this many slots over all turns, plain torch finishes before the custom kernels could compile."""
DRAFTS_FOR_SMD = 96
LOOKS_TYPED = re.compile(r"[A-Z]|\w[?!.,]$")

KbRows = Sequence[Mapping[str, Any] | Sequence[Any]]


class Copy(NamedTuple):
    value: str
    row: int | None
    """The KB row that it comes from, counted from 1. None if it comes from the dialogue."""
    entry: Entry | None


class Answer(NamedTuple):
    text: str
    sketch: str
    copies: list[Copy]


class Responder:
    def __init__(self, model: DialogueModel, conventions: Conventions) -> None:
        self.model, self.conventions = model, conventions
        self.speller = Speller(conventions.style, model.lexicon.words)

    def decoding(self, typed: bool, drafts: int | None = None) -> DecodingConfig:
        """`typed` means raw text. A tokenised corpus is decoded with the settings of the reported results."""
        if drafts is not None and not 1 <= drafts <= MOST_DRAFTS:
            raise PointerlabError(f"a reply has 1 to {MOST_DRAFTS} drafts, not {drafts}")
        is_smd = self.conventions.style == "kvret"
        drafts = drafts or (DRAFTS_FOR_SMD if is_smd else 1)
        return DecodingConfig(record=is_smd, match_relations=typed, drafts=drafts)

    def chat(self, kb: KbRows = ()) -> "Chat":
        return Chat(self, kb)

    def respond(
        self, source: Source, batch_size: int | None = None, drafts: int | None = None
    ) -> Iterator[Answer]:
        """Answer each system turn, given the gold history. The whole file is validated before any output."""
        work, typed = 0, False
        for item in source.read(self.speller, self.conventions)[0]:
            dialogue = item.as_read()[0] if isinstance(item, Conversation) else item
            work += _slots(dialogue) * len(dialogue.turns)
            typed = typed or (isinstance(item, Conversation) and not item.tokenised)
        decoding = self.decoding(typed, drafts)
        for chunk in batches(self._read(source), lambda reading: _slots(reading.dialogue), SLOTS_A_CHUNK):
            examples = build_examples([reading.dialogue for reading in chunk], {}, self.model.lexicon.words)
            with plain_operations(work < FEW_SLOTS):
                replies = decode(self.model, examples, decoding, turns_at_once=batch_size)
            owners = (reading for reading in chunk for _ in reading.dialogue.turns)
            for turn, (reply, reading) in enumerate(zip(replies, owners, strict=True)):
                yield reading.answer(reply, examples, turn)

    def reading(self, conversation: Conversation) -> "Reading":
        dialogue, lines = conversation.as_read()
        dialogue, originals = with_stand_ins(self.conventions.stand_ins, dialogue, self.speller.known)
        return Reading(dialogue, lines, conversation, originals)

    def _read(self, source: Source) -> Iterator["Reading"]:
        for item in source.read(self.speller, self.conventions)[0]:
            if isinstance(item, Conversation):
                yield Reading(*item.as_read(), None, {}) if item.tokenised else self.reading(item)
            else:
                yield Reading(
                    renumbered(self._tokenised(item), self.conventions.counts_kb_lines), [], None, {}
                )

    def _tokenised(self, dialogue: Dialogue) -> Dialogue:
        """Tokenise any user utterances that are still raw text in an otherwise tokenised file."""
        own = {token for fact in dialogue.facts for token in fact} | {SILENCE}

        def is_typed(words: list[str]) -> bool:
            unknown = (w for w in words if w not in own and self.speller.known.get(w.lower()) != w)
            return any(map(LOOKS_TYPED.search, unknown))

        if not any(is_typed(turn.user) for turn in dialogue.turns):
            return dialogue
        conversation = Conversation(self.speller, self.conventions)
        for token in sorted(own):
            conversation.phrases.add(token.lower().split("_"), token)
        turns = [
            t._replace(user=conversation.tokens(" ".join(t.user))) if is_typed(t.user) else t
            for t in dialogue.turns
        ]
        return replace(dialogue, turns=turns)


class Reading(NamedTuple):
    """A dialogue as the model reads it, with what is needed to turn its replies back into text."""

    dialogue: Dialogue
    lines: list[KbLine]
    """Empty for a tokenised file, which has only facts."""
    conversation: Conversation | None
    """None if replies stay tokenised."""
    originals: dict[str, str]
    """The original value of each stand-in."""

    def tokens(self, reply: Reply) -> list[str]:
        return [self.originals.get(token, token) for token in reply.text.split()]

    def answer(self, reply: Reply, examples: Examples, turn: int) -> Answer:
        words, copies, conversation = list[tuple[str, bool]](), [], self.conversation
        for token, source in zip(self.tokens(reply), reply.sources, strict=True):
            fact = source - int(examples.fact_start[turn])
            if token == SILENCE:
                continue
            if source == GENERATED:
                words.append((conversation.as_generated(token) if conversation else token, False))
                continue
            if fact >= examples.fact_count[turn]:
                copies.append(Copy(conversation.as_written(token) if conversation else token, None, None))
            elif conversation:
                line = self.lines[fact]
                value = line.value if object_first(line.fact)[0] == token else conversation.as_written(token)
                copies.append(Copy(value, line.row, line.entry))
            else:
                copies.append(Copy(token, fact + 1, self.dialogue.facts[fact]))
            words.append((copies[-1].value, True))
        text = sentence(words) if conversation else " ".join(word for word, _ in words)
        return Answer(text, reply.sketch, copies)


class Chat:
    def __init__(self, responder: Responder, kb: KbRows) -> None:
        self.responder, self.conversation = responder, Conversation(responder.speller, responder.conventions)
        self.set_kb(kb)

    def set_kb(self, kb: KbRows) -> None:
        """The dialogue so far is kept. Each row is a mapping from column to value, or a KB line."""
        try:
            entries = entries_of(kb)
            self.conversation.replace_kb(entries)
        except ValueError as error:
            raise PointerlabError(str(error)) from error
        self.kb = entries

    def restart(self) -> None:
        self.conversation.turns, self.conversation.typed = [], []

    @torch.inference_mode()
    def say(self, text: str) -> Answer:
        """An empty text means that the user is silent."""
        conversation, model = self.conversation, self.responder.model
        try:
            conversation.add_turn(text)
        except ValueError as error:
            raise PointerlabError(str(error)) from error
        reading = self.responder.reading(conversation)
        examples = build_examples([reading.dialogue], {}, model.lexicon.words)
        last = len(examples) - 1
        with plain_operations():
            reply_to = model.decoder(model.batcher(examples), self.responder.decoding(typed=True))
            [reply] = reply_to(np.array([last]))
        conversation.turns[-1] = conversation.turns[-1]._replace(reply=reading.tokens(reply))
        return reading.answer(reply, examples, last)


def _slots(dialogue: Dialogue) -> int:
    return len(dialogue.facts) + sum(len(turn.user) + len(turn.reply) for turn in dialogue.turns)
